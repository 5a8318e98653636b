//! Puts libraries of the host on a container's library path.

use std::path::Path;

use super::variables;
use crate::container::LaunchPlan;
use crate::container::contents::Contents;
use crate::env::Key;
use crate::process::CommandLine;

/// Where the runtime puts such libraries.
const DIRECTORY: &str = "/.singularity.d/libs";
/// The script that puts that directory on LD_LIBRARY_PATH. A sandbox made by hand lacks it.
const BASE_SCRIPT: &str = "/.singularity.d/env/99-base.sh";

/// Adds a plan's libraries to a line that has its variables already.
pub fn add(line: &mut CommandLine, plan: &LaunchPlan) {
    if plan.libraries.is_empty() {
        return;
    }
    for library in &plan.libraries {
        line.push(["--containlibs".as_ref(), library.as_os_str()]);
    }
    // The runtime itself adds the directory to a path that it is given.
    let key = Key::own("LD_LIBRARY_PATH");
    if !variables::is_set_inside(&line.env, &key)
        && let Some(contents) = plan.target.image().and_then(Contents::open)
        && contents.resolve(Path::new(BASE_SCRIPT)).is_none()
    {
        variables::set_inside(&mut line.env, &key, &DIRECTORY.into());
    }
}
