//! Builds an image at a path of the user's. The path always holds the old image or all of the new.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{IfExists, Input, Listener, Transport, child, output};
use crate::container::error::{Error, Task};
use crate::container::staging::Staging;
use crate::container::{Format, Image, Runtime, Source};
use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::read_source;
use crate::process::CommandLine;

/// What a build makes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputForm {
    /// A SIF file.
    File,
    /// A directory, whose files can be changed.
    Sandbox,
}

/// Who a build runs as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Privilege {
    User,
    /// The user, who appears as root inside the image, as a definition file needs.
    Fakeroot,
}

/// A request to make an image from a URI, another image or a definition file.
pub struct Build<'a> {
    pub output: &'a Path,
    pub source: &'a Source,
    pub form: OutputForm,
    pub privilege: Privilege,
    pub if_exists: IfExists,
    pub transport: Transport,
    /// Options that go to the runtime as they were typed.
    pub runtime_options: &'a [OsString],
}

impl Build<'_> {
    /// Checks the request, and returns the command line for a dry run to show. A real build writes
    /// under a temporary name.
    pub fn command_line(&self, runtime: &Runtime) -> Result<CommandLine> {
        runtime.check_options(self.runtime_options)?;
        if !runtime.driver.builds_in_place(runtime, self) {
            self.check_output()?;
        }
        let source = CheckedSource::new(self.source)?;
        let output = std::path::absolute(self.output).unwrap_or_default();
        Ok(self.line(runtime, &source.location, &output))
    }

    /// Builds the image. If another process is building the same path, waits for it first.
    pub fn run(&self, runtime: &Runtime, listener: &dyn Listener) -> Result<()> {
        let task = Task::Build(self.output.to_owned());
        let direct_line = self.command_line(runtime)?;
        if runtime.driver.builds_in_place(runtime, self) {
            return child::run(runtime, &direct_line, task, Input::Inherited, listener);
        }

        let unwritable = |error| Diagnostic::io("write", self.output, error);
        let destination = self.destination().map_err(unwritable)?;
        let name = self.output.display();
        let on_wait = || listener.note(&format!("waiting for another build of {name}"));
        let staging =
            Staging::open(Staging::directory_for(&destination), &on_wait).map_err(unwritable)?;
        // The output may have appeared during the wait, and may yet appear during the build.
        self.check_output()?;

        let source = CheckedSource::new(self.source)?.into_readable(&staging.work)?;
        let built = staging.work.join("image");
        let line = self.line(runtime, &source, &built);
        child::run(runtime, &line, task, Input::Inherited, listener)?;
        Image::open(&built)?;

        self.check_output()?;
        if self.form == OutputForm::File {
            let file = fs::File::open(&built).map_err(unwritable)?;
            file.sync_all().map_err(unwritable)?;
        }
        output::replace(&destination, &built).map_err(unwritable)
    }

    fn line(&self, runtime: &Runtime, source: &Path, output: &Path) -> CommandLine {
        runtime.driver.build_line(runtime, self, source, output)
    }

    fn check_output(&self) -> Result<(), Error> {
        output::check(self.output, self.if_exists)
    }

    /// The output's absolute path. A link is followed: it may be there because this disk is small.
    fn destination(&self) -> io::Result<PathBuf> {
        let real = self.output.canonicalize();
        let path = real.or_else(|_| std::path::absolute(self.output))?;
        // This drops a trailing slash.
        Ok(path.components().collect())
    }
}

/// A source that exists, and that a runtime can read once any fault in its text is mended.
struct CheckedSource {
    /// The URI, or the absolute path.
    location: PathBuf,
    /// A definition file's text without its byte-order mark and CRLFs, which the runtimes misread.
    mended: Option<Vec<u8>>,
}

impl CheckedSource {
    fn new(source: &Source) -> Result<Self> {
        match source {
            Source::Uri(uri) => Ok(CheckedSource {
                location: uri.as_str().into(),
                mended: None,
            }),
            Source::Path(path) => {
                let image = Image::open(path)?;
                Ok(CheckedSource {
                    mended: mended_definition(&image)?,
                    location: image.path,
                })
            }
        }
    }

    /// The location to give the runtime. A mended copy is written into the directory `work`.
    fn into_readable(self, work: &Path) -> Result<PathBuf> {
        let Some(text) = self.mended else {
            return Ok(self.location);
        };
        let copy = work.join("clean.def");
        fs::write(&copy, text).map_err(|error| Diagnostic::io("write", &copy, error))?;
        Ok(copy)
    }
}

/// Returns `None` if the file is not a definition file, or needs no mending.
fn mended_definition(file: &Image) -> Result<Option<Vec<u8>>> {
    if file.format != Format::Unknown {
        return Ok(None);
    }
    // This drops a UTF-8 byte-order mark.
    let Ok(text) = read_source(&file.path) else {
        return Ok(None);
    };
    if text.starts_with(b"\xff\xfe") || text.starts_with(b"\xfe\xff") {
        return Err(Diagnostic::from(Error::Utf16Definition).at(&file.path, None));
    }
    if text.contains(&0) {
        return Ok(None);
    }
    let mended = text.replace("\r\n", "\n");
    let has_changed = mended.len() as u64 != file.size;
    Ok(has_changed.then_some(mended))
}
