//! What the two test programs share: a throw-away site, shells that run in it, and skipping.

// Each program uses only a part of it.
#![allow(dead_code, unused_imports)]

mod peer;
pub mod session;
mod site;
mod skipping;

use std::path::{Path, PathBuf};

pub use peer::Peer;
pub use session::assert_same_lines;
pub use site::Site;
pub use skipping::{find_program, program, report_skipped, skip};

/// The binary under test.
pub const RMOD: &str = env!("CARGO_BIN_EXE_rmod");

/// The absolute path of a file in the repository.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
