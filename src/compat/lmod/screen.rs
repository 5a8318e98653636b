//! Lmod's settings for how and where a listing is shown.

use crate::compat::screen::{Colouring, Errors, Pager, Screen};
use crate::config::OlderSettings;
use crate::env::Environment;

const DEFAULT_PAGER: &str = "less";
/// These make `less` leave its text on the screen, and end at once if it all fits.
const DEFAULT_PAGER_OPTIONS: &str = "-XqMREF";

/// Reads the settings.
pub fn read(older: &OlderSettings, env: &Environment) -> Screen {
    let redirects = older.switch("LMOD_REDIRECT");
    let width = older.text("LMOD_TERM_WIDTH");
    let is_paged = redirects != Some(true) && env.text("TERM").is_some();
    Screen {
        redirects,
        width: width.and_then(|columns| columns.trim().parse().ok()),
        colouring: colouring(older),
        pager: is_paged.then(|| pager(older, env)),
        errors: Errors::Kept,
    }
}

fn colouring(older: &OlderSettings) -> Colouring {
    match older.text("LMOD_COLORIZE") {
        Some(word) if word.eq_ignore_ascii_case("force") => Colouring::Always,
        Some(word) if !word.eq_ignore_ascii_case("yes") => Colouring::Never,
        _ => Colouring::OnTerminal,
    }
}

/// A pager that does not exist is not used. That is how `LMOD_PAGER=none` turns it off.
fn pager(older: &OlderSettings, env: &Environment) -> Pager {
    let command = older.text("LMOD_PAGER");
    let command = command.or(older.text("MODULES_PAGER"));
    let command = command.or(env.text("PAGER")).unwrap_or(DEFAULT_PAGER);
    let options = older.text("LMOD_PAGER_OPTS");
    Pager {
        command: command.to_owned(),
        options: options.unwrap_or(DEFAULT_PAGER_OPTIONS).to_owned(),
    }
}
