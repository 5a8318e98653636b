//! Old names for what is in `directories`, `installation` and `whole_file`.

#![allow(dead_code)]

use std::io;
use std::path::{Path, PathBuf};

use super::{directories, installation, whole_file};
use crate::diagnostic::Result;
use crate::env::Environment;

#[deprecated = "use config::whole_file::UNFINISHED"]
pub const UNFINISHED: &str = whole_file::UNFINISHED;

#[deprecated = "use config::installation::LINK_NAMES"]
pub const LINK_NAMES: [&str; 2] = installation::LINK_NAMES;

#[deprecated = "use config::directories::data"]
pub fn data(env: &Environment) -> io::Result<PathBuf> {
    directories::data(env)
}

#[deprecated = "use config::installation::own_path"]
pub fn own_path() -> Result<PathBuf> {
    installation::own_path()
}

#[deprecated = "use config::installation::packaged"]
pub fn packaged(name: &str) -> Option<PathBuf> {
    installation::packaged(name)
}

#[deprecated = "use config::installation::shared_file"]
pub fn shared_file(
    env: &Environment,
    name: &str,
    install: impl Fn(&Path) -> io::Result<()>,
) -> io::Result<PathBuf> {
    installation::shared_file(env, name, install)
}

#[deprecated = "use config::whole_file::make_directory"]
pub fn make_once(path: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    whole_file::make_directory(path, fill)
}

#[deprecated = "use config::whole_file::write"]
pub fn write_whole(path: &Path, content: &[u8]) -> io::Result<()> {
    whole_file::write(path, content)
}

#[deprecated = "use config::whole_file::save"]
pub fn save(path: &Path, content: &[u8]) -> io::Result<()> {
    whole_file::save(path, content)
}

#[deprecated = "use config::whole_file::write_parts"]
pub fn write_parts(path: &Path, parts: &[&[u8]], mode: u32) -> io::Result<()> {
    whole_file::write_parts(path, parts, mode)
}
