//! Settings: the site's file, then the user's, then `RMOD_*` variables.

mod dialect;
pub mod folders;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::name::Request;
pub use dialect::{Dependent, Dialect, LMOD_VERSION, Marker, Second};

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
}

/// One source of settings, in which each may be left out.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Layer {
    dialect: Option<DialectName>,
    strict: Option<bool>,
    quiet: Option<bool>,
    tclsh: Option<PathBuf>,
    cache_dir: Option<PathBuf>,
    shared_index: Option<PathBuf>,
    container_runtime: Option<PathBuf>,
    container_runtime_module: Option<String>,
    image_store: Option<PathBuf>,
    shared_images: Option<PathBuf>,
    modulepath: Option<Vec<PathBuf>>,
    default_modules: Option<Vec<String>>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum DialectName {
    Lmod,
    Modules,
}

impl Settings {
    pub fn read(env: &Environment) -> Result<Self> {
        let mut all = Layer::from_file(Path::new(SITE_FILE))?;
        if let Some(folder) = folders::config(env) {
            all = Layer::from_file(&folder.join("config.yaml"))?.over(all);
        }
        let all = Layer::from_variables(env)?.over(all);
        let defaults = all.default_modules.unwrap_or_default();
        let request = |key: &str, text: &str| text.parse().map_err(|why| Diagnostic::fault(format!("{key}: {why}")));
        let paths = |name| {
            env.get(name).map(|list| std::env::split_paths(list.as_path()).filter(|path| !path.as_os_str().is_empty()))
        };
        let home_rules =
            env.path("HOME").into_iter().flat_map(|home| [".modulerc.lua", ".modulerc"].map(|name| home.join(name)));
        let site_rules = ["LMOD_MODULERC", "LMOD_MODULERCFILE", "MODULERCFILE"].into_iter().find_map(paths);
        Ok(Settings {
            dialect: match all.dialect {
                Some(DialectName::Modules) => Dialect::modules(env)?,
                Some(DialectName::Lmod) | None => Dialect::lmod(env)?,
            },
            strict: all.strict.unwrap_or(false),
            pin_versions: switch(env, "LMOD_PIN_VERSIONS")?.unwrap_or(true),
            tclsh: all.tclsh,
            cache_dir: all.cache_dir.or_else(|| folders::cache(env)),
            shared_index: all.shared_index,
            container_runtime: all.container_runtime,
            container_runtime_module: (all.container_runtime_module)
                .map(|text| request("container_runtime_module", &text))
                .transpose()?,
            image_store: all.image_store,
            shared_images: all.shared_images,
            package_path: paths("LMOD_PACKAGE_PATH").into_iter().flatten().collect(),
            site_name: env.text("LMOD_SITE_NAME").map(String::from),
            rule_files: home_rules.chain(site_rules.into_iter().flatten()).collect(),
            quiet: all.quiet.unwrap_or(false),
            modulepath: all.modulepath,
            default_modules: defaults.iter().map(|text| request("default_modules", text)).collect::<Result<_>>()?,
        })
    }
}

impl Layer {
    fn from_file(path: &Path) -> Result<Self> {
        let text = match std::fs::read_to_string(path) {
            Ok(text) => text,
            // Under `su` or `sudo`, HOME may be someone else's.
            Err(error) if is_absent(path, error.kind()) => return Ok(Layer::default()),
            Err(error) => return Err(Diagnostic::io("read", path, error)),
        };
        serde_saphyr::from_str::<Option<Layer>>(&text)
            .map(Option::unwrap_or_default)
            .map_err(|error| yaml_fault(&error, path))
    }

    fn from_variables(env: &Environment) -> Result<Self> {
        let list = |name| env.text(name).map(|text| text.split([':', ',', ' ']).filter(|item| !item.is_empty()));
        Ok(Layer {
            dialect: match env.text("RMOD_DIALECT") {
                None => None,
                Some("lmod") => Some(DialectName::Lmod),
                Some("modules") => Some(DialectName::Modules),
                Some(other) => return Err(bad_variable("RMOD_DIALECT", other, &["lmod", "modules"])),
            },
            strict: switch(env, "RMOD_STRICT")?,
            // To Lmod any value at all means quiet.
            quiet: switch(env, "RMOD_QUIET")?.or(env.text("LMOD_QUIET").or(env.text("LMOD_EXPERT")).map(|_| true)),
            cache_dir: env.text("RMOD_CACHE_DIR").map(PathBuf::from),
            shared_index: env.text("RMOD_SHARED_INDEX").map(PathBuf::from),
            container_runtime: env.text("RMOD_CONTAINER_RUNTIME").map(PathBuf::from),
            container_runtime_module: env.text("RMOD_CONTAINER_RUNTIME_MODULE").map(String::from),
            image_store: env.text("RMOD_IMAGE_STORE").map(PathBuf::from),
            shared_images: env.text("RMOD_SHARED_IMAGES").map(PathBuf::from),
            tclsh: env.text("RMOD_TCLSH").map(PathBuf::from),
            modulepath: env.get("RMOD_MODULEPATH").map(|path| std::env::split_paths(path.as_path()).collect()),
            default_modules: (list("RMOD_DEFAULT_MODULES").or_else(|| list("LMOD_SYSTEM_DEFAULT_MODULES")))
                .map(|items| items.filter(|item| *item != "__NO_SYSTEM_DEFAULT_MODULES__").map(String::from).collect()),
        })
    }

    fn over(self, lower: Layer) -> Layer {
        Layer {
            dialect: self.dialect.or(lower.dialect),
            strict: self.strict.or(lower.strict),
            cache_dir: self.cache_dir.or(lower.cache_dir),
            shared_index: self.shared_index.or(lower.shared_index),
            container_runtime: self.container_runtime.or(lower.container_runtime),
            container_runtime_module: self.container_runtime_module.or(lower.container_runtime_module),
            image_store: self.image_store.or(lower.image_store),
            shared_images: self.shared_images.or(lower.shared_images),
            tclsh: self.tclsh.or(lower.tclsh),
            quiet: self.quiet.or(lower.quiet),
            modulepath: self.modulepath.or(lower.modulepath),
            default_modules: self.default_modules.or(lower.default_modules),
        }
    }
}

pub fn yaml_fault(error: &serde_saphyr::Error, path: &Path) -> Diagnostic {
    let line = error.location().and_then(|place| u32::try_from(place.line()).ok());
    let text = error.without_snippet().to_string();
    Diagnostic::fault(text.rsplit_once(" at line ").map_or(&*text, |(message, _)| message)).at(path, line)
}

fn is_absent(path: &Path, error: ErrorKind) -> bool {
    matches!(error, ErrorKind::NotFound | ErrorKind::NotADirectory) || !path.exists()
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
