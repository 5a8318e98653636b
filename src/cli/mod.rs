//! The command line: arguments, a file for each command, and all printing.

mod act;
mod args;
mod author;
mod avail;
mod change;
mod check;
mod collections;
mod compare;
mod complete;
mod config;
mod console;
mod container;
mod index;
mod init;
mod keyword;
mod layout;
mod legacy;
mod lint;
mod list;
mod lmod;
mod lock;
mod misuse;
mod package;
mod program;
mod route;
mod run;
mod search;
mod show;
mod spider;
mod tree;
mod usage;
mod why;
mod wrapper;

use std::cell::Cell;
use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::catalog::{Catalog, Recorder};
use crate::config::{Dependent, Settings};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{self, Session};
use crate::env::Environment;
use crate::lang::Invocation;
use crate::modulefile::Mode;
use crate::shell::Shell;
use crate::state::State;
use args::{Cli, Command, Options, Tell};
use console::Console;
use layout::Page;
use wrapper::Caller;

const FAILURE: u8 = 1;
const USAGE: u8 = 2;

/// Runs rmod with the given arguments, the program's name first, and environment.
pub fn run(
    arguments: impl IntoIterator<Item = OsString>,
    environment: impl IntoIterator<Item = (OsString, OsString)>,
) -> ExitCode {
    let env: Rc<Environment> = Rc::new(environment.into_iter().collect());
    let (caller, arguments) = Caller::identify(arguments.into_iter().collect());
    let status = respond(caller, arguments, env);
    // tcsh announces a job, `[1] 4242`, if the writer of a pipe has ended before `source` starts on it.
    if matches!(
        caller,
        Caller::Function {
            shell: Shell::Tcsh,
            ..
        }
    ) {
        console::wait_until_read();
    }
    status
}

fn respond(caller: Caller, arguments: Vec<OsString>, env: Rc<Environment>) -> ExitCode {
    let Cli {
        mut options,
        command,
    } = match Cli::read(&arguments) {
        Ok(cli) => cli,
        Err(error) => {
            return wrapper::usage(
                &error,
                &arguments,
                caller,
                &Console::new(&env, &Options::default()),
            )
            .into();
        }
    };
    let is_lmod = matches!(caller, Caller::Lmod(_));
    options.no_redirect |= is_lmod;
    options.is_lenient = matches!(command, Command::Tell(Tell::Config));
    let console = Console::new(&env, &options);
    let shell = caller.shell(&options);
    let invocation = Invocation {
        shell,
        command: command.name_for_scripts(),
    };
    let prints_code = matches!(command, Command::Change(_));
    let outcome = catch_unwind(AssertUnwindSafe(|| match (command, caller) {
        (Command::Change(change), _) => Context::with(env, options, invocation, &console, |cx| {
            change::run(cx, change, shell)
        }),
        (_, Caller::Function { .. }) => caller.hand_back(&arguments, &env, &console),
        (Command::Init { shell_name }, _) => init::run(&env, shell_name, &console),
        (Command::Completions { shell_name }, _) => init::completions(shell_name, &console),
        (Command::Tell(tell), _) => {
            Context::with(env, options, invocation, &console, |cx| cx.tell(tell))
        }
        (Command::Act(act), _) => {
            Context::with(env, options, invocation, &console, |cx| act.run(cx))
        }
    }));
    let status = match outcome {
        Ok(Ok(true)) => {
            if is_lmod && !prints_code {
                caller.succeed(&console);
            }
            return ExitCode::SUCCESS;
        }
        Ok(Err(error)) => {
            console.error(&error);
            error.status
        }
        Ok(Ok(false)) | Err(_) => FAILURE,
    };
    if prints_code || is_lmod {
        caller.fail(shell, status, &console);
    }
    status.into()
}

/// What a command works with. Commands return whether they succeeded, or the reason why not.
struct Context<'a> {
    catalog: &'a Catalog,
    options: Options,
    console: &'a Console,
}

impl Context<'_> {
    fn with<T>(
        env: Rc<Environment>,
        options: Options,
        invocation: Invocation,
        console: &Console,
        command: impl FnOnce(&Context) -> Result<T>,
    ) -> Result<T> {
        let mut settings = if options.is_lenient {
            Settings::read_all(&env).0
        } else {
            Settings::read(&env)?
        };
        settings.quiet |= options.quiet || options.initial_load;
        settings.dialect.prereq_loads =
            (settings.dialect.prereq_loads || options.auto) && !options.no_auto;
        if settings.dialect.dependent != Dependent::IsWarned && (options.auto || options.no_auto) {
            settings.dialect.dependent = if options.auto {
                Dependent::Follows
            } else {
                Dependent::Objects
            };
        }
        let catalog = Catalog::new(env, settings, invocation);
        let outcome = command(&Context {
            catalog: &catalog,
            options,
            console,
        });
        catalog
            .take_warnings()
            .iter()
            .filter(|&warning| Some(warning) != outcome.as_ref().err())
            .for_each(|warning| {
                console.warning(warning);
            });
        catalog.languages().stop();
        // The process is about to end, and freeing a large tree takes longer than listing it.
        std::mem::forget(catalog);
        outcome
    }

    /// Also gives how many of the active modules, at their end, another tool has loaded.
    fn state(&self) -> Result<(State, usize)> {
        Ok(self.with_strangers(State::read(self.catalog.env())?))
    }

    fn with_strangers(&self, mut state: State) -> (State, usize) {
        let strangers = engine::foreign_modules(self.catalog, &state);
        let count = strangers.len();
        state.active.extend(strangers.into_iter().map(Rc::new));
        self.catalog.set_loaded(state.active.clone());
        (state, count)
    }

    /// For questions: it has not taken over other tools' modules.
    fn session(&self) -> Result<Session<'_>> {
        Ok(Session::open(
            self.catalog,
            self.state()?.0,
            self.options.force,
        ))
    }

    /// With other tools' modules taken over, so that their steps are known.
    fn whole_session(&self) -> Result<Session<'_>> {
        let (state, strangers) = self.state()?;
        let mut session = Session::open(self.catalog, state, self.options.force);
        session.take_over(strangers);
        Ok(session)
    }

    /// Prints a listing, with whatever the site's `msgHook` puts around it.
    fn show_listing(&self, kind: &str, mut page: Page) -> Result<bool> {
        if let Some(site) = self
            .catalog
            .languages()
            .site_package()
            .filter(|_| !self.options.terse)
        {
            match site.around_listing(kind, &mut Recorder::without_lookups(self.catalog)) {
                Ok((before, after)) => page.surround(&before, &after),
                Err(error) => self.catalog.warn(error),
            }
        }
        self.console.show(page)
    }

    fn tell(&self, command: Tell) -> Result<bool> {
        match command {
            Tell::List { patterns } => list::run(self, &patterns),
            Tell::Avail { patterns } => avail::run(self, &patterns),
            Tell::Spider { patterns } => spider::run(self, &patterns),
            Tell::Keyword { patterns } => keyword::keyword(self, &patterns),
            Tell::Provides { name } => keyword::provides(self, &name),
            Tell::Overview { patterns } => avail::overview(self, &patterns),
            Tell::Index { action } => index::run(self, action),
            Tell::Complete { words } => complete::run(self, &words),
            Tell::Show { modules } => show::run(self, &modules, Mode::Show),
            Tell::Help { modules } => show::help(self, &modules),
            Tell::Whatis { modules } => show::run(self, &modules, Mode::Whatis),
            Tell::IsLoaded { modules } => list::is_loaded(self, &modules),
            Tell::IsAvail { modules } => avail::is_avail(self, &modules),
            Tell::Save { name } => collections::save(self, name.as_deref()),
            Tell::Savelist => collections::list(self),
            Tell::Describe { name } => collections::describe(self, name.as_deref()),
            Tell::Disable { name } => collections::disable(self, &name),
            Tell::Config => config::run(self),
            Tell::Tree { modules, dot } => tree::run(self, &modules, dot),
        }
    }

    /// The environment as it would be with no module loaded.
    fn without_modules(&self) -> Result<Environment> {
        let mut session = self.whole_session()?;
        session.forget_all();
        Ok(self
            .catalog
            .env()
            .with(&session.finish()?.difference.changes))
    }

    /// A bar, for work that turns out to take a while.
    fn progress(&self, what: &'static str) -> impl Fn(usize, usize) {
        let (start, drawn) = (Instant::now(), Cell::new(Duration::ZERO));
        move |done, total| {
            if done == total && !drawn.get().is_zero()
                || start.elapsed() > drawn.get() + Duration::from_millis(100)
            {
                drawn.set(start.elapsed());
                self.console.progress(what, done, total);
            }
        }
    }

    fn note(&self, text: &str) {
        if !self.catalog.settings().quiet {
            self.console.note(text);
        }
    }

    fn warn(&self, warning: &Diagnostic) {
        if !self.catalog.settings().quiet {
            self.console.warning(warning);
        }
    }

    /// The answer of `is-loaded` or `is-avail` about several modules.
    fn verdict(&self, answers: &[bool]) -> bool {
        if self.catalog.settings().dialect.queries_need_all {
            !answers.contains(&false)
        } else {
            answers.contains(&true)
        }
    }
}
