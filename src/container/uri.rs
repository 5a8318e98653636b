//! The address of an image that a runtime can fetch.

use std::ffi::OsStr;
use std::fmt;
use std::net::IpAddr;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::digest;

/// The schemes that name an archive on this machine. They are usually written with no `//`.
const ARCHIVE_SCHEMES: [&str; 3] = ["docker-archive", "oci-archive", "oci"];

/// A file's time, as seconds and nanoseconds since 1970.
pub type FileTime = (i64, i64);

/// An address such as `docker://debian:12`, `oci-archive:/data/x.tar` or `instance://web`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Uri(String);

impl Uri {
    /// Returns `None` if the text is not a URI, and so is a path or the name of a module.
    pub fn parse(written: &OsStr) -> Option<Self> {
        let written = written.to_str()?;
        let (scheme, rest) = written.split_once(':')?;
        if ARCHIVE_SCHEMES.contains(&scheme) {
            // The same relative path in two directories names two images.
            let path = rest.strip_prefix("//").unwrap_or(rest);
            let path = std::path::absolute(path).ok()?;
            return Some(Uri(format!("{scheme}:{}", path.to_str()?)));
        }
        let is_uri = scheme == "docker-daemon" || (is_scheme(scheme) && rest.starts_with("//"));
        is_uri.then(|| Uri(written.to_owned()))
    }

    /// The URI as the runtime is given it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether this names a running container rather than an image.
    pub fn is_instance(&self) -> bool {
        self.0.starts_with("instance://")
    }

    /// When the archive last changed, if this names an archive on this machine.
    pub(super) fn archive_changed(&self) -> Option<FileTime> {
        let (scheme, rest) = self.0.split_once(':')?;
        if !ARCHIVE_SCHEMES.contains(&scheme) {
            return None;
        }
        let path = rest.split_once(':').map_or(rest, |(path, _tag)| path);
        let path = Path::new(path);
        // An OCI layout is a directory, and its index changes whenever an image in it does.
        let index = path.join("index.json").metadata();
        let found = index.or_else(|_| path.metadata()).ok()?;
        Some((found.ctime(), found.ctime_nsec()))
    }

    /// The name of the image in a store, without an extension.
    pub(super) fn file_name(&self) -> String {
        let last_part = self.0.rsplit('/').next().unwrap_or_default();
        digest::file_name(last_part, self.0.as_bytes())
    }

    /// Whether the registry is on this machine. Docker too reaches such a registry without TLS.
    pub(super) fn is_loopback(&self) -> bool {
        self.host().is_some_and(|host| {
            host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
        })
    }

    fn host(&self) -> Option<&str> {
        let (_scheme, rest) = self.0.split_once("://")?;
        let (authority, _image) = rest.split_once('/')?;
        let host = match authority.rsplit_once(':') {
            Some((host, port)) if port.parse::<u16>().is_ok() => host,
            _ => authority,
        };
        Some(host.trim_matches(['[', ']']))
    }
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphabetic() || c == '-')
}

impl fmt::Display for Uri {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_loopback(uri: &str) -> bool {
        Uri::parse(uri.as_ref()).unwrap().is_loopback()
    }

    #[test]
    fn only_a_registry_on_this_machine_is_loopback() {
        assert!(is_loopback("docker://localhost/tool"));
        assert!(is_loopback("docker://127.0.0.1:5000/tool"));
        assert!(is_loopback("docker://[::1]:5000/tool"));
        assert!(is_loopback("docker://[::1]/tool"));
        assert!(!is_loopback("docker://localhost.invalid/tool"));
        assert!(!is_loopback("docker://localhost:word@site.invalid/tool"));
    }
}
