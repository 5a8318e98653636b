//! The ways in which a Lua or Tcl file can fail, the warnings that it can cause, and their words.

use std::time::Duration;

use crate::diagnostic::{Category, Cause};

/// Why a script failed, or what rmod warns of in it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this is no modulefile: it does not start with `#%Module`")]
    NoMagicLine,

    #[error("the file needs Environment Modules {needed}, and rmod stands in for {offered}")]
    NeedsLaterRelease {
        needed: String,
        offered: &'static str,
    },

    #[error("{name} is assigned too late: rmod fixes its settings once the site's files have run")]
    SettingAssignedLate { name: String },

    // The file's own decisions
    /// The file refuses or warns in its own words, as with `LmodError` or `reportWarning`.
    #[error("{0}")]
    Reported(String),
    #[error("{module} declines to load")]
    Declines { module: String },
    #[error("{module} declines to load: {reason}")]
    DeclinesBecause { module: String, reason: String },
    #[error("the file stops with `break`")]
    BreakAtUnload,
    #[error("{name} must be loaded with its version")]
    NeedsVersion { name: String, module: String },

    // Both languages
    /// An error from Lua or Tcl, in the interpreter's words.
    #[error("{0}")]
    Script(String),
    #[error("no module is named")]
    NoModuleNamed,
    #[error("cannot run `{program}`: {error}")]
    CannotRun {
        program: String,
        error: std::io::Error,
    },
    #[error("the file runs a program, writes a file or waits, which it may not do here")]
    SideEffectsForbidden,
    #[error("cannot source a script of the shell `{0}`")]
    UnknownShell(String),
    #[error("{shell} could not source {line}")]
    CannotSource { shell: String, line: String },
    #[error("the script {line} has failed")]
    SourcedScriptFailed { line: String },

    // Lua
    #[error("cannot start Lua: {0}")]
    LuaWillNotStart(String),
    #[error("there is no function `{name}`")]
    NoSuchFunction {
        name: String,
        nearest: Option<&'static str>,
    },
    /// Lua's own message about a nil, and the unset variable that the nil is taken to come from.
    #[error("{message}")]
    NilFromVariable { message: String, variable: String },
    #[error("argument {position} of {function} is nil")]
    NilArgument { function: String, position: usize },
    #[error("{function} takes text, not a {found}")]
    NotText {
        function: String,
        found: &'static str,
    },
    #[error("the priority `{0}` is not a number")]
    BadPriority(String),
    #[error("write execute{{cmd=\"…\", modeA={{\"load\"}}}}")]
    ExecuteUsage,
    #[error("there is no {0} to inherit in a later tree")]
    NothingToInherit(String),
    #[error("`{0}` belongs in a .modulerc.lua file")]
    RuleInModulefile(String),
    #[error("write {0}{{name=\"…\"}}")]
    RuleWithoutName(String),
    #[error("`kind` cannot be `{0}`")]
    BadHiding(String),
    #[error("the site's {hook} hook: {message}")]
    HookFailed { hook: String, message: String },
    #[error("the loaded modules are not known here")]
    ModulesUnknown,
    #[error("this is not a table of Lmod's: {0}")]
    NotLmodTable(String),

    // Tcl
    #[error("this file is in Tcl, and there is no tclsh to run it")]
    NoTclsh,
    #[error("tclsh ended in the middle of this file")]
    TclEnded,
    #[error("tclsh said something senseless")]
    TclGarbled,
    #[error("there is no command `{name}`")]
    NoSuchCommand {
        name: String,
        nearest: Option<&'static str>,
    },
    /// Tcl's own message about a package that it cannot find.
    #[error("{0}")]
    NoSuchPackage(String),
    #[error("rmod has no command `{0}`")]
    UnsupportedCommand(String),
    #[error("`{command}` has no option {option} in rmod")]
    NoSuchOption { command: String, option: String },
    #[error("{0} needs a value")]
    OptionNeedsValue(String),
    #[error("`{command}` needs at least {count} arguments")]
    TooFewArguments { command: String, count: usize },
    #[error("`{0}` takes a name and one value")]
    TooManyValues(String),
    #[error("`module` needs a sub-command")]
    NoSubCommand,
    #[error("`module switch` takes one or two modules")]
    SwitchOperands,
    #[error("`{0}` cannot be used in a modulefile")]
    NotInModulefile(String),
    #[error("`{0}` prints nothing in a modulefile in rmod")]
    PrintsNothing(String),
    #[error("`{0}` has no effect here in rmod")]
    NoEffect(String),
    #[error("rmod has no `module-info {0}`")]
    NoSuchModuleInfo(String),
    #[error("`uname` has no field `{0}`")]
    NoSuchUnameField(String),
    #[error("`lsb-release` has no field `{0}`")]
    NoSuchLsbField(String),
    #[error("the program `lsb_release` is missing, or has failed")]
    LsbReleaseFailed,
    #[error("the logger `{0}` has failed")]
    LoggerFailed(String),
    #[error("{option} has no effect on `{command}`")]
    IdleOption { command: String, option: String },
    #[error("{0} and {1} cannot be used together")]
    OptionsClash(String, String),
    #[error("the separator of a list cannot be empty")]
    EmptySeparator,
    #[error("`remove-path` cannot remove the separator itself")]
    RemovesSeparator,
    #[error("the index `{0}` is not a number")]
    BadIndex(String),
    #[error("--ignore takes envvar, alias, function, complete and chdir, and not `{0}`")]
    CannotIgnore(String),
    #[error("cannot change to {0}, which is no directory")]
    NoSuchDirectory(String),
}

impl Cause for Error {
    fn category(&self) -> Category {
        match self {
            Error::Declines { .. } | Error::DeclinesBecause { .. } => Category::Declined,
            Error::Reported(_)
            | Error::BreakAtUnload
            | Error::NeedsVersion { .. }
            | Error::PrintsNothing(_)
            | Error::NoEffect(_) => Category::Refused,
            _ => Category::Fault,
        }
    }

    fn hint(&self) -> Option<String> {
        let hint = match self {
            Error::NeedsVersion { module, .. } => format!("module load {module}"),
            Error::NoSuchFunction {
                nearest: Some(name),
                ..
            }
            | Error::NoSuchCommand {
                nearest: Some(name),
                ..
            } => format!("did you mean `{name}`?"),
            Error::NoSuchFunction { nearest: None, .. } => {
                "if it is the site's own, LMOD_PACKAGE_PATH must lead to its SitePackage.lua".into()
            }
            Error::NilFromVariable { variable, .. } => {
                format!("the last variable that it read, {variable}, is not set")
            }
            Error::NilArgument { .. } => {
                "if it comes from os.getenv, that variable is not set".into()
            }
            Error::BadHiding(word) => hiding_hint(word),
            Error::NoTclsh => "install the package `tcl` (apt install tcl, dnf install tcl), \
                or name one in RMOD_TCLSH"
                .into(),
            Error::NoSuchPackage(_) => "add its directory to TCLLIBPATH".into(),
            Error::TooManyValues(_) => "put quotes around the value".into(),
            _ => return None,
        };
        Some(hint)
    }
}

fn hiding_hint(word: &str) -> String {
    let kinds = ["hidden", "soft", "hard"];
    match crate::diagnostic::nearest(word, kinds) {
        Some(kind) => format!("did you mean `{kind}`?"),
        None => format!("expected one of: {}", kinds.join(", ")),
    }
}

/// A file was stopped, because it went over this limit. Sizes are in bytes.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Limit {
    #[error("stopped after {0} calls: is this an endless loop?")]
    Calls(usize),
    #[error("stopped after {0} instructions: is this an endless loop?")]
    Instructions(u64),
    #[error("stopped after {} s: is this an endless loop?", .0.as_secs())]
    Time(Duration),
    #[error("stopped after {} s of processor time: is this an endless loop?", .0.as_secs())]
    ProcessorTime(Duration),
    #[error("stopped after waiting {} s", .0.as_secs())]
    Waiting(Duration),
    #[error("stopped at {} MiB of memory", .0 >> 20)]
    Memory(u64),
    #[error("stopped at {} MiB of values and messages", .0 >> 20)]
    Text(usize),
}

impl Cause for Limit {}

/// A program that a file ran was stopped, because it went over this limit.
#[derive(Debug, thiserror::Error)]
pub enum ProgramLimit {
    #[error("it printed over {} MiB", .0 >> 20)]
    Output(usize),
    #[error("it did not end in {} s", .0.as_secs())]
    Time(Duration),
}

/// The file failed because this variable is not set. It is added to the failure's own cause.
///
/// A file that read an unset variable and then failed for another reason does not have it.
#[derive(Debug, thiserror::Error)]
#[error("{name} is not set")]
pub struct UnsetVariable {
    pub name: String,
}

impl Cause for UnsetVariable {}

/// A hook has called `os.exit`. It has said all that there is to say, so this is not printed.
#[derive(Debug, thiserror::Error)]
#[error("the site's code has ended the command")]
pub struct SiteEndsCommand {
    pub is_success: bool,
}

impl Cause for SiteEndsCommand {
    fn category(&self) -> Category {
        Category::Refused
    }
}
