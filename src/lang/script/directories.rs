//! The directories that a script names: trees for MODULEPATH, and the one for the shell to go to.

use std::path::{Component, Path, PathBuf};

use bstr::ByteSlice;

use super::Script;
use crate::diagnostic::Result;
use crate::env::Value;
use crate::lang::error::Error;
use crate::modulefile::{Access, Directive, Effect, Host, Mode, Moment};

impl Script<'_> {
    /// A directory as it goes on MODULEPATH. `~` and `$NAME` are expanded later.
    ///
    /// Lmod takes a relative one from the working directory, and Environment Modules from the file's.
    pub fn tree_path(&mut self, typed: &[u8]) -> PathBuf {
        let path = Value::from(typed).as_path().to_owned();
        if matches!(typed, [b'~' | b'$', ..]) {
            return path.components().collect();
        }
        if !self.dialect().tcl_like_lmod {
            return self.beside_file(&path);
        }
        if path.is_relative() {
            self.note(Effect::ReadsUnlistedFiles);
        }
        let absolute = std::path::absolute(&path).unwrap_or(path);
        absolute.components().collect()
    }

    /// A path from the file's own directory, without `.` and `..`. Links are not followed.
    pub fn beside_file(&mut self, path: &Path) -> PathBuf {
        if path.is_relative() {
            self.note(Effect::OwnLocation);
        }
        let mut tidy = PathBuf::new();
        for part in self.file.directory().join(path).components() {
            if part == Component::ParentDir {
                tidy.pop();
            } else {
                tidy.push(part);
            }
        }
        tidy
    }

    /// Has the user's shell go to a directory, once the module is loaded.
    pub fn change_directory(&mut self, directory: &[u8], line: Option<u32>) -> Result<()> {
        let path = Value::from(directory);
        match self.host.mode() {
            Mode::Unload | Mode::Refresh => return Ok(()),
            Mode::Load if !path.as_path().is_dir() => {
                self.note_path(path.as_path(), Access::Test);
                let directory = directory.to_str_lossy().into_owned();
                return self.warn(Error::NoSuchDirectory(directory), line);
            }
            _ => {}
        }
        let code = self.ask_shell().command([b"cd", directory]);
        let code = code.as_bytes().to_vec();
        self.host.perform(Directive::Code(Moment::After, code))
    }
}
