//! Turns a file into calls on a host. Nothing above this module asks which language a file is in.

mod error;
mod lua;
mod script;
mod tcl;
#[cfg(test)]
mod test_host;
#[cfg(test)]
mod tests;
mod yaml;

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use crate::config::{OlderSettings, Settings};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::machine::User;
use crate::modulefile::{Effects, Evaluation, Host, Manifest, Mode, ModuleFile, Rule};
use crate::name::ModuleId;
use crate::shell::Shell;
use error::Limit;
pub use error::{SiteEndsCommand, UnsetVariable};
pub use lua::{CALLED_HOOKS, Data, HookAnswer, LuaPattern, SitePackage};
pub use script::CommandMemo;
use script::{PrivateVariables, RuleBook, Script, ShellScript};
pub use tcl::check_magic_line;
pub use yaml::{Document as YamlDocument, json_schema, yaml_keys};

/// The endings of modulefiles' names. Where two files differ only in this, the earlier wins.
pub const EXTENSIONS: [&str; 4] = [".yaml", ".yml", ".lua", ""];

/// The most bytes that one file may give, in all its values and messages together.
const TEXT_LIMIT: usize = 16 << 20;

fn too_much_text() -> Diagnostic {
    Limit::Text(TEXT_LIMIT).into()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    Yaml,
    Lua,
    Tcl,
}

impl Language {
    fn of(path: &Path) -> Self {
        let name = path.as_os_str().as_bytes();
        if name.ends_with(b".yaml") || name.ends_with(b".yml") {
            Language::Yaml
        } else if name.ends_with(b".lua") {
            Language::Lua
        } else {
            Language::Tcl
        }
    }
}

/// Whether a file is a modulefile. One with no ending must say so, as trees hold READMEs too.
pub fn is_modulefile(file: &ModuleFile) -> bool {
    Language::of(&file.path) != Language::Tcl
        || file.source().is_ok_and(|text| text.starts_with(tcl::MAGIC))
}

/// What scripts may ask about the command that runs them.
#[derive(Clone, Copy)]
pub struct Invocation {
    pub shell: Shell,
    /// The command's name, as Environment Modules has it.
    pub command: &'static str,
}

/// Says whether the user has saved the collection of this name or, with no name, any collection.
pub type CollectionTest = Box<dyn Fn(&Languages, Option<&str>) -> bool>;

/// Runs the files of one command. Lua and Tcl each start with the first file that needs them.
pub struct Languages {
    env: Rc<Environment>,
    settings: Rc<Settings>,
    /// The settings that the site's code has assigned.
    assigned: RefCell<OlderSettings>,
    user: Arc<User>,
    pub invocation: Invocation,
    /// It is set just before any script writes a file or runs a program.
    pub may_have_written: Rc<Cell<bool>>,
    /// It is set while a module is only tried out, so that scripts send nothing to the system log.
    pub is_checking: Cell<bool>,
    /// Collections belong to a higher layer, which fills this in.
    pub has_collection: OnceCell<CollectionTest>,
    allows_side_effects: bool,
    memo: Option<Arc<CommandMemo>>,
    /// The solver and the executor both read a YAML file, and it is parsed only once.
    documents: RefCell<HashMap<OsString, Result<Rc<yaml::Document>>>>,
    private_variables: PrivateVariables,
    /// By name, the effects of code that runs once and then serves every file.
    shared_code: RefCell<HashMap<String, Effects>>,
    lua: lua::Interpreters,
    tcl_helpers: RefCell<Vec<Rc<tcl::Helper>>>,
}

/// `compare` sets this for the loads that it has another rmod make.
pub const CHECKING_VARIABLE: &str = "__RMOD_CHECKING";

impl Languages {
    /// Starts nothing yet.
    pub fn new(env: Rc<Environment>, settings: Rc<Settings>, invocation: Invocation) -> Self {
        Languages {
            env,
            lua: lua::Interpreters::new(settings.clone()),
            settings,
            assigned: RefCell::default(),
            user: Arc::default(),
            invocation,
            may_have_written: Rc::default(),
            is_checking: Cell::new(false),
            has_collection: OnceCell::new(),
            allows_side_effects: true,
            memo: None,
            documents: RefCell::default(),
            private_variables: PrivateVariables::default(),
            shared_code: RefCell::default(),
            tcl_helpers: RefCell::default(),
        }
    }

    /// Whether a load that happens now is a use of the module, and so may be logged.
    pub fn may_log(&self) -> bool {
        !self.is_checking.get() && self.env.get(CHECKING_VARIABLE).is_none()
    }

    /// The variables and the settings with which files run.
    pub fn surroundings(&self) -> (&Environment, &Settings) {
        (&self.env, &self.settings)
    }

    /// Goes on with other settings. What the site's code has set up stays.
    pub fn set_settings(&mut self, settings: Rc<Settings>) {
        self.lua.set_settings(settings.clone());
        self.settings = settings;
    }

    /// Shares what the command has already learnt about the user.
    pub fn set_user(&mut self, user: Arc<User>) {
        self.user = user;
    }

    /// For indexing: a program that any file has run is not run again with the same arguments.
    pub fn run_commands_once(&mut self, memo: Arc<CommandMemo>) {
        self.memo = Some(memo);
    }

    /// Makes every attempt to run a program, write a file or wait fail. It still counts as an effect.
    pub fn forbid_programs(&mut self) {
        self.allows_side_effects = false;
    }

    /// What a file declares. A script has no manifest, nor has a file that cannot be read.
    pub fn manifest(&self, file: &ModuleFile) -> Option<Rc<Manifest>> {
        if Language::of(&file.path) != Language::Yaml {
            return None;
        }
        let document = self.document(file).ok()?;
        Some(document.manifest.clone())
    }

    fn document(&self, file: &ModuleFile) -> Result<Rc<yaml::Document>> {
        let mut documents = self.documents.borrow_mut();
        if let Some(known) = documents.get(file.path.as_os_str()) {
            return known.clone();
        }
        let document = yaml::Document::read(file).map(Rc::new);
        documents.insert(file.path.clone().into(), document.clone());
        document
    }

    /// Runs a modulefile, for a caller that needs only its directives.
    pub fn evaluate(&self, file: &ModuleFile, host: &mut dyn Host) -> Result<()> {
        self.observe(file, host).outcome
    }

    /// Runs a modulefile, and records what it asked about and did on the way.
    pub fn observe(&self, file: &ModuleFile, host: &mut dyn Host) -> Evaluation {
        let evaluation = match Language::of(&file.path) {
            Language::Yaml => self.observe_yaml(file, host),
            Language::Lua => Script::new(self, file, host).run(lua::evaluate),
            Language::Tcl => Script::new(self, file, host).run(tcl::evaluate),
        };
        match self.site_package() {
            Some(site) => site.complete(evaluation, file, host),
            None => evaluation,
        }
    }

    fn observe_yaml(&self, file: &ModuleFile, host: &mut dyn Host) -> Evaluation {
        // A search reads every file once, so keeping the documents would only cost memory.
        let evaluation = if host.mode() == Mode::Spider {
            yaml::Document::read(file).map(|document| document.observe(file, host))
        } else {
            let document = self.document(file);
            document.map(|document| document.observe(file, host))
        };
        evaluation.unwrap_or_else(|unreadable| Evaluation {
            outcome: Err(unreadable),
            effects: Effects::default(),
        })
    }

    /// Reads a file of rules that stands in `directory`, a path under a MODULEPATH entry. The rules
    /// that are right are given even if others are not.
    pub fn observe_rules(
        &self,
        file: &ModuleFile,
        directory: &str,
        host: &mut dyn Host,
    ) -> (Vec<Rule>, Evaluation) {
        let mut book = RuleBook::new(directory);
        let evaluation = Script::new(self, file, host).run(|script| {
            let outcome = match Language::of(&file.path) {
                Language::Yaml => {
                    yaml::rules(&file.path, file.source()?, directory, &mut book.rules)
                }
                Language::Lua => lua::read_rules(script, &mut book),
                Language::Tcl => tcl::read_rules(script, &mut book),
            };
            book.check().and(outcome)
        });
        (book.rules, evaluation)
    }

    /// Gives the host all that a shell script changes, and tells whether the script succeeded.
    ///
    /// `line` is the script and its arguments, as the shell would read them. `prologue` is code
    /// that the shell runs first, and whose own changes do not count.
    pub fn source(
        &self,
        prologue: &str,
        shell: &str,
        line: &[u8],
        host: &mut dyn Host,
    ) -> Result<bool> {
        let no_file = ModuleFile::new(ModuleId::from_full(shell), PathBuf::new());
        Script::new(self, &no_file, host).source(&ShellScript {
            shell,
            line,
            path: None,
            prologue,
        })
    }

    /// Gives the host what a shell script changes, just as a modulefile's `source-sh` would.
    pub fn source_as_module(&self, shell: &str, line: &[u8], host: &mut dyn Host) -> Result<()> {
        let no_file = ModuleFile::new(ModuleId::from_full(shell), PathBuf::new());
        Script::new(self, &no_file, host).source_for_module(&ShellScript {
            shell,
            line,
            path: None,
            prologue: "",
        })
    }

    /// Ends any `tclsh` that was started.
    pub fn stop(&self) {
        self.tcl_helpers.take();
    }

    /// The site's hooks, if it has any code.
    pub fn site_package(&self) -> Option<SitePackage<'_>> {
        (!self.settings.site_code.is_empty()).then_some(SitePackage { languages: self })
    }

    /// Whether a Lua pattern, from a rule, is found in the text.
    pub fn pattern_matches(&self, pattern: &str, text: &str) -> bool {
        let interpreter = self.lua.first();
        interpreter.is_ok_and(|lua| lua.pattern_matches(pattern, text))
    }

    /// A table that Lmod wrote, of a shell or of a collection.
    pub fn lmod_table(&self, source: &[u8]) -> Result<Data> {
        self.lua.first()?.lmod_table(source)
    }
}
