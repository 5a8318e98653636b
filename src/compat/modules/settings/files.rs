//! Where a site keeps the files of Environment Modules.

use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::config::{Settings, SiteTcl};
use crate::env::Environment;

/// Where Linux distributions keep the files.
const SYSTEM_DIRECTORY: &str = "/etc/environment-modules";

/// The directory of `initrc`, `modulespath`, `rc` and `siteconfig.tcl`.
pub fn etc_directory(env: &Environment, settings: &Settings) -> PathBuf {
    let named = settings.modules_etc.clone();
    named
        .or_else(|| etc_of_former_tool(env))
        .unwrap_or_else(|| SYSTEM_DIRECTORY.into())
}

/// The directory of an installation of Environment Modules that MODULESHOME still names.
pub fn etc_of_former_tool(env: &Environment) -> Option<PathBuf> {
    let etc = env.path("MODULESHOME")?.join("etc");
    etc.is_dir().then_some(etc)
}

/// The file of commands for a first shell. An older layout has it as `init/modulerc`.
pub fn initrc(etc: &Path) -> Option<PathBuf> {
    first_file([
        etc.join("initrc"),
        etc.with_file_name("init").join("modulerc"),
    ])
}

/// The file that lists the trees of a first shell. An older layout has it as `init/.modulespath`.
pub fn modulespath(etc: &Path) -> Option<PathBuf> {
    first_file([
        etc.join("modulespath"),
        etc.with_file_name("init").join(".modulespath"),
    ])
}

fn first_file(candidates: [PathBuf; 2]) -> Option<PathBuf> {
    candidates.into_iter().find(|file| file.is_file())
}

/// Adds the site's `rc` and its `siteconfig.tcl` to the settings.
pub fn find_site_files(env: &Environment, settings: &mut Settings) {
    let etc = etc_directory(env, settings);
    let main = Some(etc.join("siteconfig.tcl")).filter(|file| has_code(file));
    let extra = settings
        .older
        .path("MODULES_SITECONFIG")
        .filter(|file| has_code(file));
    if main.is_some() || extra.is_some() {
        let extra = extra.map(Path::to_owned);
        settings.site_code.tcl = Some(SiteTcl { main, extra });
    }
    let rules = etc.join("rc");
    if !settings.rule_files.contains(&rules) {
        settings.rule_files.push(rules);
    }
}

/// The file that comes with the tool has only comments, and is not worth starting Tcl for.
fn has_code(file: &Path) -> bool {
    let text = fs::read(file).unwrap_or_default();
    let mut lines = text.lines().map(|line| line.trim_ascii_start());
    lines.any(|line| !line.is_empty() && !line.starts_with(b"#"))
}
