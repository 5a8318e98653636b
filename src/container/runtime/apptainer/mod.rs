//! The driver for Apptainer, SingularityCE and Singularity, which share one command line.

mod bind;
mod failure;
mod gpu;
mod launch;
mod libraries;
mod mounts;
mod options;
mod sharing;
mod variables;
mod version;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::{Abilities, Driver, GpuList, Preferences, Runtime};
use crate::container::error::{Error, Obstacle};
use crate::container::ranks::{Reason, Sharing};
use crate::container::{
    Bind, Build, IfExists, Image, LaunchPlan, Metadata, OutputForm, Privilege, Pull, Transport, Uri,
};
use crate::diagnostic::Result;
use crate::env::Environment;
use crate::machine::Gpu;
use crate::process::CommandLine;

use options::UserOptions;
use version::Feature;

const PROGRAMS: [&str; 2] = ["apptainer", "singularity"];

/// The family of Apptainer and both kinds of Singularity.
pub struct Apptainer;

impl Driver for Apptainer {
    fn programs(&self) -> &'static [&'static str] {
        &PROGRAMS
    }

    fn prepare_environment(&self, program: &Path, env: &mut Environment) {
        if !program.ends_with("apptainer") {
            variables::copy_for_singularity(env);
        }
    }

    fn needs_variable(&self, name: &str) -> bool {
        variables::is_for_runtime(name)
    }

    fn preferences(&self, runtime: &Runtime, options: &[OsString]) -> Preferences {
        UserOptions::new(runtime, options).preferences()
    }

    fn check_options(&self, runtime: &Runtime, options: &[OsString]) -> Result<()> {
        let options = UserOptions::new(runtime, options);
        // Apptainer has no such mode, and ignores the variable.
        let obeys_variable = !runtime.path.ends_with("apptainer");
        if options.is_on("oci") && (options.has("oci") || obeys_variable) {
            return Err(Error::OciMode.into());
        }
        Ok(())
    }

    fn processor_asked(&self, runtime: &Runtime, options: &[OsString]) -> Option<String> {
        let options = UserOptions::new(runtime, options);
        // A platform is written `linux/arm64/v8`.
        let platform = options.values("platform").pop();
        let of_platform = platform.and_then(|platform| platform.split('/').nth(1));
        let processor = of_platform.or_else(|| options.values("arch").pop())?;
        Some(processor.to_owned())
    }

    fn abilities(&self, runtime: &Runtime) -> Abilities {
        let has = |feature: Feature| feature.is_in(runtime).unwrap_or(false);
        Abilities {
            helper_directories: helper_directories(runtime),
            fakes_root_without_range: has(Feature::FakerootWithoutRange),
            always_uses_fuse: has(Feature::FuseWhenSetuid),
        }
    }

    fn gpu_list(&self, runtime: &Runtime, options: &[OsString], gpu: Gpu) -> Option<GpuList> {
        gpu::list(runtime, options, gpu)
    }

    fn can_bind(&self, runtime: &Runtime, bind: &Bind) -> bool {
        bind::arguments(runtime, bind).is_ok()
    }

    fn sharing(&self, runtime: &Runtime, options: &[OsString]) -> Sharing {
        sharing::sharing(runtime, options)
    }

    fn check_ready_to_share(&self, runtime: &Runtime) -> Result<(), Reason> {
        sharing::check_ready(runtime)
    }

    fn forget_shared_container(&self, runtime: &Runtime, launcher: i32) -> io::Result<()> {
        sharing::forget_container(runtime, launcher)
    }

    fn launch_line(&self, runtime: &Runtime, plan: &LaunchPlan) -> Result<CommandLine> {
        launch::command_line(runtime, plan)
    }

    fn pull_line(&self, runtime: &Runtime, pull: &Pull, output: &Path) -> CommandLine {
        let mut line = runtime.line("pull");
        set_transport(&mut line, pull.transport, Some(pull.uri));
        line.push(pull.runtime_options);
        // By default the runtime would keep the layers, and a second copy, in the user's home.
        if variables::get(&runtime.env, "CACHEDIR").is_none() {
            line.push(["--disable-cache"]);
        }
        line.push([output.as_os_str(), pull.uri.as_str().as_ref()]);
        line
    }

    fn build_line(
        &self,
        runtime: &Runtime,
        build: &Build,
        source: &Path,
        output: &Path,
    ) -> CommandLine {
        let mut line = runtime.line("build");
        set_transport(&mut line, build.transport, build.source.uri());
        line.push(build.runtime_options);
        if build.form == OutputForm::Sandbox {
            line.push(["--sandbox"]);
        }
        if build.privilege == Privilege::Fakeroot {
            line.push(["--fakeroot"]);
        }
        if build.if_exists == IfExists::Replace && !self.builds_in_place(runtime, build) {
            line.push(["--force"]);
        }
        line.push([output, source]);
        line
    }

    fn builds_in_place(&self, runtime: &Runtime, build: &Build) -> bool {
        UserOptions::new(runtime, build.runtime_options).is_on("update")
    }

    fn diagnose(&self, line: &CommandLine, output: &str) -> Option<Obstacle> {
        failure::diagnose(&line.words, output)
    }

    fn inspect_line(&self, runtime: &Runtime, options: &[OsString], image: &Path) -> CommandLine {
        let mut line = runtime.line("inspect");
        line.push(options);
        line.push([image]);
        line
    }

    fn read_metadata(&self, runtime: &Runtime, image: &Image) -> Result<Metadata> {
        let options = ["--json", "--environment", "--labels", "--runscript"].map(OsString::from);
        let json = runtime.ask(&self.inspect_line(runtime, &options, &image.path))?;
        Ok(Metadata::parse(json.as_bytes()).unwrap_or_default())
    }

    fn is_setuid(&self, runtime: &Runtime) -> bool {
        let mut directories = helper_directories(runtime).into_iter();
        directories.any(|directory| directory.join("starter-suid").exists())
    }
}

/// Where the runtime keeps its starter, and any programs that it bundles.
fn helper_directories(runtime: &Runtime) -> Vec<PathBuf> {
    let configuration = runtime.ask(&runtime.line("buildcfg")).unwrap_or_default();
    let mut lines = configuration.lines();
    let Some(libexec) = lines.find_map(|line| line.strip_prefix("LIBEXECDIR=")) else {
        return Vec::new();
    };
    let directory_of = |program| Path::new(libexec).join(program).join("bin");
    PROGRAMS.map(directory_of).to_vec()
}

/// Turns TLS off by a variable, because the spelling of the option depends on the version.
fn set_transport(line: &mut CommandLine, transport: Transport, uri: Option<&Uri>) {
    if transport == Transport::Http || uri.is_some_and(Uri::is_loopback) {
        variables::set(&mut line.env, "NOHTTPS", Some("1".into()));
    }
}
