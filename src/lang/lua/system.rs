//! What Lua modulefiles ask of the system: variables, programs, and the files behind `lfs` and `posix`.

use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use bstr::{BStr, BString};
use mlua::{IntoLua, Table, Value as LuaValue};
use rustix::fs::{Access, FileType};
use rustix::process;

use super::Answer;
use super::arguments::Call;
use crate::diagnostic::Diagnostic;
use crate::lang::script::{Script, paths};
use crate::machine;

pub fn call(script: &mut Script, call: &Call) -> Answer {
    let home = script.languages.env.get("HOME");
    let path = || {
        call.as_bytes(call.value(0))
            .map(|bytes| PathBuf::from(OsStr::from_bytes(&bytes.unwrap_or_default())))
    };
    match call.name {
        "pathJoin" => {
            let given = (0..call.count())
                .filter(|&index| call.is_true(index))
                .map(|index| call.bytes(index));
            let parts = given.collect::<Result<Vec<_>, _>>()?;
            let parts: Vec<_> = parts
                .iter()
                .map(|part| part.trim_ascii())
                .filter(|part| !part.is_empty())
                .collect();
            let joined = paths::tidy(&parts.join(&b'/'), home);
            call.give(BStr::new(joined.strip_suffix(b"//").unwrap_or(&joined)))
        }
        "path_regularize" => call.give(
            call.as_bytes(call.value(0))?
                .map(|path| BString::from(paths::tidy(&path, home))),
        ),
        "os.getenv" => call.give(script.variable(&call.text(0)?).as_deref().map(BStr::new)),
        "posix.setenv" => {
            script.set_private(
                &call.text(0)?,
                call.as_bytes(call.value(1))?
                    .map(|value| Vec::from(value).into()),
            );
            call.give(0)
        }
        "capture" | "subprocess" => {
            let finished = script.run_shell(&call.bytes(0)?, b"")?;
            let stdout = BString::from(finished.stdout);
            if call.name == "capture" {
                call.give((stdout, (finished.status == 0).then_some(true)))
            } else {
                call.give(stdout)
            }
        }
        "run" => {
            let finished = script.run_shell(&call.bytes(0)?, &call.bytes(1)?)?;
            call.give((BString::from(finished.stdout), finished.status))
        }
        "os.execute" if call.count() == 0 => call.give(true),
        "os.execute" => {
            let finished = script.run_shell(&call.bytes(0)?, b"")?;
            script.say(&finished.stdout)?;
            call.give((
                (finished.status == 0).then_some(true),
                "exit",
                finished.status,
            ))
        }
        // Lmod counts root as a member of every group.
        "userInGroup" | "userInGroups" => call.give(
            process::geteuid().is_root()
                || call.texts()?.iter().any(|group| machine::in_group(group)),
        ),
        "isDir" => call.give(path()?.is_dir()),
        "isFile" => call.give(path()?.metadata().is_ok_and(|found| !found.is_dir())),
        "realpath" | "abspath" => or_message(call, fs::canonicalize(path()?)),
        "readlink" => or_message(call, fs::read_link(path()?)),
        "mkdir" => or_message(call, fs::create_dir(path()?).map(|()| true)),
        "mkdir_recursive" => or_message(call, fs::create_dir_all(path()?).map(|()| true)),
        "dir" => {
            let names = fs::read_dir(path()?)
                .map(|entries| entries.flatten().map(|entry| entry.file_name()));
            or_message(
                call,
                names.map(|names| {
                    [".".into(), "..".into()]
                        .into_iter()
                        .chain(names)
                        .collect::<Vec<_>>()
                }),
            )
        }
        "stat" => match if call.is_true(1) {
            fs::metadata(path()?)
        } else {
            fs::symlink_metadata(path()?)
        } {
            Ok(found) => call.give(attributes(call, &found)?),
            Err(error) => or_message(call, Err::<bool, _>(error)),
        },
        "access" => {
            let wanted = call.as_bytes(call.value(1))?.unwrap_or_default();
            let rights = [
                (b'r', Access::READ_OK),
                (b'w', Access::WRITE_OK),
                (b'x', Access::EXEC_OK),
            ];
            let access = rights
                .into_iter()
                .filter(|(letter, _)| wanted.contains(letter))
                .map(|(_, right)| right)
                .collect();
            or_message(
                call,
                rustix::fs::access(path()?, access)
                    .map(|()| 0)
                    .map_err(io::Error::from),
            )
        }
        "uname" => {
            let facts = rustix::system::uname();
            let letters = ["s", "n", "r", "v", "m"].into_iter();
            call.give(call.lua.create_table_from(letters.zip([
                facts.sysname(),
                facts.nodename(),
                facts.release(),
                facts.version(),
                facts.machine(),
            ]))?)
        }
        "ids" => {
            let (user, group) = (process::geteuid().as_raw(), process::getegid().as_raw());
            call.give(call.lua.create_table_from([
                ("uid", user),
                ("euid", user),
                ("gid", group),
                ("egid", group),
                ("pid", std::process::id()),
            ])?)
        }
        name => Err(Diagnostic::fault(format!("`{name}` belongs in a .modulerc.lua file")).into()),
    }
}

/// Lua's way with a failure: nil, and why.
fn or_message(call: &Call, result: io::Result<impl IntoLua>) -> Answer {
    match result {
        Ok(value) => call.give(value),
        Err(error) => call.give((
            LuaValue::Nil,
            format!("{}: {error}", call.text(0).unwrap_or_default()),
        )),
    }
}

fn attributes(call: &Call, found: &Metadata) -> mlua::Result<Table> {
    let times = [
        ("access", found.atime()),
        ("modification", found.mtime()),
        ("change", found.ctime()),
    ];
    let counts = [
        ("dev", found.dev()),
        ("ino", found.ino()),
        ("nlink", found.nlink()),
        ("size", found.size()),
    ];
    let owners = [("uid", found.uid().into()), ("gid", found.gid().into())];
    let table = call.lua.create_table_from(
        times
            .into_iter()
            .chain(counts.map(|(name, count)| (name, count as i64)))
            .chain(owners),
    )?;
    let kind = match FileType::from_raw_mode(found.mode()) {
        FileType::RegularFile => "file",
        FileType::Directory => "directory",
        FileType::Symlink => "link",
        FileType::Fifo => "named pipe",
        FileType::Socket => "socket",
        FileType::CharacterDevice => "char device",
        FileType::BlockDevice => "block device",
        FileType::Unknown => "other",
    };
    let letter = |(index, letter): (usize, char)| {
        if found.mode() & (0o400u32 >> index) == 0 {
            '-'
        } else {
            letter
        }
    };
    table.set("mode", kind)?;
    table.set(
        "permissions",
        "rwxrwxrwx"
            .chars()
            .enumerate()
            .map(letter)
            .collect::<String>(),
    )?;
    Ok(table)
}
