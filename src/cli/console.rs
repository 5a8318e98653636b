//! The standard streams: code on stdout, messages on stderr, and listings on either.

#![allow(clippy::disallowed_methods)]

use std::borrow::Cow;
use std::io::{self, ErrorKind, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use clap::builder::StyledStr;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::args::Options;
use super::layout::Page;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Notice;
use crate::env::Environment;
use crate::shell::ShellCode;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const HINT: Style = AnsiColor::Cyan.on_default().bold();

#[derive(Default)]
pub struct Console {
    is_silent: bool,
    listings_on_stderr: bool,
    colour_allowed: bool,
    width: Option<usize>,
    columns_variable: Option<usize>,
}

impl Console {
    pub fn new(env: &Environment, options: &Options) -> Self {
        Console {
            is_silent: false,
            listings_on_stderr: options.no_redirect,
            colour_allowed: env.text("NO_COLOR").is_none() && env.text("TERM") != Some("dumb"),
            width: options.width,
            columns_variable: env.text("COLUMNS").and_then(|columns| columns.parse().ok()),
        }
    }

    /// For a command that is only being tried out. It drops messages.
    pub fn silent() -> Self {
        Console {
            is_silent: true,
            ..Console::default()
        }
    }

    pub fn stdout_is_terminal(&self) -> bool {
        io::stdout().is_terminal()
    }

    pub fn code(&self, code: &ShellCode) -> Result<()> {
        write(false, code.as_bytes())
    }

    /// A file's content, which belongs on stdout whoever asks.
    pub fn text(&self, text: &str) -> Result<bool> {
        write(false, text.as_bytes()).map(|()| true)
    }

    /// An empty listing, laid out for the stream that will get it.
    pub fn page(&self) -> Page {
        let size = match self.listings_on_stderr {
            true => rustix::termios::tcgetwinsize(io::stderr()),
            false => rustix::termios::tcgetwinsize(io::stdout()),
        };
        let measured = |size: &rustix::termios::Winsize| {
            Some(usize::from(size.ws_col)).filter(|columns| *columns > 0)
        };
        let terminal = size
            .ok()
            .map(|size| measured(&size).or(self.columns_variable).unwrap_or(80));
        Page::new(
            self.width.or(terminal),
            self.colour_allowed && terminal.is_some(),
        )
    }

    pub fn show(&self, page: Page) -> Result<bool> {
        write(self.listings_on_stderr, page.into_text().as_bytes()).map(|()| true)
    }

    pub fn json(&self, value: &impl serde::Serialize) -> Result<bool> {
        let text = serde_json::to_string_pretty(value)
            .map_err(|error| Diagnostic::fault(error.to_string()))?;
        // JSON allows these control codes bare, but a terminal obeys them.
        let escape = |text: String, code: char| match text.contains(code) {
            true => text.replace(code, &format!("\\u{:04x}", u32::from(code))),
            false => text,
        };
        let text = if text.is_ascii() {
            text
        } else {
            ('\u{80}'..='\u{9f}').fold(text, escape)
        };
        write(self.listings_on_stderr, (text + "\n").as_bytes()).map(|()| true)
    }

    pub fn usage(&self, text: &StyledStr, on_stderr: bool) {
        let is_terminal = if on_stderr {
            io::stderr().is_terminal()
        } else {
            self.stdout_is_terminal()
        };
        let text = if self.colour_allowed && is_terminal {
            text.ansi().to_string()
        } else {
            text.to_string()
        };
        let _ = write(on_stderr || self.listings_on_stderr, text.as_bytes());
    }

    pub fn error(&self, error: &Diagnostic) {
        self.report("error", ERROR, error);
    }

    pub fn warning(&self, warning: &Diagnostic) {
        self.report("warning", WARNING, warning);
    }

    pub fn note(&self, text: &str) {
        self.say(&format!(
            "{} {}\n",
            self.label("note", HINT),
            printable(text)
        ));
    }

    /// Drawn over itself on a terminal, and wiped when all is done.
    pub fn progress(&self, what: &str, done: usize, total: usize) {
        const WIDTH: usize = 24;
        let filled = WIDTH * done / total.max(1);
        match io::stderr().is_terminal() {
            true if done < total => self.say(&format!(
                "\r{what} [{}{}] {done}/{total}\x1b[K",
                "#".repeat(filled),
                " ".repeat(WIDTH - filled)
            )),
            true => self.say("\r\x1b[K"),
            false => {}
        }
    }

    pub fn notice(&self, notice: &Notice) {
        match notice {
            Notice::Note(text) | Notice::Upheaval(text) => self.note(text),
            Notice::Warning(warning) | Notice::Loss(warning) | Notice::NoGpu(warning) => {
                self.warning(warning)
            }
            Notice::Said(text) => self.say(&printable_in_colour(
                text,
                self.colour_allowed && io::stderr().is_terminal(),
            )),
            Notice::Message(text) => self.say(&format!("{}\n", printable(text.trim_end()))),
        }
    }

    fn report(&self, title: &str, style: Style, what: &Diagnostic) {
        let hint = what
            .hint
            .as_ref()
            .map(|hint| format!("{} {}\n", self.label("hint", HINT), printable(hint)));
        self.say(&format!(
            "{} {}\n{}",
            self.label(title, style),
            printable(&what.to_string()),
            hint.unwrap_or_default()
        ));
    }

    fn label(&self, title: &str, style: Style) -> String {
        let style = if self.colour_allowed && io::stderr().is_terminal() {
            style
        } else {
            Style::new()
        };
        format!("{style}{title}:{style:#}")
    }

    pub fn say(&self, text: &str) {
        self.relay(text.as_bytes());
    }

    /// A command does not fail for want of a stderr.
    pub fn relay(&self, bytes: &[u8]) {
        if !self.is_silent {
            let _ = write(true, bytes);
        }
    }

    pub fn stderr_size(&self) -> Option<rustix::termios::Winsize> {
        rustix::termios::tcgetwinsize(io::stderr()).ok()
    }

    /// No, unless a person at a terminal says yes.
    pub fn confirm(&self, question: &str) -> bool {
        let mut answer = String::new();
        if io::stdin().is_terminal() && io::stderr().is_terminal() {
            self.say(&format!("{question} [y/N] "));
            let _ = io::stdin().read_line(&mut answer);
        }
        ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())
    }
}

/// A reader that has seen enough, like `head`, is no failure.
fn write(on_stderr: bool, bytes: &[u8]) -> Result<()> {
    let written = match on_stderr {
        true => io::stderr().write_all(bytes),
        false => io::stdout()
            .write_all(bytes)
            .and_then(|()| io::stdout().flush()),
    };
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::fault(format!("cannot print: {error}")))
        }
        _ => Ok(()),
    }
}

/// Text from a modulefile or a file name, with nothing left in it that a terminal would obey.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() && c != '\n' && c != '\t';
    // Every control character has one of these bytes.
    if !text
        .bytes()
        .any(|byte| byte < 0x20 || byte == 0x7f || byte == 0xc2)
        || !text.contains(is_unsafe)
    {
        return text.into();
    }
    let shown = |c: char| {
        if is_unsafe(c) {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    text.replace("\r\n", "\n")
        .chars()
        .map(shown)
        .collect::<String>()
        .into()
}

/// Scripts colour their messages, and that one kind of code is harmless. It is dropped where there is no colour.
fn printable_in_colour(text: &str, colour: bool) -> String {
    let mut pieces = text.split("\x1b[");
    let first = pieces
        .next()
        .map(printable)
        .unwrap_or_default()
        .into_owned();
    pieces.fold(first, |all, piece| match piece.split_once('m') {
        Some((code, rest))
            if code
                .bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b';') =>
        {
            all + &if colour {
                format!("\x1b[{code}m")
            } else {
                String::new()
            } + &printable(rest)
        }
        _ => all + &printable(&format!("\x1b[{piece}")),
    })
}

/// Returns once stdout's pipe is empty or has no reader, and after about ten seconds at the latest.
pub fn wait_until_read() {
    let (stdout, pause) = (
        io::stdout(),
        Timespec {
            tv_sec: 0,
            tv_nsec: 200_000,
        },
    );
    for _ in 0..50_000 {
        let is_unread = rustix::io::ioctl_fionread(&stdout).is_ok_and(|bytes| bytes > 0);
        if !is_unread
            || poll(
                &mut [PollFd::new(&stdout, PollFlags::empty())],
                Some(&pause),
            ) != Ok(0)
        {
            return;
        }
    }
}
