//! Lmod's settings for how and where a listing is shown.

use crate::config::OlderSettings;
use crate::env::Environment;

const DEFAULT_PAGER: &str = "less";
/// These make `less` leave its text on the screen, and end at once if it all fits.
const DEFAULT_PAGER_OPTIONS: &str = "-XqMREF";

/// What the site and the user have said about listings.
#[derive(Clone, Default)]
pub struct Screen {
    /// Whether listings go to stdout, and not to stderr.
    pub redirects: Option<bool>,
    pub width: Option<usize>,
    pub colouring: Colouring,
    /// The pager, if listings on a terminal are to go through one.
    pub pager: Option<Pager>,
}

/// When there is colour.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Colouring {
    #[default]
    OnTerminal,
    Always,
    Never,
}

/// A program that shows text a page at a time.
#[derive(Clone)]
pub struct Pager {
    /// A command for `sh`.
    pub command: String,
    /// The value of `LESS` for it.
    pub options: String,
}

impl Screen {
    /// Reads the settings.
    pub fn read(older: &OlderSettings, env: &Environment) -> Self {
        let redirects = older.switch("LMOD_REDIRECT");
        let width = older.text("LMOD_TERM_WIDTH");
        let is_paged = redirects != Some(true) && env.text("TERM").is_some();
        Screen {
            redirects,
            width: width.and_then(|columns| columns.trim().parse().ok()),
            colouring: colouring(older),
            pager: is_paged.then(|| pager(older, env)),
        }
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
