//! Pulls an image into the user's store.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{IfExists, Input, Listener, Transport, child};
use crate::container::error::{Error, Task};
use crate::container::staging::Staging;
use crate::container::uri::FileTime;
use crate::container::{Format, Image, Runtime, Store, Uri, store};
use crate::diagnostic::Result;
use crate::process::CommandLine;

/// A request to fetch an image.
pub struct Pull<'a> {
    pub uri: &'a Uri,
    pub if_exists: IfExists,
    pub transport: Transport,
    pub input: Input,
    /// Options that go to the runtime as they were typed.
    pub runtime_options: &'a [OsString],
}

impl Pull<'_> {
    /// The command line for a dry run to show. A real pull writes under a temporary name.
    pub fn command_line(&self, store: &Store, runtime: &Runtime) -> CommandLine {
        let output = store.own_place(self.uri);
        runtime.driver.pull_line(runtime, self, &output)
    }

    /// Pulls the image and returns its path. If several processes ask at once, only one pulls.
    pub fn run(
        &self,
        store: &Store,
        runtime: &Runtime,
        listener: &dyn Listener,
    ) -> Result<PathBuf> {
        let uri = self.uri;
        let unwritable = |error| Error::StoreUnwritable {
            store: store.own.clone(),
            error,
        };
        let image = store.own_place(uri);
        let before_waiting = FileIdentity::of(&image);

        fs::create_dir_all(&store.own).map_err(unwritable)?;
        let on_wait = || listener.note(&format!("waiting for another pull of {uri}"));
        let staging =
            Staging::open(Staging::directory_for(&image), &on_wait).map_err(unwritable)?;

        let was_just_pulled = FileIdentity::of(&image) != before_waiting;
        if store::is_current(&image, uri) && (was_just_pulled || self.if_exists == IfExists::Keep) {
            return Ok(image);
        }

        listener.note(&format!("pulling {uri} into {}", store.own.display()));
        let pulled = staging.work.join("image.sif");
        let line = runtime.driver.pull_line(runtime, self, &pulled);
        let task = Task::Pull(uri.to_string());
        child::run(runtime, &line, task, self.input, listener)?;
        if Image::open(&pulled)?.format == Format::Sandbox {
            return Err(Error::PulledSandbox.into());
        }
        store.add(uri, &pulled).map_err(unwritable)?;
        Ok(image)
    }
}

/// Tells a file from another that has taken its name.
#[derive(PartialEq, Eq)]
struct FileIdentity {
    inode: u64,
    modified: FileTime,
}

impl FileIdentity {
    fn of(path: &Path) -> Option<Self> {
        let found = path.metadata().ok()?;
        Some(FileIdentity {
            inode: found.ino(),
            modified: store::modified(&found),
        })
    }
}
