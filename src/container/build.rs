//! Builds an image at a path of the user's, which holds the old image or the whole new one at every moment.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use rustix::fs::{CWD, RenameFlags, renameat_with};

use super::staging::Staging;
use super::{Converter, Format, Image, Uri, Wishes};
use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::read_source;
use crate::process::CommandLine;

/// Where an image is, or is to come from.
pub enum Source {
    Path(PathBuf),
    Uri(Uri),
}

impl Source {
    pub fn of(typed: &Path) -> Self {
        Uri::parse(typed.as_os_str()).map_or_else(|| Source::Path(typed.to_owned()), Source::Uri)
    }
}

pub struct Build<'a> {
    pub output: &'a Path,
    pub source: Source,
    pub sandbox: bool,
    pub fakeroot: bool,
    pub force: bool,
}

impl Build<'_> {
    /// What `run` starts, but for the temporary name.
    pub fn plan(&self, converter: &Converter) -> Result<CommandLine> {
        if !is_update(converter) {
            self.check_output()?;
        }
        let source = self.checked_source(None)?;
        Ok(self.line(
            converter,
            &std::path::absolute(self.output).unwrap_or_default(),
            source,
        ))
    }

    pub fn run(&self, converter: &Converter) -> Result<()> {
        let (plan, what) = (
            self.plan(converter)?,
            format!("build {}", self.output.display()),
        );
        if is_update(converter) {
            return converter.run(&plan, &what);
        }
        let unwritable = |error| Diagnostic::io("write", self.output, error);
        // Through a symbolic link, which may be there because this disk is too small.
        let output = self
            .output
            .canonicalize()
            .or_else(|_| std::path::absolute(self.output))
            .map_err(unwritable)?;
        let output: PathBuf = output.components().collect();
        let waiting = || {
            converter.listener.note(&format!(
                "waiting for another build of {}",
                self.output.display()
            ))
        };
        let staging = Staging::open(Staging::folder_for(&output), waiting).map_err(unwritable)?;
        self.check_output()?;
        let new = staging.work.join("image");
        let line = self.line(converter, &new, self.checked_source(Some(&staging.work))?);
        converter.run(&line, &what)?;
        Image::open(&new)?;
        self.check_output()?;
        if !self.sandbox {
            fs::File::open(&new)
                .and_then(|image| image.sync_all())
                .map_err(unwritable)?;
        }
        put_in_place(&new, &output).map_err(unwritable)
    }

    fn line(&self, converter: &Converter, output: &Path, source: OsString) -> CommandLine {
        let uri = if let Source::Uri(uri) = &self.source {
            Some(uri)
        } else {
            None
        };
        let mut line = converter.line("build", uri);
        let switches = [
            ("--sandbox", self.sandbox),
            ("--fakeroot", self.fakeroot),
            ("--force", self.force && !is_update(converter)),
        ];
        line.push(
            switches
                .iter()
                .filter(|(_, is_on)| *is_on)
                .map(|(name, _)| name),
        );
        line.push([output.as_os_str(), &source]);
        line
    }

    fn check_output(&self) -> Result<()> {
        let name = self.output.display();
        let Ok(found) = self.output.metadata() else {
            return match self
                .output
                .parent()
                .filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir())
            {
                _ if Uri::parse(self.output.as_os_str()).is_some() => {
                    Err(Diagnostic::fault("the output comes first")
                        .hint(format!("rmod container build OUTPUT {name}")))
                }
                Some(folder) => Err(Diagnostic::fault(format!(
                    "cannot write {name}: {} is not a folder",
                    folder.display()
                ))),
                None => Ok(()),
            };
        };
        // A slip of the hand must not cost a project's folder.
        let is_sandbox = || self.output.join(".singularity.d").is_dir();
        let is_empty =
            || fs::read_dir(self.output).is_ok_and(|mut entries| entries.next().is_none());
        let is_definition = || {
            let start = |line: &[u8]| {
                line.trim_ascii_start()
                    .to_ascii_lowercase()
                    .starts_with(b"bootstrap:")
            };
            read_source(self.output).is_ok_and(|text| !text.contains(&0) && text.lines().any(start))
        };
        if !(found.is_file() && !is_definition() || is_sandbox() || is_empty()) {
            let message = format!(
                "{name} exists and is not an image or a sandbox, so not even --force replaces it"
            );
            return Err(Diagnostic::refused(message).hint("choose another name".to_owned()));
        }
        match self.force {
            true if holds_a_mount(self.output) => Err(Diagnostic::refused(format!(
                "something is mounted inside {name}, and would be emptied with it"
            ))
            .hint("unmount it first".to_owned())),
            true => Ok(()),
            false => Err(Diagnostic::refused(format!("{name} exists already"))
                .hint("choose another name, or replace it with --force".to_owned())),
        }
    }

    /// The runtimes misread a definition file with a byte-order mark or CRLF, so they get a clean copy, in `work`.
    fn checked_source(&self, work: Option<&Path>) -> Result<OsString> {
        let image = match &self.source {
            Source::Uri(uri) => return Ok(uri.as_str().into()),
            Source::Path(path) => Image::open(path)?,
        };
        let text = (image.format == Format::Unknown)
            .then(|| read_source(&image.path).ok())
            .flatten();
        if text
            .as_ref()
            .is_some_and(|text| text.starts_with(b"\xff\xfe") || text.starts_with(b"\xfe\xff"))
        {
            return Err(Diagnostic::fault("it is saved as UTF-16")
                .at(&image.path, None)
                .hint("save it as UTF-8".to_owned()));
        }
        let clean = text
            .filter(|text| !text.contains(&0))
            .map(|text| text.replace("\r\n", "\n"));
        let (Some(clean), Some(work)) =
            (clean.filter(|clean| clean.len() as u64 != image.size), work)
        else {
            return Ok(image.path.into());
        };
        let copy = work.join("clean.def");
        fs::write(&copy, clean).map_err(|error| Diagnostic::io("write", &copy, error))?;
        Ok(copy.into())
    }
}

/// The runtime's `--update` changes a sandbox where it stands.
fn is_update(converter: &Converter) -> bool {
    Wishes {
        env: &converter.runtime.env,
        options: converter.options,
    }
    .wants("update", Some('u'))
}

fn holds_a_mount(folder: &Path) -> bool {
    let (Ok(folder), Ok(mounts)) = (folder.canonicalize(), fs::read("/proc/self/mounts")) else {
        return false;
    };
    let start = folder
        .join("")
        .as_os_str()
        .as_encoded_bytes()
        .replace(" ", "\\040");
    mounts
        .lines()
        .filter_map(|line| line.split_str(" ").nth(1))
        .any(|point| point.starts_with(&start))
}

/// `rename` replaces only a file with a file. Anything else is left where `new` was, or beside it.
fn put_in_place(new: &Path, output: &Path) -> std::io::Result<()> {
    if fs::rename(new, output).is_ok()
        || renameat_with(CWD, new, CWD, output, RenameFlags::EXCHANGE).is_ok()
    {
        return Ok(());
    }
    // Network file systems cannot exchange.
    let old = new.with_file_name("old");
    fs::rename(output, &old)?;
    fs::rename(new, output).inspect_err(|_| _ = fs::rename(&old, output))
}
