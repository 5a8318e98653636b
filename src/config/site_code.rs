//! The files of Lua with which a site changes how modules behave.

use std::path::{Path, PathBuf};

/// The files that exist, of those that run before any modulefile.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SiteCode {
    /// The files that run first, such as lmod_config.lua. They may say where `package` is.
    pub preludes: Vec<PathBuf>,
    /// SitePackage.lua.
    pub package: Option<PathBuf>,
}

impl SiteCode {
    /// All the files, in the order in which they run.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let files = self.preludes.iter().chain(&self.package);
        files.map(PathBuf::as_path)
    }

    /// Whether the site has no code.
    pub fn is_empty(&self) -> bool {
        self.files().next().is_none()
    }
}
