//! The Lua functions that look at files or make directories, including those behind `lfs` and `posix`.

use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use mlua::{IntoLua, Lua, Table, Value};
use rustix::fs::{Access as Rights, FileType};

use super::arguments::Call;
use super::{Answer, nothing};
use crate::diagnostic::Result;
use crate::lang::script::Script;
use crate::modulefile::{Access, Effect};

/// The call's path, once its use has been recorded.
fn path_for(script: &mut Script, call: &Call, access: Access) -> Result<PathBuf> {
    let path = call.path()?;
    script.note_path(&path, access);
    if access == Access::Write {
        script.before_writing()?;
    }
    Ok(path)
}

/// Gives a value or, as is Lua's way with a failure, nil and a message.
fn value_or_message(call: &Call, result: io::Result<impl IntoLua>) -> Answer {
    match result {
        Ok(value) => call.give(value),
        Err(error) => message(call, &error),
    }
}

fn message(call: &Call, error: &io::Error) -> Answer {
    let path = call.path()?;
    call.give((Value::Nil, format!("{}: {error}", path.display())))
}

pub(super) fn before_reading(script: &mut Script, call: &Call) -> Answer {
    path_for(script, call, Access::Read)?;
    nothing()
}

pub(super) fn before_including(script: &mut Script, call: &Call) -> Answer {
    path_for(script, call, Access::Include)?;
    nothing()
}

/// A temporary file has no path yet.
pub(super) fn before_writing(script: &mut Script, call: &Call) -> Answer {
    if call.count() == 0 {
        script.before_writing()?;
    } else {
        path_for(script, call, Access::Write)?;
    }
    nothing()
}

pub(super) fn is_directory(script: &mut Script, call: &Call) -> Answer {
    call.give(path_for(script, call, Access::Test)?.is_dir())
}

pub(super) fn is_file(script: &mut Script, call: &Call) -> Answer {
    let found = path_for(script, call, Access::Test)?.metadata();
    call.give(found.is_ok_and(|found| !found.is_dir()))
}

pub(super) fn real_path(script: &mut Script, call: &Call) -> Answer {
    let path = path_for(script, call, Access::Test)?;
    if path.is_relative() {
        // The answer holds the name of the working directory.
        script.note(Effect::ReadsUnlistedFiles);
    }
    value_or_message(call, fs::canonicalize(path))
}

pub(super) fn read_link(script: &mut Script, call: &Call) -> Answer {
    let path = path_for(script, call, Access::Test)?;
    value_or_message(call, fs::read_link(path))
}

pub(super) fn make_directory(script: &mut Script, call: &Call) -> Answer {
    let path = path_for(script, call, Access::Write)?;
    value_or_message(call, fs::create_dir(path).map(|()| true))
}

pub(super) fn make_directories(script: &mut Script, call: &Call) -> Answer {
    let path = path_for(script, call, Access::Write)?;
    value_or_message(call, fs::create_dir_all(path).map(|()| true))
}

pub(super) fn list(script: &mut Script, call: &Call) -> Answer {
    let entries = match fs::read_dir(path_for(script, call, Access::List)?) {
        Ok(entries) => entries,
        Err(error) => return message(call, &error),
    };
    let mut names: Vec<OsString> = vec![".".into(), "..".into()];
    names.extend(entries.flatten().map(|entry| entry.file_name()));
    call.give(names)
}

pub(super) fn access(script: &mut Script, call: &Call) -> Answer {
    let path = path_for(script, call, Access::Test)?;
    let mut rights = Rights::EXISTS;
    for letter in call.optional(1)?.unwrap_or_default().iter() {
        match letter {
            b'r' => rights |= Rights::READ_OK,
            b'w' => rights |= Rights::WRITE_OK,
            b'x' => rights |= Rights::EXEC_OK,
            _ => {}
        }
    }
    match rustix::fs::access(path, rights) {
        Ok(()) => call.give(0),
        Err(error) => message(call, &error.into()),
    }
}

pub(super) fn stat(script: &mut Script, call: &Call) -> Answer {
    let path = path_for(script, call, Access::Test)?;
    give_attributes(call, path.metadata())
}

pub(super) fn link_stat(script: &mut Script, call: &Call) -> Answer {
    let path = path_for(script, call, Access::Test)?;
    give_attributes(call, path.symlink_metadata())
}

fn give_attributes(call: &Call, found: io::Result<Metadata>) -> Answer {
    match found {
        Ok(found) => call.give(attributes(call.lua, &found)?),
        Err(error) => message(call, &error),
    }
}

/// The table that `lfs.attributes` gives. `bits` is the mode as a number, for `posix`.
fn attributes(lua: &Lua, found: &Metadata) -> mlua::Result<Table> {
    let table = lua.create_table_from([
        ("access", found.atime()),
        ("modification", found.mtime()),
        ("change", found.ctime()),
        ("dev", found.dev() as i64),
        ("ino", found.ino() as i64),
        ("nlink", found.nlink() as i64),
        ("size", found.size() as i64),
        ("rdev", found.rdev() as i64),
        ("blocks", found.blocks() as i64),
        ("blksize", found.blksize() as i64),
        ("bits", found.mode().into()),
        ("uid", found.uid().into()),
        ("gid", found.gid().into()),
    ])?;
    table.set("mode", type_name(found.mode()))?;
    table.set("permissions", permissions(found.mode()))?;
    Ok(table)
}

fn type_name(mode: u32) -> &'static str {
    match FileType::from_raw_mode(mode) {
        FileType::RegularFile => "file",
        FileType::Directory => "directory",
        FileType::Symlink => "link",
        FileType::Fifo => "named pipe",
        FileType::Socket => "socket",
        FileType::CharacterDevice => "char device",
        FileType::BlockDevice => "block device",
        FileType::Unknown => "other",
    }
}

/// The permissions as `ls` shows them, such as `rwxr-x---`.
fn permissions(mode: u32) -> String {
    let mut shown = String::new();
    for (index, letter) in "rwxrwxrwx".chars().enumerate() {
        let is_allowed = mode & (0o400 >> index) != 0;
        shown.push(if is_allowed { letter } else { '-' });
    }
    shown
}
