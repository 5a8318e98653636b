//! Turns a file into calls on a host. Nothing above this module asks which language a file is in.

mod error;
mod lua;
mod observer;
pub mod purity;
mod script;
mod tcl;
mod yaml;

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use crate::config::Settings;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::modulefile::{Evaluation, Host, Manifest, Mode, ModuleFile, Rule};
use crate::shell::Shell;
pub use error::UnsetVariable;
pub use lua::{CALLED_HOOKS, LmodEntry, SitePackage};
use observer::Observer;
pub use script::CommandMemo;
use script::Script;
use script::rules::RuleBook;
pub use yaml::json_schema;

/// The endings of modulefiles' names. Side by side, the earlier wins.
pub const EXTENSIONS: [&str; 4] = [".yaml", ".yml", ".lua", ""];

const LUA_FILES_PER_INTERPRETER: usize = 32;
/// Of all the values and messages that one file gives.
const TEXT_LIMIT: usize = 16 << 20;

fn too_much_text() -> Diagnostic {
    Diagnostic::fault(format!(
        "stopped at {} MiB of values and messages",
        TEXT_LIMIT >> 20
    ))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    Yaml,
    Lua,
    Tcl,
}

impl Language {
    fn of(path: &Path) -> Self {
        match path.as_os_str().as_bytes() {
            name if name.ends_with(b".yaml") || name.ends_with(b".yml") => Language::Yaml,
            name if name.ends_with(b".lua") => Language::Lua,
            _ => Language::Tcl,
        }
    }
}

/// A file with no ending is a modulefile only if it says so: trees hold READMEs and scripts too.
pub fn is_modulefile(file: &ModuleFile) -> bool {
    Language::of(&file.path) != Language::Tcl
        || file.source().is_ok_and(|text| text.starts_with(tcl::MAGIC))
}

/// What scripts may ask about the command that runs them.
#[derive(Clone, Copy)]
pub struct Invocation {
    pub shell: Shell,
    /// As Environment Modules names it.
    pub command: &'static str,
}

/// Lua and Tcl each start with the first file that needs them.
pub struct Languages {
    env: Rc<Environment>,
    settings: Rc<Settings>,
    pub invocation: Invocation,
    /// Some script of this command has run a program, or has the means to write a file.
    pub may_have_written: Rc<Cell<bool>>,
    memo: Option<Arc<CommandMemo>>,
    /// The solver and the executor both read a YAML file; it is parsed once.
    documents: RefCell<HashMap<OsString, Result<Rc<yaml::Document>>>>,
    /// Variables that the scripts being run have set for themselves and their children, and not for the user.
    private: RefCell<Vec<script::Private>>,
    lua: OnceCell<Result<lua::Interpreter>>,
    lua_depth: Cell<usize>,
    deeper_luas: RefCell<Vec<Rc<lua::Interpreter>>>,
    tcl: RefCell<Option<Rc<tcl::Helper>>>,
}

impl Languages {
    pub fn new(env: Rc<Environment>, settings: Rc<Settings>, invocation: Invocation) -> Self {
        Languages {
            env,
            settings,
            invocation,
            may_have_written: Rc::default(),
            memo: None,
            documents: RefCell::default(),
            private: RefCell::default(),
            lua: OnceCell::new(),
            lua_depth: Cell::new(0),
            deeper_luas: RefCell::default(),
            tcl: None.into(),
        }
    }

    /// For indexing: a command that any file has run is not run again.
    pub fn run_commands_once(&mut self, memo: Arc<CommandMemo>) {
        self.memo = Some(memo);
    }

    fn document(&self, file: &ModuleFile) -> Result<Rc<yaml::Document>> {
        if let Some(known) = self.documents.borrow().get(file.path.as_os_str()) {
            return known.clone();
        }
        let document = yaml::Document::read(file).map(Rc::new);
        self.documents
            .borrow_mut()
            .insert(file.path.clone().into(), document.clone());
        document
    }

    fn lua(&self) -> Result<&lua::Interpreter> {
        self.lua
            .get_or_init(|| lua::Interpreter::start(&self.settings))
            .as_ref()
            .map_err(Clone::clone)
    }

    /// `None` for a script, and for a file that cannot be read: evaluating it will say why.
    pub fn manifest(&self, file: &ModuleFile) -> Option<Rc<Manifest>> {
        let document = (Language::of(&file.path) == Language::Yaml).then(|| self.document(file))?;
        document.ok().map(|document| document.manifest.clone())
    }

    /// Runs a modulefile, for a caller that needs only its directives.
    pub fn evaluate(&self, file: &ModuleFile, host: &mut dyn Host) -> Result<()> {
        self.observe(file, host).outcome
    }

    /// Runs a modulefile, and records what it asked about and did on the way.
    pub fn observe(&self, file: &ModuleFile, host: &mut dyn Host) -> Evaluation {
        let language = Language::of(&file.path);
        if language == Language::Yaml {
            let mut observer = Observer::new(host);
            let outcome = self.evaluate_yaml(file, &mut observer);
            let effects = observer.finish();
            return Evaluation { outcome, effects };
        }
        let mut script = Script::new(self, file, host);
        let outcome = match language {
            Language::Lua => self.evaluate_lua(&mut script),
            _ => tcl::evaluate(&mut script),
        };
        script.finish(outcome)
    }

    fn evaluate_yaml(&self, file: &ModuleFile, host: &mut dyn Host) -> Result<()> {
        if host.mode() == Mode::Spider {
            return yaml::Document::read(file)?.evaluate(file, host);
        }
        self.document(file)?.evaluate(file, host)
    }

    /// Lua allows only 200 calls through C to nest, so a long chain of files goes on in another interpreter.
    fn evaluate_lua(&self, script: &mut Script) -> Result<()> {
        let depth = self.lua_depth.replace(self.lua_depth.get() + 1);
        let outcome = match depth / LUA_FILES_PER_INTERPRETER {
            0 => self.lua().and_then(|lua| lua.evaluate(script)),
            number => {
                let known = self.deeper_luas.borrow().get(number - 1).cloned();
                let start = || {
                    lua::Interpreter::start(&self.settings)
                        .map(Rc::new)
                        .inspect(|new| self.deeper_luas.borrow_mut().push(new.clone()))
                };
                known
                    .map_or_else(start, Ok)
                    .and_then(|lua| lua.evaluate(script))
            }
        };
        self.lua_depth.set(depth);
        outcome
    }

    /// Reads a file of rules that stands in `folder`, a path under a MODULEPATH entry. The rules that
    /// are right are given even if others are not.
    pub fn rules(
        &self,
        file: &ModuleFile,
        folder: &str,
        host: &mut dyn Host,
    ) -> (Vec<Rule>, Result<()>) {
        let (rules, evaluation) = self.observe_rules(file, folder, host);
        (rules, evaluation.outcome)
    }

    /// As [`Self::rules`], with the record of what the file did.
    pub fn observe_rules(
        &self,
        file: &ModuleFile,
        folder: &str,
        host: &mut dyn Host,
    ) -> (Vec<Rule>, Evaluation) {
        let mut book = RuleBook::new(folder);
        let mut script = Script::new(self, file, host);
        let outcome = match Language::of(&file.path) {
            Language::Yaml => file
                .source()
                .and_then(|source| yaml::rules(&file.path, source, folder, &mut book.rules)),
            Language::Lua => self.lua().and_then(|lua| lua.rules(&mut script, &mut book)),
            Language::Tcl => tcl::rules(&mut script, &mut book),
        };
        (book.rules, script.finish(outcome))
    }

    /// What a shell script changes, and whether it succeeded. `line` is the script and its arguments, as the shell would read them.
    pub fn source(
        &self,
        prologue: &str,
        shell: &str,
        line: &[u8],
        host: &mut dyn Host,
    ) -> Result<bool> {
        let nothing = ModuleFile::new(crate::name::ModuleId::from_full(shell), Default::default());
        Script::new(self, &nothing, host).source_after(prologue, shell, line, None)
    }

    /// Ends the helper process, if one was started.
    pub fn stop(&self) {
        self.tcl.take();
    }

    /// The site's hooks, if it has a SitePackage.lua.
    pub fn site_package(&self) -> Option<SitePackage<'_>> {
        (!self.settings.package_path.is_empty()).then_some(SitePackage { languages: self })
    }

    /// Whether a Lua pattern, from a rule, is found in the text.
    pub fn pattern_matches(&self, pattern: &str, text: &str) -> bool {
        self.lua()
            .is_ok_and(|lua| lua.pattern_matches(pattern, text))
    }

    /// The modules in a table that Lmod wrote, of a shell or of a collection, and its MODULEPATH.
    pub fn lmod_table(&self, source: &[u8]) -> Result<(Vec<LmodEntry>, Vec<String>)> {
        self.lua()?.lmod_table(source)
    }
}
