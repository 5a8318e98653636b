//! Settings: the site's file, then the user's, then `RMOD_*` variables.

mod dialect;
pub mod folders;
mod layer;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::name::Request;
pub use dialect::{Dependent, Dialect, LMOD_VERSION, Marker, Second};
use layer::{DialectName, Layer};

const SITE_FILE: &str = "/etc/rmod/config.yaml";

#[derive(Clone, Debug)]
pub struct Settings {
    pub dialect: Dialect,
    /// Refuse, rather than warn, when a script module would lose something that it depends on.
    pub strict: bool,
    pub quiet: bool,
    /// What an unset MODULEPATH stands for.
    pub modulepath: Option<Vec<PathBuf>>,
    /// What `reset` loads.
    pub default_modules: Vec<Request>,
    /// A collection restores the versions that were saved, not today's defaults.
    pub pin_versions: bool,
    /// `None` leaves it to how slow the file system is.
    pub read_ahead: Option<bool>,
    pub tclsh: Option<PathBuf>,
    /// Where the user's indexes are kept, and where the site has put some for everyone.
    pub cache_dir: Option<PathBuf>,
    pub shared_index: Option<PathBuf>,
    /// The container runtime's path or name, and a module that is loaded to find it.
    pub container_runtime: Option<PathBuf>,
    pub container_runtime_module: Option<Request>,
    /// Where the user's pulled images are kept, and where the site has put some for everyone.
    pub image_store: Option<PathBuf>,
    pub shared_images: Option<PathBuf>,
    /// Where SitePackage.lua and the site's other Lua packages are.
    pub package_path: Vec<PathBuf>,
    /// Besides `LMOD`, the prefix of the `*_FAMILY_*` variables.
    pub site_name: Option<String>,
    /// Files or folders of rules for all trees, the strongest first.
    pub rule_files: Vec<PathBuf>,
    /// What `avail` calls some trees.
    pub labels: BTreeMap<PathBuf, String>,
    /// `syslog`, or a file.
    pub usage_log: Option<PathBuf>,
    /// For each key that is set, its file or its variable.
    pub origins: BTreeMap<&'static str, String>,
}

impl Settings {
    pub fn read(env: &Environment) -> Result<Self> {
        let (settings, faults) = Settings::read_all(env);
        faults.into_iter().next().map_or(Ok(settings), Err)
    }

    /// A file or a variable with a fault is left out, and its fault given.
    pub fn read_all(env: &Environment) -> (Self, Vec<Diagnostic>) {
        let (mut all, mut origins, mut faults) = (Layer::default(), BTreeMap::new(), Vec::new());
        for path in [SITE_FILE.into()]
            .into_iter()
            .chain(folders::config(env).map(|folder| folder.join("config.yaml")))
        {
            match Layer::from_file(&path) {
                Ok(layer) => all.lay(layer, |key| {
                    _ = origins.insert(key, path.display().to_string())
                }),
                Err(fault) => faults.push(fault),
            }
        }
        all.lay_variables(env, |key, variable| match variable {
            Ok(name) => _ = origins.insert(key, name.to_owned()),
            Err(fault) => faults.push(fault),
        });
        let dialect = if matches!(all.dialect, Some(DialectName::Modules)) {
            Dialect::modules
        } else {
            Dialect::lmod
        };
        let dialect = dialect(env)
            .map_err(|fault| faults.push(fault))
            .or_else(|()| dialect(&Environment::default()));
        let pin_versions = switch(env, "LMOD_PIN_VERSIONS").map_err(|fault| faults.push(fault));
        let paths = |name| {
            env.get(name).map(|list| {
                std::env::split_paths(list.as_path()).filter(|path| !path.as_os_str().is_empty())
            })
        };
        let home_rules = env
            .path("HOME")
            .into_iter()
            .flat_map(|home| [".modulerc.lua", ".modulerc"].map(|name| home.join(name)));
        let site_rules = ["LMOD_MODULERC", "LMOD_MODULERCFILE", "MODULERCFILE"]
            .into_iter()
            .find_map(paths);
        let settings = Settings {
            dialect: dialect.expect("only a variable can be wrong"),
            strict: all.strict.unwrap_or(false),
            pin_versions: pin_versions.ok().flatten().unwrap_or(true),
            read_ahead: all.read_ahead,
            tclsh: all.tclsh,
            cache_dir: all.cache_dir.or_else(|| folders::cache(env)),
            shared_index: all.shared_index,
            container_runtime: all.container_runtime,
            container_runtime_module: all.container_runtime_module.map(|module| module.0),
            image_store: all.image_store,
            shared_images: all.shared_images,
            labels: all.labels.unwrap_or_default(),
            usage_log: all.usage_log.map(|log| log.0),
            package_path: paths("LMOD_PACKAGE_PATH").into_iter().flatten().collect(),
            site_name: env.text("LMOD_SITE_NAME").map(String::from),
            rule_files: home_rules.chain(site_rules.into_iter().flatten()).collect(),
            quiet: all.quiet.unwrap_or(false),
            modulepath: all.modulepath,
            default_modules: all
                .default_modules
                .into_iter()
                .flatten()
                .map(|module| module.0)
                .collect(),
            origins,
        };
        (settings, faults)
    }
}

pub fn yaml_fault(error: &serde_saphyr::Error, path: &Path) -> Diagnostic {
    let line = error
        .location()
        .and_then(|place| u32::try_from(place.line()).ok());
    let text = error.without_snippet().to_string();
    Diagnostic::fault(
        text.rsplit_once(" at line ")
            .map_or(&*text, |(message, _)| message),
    )
    .at(path, line)
}

pub fn switch(env: &Environment, name: &str) -> Result<Option<bool>> {
    let read = |text: &str| match text.to_ascii_lowercase().as_str() {
        "1" | "yes" | "true" | "on" => Ok(true),
        "0" | "no" | "false" | "off" => Ok(false),
        _ => Err(bad_variable(name, text, &["1", "0", "yes", "no"])),
    };
    env.text(name).map(read).transpose()
}

fn bad_variable(name: &str, value: &str, allowed: &[&str]) -> Diagnostic {
    Diagnostic::fault(format!("{name} cannot be {value:?}")).expected(value, allowed)
}
