//! `container build`: makes an image or a sandbox of the user's own.

use std::path::PathBuf;

use super::resolver::{Resolver, RuntimeOptions};
use crate::container::{Build, IfExists, OutputForm, Privilege, Source};
use crate::diagnostic::Result;
use crate::ops::context::Context;
use crate::process::CommandLine;

/// What to build, and from what.
pub struct BuildRequest {
    pub output: PathBuf,
    /// A URI, a sandbox, an image, a definition file or a container module.
    pub source: PathBuf,
    pub form: OutputForm,
    pub privilege: Privilege,
    pub if_exists: IfExists,
    pub runtime_options: RuntimeOptions,
}

/// What became of an image that was asked for.
pub enum Made {
    /// It is at this path.
    At(PathBuf),
    /// A dry run would have made it with this command.
    WouldRun(CommandLine),
}

/// Builds the image.
pub fn build(cx: &Context, request: &BuildRequest) -> Result<Made> {
    let mut resolver = Resolver::new(cx);
    let target = resolver.target(&request.source)?;
    let mut source = target.source;
    // A module's image is the one in the store, if it has been pulled.
    if target.module.is_some()
        && let Some(uri) = source.uri()
        && let Some(stored) = resolver.store()?.find(uri)
    {
        source = Source::Path(stored);
    }
    let build = Build {
        output: &request.output,
        source: &source,
        form: request.form,
        privilege: request.privilege,
        if_exists: request.if_exists,
        transport: request.runtime_options.transport,
        runtime_options: &request.runtime_options.words,
    };
    let runtime = resolver.runtime()?;
    if cx.is_dry_run() {
        return Ok(Made::WouldRun(build.command_line(&runtime)?));
    }
    build.run(&runtime, cx)?;
    Ok(Made::At(request.output.clone()))
}
