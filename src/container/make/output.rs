//! The output path of a build: whether it may be replaced, and replacing it in one step.

use std::fs;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;
use rustix::fs::{CWD, RenameFlags, renameat_with};

use super::IfExists;
use crate::container::Uri;
use crate::container::error::Error;
use crate::container::metadata::SANDBOX_METADATA;
use crate::modulefile::read_source;

/// Checks that an image may be written at `output`.
pub fn check(output: &Path, if_exists: IfExists) -> Result<(), Error> {
    if !output.exists() {
        return check_new(output);
    }
    // Arguments in the wrong order must not cost a definition file or a project's directory.
    if !is_replaceable(output) {
        return Err(Error::OutputIsNotAnImage(output.to_owned()));
    }
    if if_exists == IfExists::Keep {
        return Err(Error::OutputExists(output.to_owned()));
    }
    if holds_a_mount(output) {
        return Err(Error::OutputHoldsMount(output.to_owned()));
    }
    Ok(())
}

/// Moves `new` to `output`. Unless both are files, the old output is left at or beside `new`.
pub fn replace(output: &Path, new: &Path) -> io::Result<()> {
    if fs::rename(new, output).is_ok() {
        return Ok(());
    }
    if renameat_with(CWD, new, CWD, output, RenameFlags::EXCHANGE).is_ok() {
        return Ok(());
    }
    // Network file systems cannot exchange two paths.
    let old = new.with_file_name("old");
    fs::rename(output, &old)?;
    let moved = fs::rename(new, output);
    if moved.is_err() {
        let _ = fs::rename(&old, output);
    }
    moved
}

fn check_new(output: &Path) -> Result<(), Error> {
    if Uri::parse(output.as_os_str()).is_some() {
        return Err(Error::OutputIsUri(output.to_owned()));
    }
    match output.parent() {
        Some(parent) if parent != Path::new("") && !parent.is_dir() => {
            Err(Error::NoOutputDirectory {
                output: output.to_owned(),
                parent: parent.to_owned(),
            })
        }
        _ => Ok(()),
    }
}

fn is_replaceable(output: &Path) -> bool {
    if output.is_file() {
        return !is_definition_file(output);
    }
    let is_empty = fs::read_dir(output).is_ok_and(|mut entries| entries.next().is_none());
    is_empty || output.join(SANDBOX_METADATA).is_dir()
}

fn is_definition_file(path: &Path) -> bool {
    let Ok(text) = read_source(path) else {
        return false;
    };
    let is_bootstrap_line = |line: &[u8]| {
        let line = line.trim_ascii_start().to_ascii_lowercase();
        line.starts_with(b"bootstrap:")
    };
    !text.contains(&0) && text.lines().any(is_bootstrap_line)
}

fn holds_a_mount(directory: &Path) -> bool {
    let Ok(directory) = directory.canonicalize() else {
        return false;
    };
    let mounts = fs::read("/proc/self/mounts").unwrap_or_default();
    lists_a_mount_inside(&mounts, &directory)
}

/// Searches the kernel's table of mounts, whose second column is the mount point.
fn lists_a_mount_inside(mounts: &[u8], directory: &Path) -> bool {
    let mut prefix = Vec::new();
    for &byte in directory.join("").as_os_str().as_bytes() {
        match byte {
            b' ' | b'\t' | b'\n' | b'\\' => prefix.extend(format!("\\{byte:03o}").bytes()),
            _ => prefix.push(byte),
        }
    }
    let mut points = mounts.lines().filter_map(|line| line.split_str(" ").nth(1));
    points.any(|point| point.starts_with(&prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mount_is_found_whatever_the_kernel_escapes_in_its_path() {
        let mounts = br"tmpfs /a\040b\011c\134d/data tmpfs rw 0 0";
        assert!(lists_a_mount_inside(mounts, Path::new("/a b\tc\\d")));
        assert!(!lists_a_mount_inside(mounts, Path::new("/a b")));
    }
}
