//! The short launch that makes or checks a virtual environment, ahead of the user's own.

use std::ffi::OsString;

use super::gpu::GpuAccess;
use super::{Action, LaunchPlan, LaunchTarget, WorkingDirectory};
use crate::container::Runtime;
use crate::container::error::Error;
use crate::diagnostic::Result;

impl LaunchPlan {
    /// Makes the plan's virtual environment, or checks that it fits the image. Once that has been
    /// done for an image, nothing is started.
    pub fn prepare_venv(&self, runtime: &Runtime) -> Result<()> {
        let Some(venv) = &self.venv else {
            return Ok(());
        };
        let Some(image) = self.target.image() else {
            return Err(Error::VenvInInstance.into());
        };
        if venv.is_known_to_fit(image) {
            return Ok(());
        }
        let setup = self.helper(LaunchTarget::Image(image.clone()), venv.setup_command());
        venv.set_up(image, &runtime.launch_line(&setup)?, runtime)
    }

    /// A plan that runs a command of rmod's with the same files and variables.
    fn helper(&self, target: LaunchTarget, arguments: Vec<OsString>) -> LaunchPlan {
        LaunchPlan {
            target,
            action: Action::Exec,
            arguments,
            gpus: GpuAccess::Denied,
            binds: self.binds.clone(),
            working_directory: match &self.working_directory {
                WorkingDirectory::KeptOut(path) => WorkingDirectory::KeptOut(path.clone()),
                _ => WorkingDirectory::LeftToRuntime,
            },
            inherited_env: self.inherited_env.clone(),
            default_env: self.default_env.clone(),
            env: self.env.clone(),
            runtime_options: self.runtime_options.clone(),
            venv: None,
            libraries: Vec::new(),
            shared: None,
            warnings: Vec::new(),
        }
    }
}
