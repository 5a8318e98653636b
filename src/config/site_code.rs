//! The files of code with which a site changes how modules behave.

use std::path::{Path, PathBuf};

/// The files that exist, of those that run before any modulefile.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SiteCode {
    /// The files that run first, such as lmod_config.lua. They may say where `package` is.
    pub preludes: Vec<PathBuf>,
    /// SitePackage.lua.
    pub package: Option<PathBuf>,
    pub tcl: Option<SiteTcl>,
}

/// The site's siteconfig.tcl, and a further one that runs after it. At least one is there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SiteTcl {
    pub main: Option<PathBuf>,
    pub extra: Option<PathBuf>,
}

impl SiteCode {
    /// All the Lua files, in the order in which they run.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let files = self.preludes.iter().chain(&self.package);
        files.map(PathBuf::as_path)
    }

    /// All the Tcl files, in the order in which they run.
    pub fn tcl_files(&self) -> impl Iterator<Item = &Path> {
        let files = self.tcl.iter().flat_map(|tcl| [&tcl.main, &tcl.extra]);
        files.filter_map(Option::as_deref)
    }

    /// Whether the site has no Lua code.
    pub fn is_empty(&self) -> bool {
        self.files().next().is_none()
    }
}
