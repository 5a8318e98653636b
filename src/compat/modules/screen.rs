//! Environment Modules' settings for how and where a listing is shown.

use super::grammar::REDIRECT_VARIABLE;
use crate::compat::screen::{Colouring, Errors, Pager, Screen};
use crate::config::{OlderSettings, TypedCommand};
use crate::env::Environment;

/// These options make `less` leave its text on the screen, and end at once if it all fits.
const DEFAULT_PAGER: &str = "less -eFKRX";

/// Reads the settings.
pub fn read(older: &OlderSettings, env: &Environment) -> Screen {
    let width = older.text("MODULES_TERM_WIDTH");
    let width = width.and_then(|columns| columns.parse().ok());
    Screen {
        redirects: older.switch(REDIRECT_VARIABLE),
        width: width.filter(|columns| *columns > 0),
        colouring: colouring(older, env),
        pager: pager(older, env),
        errors: match older.text("MODULES_VERBOSITY") {
            Some("silent") => Errors::Hidden,
            _ => Errors::Shown,
        },
    }
}

/// Whether an option or the variable sends listings to stdout, or to stderr.
pub fn redirects(typed: &TypedCommand, env: &Environment) -> Option<bool> {
    let mut options = typed.settings.iter();
    let option = options.rfind(|(name, _)| *name == REDIRECT_VARIABLE);
    let value = option.and_then(|(_, value)| value.as_deref());
    Some(value.or(env.text(REDIRECT_VARIABLE))? != "0")
}

fn colouring(older: &OlderSettings, env: &Environment) -> Colouring {
    let is_zero = |variable| env.text(variable).map(|value| value == "0");
    match older.text("MODULES_COLOR") {
        Some("always") => Colouring::Always,
        Some("never") => Colouring::Never,
        Some("auto") => Colouring::OnTerminal,
        _ if env.text("NO_COLOR").is_some() => Colouring::Never,
        _ if is_zero("CLICOLOR_FORCE") == Some(false) => Colouring::Always,
        _ if is_zero("CLICOLOR") == Some(true) => Colouring::Never,
        _ => Colouring::OnTerminal,
    }
}

/// A pager that is set to nothing turns paging off.
fn pager(older: &OlderSettings, env: &Environment) -> Option<Pager> {
    if older.is_off("MODULES_PAGINATE") || env.text("TERM").is_none_or(|name| name == "dumb") {
        return None;
    }
    let command = match older.get("MODULES_PAGER") {
        Some(_) => older.text("MODULES_PAGER")?,
        None => DEFAULT_PAGER,
    };
    Some(Pager {
        command: command.to_owned(),
        options: env.text("LESS").unwrap_or_default().to_owned(),
    })
}
