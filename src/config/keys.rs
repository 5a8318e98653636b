//! The table of rmod's own settings: each one's key in a file, its type, and its variable.
//!
//! To add a setting, add a row here and a field of the same name to [`Settings`].

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::Settings;
use super::values::{DialectName, FromVariable, UsageLog};
use super::yaml::{mistake_behind, yaml_fault};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::name::Request;

/// Makes, from the table, the shape of a settings file and the code that applies each row.
macro_rules! settings {
    ($($key:ident: $type:ty = $variable:literal;)*) => {
        /// A settings file, in which any key may be left out.
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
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

/// Applies a settings file, if it exists. A file with a fault changes nothing.
pub fn apply_file(path: &Path, settings: &mut Settings) -> Result<()> {
    let Some(text) = read_if_present(path)? else {
        return Ok(());
    };
    let file: Option<File> = serde_saphyr::from_str(&text).map_err(|error| {
        let fault = yaml_fault(&error, path);
        match mistake_behind(&error) {
            Some(mistake) => fault.also(mistake),
            None => fault,
        }
    })?;
    if let Some(file) = file {
        file.apply(path, settings);
    }
    Ok(())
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
