//! The standard streams: code on stdout, messages on stderr, and listings on either.

// This is the one module that may use the streams.
#![allow(clippy::disallowed_methods)]

mod stream;

use std::cell::{Cell, OnceCell};
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use clap::builder::StyledStr;
use rustix::termios::Winsize;

use crate::compat::screen::{Colouring, Errors, Pager, Screen};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Notice;
use crate::env::Environment;
use crate::ops::listener::Listener;
use crate::render::message;
use crate::render::page::Medium;
use crate::render::printable::Colour;
use crate::shell::ShellCode;
pub use stream::{Stream, wait_until_stdout_is_read};

/// A task that is done sooner than this shows no progress bar.
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
/// For a terminal that does not say how wide it is.
const DEFAULT_WIDTH: usize = 80;
/// For one that does not say how high it is.
const DEFAULT_HEIGHT: usize = 24;

/// The user's end of a command.
pub struct Console {
    allows_colour: bool,
    /// The value of COLUMNS.
    columns: Option<usize>,
    /// An older tool's settings, once they have been read for a command that follows its manners.
    screen: OnceCell<Screen>,
    /// The pager for a command that follows rmod's own manners.
    own_pager: OnceCell<Option<Pager>>,
    /// When the present task began or its progress bar was last drawn, and whether it has been.
    last_progress: Cell<Option<Instant>>,
    has_progress_bar: Cell<bool>,
}

impl Console {
    /// Takes the user's wishes about colour and width from the environment.
    pub fn new(env: &Environment) -> Self {
        Console {
            allows_colour: env.text("NO_COLOR").is_none() && env.text("TERM") != Some("dumb"),
            columns: env.text("COLUMNS").and_then(|text| text.parse().ok()),
            screen: OnceCell::new(),
            own_pager: OnceCell::new(),
            last_progress: Cell::new(None),
            has_progress_bar: Cell::new(false),
        }
    }

    /// Makes the rest of the command follow an older tool's settings.
    pub fn adopt(&self, screen: Screen) {
        self.screen.get_or_init(|| screen);
    }

    /// Those settings, if they have been adopted.
    pub fn screen(&self) -> Option<&Screen> {
        self.screen.get()
    }

    /// Sets the pager for the long listings of a command that follows rmod's own manners.
    pub fn page_with(&self, pager: Option<Pager>) {
        self.own_pager.get_or_init(|| pager);
    }

    /// That pager, if the text is for a terminal and would not fit on it above the prompt.
    pub fn pager_for(&self, text: &str, stream: Stream) -> Option<&Pager> {
        let pager = self.own_pager.get()?.as_ref()?;
        let height = match stream.window()?.ws_row {
            0 => DEFAULT_HEIGHT,
            rows => usize::from(rows),
        };
        (text.lines().count() >= height).then_some(pager)
    }

    /// What is to become of the message of a failure.
    pub fn errors(&self) -> Errors {
        self.screen().map_or(Errors::Shown, |screen| screen.errors)
    }

    /// The width of the user's terminal as far as it is known, even if the stream is a pipe.
    pub fn assumed_width(&self, medium: Medium) -> usize {
        medium.width.or(self.columns).unwrap_or(DEFAULT_WIDTH)
    }

    /// How a listing on this stream is to be laid out. `width` is the one that the user asked for.
    pub fn medium(&self, stream: Stream, width: Option<usize>) -> Medium {
        let terminal_width = stream.window().map(|window| match window.ws_col {
            0 => self.columns.unwrap_or(DEFAULT_WIDTH),
            columns => usize::from(columns),
        });
        let set_width = self.screen().and_then(|screen| screen.width);
        Medium {
            width: width.or(set_width).or(terminal_width),
            colour: self.colour(stream),
            is_screen: terminal_width.is_some(),
        }
    }

    /// Prints code for a shell.
    pub fn code(&self, code: &ShellCode) -> Result<()> {
        Stream::Stdout.write(code.as_bytes())
    }

    /// Prints help or a complaint from the argument parser.
    pub fn styled(&self, stream: Stream, text: &StyledStr) {
        let text = match self.colour(stream) {
            Colour::On => text.ansi().to_string(),
            Colour::Off => text.to_string(),
        };
        // There is nowhere left to report a failure to write.
        let _ = stream.write(text.as_bytes());
    }

    /// Prints an error.
    pub fn error(&self, error: &Diagnostic) {
        self.say(&message::error(error, self.colour(Stream::Stderr)));
    }

    /// Prints text on stderr as it is.
    pub fn say(&self, text: &str) {
        self.relay(text.as_bytes());
    }

    /// Asks a question. The answer is no, unless a person at a terminal says yes.
    pub fn confirm(&self, question: &str) -> bool {
        if !io::stdin().is_terminal() || !Stream::Stderr.is_terminal() {
            return false;
        }
        self.say(&format!("{question} [y/N] "));
        let mut answer = String::new();
        let has_answer = io::stdin().read_line(&mut answer).is_ok();
        has_answer && matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
    }

    /// Reads an answer from stdin, which may be a pipe. Only a person at a terminal is asked.
    pub fn ask(&self, question: &str) -> String {
        if io::stdin().is_terminal() {
            self.say(&format!("{question} [y/N] "));
        }
        let mut answer = String::new();
        // An answer that cannot be read is no answer.
        let _ = io::stdin().read_line(&mut answer);
        answer.trim().to_owned()
    }

    fn colour(&self, stream: Stream) -> Colour {
        match self.screen().map(|screen| screen.colouring) {
            Some(Colouring::Always) => Colour::On,
            Some(Colouring::Never) => Colour::Off,
            _ if self.allows_colour && stream.is_terminal() => Colour::On,
            _ => Colour::Off,
        }
    }
}

impl Listener for Console {
    fn note(&self, text: &str) {
        self.say(&message::note(text, self.colour(Stream::Stderr)));
    }

    fn warning(&self, warning: &Diagnostic) {
        self.say(&message::warning(warning, self.colour(Stream::Stderr)));
    }

    fn notice(&self, notice: &Notice) {
        self.say(&message::notice(notice, self.colour(Stream::Stderr)));
    }

    fn progress(&self, task: &str, done: usize, total: usize) {
        if done == total {
            if self.has_progress_bar.take() {
                self.say(message::NO_PROGRESS_BAR);
            }
            return;
        }
        let now = Instant::now();
        match self.last_progress.get() {
            Some(last) if now - last < REDRAW_INTERVAL => return,
            Some(_) if Stream::Stderr.is_terminal() => {
                self.say(&message::progress_bar(task, done, total));
                self.has_progress_bar.set(true);
            }
            _ => {}
        }
        self.last_progress.set(Some(now));
    }

    fn relay(&self, output: &[u8]) {
        // A command does not fail for want of a stderr.
        let _ = Stream::Stderr.write(output);
    }

    fn window(&self) -> Option<Winsize> {
        Stream::Stderr.window()
    }
}
