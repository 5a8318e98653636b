//! The table of rmod's own settings: each one's key in a file, its type, and its variable.
//!
//! To add a setting, add a row here and a field of the same name to [`Settings`].

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};

use super::Settings;
use super::error::{Error, PassedOver};
use super::values::{DialectName, FromVariable, UsageLog};
use super::yaml::{mistake_behind, yaml_fault};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::name::Request;

/// Makes, from the table, the shape of a settings file and the code that applies each row.
macro_rules! settings {
    ($($key:ident: $type:ty = $variable:literal;)*) => {
        const KEYS: &[&str] = &[$(stringify!($key),)*];

        /// A settings file, in which any key may be left out.
        #[derive(serde::Deserialize)]
        struct File {
            $($key: Option<$type>,)*
        }

        impl File {
            fn apply(self, path: &Path, settings: &mut Settings) {
                $(if let Some(value) = self.$key {
                    settings.$key = value.into();
                    settings.origins.insert(stringify!($key), path.display().to_string());
                })*
            }
        }

        /// Applies the `RMOD_*` variables. A wrong one is added to `faults`, and changes nothing.
        pub fn apply_variables(
            env: &Environment,
            settings: &mut Settings,
            faults: &mut Vec<Diagnostic>,
        ) {
            $(match <$type>::from_variable(env, $variable) {
                Ok(Some(value)) => {
                    settings.$key = value.into();
                    settings.origins.insert(stringify!($key), $variable.to_owned());
                }
                Ok(None) => {}
                Err(fault) => faults.push(fault),
            })*
        }
    };
}

settings! {
    dialect: DialectName = "RMOD_DIALECT";
    modulepath: Vec<PathBuf> = "RMOD_MODULEPATH";
    default_modules: Vec<Request> = "RMOD_DEFAULT_MODULES";
    strict: bool = "RMOD_STRICT";
    fit: bool = "RMOD_FIT";
    quiet: bool = "RMOD_QUIET";
    read_ahead: bool = "RMOD_READ_AHEAD";
    tclsh: PathBuf = "RMOD_TCLSH";
    cache_dir: PathBuf = "RMOD_CACHE_DIR";
    shared_index: PathBuf = "RMOD_SHARED_INDEX";
    container_runtime: PathBuf = "RMOD_CONTAINER_RUNTIME";
    container_runtime_module: Request = "RMOD_CONTAINER_RUNTIME_MODULE";
    container_keep_variables: Vec<String> = "RMOD_CONTAINER_KEEP_VARIABLES";
    image_store: PathBuf = "RMOD_IMAGE_STORE";
    shared_images: PathBuf = "RMOD_SHARED_IMAGES";
    labels: BTreeMap<PathBuf, String> = "RMOD_LABELS";
    usage_log: UsageLog = "RMOD_USAGE_LOG";
    modules_etc: PathBuf = "RMOD_MODULES_ETC";
    lmod_build: PathBuf = "RMOD_LMOD_BUILD";
    trial: bool = "RMOD_TRIAL";
    lmod_release: String = "RMOD_LMOD_RELEASE";
}

/// Applies the site's file, and gives its faults. One file may serve several releases of rmod, so
/// an unknown key does not keep the others from applying.
pub fn apply_site_file(path: &Path, settings: &mut Settings) -> Vec<Diagnostic> {
    match read(path) {
        Ok(Some((file, unknown_keys))) => {
            file.apply(path, settings);
            let passed_over = |fault: Diagnostic| fault.also(PassedOver);
            unknown_keys.into_iter().map(passed_over).collect()
        }
        Ok(None) => Vec::new(),
        Err(fault) => vec![fault],
    }
}

/// Applies the user's file, if it exists. A file with a fault changes nothing.
pub fn apply_user_file(path: &Path, settings: &mut Settings) -> Result<()> {
    let Some((file, unknown_keys)) = read(path)? else {
        return Ok(());
    };
    if let Some(fault) = unknown_keys.into_iter().next() {
        return Err(fault);
    }
    file.apply(path, settings);
    Ok(())
}

/// A file's settings, and a fault for each unknown key. It is `None` for an absent or empty file.
fn read(path: &Path) -> Result<Option<(File, Vec<Diagnostic>)>> {
    let Some(text) = read_if_present(path)? else {
        return Ok(None);
    };
    let Some(file) = parse::<Option<File>>(&text, path)? else {
        return Ok(None);
    };
    let keys: BTreeMap<String, IgnoredAny> = parse(&text, path)?;
    let unknown = keys.into_keys().filter(|key| !KEYS.contains(&key.as_str()));
    let fault_of = |key: String| {
        let line = line_of(&key, &text);
        Diagnostic::from(Error::UnknownKey { key, known: KEYS }).at(path, line)
    };
    Ok(Some((file, unknown.map(fault_of).collect())))
}

fn parse<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T> {
    serde_saphyr::from_str(text).map_err(|error| {
        let fault = yaml_fault(&error, path);
        match mistake_behind(&error) {
            Some(mistake) => fault.also(mistake),
            None => fault,
        }
    })
}

/// The number of the line that starts with the key, if one does.
fn line_of(key: &str, text: &str) -> Option<u32> {
    let has_key = |line: &str| {
        let first = line.split(':').next().unwrap_or_default();
        first.trim_matches([' ', '"', '\'', '\u{feff}']) == key
    };
    let mut lines = (1..).zip(text.lines());
    lines.find_map(|(number, line)| has_key(line).then_some(number))
}

fn read_if_present(path: &Path) -> Result<Option<String>> {
    let error = match std::fs::read_to_string(path) {
        Ok(text) => return Ok(Some(text)),
        Err(error) => error,
    };
    let is_absent = matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
    // Under `su` or `sudo`, HOME may be a directory that this user cannot even look into.
    if is_absent || !path.exists() {
        return Ok(None);
    }
    Err(Diagnostic::io("read", path, error))
}
