//! `kernel`: writes, lists and removes Jupyter kernels that start with a set of modules.

mod error;
mod spec;
mod start;

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::context::Context;
use super::lock::{self, Contents};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Force;
use error::Error;
use spec::{Metadata, Origin, Spec};

/// The kernel to write.
pub struct KernelRequest {
    pub name: String,
    /// What Jupyter's menus call it. By default that is its name.
    pub display_name: Option<String>,
    pub force: Force,
}

/// The outcome of writing a kernel.
pub enum InstallReport {
    /// A dry run gives the text of `kernel.json`.
    Draft(String),
    Written {
        directory: PathBuf,
        python: PathBuf,
    },
}

/// The kernels that rmod has written.
#[derive(Serialize)]
pub struct KernelList {
    pub kernels: Vec<Kernel>,
}

/// One of rmod's kernels.
#[derive(Serialize)]
pub struct Kernel {
    pub name: String,
    pub display_name: String,
    pub directory: String,
    /// The modules that the user asked for.
    pub modules: Vec<String>,
}

/// Writes a kernel that starts with the loaded modules. No Python is run for that.
pub fn install(cx: &Context, request: KernelRequest) -> Result<InstallReport> {
    let name = checked_name(&request.name)?;
    let kernels = spec::kernels_directory(cx.env())?;
    let directory = match spec::directories(&kernels)?.remove(&name) {
        Some(directory) => {
            check_is_own(&directory, request.force)?;
            directory
        }
        None => kernels.join(&name),
    };

    let loaded = cx.trial_session(request.force)?.recording();
    if loaded.modules.is_empty() {
        return Err(Error::NoModules.into());
    }
    let python = start::find_python(cx.env(), &loaded).unwrap_or_else(|| {
        cx.warn(Error::NoPython);
        start::PYTHONS[0].into()
    });
    let lock_text = lock::create(cx, Contents::WithEffects, request.force)?;
    let modules = loaded.modules.iter().map(|(module, _)| module);
    let asked_for = modules.filter(|module| !module.automatic);
    let origin = Origin {
        modules: asked_for.map(|module| module.id.to_string()).collect(),
        lock: spec::lock_name(&lock_text),
    };
    let spec = Spec {
        argv: start::command(&directory.join(&origin.lock), &python)?,
        display_name: request.display_name.unwrap_or(request.name),
        language: "python".to_owned(),
        env: start::variables(cx.env(), &python),
        metadata: Metadata { rmod: Some(origin) },
    };

    if cx.is_dry_run() {
        return Ok(InstallReport::Draft(spec.text()));
    }
    spec.write(&directory, &lock_text)?;
    Ok(InstallReport::Written { directory, python })
}

/// Lists rmod's kernels, with a warning for each kernel that cannot be read.
pub fn list(cx: &Context) -> Result<KernelList> {
    let mut kernels = Vec::new();
    for (name, directory) in spec::directories(&spec::kernels_directory(cx.env())?)? {
        let spec = Spec::read(&directory).unwrap_or_else(|error| {
            cx.warn(error);
            None
        });
        if let Some(spec) = spec
            && let Some(origin) = spec.metadata.rmod
        {
            kernels.push(Kernel {
                name,
                display_name: spec.display_name,
                directory: directory.display().to_string(),
                modules: origin.modules,
            });
        }
    }
    Ok(KernelList { kernels })
}

/// Deletes a kernel's directory.
pub fn remove(cx: &Context, name: &str, force: Force) -> Result<()> {
    let kernels = spec::kernels_directory(cx.env())?;
    let Some(directory) = spec::directories(&kernels)?.remove(&name.to_lowercase()) else {
        let error = Error::NoSuchKernel {
            name: name.to_owned(),
            directory: kernels,
        };
        return Err(error.into());
    };
    check_is_own(&directory, force)?;
    if cx.is_dry_run() {
        return Ok(());
    }
    std::fs::remove_dir_all(&directory).map_err(|error| Diagnostic::io("remove", &directory, error))
}

/// The name as Jupyter will know it.
fn checked_name(typed: &str) -> Result<String> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    if !typed.starts_with(|c: char| c.is_ascii_alphanumeric()) || !typed.chars().all(is_allowed) {
        let name = typed.to_owned();
        return Err(Error::BadName { name }.into());
    }
    Ok(typed.to_lowercase())
}

/// Only `force` lets rmod touch a kernel that something else has written.
fn check_is_own(directory: &Path, force: Force) -> Result<()> {
    if force == Force::On {
        return Ok(());
    }
    match Spec::read(directory)? {
        Some(spec) if spec.metadata.rmod.is_some() => Ok(()),
        _ => {
            let directory = directory.to_owned();
            Err(Error::Foreign { directory }.into())
        }
    }
}
