//! What `new` and `convert` have to say, and its words: failures, notes, and the reasons for which
//! a script is not converted.

use std::path::PathBuf;

use serde::{Serialize, Serializer};

use crate::diagnostic::{Category, Cause};
use crate::modulefile::Effect;

/// A failure of `new` or `convert`.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} exists already", path.display())]
    ModulefileExists { path: PathBuf },
    #[error("nothing is written, since these files exist")]
    OutputExists { paths: Vec<PathBuf> },
    #[error("there is no Lua or Tcl modulefile in {}", path.display())]
    NothingToConvert { path: PathBuf },
    #[error("{} is not UTF-8, as YAML must be", path.display())]
    PathNotUtf8 { path: PathBuf },
    #[error("{} holds a colon, which no search path can", prefix.display())]
    ColonInPrefix { prefix: PathBuf },
    #[error("{} has no programs, libraries, headers or manuals", prefix.display())]
    EmptyPrefix { prefix: PathBuf },
    #[error("{uri} names no image")]
    NoImageInUri { uri: String },
    #[error("the image has no command {}", missing.join(", "))]
    NotInImage {
        missing: Vec<String>,
        /// The commands that the image was probably made for.
        proposed: Vec<String>,
    },
    #[error("it has CRLF line ends or a byte-order mark, which a shell misreads")]
    WindowsScript,
    #[error("it sets `module` up, which a module must not do")]
    ScriptSetsUpModule,
    #[error("sourcing it exports no variable")]
    ScriptExportsNothing,
    #[error("conda's variables cannot be read from it: {why}")]
    BadCondaVariables { why: String },
}

impl Cause for Error {
    fn category(&self) -> Category {
        match self {
            Error::ModulefileExists { .. } | Error::OutputExists { .. } => Category::Refused,
            _ => Category::Fault,
        }
    }

    fn details(&self) -> Vec<String> {
        let Error::OutputExists { paths } = self else {
            return Vec::new();
        };
        paths
            .iter()
            .map(|path| path.display().to_string())
            .collect()
    }

    fn hint(&self) -> Option<String> {
        let hint = match self {
            Error::ModulefileExists { .. } => "choose another version, or add --force",
            Error::OutputExists { .. } => "choose an empty directory for --output",
            Error::EmptyPrefix { .. } => "name the directory that holds bin or lib",
            Error::NotInImage { proposed, .. } if proposed.is_empty() => {
                "`rmod container inspect IMAGE` lists its commands; name them with --command"
            }
            Error::NotInImage { proposed, .. } => &format!(
                "name others with --command, such as: {}",
                proposed.join(" ")
            ),
            Error::WindowsScript => "convert it with dos2unix",
            Error::ScriptSetsUpModule => "take that line out of a copy of it",
            _ => return None,
        };
        Some(hint.to_owned())
    }
}

/// Something that a new module may lack.
#[derive(Debug, thiserror::Error)]
pub enum Note {
    #[error("`{command}` is left out")]
    CommandLeftOut { command: String },
    /// There is at least one name.
    #[error(
        "it was sourced with no {}, so values made from that are wrong: in them, write ${{env:{}}}",
        names.join(", "),
        names[0]
    )]
    VariablesMissing { names: Vec<String> },
    #[error(
        "{} ended with a failure, so check that the module has all that it should",
        script.display()
    )]
    ScriptFailed { script: PathBuf },
    #[error("YAML has no functions or completions, so these are left out: {}", names.join(", "))]
    FunctionsLeftOut { names: Vec<String> },
    #[error(
        "activation puts the environment's lib on LD_LIBRARY_PATH, which breaks ssh and curl, so that is left out"
    )]
    LibrariesLeftOut,
    #[error("the module offers these commands of the image: {}", commands.join(" "))]
    CommandsProposed { commands: Vec<String> },
    #[error("only the running image can show whether these are on its PATH: {}", missing.join(" "))]
    CommandsNotOnPath { missing: Vec<String> },
    #[error("the commands are not checked, since the image has not been pulled")]
    ImageNotPulled,
    #[error("the commands are not checked, since rmod cannot look into an image of this kind")]
    ImageUnreadable,
    #[error("rmod uses {} in its place, until you remove that", winner.display())]
    Outranked { winner: PathBuf },
}

impl Cause for Note {}

/// Why YAML cannot do what a script does.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Reason {
    // What its syntax shows.
    #[error("it {} (`{word}`)", describe(*effect))]
    MayHaveEffect { effect: Effect, word: String },
    #[error("it uses `{name}`, which rmod does not define")]
    UnknownName { name: String },
    #[error("it cannot be parsed")]
    Unparsable,
    #[error("it cannot be parsed at line {line}")]
    UnparsableAt { line: usize },
    #[error("it cannot be parsed at line {line}: {reason}")]
    UnparsableBecause { line: usize, reason: String },
    #[error("it catches the failure of a load")]
    CatchesFailure,

    // What it does when it runs.
    #[error("it {}", describe(*.0))]
    HadEffect(Effect),
    #[error("{message}")]
    Unreadable { message: String },
    #[error("it fails: {message}")]
    Fails { message: String },
    #[error("it uses a Tcl package")]
    UsesPackage,
    #[error("it reads a variable, and may decide by its value")]
    DecidesByVariable,
    #[error("it reads a variable that it has changed")]
    ReadsOwnChange,
    #[error("it reads what rmod sets while it loads")]
    ReadsLoadState,
    #[error("it asks by what name it is loaded")]
    AsksRequestedName,
    #[error("it goes on where {} is not set, and YAML would fail", names.join(" or "))]
    OptionalVariables { names: Vec<String> },
    #[error("what it does depends on what is loaded")]
    DependsOnLoaded,
    #[error("it has code for its unload")]
    HasUnloadCode,

    // The order of its steps.
    #[error("it reads a variable before it loads another module")]
    ReadsBeforeLoading,
    #[error("it changes {name} before it loads another module")]
    ChangesBeforeLoading { name: String },
    #[error("it conflicts with {module}, and loads it")]
    ConflictsWithDependency { module: String },
    #[error("what it gives {name} depends on a directory in a way that YAML cannot say")]
    ComplexDirectoryTest { name: String },
    #[error("YAML's fixed order of steps would give {name} another value")]
    OrderMatters { name: String },

    // Steps for which YAML has no key.
    #[error("it has a value that is not UTF-8")]
    ValueNotUtf8,
    #[error("it takes a module's name from a variable")]
    NameFromVariable,
    #[error("it loads a file by its path, or another version of itself")]
    LoadsPathOrItself,
    #[error("it loads a module that stays after it")]
    LoadsForGood,
    #[error("it tries to load a module that may be missing")]
    TriesToLoad,
    #[error("it has variants")]
    HasVariants,
    #[error("it unloads modules")]
    Unloads,
    #[error("it makes a change that outlasts it")]
    LastingChange,
    #[error("it gives a warning")]
    Warns,
    #[error("it is YAML already")]
    AlreadyYaml,
    #[error("it adds to {name} with a priority, or repeats an entry")]
    PriorityOrRepeat { name: String },
    #[error("it removes an alias")]
    RemovesAlias,
    #[error("it defines the shell function or completion {name}")]
    DefinesFunction { name: String },
    #[error("in YAML: {message}")]
    YamlFails { message: String },

    // A whole load, with its dependencies.
    #[error("loaded with its dependencies, YAML would give {name} another value")]
    WholeLoadDiffers { name: String },
    #[error("with its dependencies it loads, and YAML would fail: {message}")]
    WholeLoadFails { message: String },
    #[error("it adds a path entry that another module adds too, and YAML would move that")]
    SharesEntry,
    #[error("a script loads it again to move its path entries, and YAML is loaded only once")]
    Reloaded,

    // Its place in the tree.
    #[error(
        "it asks for its own name, which its path here may not give: convert its tree by itself"
    )]
    UncertainName,
    #[error("{} wins over it; remove that to convert it", winner.display())]
    Shadowed { winner: PathBuf },
    #[error("a file that is copied may name it")]
    NamedByOther,
    #[error("it hides files by their paths, which must be changed by hand in another tree")]
    HidesByPath,
}

impl Cause for Reason {}

/// A report gives a reason as its words.
impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What a script with this effect does, as words that follow "it".
fn describe(effect: Effect) -> &'static str {
    match effect {
        Effect::RunsProgram => "runs a program",
        Effect::WritesFiles => "changes files",
        Effect::ReadsFiles | Effect::ReadsUnlistedFiles => "looks at files",
        Effect::IncludesCode => "includes other code",
        Effect::Clock => "reads the clock",
        Effect::Randomness => "depends on chance",
        Effect::User | Effect::Machine | Effect::Shell | Effect::Command => {
            "asks about the user, the shell or the machine"
        }
        Effect::OwnLocation => "asks where it lies",
        Effect::ListsEnvironment => "looks through the environment",
        Effect::ReadsVariable => "reads a variable",
        Effect::LoadedModules => "asks what is loaded",
        Effect::AvailableModules => "asks what is available",
        Effect::Mode => "asks why it is being run",
        Effect::ShellCode => "gives the shell code to run",
        Effect::DynamicModulepath => "opens trees that can change",
    }
}
