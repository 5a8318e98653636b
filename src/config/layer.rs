//! One source of settings, a file or the variables, in which each may be left out.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{bad_variable, switch, yaml_fault};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::name::Request;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DialectName {
    Lmod,
    Modules,
}

/// Checked as it is read, so that a fault has its line.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Module(pub Request);

impl TryFrom<String> for Module {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Module)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Log(pub PathBuf);

impl TryFrom<String> for Log {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let wrong =
            format!("{text:?} is no usage log: write `syslog`, or a path that starts with /");
        (text == "syslog" || text.starts_with('/'))
            .then(|| Log(text.into()))
            .ok_or(wrong)
    }
}

/// A setting's value in a variable.
trait FromVariable: Sized {
    fn read(env: &Environment, name: &str) -> Result<Option<Self>>;
}

/// Each key with its type, and its variables, the strongest first.
macro_rules! settings {
    ($($key:ident: $type:ty = [$($variable:literal),*];)*) => {
        #[derive(Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Layer {
            $(pub $key: Option<$type>,)*
        }

        impl Layer {
            /// Takes what the other has, and calls `taken` with each such key.
            pub fn lay(&mut self, other: Layer, mut taken: impl FnMut(&'static str)) {
                $(if other.$key.is_some() {
                    self.$key = other.$key;
                    taken(stringify!($key));
                })*
            }

            /// Calls `taken` with each key, and its variable or what is wrong with that.
            pub fn lay_variables(&mut self, env: &Environment, mut taken: impl FnMut(&'static str, Result<&str>)) {
                $(let names: &[&str] = &[$($variable),*];
                match names.iter().find_map(|name| Some((name, FromVariable::read(env, name).transpose()?))) {
                    Some((name, value)) => taken(stringify!($key), value.map(|value| self.$key = Some(value)).map(|()| *name)),
                    None => {}
                })*
            }
        }
    };
}

settings! {
    dialect: DialectName = ["RMOD_DIALECT"];
    modulepath: Vec<PathBuf> = ["RMOD_MODULEPATH"];
    default_modules: Vec<Module> = ["RMOD_DEFAULT_MODULES", "LMOD_SYSTEM_DEFAULT_MODULES"];
    strict: bool = ["RMOD_STRICT"];
    quiet: bool = ["RMOD_QUIET", "LMOD_QUIET", "LMOD_EXPERT"];
    read_ahead: bool = ["RMOD_READ_AHEAD"];
    tclsh: PathBuf = ["RMOD_TCLSH"];
    cache_dir: PathBuf = ["RMOD_CACHE_DIR"];
    shared_index: PathBuf = ["RMOD_SHARED_INDEX"];
    container_runtime: PathBuf = ["RMOD_CONTAINER_RUNTIME"];
    container_runtime_module: Module = ["RMOD_CONTAINER_RUNTIME_MODULE"];
    image_store: PathBuf = ["RMOD_IMAGE_STORE"];
    shared_images: PathBuf = ["RMOD_SHARED_IMAGES"];
    labels: BTreeMap<PathBuf, String> = ["RMOD_LABELS"];
    usage_log: Log = ["RMOD_USAGE_LOG"];
}

impl Layer {
    pub fn from_file(path: &Path) -> Result<Self> {
        let text = match std::fs::read_to_string(path) {
            Ok(text) => text,
            // Under `su` or `sudo`, HOME may be someone else's.
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
                    || !path.exists() =>
            {
                return Ok(Layer::default());
            }
            Err(error) => return Err(Diagnostic::io("read", path, error)),
        };
        serde_saphyr::from_str::<Option<Layer>>(&text)
            .map(Option::unwrap_or_default)
            .map_err(|error| {
                let fault = yaml_fault(&error, path);
                let allowed = [
                    ("bool", "write true or false"),
                    ("sequence", "write a list: [one, another]"),
                    ("indent", "indent with spaces"),
                ];
                let hint = allowed
                    .iter()
                    .find(|(sign, _)| fault.message.contains(sign))
                    .map(|(_, hint)| (*hint).to_owned());
                fault.hint(hint)
            })
    }
}

impl FromVariable for DialectName {
    fn read(env: &Environment, name: &str) -> Result<Option<Self>> {
        match env.text(name) {
            None => Ok(None),
            Some("lmod") => Ok(Some(DialectName::Lmod)),
            Some("modules") => Ok(Some(DialectName::Modules)),
            Some(other) => Err(bad_variable(name, other, &["lmod", "modules"])),
        }
    }
}

impl FromVariable for bool {
    fn read(env: &Environment, name: &str) -> Result<Option<Self>> {
        // To Lmod any value at all means yes.
        if name.starts_with("LMOD_") {
            Ok(env.text(name).map(|_| true))
        } else {
            switch(env, name)
        }
    }
}

impl FromVariable for PathBuf {
    fn read(env: &Environment, name: &str) -> Result<Option<Self>> {
        Ok(env.text(name).map(PathBuf::from))
    }
}

impl FromVariable for Log {
    fn read(env: &Environment, name: &str) -> Result<Option<Self>> {
        env.text(name)
            .map(|text| {
                text.to_owned()
                    .try_into()
                    .map_err(|why| Diagnostic::fault(format!("{name}: {why}")))
            })
            .transpose()
    }
}

impl FromVariable for Vec<PathBuf> {
    fn read(env: &Environment, name: &str) -> Result<Option<Self>> {
        Ok(env
            .get(name)
            .map(|path| std::env::split_paths(path.as_path()).collect()))
    }
}

fn module(name: &str, text: &str) -> Result<Module> {
    text.parse()
        .map(Module)
        .map_err(|why| Diagnostic::fault(format!("{name}: {why}")))
}

impl FromVariable for Module {
    fn read(env: &Environment, name: &str) -> Result<Option<Self>> {
        env.text(name).map(|text| module(name, text)).transpose()
    }
}

impl FromVariable for Vec<Module> {
    fn read(env: &Environment, name: &str) -> Result<Option<Self>> {
        let is_module = |item: &&str| !["", "__NO_SYSTEM_DEFAULT_MODULES__"].contains(item);
        env.text(name)
            .map(|list| {
                list.split([':', ',', ' '])
                    .filter(is_module)
                    .map(|text| module(name, text))
                    .collect()
            })
            .transpose()
    }
}

impl FromVariable for BTreeMap<PathBuf, String> {
    fn read(env: &Environment, name: &str) -> Result<Option<Self>> {
        let pair = |item: &str| match item.split_once('=') {
            Some((tree, label)) => Ok((tree.into(), label.into())),
            None => Err(Diagnostic::fault(format!("{name} cannot hold {item:?}"))
                .hint("write FOLDER=LABEL".to_owned())),
        };
        env.text(name)
            .map(|list| list.split(':').map(pair).collect())
            .transpose()
    }
}
