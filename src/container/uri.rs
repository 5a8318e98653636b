//! The address of an image that a runtime can fetch.

use std::ffi::OsStr;
use std::fmt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// These name a file on this machine, and are written with no `//` as a rule.
const LOCAL_SCHEMES: [&str; 3] = ["docker-archive", "oci-archive", "oci"];

/// Names a container that is running, and not an image.
pub const INSTANCE: &str = "instance://";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Uri(String);

impl Uri {
    pub fn parse(typed: &OsStr) -> Option<Self> {
        let (scheme, rest) = typed.to_str()?.split_once(':')?;
        if LOCAL_SCHEMES.contains(&scheme) {
            // The same relative path in two folders is two images.
            let path = std::path::absolute(rest.strip_prefix("//").unwrap_or(rest)).ok()?;
            return Some(Uri(format!("{scheme}:{}", path.to_str()?)));
        }
        let is_scheme = scheme.starts_with(char::is_alphabetic)
            && scheme.chars().all(|c| c.is_alphabetic() || c == '-');
        (is_scheme && rest.starts_with("//") || scheme == "docker-daemon")
            .then(|| Uri(format!("{scheme}:{rest}")))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_instance(&self) -> bool {
        self.0.starts_with(INSTANCE)
    }

    /// When the archive on this machine that it names was last written.
    pub fn local_change(&self) -> Option<(i64, i64)> {
        let (_, path) = self
            .0
            .split_once(':')
            .filter(|(scheme, _)| LOCAL_SCHEMES.contains(scheme))?;
        // A tag may follow the path.
        let path = Path::new(path.split(':').next()?);
        let found = path
            .join("index.json")
            .metadata()
            .or_else(|_| path.metadata())
            .ok()?;
        Some((found.ctime(), found.ctime_nsec()))
    }

    pub fn file_name(&self) -> String {
        crate::digest::file_name(
            self.0.rsplit(['/']).next().unwrap_or_default(),
            self.0.as_bytes(),
        )
    }

    /// A registry on this machine, which Docker too reaches without TLS.
    pub fn is_loopback(&self) -> bool {
        let Some((authority, _)) = self
            .0
            .split_once("://")
            .and_then(|(_, rest)| rest.split_once('/'))
        else {
            return false;
        };
        let host = authority
            .rsplit_once(':')
            .map_or(authority, |(host, _)| host)
            .trim_matches(['[', ']']);
        host == "localhost"
            || host
                .parse::<std::net::IpAddr>()
                .is_ok_and(|address| address.is_loopback())
    }
}

impl fmt::Display for Uri {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
