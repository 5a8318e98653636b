//! What a command is given: the means to run an operation, and to print its report.

use std::os::unix::process::CommandExt;
use std::rc::Rc;

use serde::Serialize;

use super::caller::Caller;
use super::console::{Console, Stream};
use super::error::Error;
use super::options::{Format, Layout, SetupOption};
use super::pager;
use crate::compat::OLDER_TOOLS;
use crate::compat::grammar::Vocabulary;
use crate::compat::lmod::listing::hooks::with_messages;
use crate::compat::lmod::messages::{Severity, in_site_words};
use crate::compat::screen::{Errors, Pager};
use crate::compat::{lmod, modules};
use crate::config::{Manners, TypedCommand};
use crate::diagnostic::Result;
use crate::env::Environment;
use crate::lang::Invocation;
use crate::ops::context::{
    Auto, BadSettings, Context, Execution, Setup, SiteCodeTiming, Verbosity,
};
use crate::ops::script::Grammar;
use crate::process::CommandLine;
use crate::render::json::to_json;
use crate::render::notes::Announce;
use crate::render::page::{Medium, Page, Render};
use crate::shell::ShellCode;

/// The process, as one command sees it.
pub struct App<'a> {
    pub env: Rc<Environment>,
    pub console: &'a Console,
    pub invocation: Invocation,
    pub caller: Caller,
    pub typed: &'static TypedCommand,
    /// How an operation is run, unless the command's own options say otherwise.
    pub execution: Execution,
    /// Reads the `module` lines of a script.
    pub grammar: &'a dyn Grammar,
    /// Knows the names of rmod's commands and options.
    pub vocabulary: &'a dyn Vocabulary,
    /// Builds the definition of rmod's whole command line.
    pub definition: fn() -> clap::Command,
}

impl App<'_> {
    /// Reads the settings, and runs an operation as the command's options ask.
    pub fn run<T>(
        &self,
        options: &[&dyn SetupOption],
        operation: impl FnOnce(&Context) -> Result<T>,
    ) -> Result<T> {
        Context::run(self.env.clone(), self.setup(options), self.console, |cx| {
            let older = &cx.settings().older;
            match cx.manners() {
                Manners::Lmod => self.console.adopt(lmod::screen::read(older, &self.env)),
                Manners::Modules => self.console.adopt(modules::screen::read(older, &self.env)),
                Manners::Rmod => self.console.page_with(pager::of_site(cx)),
            }
            operation(cx).map_err(|error| in_site_words(cx, Severity::Error, error))
        })
    }

    fn setup(&self, options: &[&dyn SetupOption]) -> Setup {
        let mut setup = Setup {
            invocation: self.invocation,
            called_as: self.caller.called_as(),
            typed: self.typed,
            older_tools: OLDER_TOOLS,
            execution: self.execution,
            verbosity: Verbosity::Usual,
            auto: Auto::Usual,
            bad_settings: BadSettings::Stop,
            site_code: SiteCodeTiming::First,
        };
        for option in options {
            option.apply(&mut setup);
        }
        setup
    }

    /// Prints a report as text, in its terse form, or as JSON.
    pub fn print(&self, report: &(impl Render + Serialize), layout: Layout) -> Result<()> {
        if layout.format == Format::Json {
            return self.print_json(report, layout);
        }
        self.print_text(report, layout)
    }

    /// Prints a report that has only a JSON form.
    pub fn print_json(&self, report: &impl Serialize, layout: Layout) -> Result<()> {
        self.deliver(&to_json(report), layout)
    }

    /// Prints a report that has no JSON form.
    pub fn print_text(&self, report: &dyn Render, layout: Layout) -> Result<()> {
        let page = self.render(report, layout);
        self.deliver(page.text(), layout)
    }

    /// Prints a listing for people, of a `kind` that a site's hook may change, such as `avail`.
    pub fn print_listing(
        &self,
        cx: &Context,
        kind: &str,
        report: &dyn Render,
        layout: Layout,
    ) -> Result<()> {
        let mut page = Page::new(self.medium(layout));
        report.render(&mut page);
        self.deliver(with_messages(cx, kind, page).text(), layout)
    }

    /// Prints text that is already laid out, wherever listings go.
    pub fn deliver(&self, text: &str, layout: Layout) -> Result<()> {
        let stream = self.stream(layout);
        let Some(screen) = self.console.screen() else {
            let pager = self.console.pager_for(text, stream);
            let pager = pager.filter(|_| layout.format == Format::Text);
            return self.show(text, stream, pager);
        };
        let is_redirected = screen.redirects == Some(true) && layout.stream == Stream::Stdout;
        if let Caller::Lmod(Some(shell)) = self.caller
            && is_redirected
            && shell.has_local_variables()
        {
            return self.console.code(&shell.print(text));
        }
        let is_for_person = stream.is_terminal() && !text.is_empty();
        self.show(
            text,
            stream,
            screen.pager.as_ref().filter(|_| is_for_person),
        )
    }

    fn show(&self, text: &str, stream: Stream, pager: Option<&Pager>) -> Result<()> {
        match pager {
            Some(pager) if pager::show(pager, text, stream, &self.env) => Ok(()),
            _ => stream.write(text.as_bytes()),
        }
    }

    /// Prints the code of a change that has succeeded.
    pub fn print_change(&self, code: ShellCode) -> Result<()> {
        match self.console.errors() {
            Errors::Kept => self.console.code(&self.caller.forgetting_last_error(code)),
            Errors::Shown | Errors::Hidden => self.console.code(&code),
        }
    }

    /// Prints an answer that scripts capture, such as a path. It belongs on stdout, so a caller
    /// that evaluates stdout is given code for it.
    pub fn print_answer(&self, lines: &[String]) -> Result<()> {
        if let Caller::Modulecmd(shell) = self.caller {
            return self.console.code(&modules::programs::answer(shell, lines));
        }
        let text: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
        match self.caller {
            Caller::Lmod(Some(shell)) if shell.has_local_variables() => {
                self.console.code(&shell.print(&text))
            }
            Caller::Lmod(_) => Stream::Stderr.write(text.as_bytes()),
            _ => self.print_file(&text),
        }
    }

    /// Prints a file's content, which belongs on stdout whoever is calling.
    pub fn print_file(&self, text: &str) -> Result<()> {
        Stream::Stdout.write(text.as_bytes())
    }

    /// Gives a report that is only a remark.
    pub fn announce(&self, cx: &Context, report: &dyn Announce) {
        for note in report.notes(cx.setup().execution) {
            cx.note(&note);
        }
    }

    /// Prints the line that a Bourne shell would need in order to run a program.
    pub fn print_command(&self, line: &CommandLine) -> Result<()> {
        self.console.code(&line.code(&self.env))
    }

    /// Replaces rmod with another program, so that signals and the exit status are that program's
    /// own. It returns only if that fails, or from a dry run, which prints the command.
    pub fn exec(&self, cx: &Context, line: &CommandLine) -> Result<()> {
        if cx.is_dry_run() {
            return self.print_command(line);
        }
        cx.close(None);
        let error = line.command(&self.env).exec();
        let program = line.words[0].clone().into();
        Err(Error::CannotRun { program, error }.into())
    }

    /// The stream that gets a report with this layout.
    pub fn stream(&self, layout: Layout) -> Stream {
        let redirects = self.console.screen().and_then(|screen| screen.redirects);
        // A command that reads no settings still has its own options and the variable.
        let redirects = redirects.or_else(|| match self.caller {
            Caller::ModulesListing(_) => modules::screen::redirects(self.typed, &self.env),
            _ => None,
        });
        match self.caller {
            // Their stdout is for code.
            Caller::Lmod(_) | Caller::Modulecmd(_) => Stream::Stderr,
            // Like the older tools, `module` prints a script's listings on stderr.
            Caller::LmodListing(function) | Caller::ModulesListing(function)
                if !redirects.unwrap_or(function.is_interactive) =>
            {
                Stream::Stderr
            }
            _ => layout.stream,
        }
    }

    /// How a report with this layout is to be laid out.
    pub fn medium(&self, layout: Layout) -> Medium {
        self.console.medium(self.stream(layout), layout.width)
    }

    fn render(&self, report: &dyn Render, layout: Layout) -> Page {
        let mut page = Page::new(self.medium(layout));
        match layout.format {
            Format::Terse => report.render_terse(&mut page),
            Format::Text | Format::Json => report.render(&mut page),
        }
        page
    }
}
