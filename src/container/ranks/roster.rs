//! The list of the ranks on this node that are to share one container.
//!
//! The runtime puts all children of one launcher in the first one's container, whatever image they
//! name, and a rank fails if the first has ended before it is inside. The roster prevents both.
//!
//! It is a directory in the node's memory. Each rank has an empty file there, named by its process,
//! and writes to that file once it is inside. The first rank waits for that before it ends.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use rustix::process::geteuid;

const PLACE: &str = "/dev/shm";
/// The file that describes the first rank's container.
const CONTAINER: &str = "container";
/// The file that the first rank makes when its program has ended.
const CLOSED: &str = "closed";
/// The file that says that some rank has been turned away for its container.
const REFUSED: &str = "refused";

/// What comes of a rank's signing the roster.
pub enum Admission {
    Admitted,
    /// The first rank's program has ended, so there is nothing left to share.
    TooLate,
    /// The rank asks for another container than the first did.
    OtherContainer {
        is_first_refusal: bool,
    },
}

/// The roster of one launcher's children.
pub struct Roster {
    pub directory: PathBuf,
    launcher: i32,
}

impl Roster {
    /// Names the roster, without making it.
    pub fn of(launcher: i32) -> Self {
        let directory = Path::new(PLACE).join(format!("{}{launcher}", start_of_name()));
        Roster {
            directory,
            launcher,
        }
    }

    /// Enters this process. If it is the first, `clear_the_way` is called while the others wait.
    pub fn sign(
        &self,
        container: &[u8],
        clear_the_way: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<Admission> {
        let _lock = self.lock()?;
        let file = |name: &str| self.directory.join(name);

        if !self.has_live_rank()? {
            for entry in fs::read_dir(&self.directory)? {
                fs::remove_file(entry?.path())?;
            }
            remove_abandoned_rosters();
            clear_the_way()?;
            fs::write(file(CONTAINER), container)?;
        } else if fs::read(file(CONTAINER))? != container {
            let is_first_refusal = File::create_new(file(REFUSED)).is_ok();
            return Ok(Admission::OtherContainer { is_first_refusal });
        }

        // The first rank takes no lock. It closes and then reads, so this writes and then looks.
        let own = file(&std::process::id().to_string());
        File::create(&own)?;
        if file(CLOSED).exists() {
            fs::write(own, "late")?;
            return Ok(Admission::TooLate);
        }
        Ok(Admission::Admitted)
    }

    /// Anyone can write in `PLACE`, so a directory that is not the user's own is refused.
    fn lock(&self) -> io::Result<File> {
        match DirBuilder::new().mode(0o700).create(&self.directory) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
            _ => {}
        }
        let found = fs::symlink_metadata(&self.directory)?;
        if !found.is_dir() || found.uid() != geteuid().as_raw() {
            return Err(ErrorKind::PermissionDenied.into());
        }
        let directory = File::open(&self.directory)?;
        directory.lock()?;
        Ok(directory)
    }

    /// If no rank is alive, the roster is new, or is that of a killed job with the same number.
    fn has_live_rank(&self) -> io::Result<bool> {
        let own = std::process::id();
        let entries = fs::read_dir(&self.directory)?.flatten();
        let ranks = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let mut others = ranks.filter(|&rank| rank != own);
        Ok(others.any(|rank| parent_of(rank) == Some(self.launcher)))
    }
}

fn start_of_name() -> String {
    format!("rmod-ranks-{}-", geteuid().as_raw())
}

fn parent_of(process: u32) -> Option<i32> {
    let status = fs::read(format!("/proc/{process}/stat")).ok()?;
    let (_name, rest) = status.rsplit_once_str(") ")?;
    rest.split_str(" ").nth(1)?.to_str().ok()?.parse().ok()
}

/// Removes the user's rosters whose launchers are gone.
fn remove_abandoned_rosters() {
    let start = start_of_name();
    for entry in fs::read_dir(PLACE).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if let Some(launcher) = name.to_string_lossy().strip_prefix(&start)
            && !Path::new("/proc").join(launcher).exists()
        {
            // Another job's first rank may be removing it too.
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}
