//! Writes a bind as the runtime's arguments, whatever characters its paths hold.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use bstr::ByteSlice;

use super::version::Feature;
use crate::container::error::Error;
use crate::container::{Bind, Runtime};
use crate::diagnostic::Result;

/// The characters that `--bind` reads as syntax, in one runtime or another.
const SYNTAX: &[u8] = b",:^\"\\\n";

/// The option and the value that ask for a bind. Only an awkward path costs a look at the version.
pub fn arguments(runtime: &Runtime, bind: &Bind) -> Result<[OsString; 2]> {
    let source = bind.source.as_os_str().as_bytes();
    let destination = bind.destination.as_os_str().as_bytes();
    if is_plain(source) && is_plain(destination) {
        return Ok(bind_option(source, bind));
    }
    if Feature::Mount.is_in(runtime)? {
        return Ok(mount_option(bind));
    }
    if is_escapable(source) && (is_source_enough(bind) || is_plain(destination)) {
        let escaped = source.replace(",", "\\,").replace(":", "\\:");
        return Ok(bind_option(&escaped, bind));
    }
    let failure = Error::BindNotExpressible {
        runtime: runtime.version()?.to_owned(),
        path: bind.source.clone(),
    };
    Err(failure.into())
}

/// `--bind SOURCE[:DESTINATION[:OPTIONS]]`, with the source as the caller has written it.
fn bind_option(source: &[u8], bind: &Bind) -> [OsString; 2] {
    let mut fields = vec![source];
    if !is_source_enough(bind) {
        fields.push(bind.destination.as_os_str().as_bytes());
        fields.extend(bind.options.as_deref().map(str::as_bytes));
    }
    ["--bind".into(), OsString::from_vec(fields.join(&b':'))]
}

/// `--mount`, whose value is a line of CSV.
fn mount_option(bind: &Bind) -> [OsString; 2] {
    let mut fields = vec![b"type=bind".to_vec()];
    for (key, path) in [("source", &bind.source), ("destination", &bind.destination)] {
        let path = path.as_os_str().as_bytes().replace("\"", "\"\"");
        fields.push([b"\"", key.as_bytes(), b"=", &path, b"\""].concat());
    }
    if let Some(options) = &bind.options {
        // `rw` is the default, and `--mount` has no word for it.
        let options = options.split(',').filter(|option| *option != "rw");
        fields.extend(options.map(Vec::from));
    }
    ["--mount".into(), OsString::from_vec(fields.join(&b','))]
}

fn is_source_enough(bind: &Bind) -> bool {
    bind.options.is_none() && bind.source == bind.destination
}

fn is_plain(path: &[u8]) -> bool {
    path.find_byteset(SYNTAX).is_none() && path.trim_ascii() == path
}

/// Before `--mount`, a runtime took one escape in a path, and trimmed the text on each side of it.
fn is_escapable(path: &[u8]) -> bool {
    let Some(at) = path.find_byteset(b",:\"") else {
        return false;
    };
    let halves = [&path[..at], &path[at + 1..]];
    halves.iter().all(|half| !half.is_empty() && is_plain(half))
}
