//! Where an image comes from: a path on this machine, or a URI.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::Uri;
use crate::env::Value;
use crate::modulefile::Container;

/// Where an image is, or where it can be fetched from.
pub enum Source {
    Path(PathBuf),
    Uri(Uri),
}

impl Source {
    /// Reads what a user or a modulefile wrote. Whatever is not a URI is a path.
    pub fn of(written: &Path) -> Self {
        match Uri::parse(written.as_os_str()) {
            Some(uri) => Source::Uri(uri),
            None => Source::Path(written.to_owned()),
        }
    }

    /// The URI, if this is one.
    pub fn uri(&self) -> Option<&Uri> {
        match self {
            Source::Uri(uri) => Some(uri),
            Source::Path(_) => None,
        }
    }
}

/// Makes a module's paths absolute, starting from the directory of its modulefile.
pub fn anchored(mut container: Container, directory: &Path) -> Container {
    let anchor = |path: &Value| Value::from(directory.join(path.as_path()).as_os_str().as_bytes());
    if Uri::parse(container.image.as_path().as_os_str()).is_none() {
        container.image = anchor(&container.image);
    }
    container.venv = container.venv.as_ref().map(anchor);
    container.binds.retain(|bind| !bind.is_empty());
    for bind in &mut container.binds {
        *bind = anchor(bind);
    }
    container
}
