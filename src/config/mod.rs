//! The settings, the table of dialects, and the places where rmod keeps files.
//!
//! Settings come from the older tools' files, the site's file, the user's file, the older tools'
//! variables and rmod's own variables. Each of these wins over those before it.

mod dialect;
pub mod directories;
mod error;
mod handling;
pub mod installation;
mod keys;
mod layout;
mod naming;
mod older;
mod option_table;
mod reset_target;
mod site_code;
mod typed;
mod values;
mod variable_rules;
pub mod whole_file;
mod yaml;

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::name::Request;
pub use dialect::{Dependent, Dialect, LMOD_VERSION, MODULES_VERSION, Manners, Marker, Second};
pub use error::{Error, PassedOver};
pub use handling::{Handling, StickyPurge};
pub use layout::Layout;
pub use naming::{IgnoreCase, Naming};
pub use older::{Fallback, OlderSettings, OlderValue, Origin};
pub use option_table::OptionTable;
pub use reset_target::ResetTarget;
pub use site_code::{SiteCode, SiteTcl};
pub use typed::TypedCommand;
pub use values::{module_list, switch};
pub use variable_rules::{Protected, VariableRules};
pub use yaml::yaml_fault;

const SITE_FILE: &str = "/etc/rmod/config.yaml";

/// The settings that sites and users have made for an older tool, and that rmod honours.
pub trait Source: Debug + Sync {
    /// The name of the dialect that follows this tool.
    fn dialect_name(&self) -> &'static str;

    /// The default of one of the tool's settings, if the tool has a setting of that name.
    fn default_of(&self, _name: &str) -> Option<Fallback> {
        None
    }

    /// The value that the tool works out for a setting that nobody has made, if it does so.
    fn worked_out(&self, _name: &str, _older: &OlderSettings) -> Option<OlderValue> {
        None
    }

    /// The tool's options, if `module config` knows them by name.
    fn option_table(&self) -> Option<&'static dyn OptionTable> {
        None
    }

    /// Puts the tool's variables, and whatever was fixed when it was built, into `settings.older`.
    fn gather(&self, _env: &Environment, _settings: &mut Settings) -> Result<()> {
        Ok(())
    }

    /// Applies the tool's settings that change its dialect. It is called only for that dialect.
    fn adjust_dialect(
        &self,
        env: &Environment,
        older: &OlderSettings,
        dialect: &mut Dialect,
    ) -> Result<()>;

    /// Applies the tool's settings that hold in every dialect. A wrong one is added to `faults`,
    /// and changes nothing.
    fn apply(&self, _env: &Environment, _settings: &mut Settings, _faults: &mut Vec<Diagnostic>) {}
}

/// All the older tools whose settings are read.
pub type Sources = &'static [&'static dyn Source];

/// Everything that a site or a user can set.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Whose rules to follow where the older tools disagree.
    pub dialect: Dialect,
    /// Refuse, rather than warn, when a script module would lose something that it depends on.
    pub strict: bool,
    /// `load` chooses versions that fit together, as with `--fit`.
    pub fit: bool,
    /// Print no notes and no warnings.
    pub quiet: bool,
    /// Name each module, and its file, as it is loaded or unloaded.
    pub tracing: bool,
    /// What an unset MODULEPATH stands for.
    pub modulepath: Option<Vec<PathBuf>>,
    /// What `reset` loads.
    pub default_modules: Vec<Request>,
    /// A collection restores the versions that were saved, and not today's defaults.
    pub pin_versions: bool,
    /// A collection also holds the tags that rules have given its modules.
    pub pin_tags: bool,
    /// The cluster whose collections to use, where several share a home directory.
    pub system_name: Option<String>,
    /// What `reset` and `stash` go back to.
    pub reset_target: ResetTarget,
    /// The program with which `edit` opens a file, in place of the user's usual one.
    pub editor: Option<String>,
    /// Whether to fetch dependencies on many threads. `None` does so if the file system is slow.
    pub read_ahead: Option<bool>,
    /// The Tcl interpreter.
    pub tclsh: Option<PathBuf>,
    /// Where the user's indexes are kept.
    pub cache_dir: Option<PathBuf>,
    /// Where the site keeps indexes for everyone.
    pub shared_index: Option<PathBuf>,
    /// The container runtime's path or name.
    pub container_runtime: Option<PathBuf>,
    /// A module that is loaded to find the container runtime.
    pub container_runtime_module: Option<Request>,
    /// More variables that keep, in a container, the values that modules gave them.
    pub container_keep_variables: Vec<String>,
    /// Where the user's pulled images are kept.
    pub image_store: Option<PathBuf>,
    /// Where the site keeps images for everyone.
    pub shared_images: Option<PathBuf>,
    /// The file with what Lmod's `--config-json` prints, for the settings of the site's build.
    pub lmod_build: Option<PathBuf>,
    /// The directory of Environment Modules' `initrc` and `siteconfig.tcl`.
    pub modules_etc: Option<PathBuf>,
    /// Where SitePackage.lua and the site's other Lua packages are. As in Lmod, the last wins.
    pub package_path: Vec<PathBuf>,
    /// The site's Lua files that run before any modulefile.
    pub site_code: SiteCode,
    /// A prefix for the `*_FAMILY_*` variables, besides `LMOD`.
    pub site_name: Option<String>,
    /// Files or directories of rules for all trees, the strongest first.
    pub rule_files: Vec<PathBuf>,
    /// The names by which `avail` calls some trees.
    pub labels: BTreeMap<PathBuf, String>,
    /// Where usage records go: `syslog`, or a file.
    pub usage_log: Option<PathBuf>,
    /// Keep Lmod's state and collections up to date, so that it can take over again.
    pub trial: bool,
    /// The release of Lmod that rmod takes shells over from, and hands them back to.
    pub lmod_release: Option<String>,
    /// The older tool's settings, under its own names. Only `compat` knows what they mean.
    pub older: OlderSettings,
    /// The command line, for the site's code and for the older tool's listings.
    pub typed: &'static TypedCommand,
    /// For each key that is set, the file or the variable that set it.
    pub origins: BTreeMap<&'static str, String>,
    /// The sources that were read. A worker thread reads its own settings from the same ones.
    pub sources: Sources,
}

impl Settings {
    /// Reads the settings, leaving out any file or variable that is wrong. Also gives the faults.
    pub fn read_leniently(env: &Environment, sources: Sources) -> (Self, Vec<Diagnostic>) {
        Settings::read_for(TypedCommand::NONE, &OlderSettings::default(), env, sources)
    }

    /// Whose command line `module` follows. Only rmod's own settings are read for this.
    pub fn manners_of_module(env: &Environment) -> Manners {
        Settings::read_leniently(env, &[]).0.dialect.manners
    }

    /// Like [`Self::read_leniently`], with the settings that a command's options make, and those
    /// that the site's code has assigned.
    pub fn read_for(
        typed: &'static TypedCommand,
        assigned: &OlderSettings,
        env: &Environment,
        sources: Sources,
    ) -> (Self, Vec<Diagnostic>) {
        let mut settings = Settings::defaults(env, sources);
        settings.typed = typed;
        let mut faults = Vec::new();

        faults.extend(keys::apply_site_file(Path::new(SITE_FILE), &mut settings));
        if let Some(directory) = directories::config(env) {
            let user_file = directory.join("config.yaml");
            faults.extend(keys::apply_user_file(&user_file, &mut settings).err());
        }
        keys::apply_variables(env, &mut settings, &mut faults);
        for source in sources {
            faults.extend(source.gather(env, &mut settings).err());
        }
        settings.older.extend(assigned);
        typed.lay_over(&mut settings.older);
        for source in sources {
            source.apply(env, &mut settings, &mut faults);
        }
        faults.extend(settings.adjust_dialect(env).err());

        (settings, faults)
    }

    /// The default of an older tool's setting, if there is a setting of that name.
    pub fn older_default(&self, name: &str) -> Option<Fallback> {
        self.sources.iter().find_map(|tool| tool.default_of(name))
    }

    /// The options of the tool that the dialect follows, if it has a `module config`.
    pub fn option_table(&self) -> Option<&'static dyn OptionTable> {
        let followed = self.sources.iter().find(|tool| self.follows(**tool));
        followed?.option_table()
    }

    /// Whether the dialect is the one that follows this tool.
    pub fn follows(&self, tool: &dyn Source) -> bool {
        tool.dialect_name() == self.dialect.name
    }

    /// Whether rmod's setting `key` gives way to the older tool's setting `name`, which is made.
    pub fn yields_to(&self, key: &str, name: &str) -> bool {
        let Some(own_origin) = self.origins.get(key) else {
            return true;
        };
        let origin = self.older.get(name).map(|made| &made.origin);
        origin == Some(&Origin::CommandLine)
            || (origin == Some(&Origin::Variable) && !own_origin.starts_with("RMOD_"))
    }

    /// Records that rmod's setting `key` has its value from the older tool's setting `name`.
    pub fn note_origin(&mut self, key: &'static str, name: &str) {
        if let Some(made) = self.older.get(name) {
            self.origins.insert(key, made.origin.describe(name));
        }
    }

    fn defaults(env: &Environment, sources: Sources) -> Self {
        Settings {
            dialect: Dialect::LMOD,
            strict: false,
            fit: false,
            quiet: false,
            tracing: false,
            modulepath: None,
            default_modules: Vec::new(),
            pin_versions: true,
            pin_tags: false,
            system_name: None,
            reset_target: ResetTarget::Login,
            editor: None,
            read_ahead: None,
            tclsh: None,
            cache_dir: directories::cache(env),
            shared_index: None,
            container_runtime: None,
            container_runtime_module: None,
            container_keep_variables: Vec::new(),
            image_store: None,
            shared_images: None,
            lmod_build: None,
            modules_etc: None,
            package_path: Vec::new(),
            site_code: SiteCode::default(),
            site_name: None,
            rule_files: Vec::new(),
            labels: BTreeMap::new(),
            usage_log: None,
            trial: false,
            lmod_release: None,
            older: OlderSettings::default(),
            typed: TypedCommand::NONE,
            origins: BTreeMap::new(),
            sources,
        }
    }

    /// Lets the tool that the dialect follows adjust it. After a fault the dialect is as it was.
    fn adjust_dialect(&mut self, env: &Environment) -> Result<()> {
        let mut adjusted = self.dialect.clone();
        for source in self.sources {
            if self.follows(*source) {
                source.adjust_dialect(env, &self.older, &mut adjusted)?;
            }
        }
        self.dialect = adjusted;
        Ok(())
    }
}
