//! What a dry run of a change says.

use super::page::{PLAIN, Page, Render};
use crate::env::{Key, Kind};
use crate::ops::change::preview::{NewValue, Preview};

impl Render for Preview {
    fn render(&self, page: &mut Page) {
        for module in &self.unloaded {
            page.line(PLAIN, &format!("would unload {module}"));
        }
        for module in &self.loaded {
            page.line(PLAIN, &format!("would load {module}"));
        }
        for (key, value) in &self.values {
            render_value(page, &describe_key(key), value);
        }
        for line in self.code.lines() {
            page.line(PLAIN, &format!("  would run: {line}"));
        }
        if page.text().is_empty() {
            page.line(PLAIN, "nothing would change");
        }
    }
}

fn render_value(page: &mut Page, name: &str, value: &NewValue) {
    match value {
        NewValue::Unset => page.line(PLAIN, &format!("  unset {name}")),
        NewValue::Set(text) => page.line(PLAIN, &format!("  {name} = {text}")),
        NewValue::Edited { removed, added } => {
            for entry in removed {
                page.line(PLAIN, &format!("  {name} - {entry}"));
            }
            for entry in added {
                page.line(PLAIN, &format!("  {name} + {entry}"));
            }
        }
    }
}

/// A variable goes by its name alone. Anything else says what it is, as in `alias ll`.
fn describe_key(key: &Key) -> String {
    match key.kind() {
        Kind::Variable => key.to_string(),
        kind => format!("{} {key}", format!("{kind:?}").to_lowercase()),
    }
}
