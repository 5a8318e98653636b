//! The host's folders inside a container: those asked for, and those without which it would surprise.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::runtime::Ability;
use super::{Runtime, Wishes};
use crate::diagnostic::{Diagnostic, Result};

/// These variables arrive in the container, so their folders must too.
pub const SCRATCH_VARIABLES: [&str; 3] = ["SCRATCHDIR", "SCRATCH", "TMPDIR"];
/// What `--bind` reads as syntax, in one runtime or another.
const SYNTAX: &[u8] = b",:^\"\\\n";
/// Bound over the image's own, these would hide its software: the first kind, and any folder within the second.
/// They count below /usr and /usr/local too.
const IMAGE_FOLDERS: [&str; 5] = ["", "opt", "run", "share", "var"];
const IMAGE_TREES: [&str; 7] = ["bin", "etc", "include", "lib", "lib64", "libexec", "sbin"];

pub struct Bind {
    source: PathBuf,
    destination: PathBuf,
    /// Such as `ro`.
    options: Option<String>,
}

fn path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

impl Bind {
    fn in_place(folder: &Path) -> Self {
        Bind {
            source: folder.to_owned(),
            destination: folder.to_owned(),
            options: None,
        }
    }

    /// `SOURCE[:DESTINATION[:OPTIONS]]`, or several joined by commas. A path that exists is never cut.
    pub fn parse_list(typed: &OsStr) -> Result<Vec<Self>> {
        let typed = typed.as_bytes();
        let commas = typed
            .find_iter(",")
            .filter(|at| *at > source_length(typed).unwrap_or(0));
        for (head, tail) in commas.map(|at| (&typed[..at], &typed[at + 1..])) {
            let next_source = tail
                .split(|byte| b",:".contains(byte))
                .next()
                .unwrap_or_default();
            let is_next = matches!(tail, [] | [b'/' | b'.', ..])
                || path(next_source).exists()
                || source_length(tail).is_some();
            if is_next && source_length(head).is_some() {
                let rest = if tail.is_empty() {
                    Vec::new()
                } else {
                    Bind::parse_list(OsStr::from_bytes(tail))?
                };
                return Ok([Bind::parse(head)?].into_iter().chain(rest).collect());
            }
        }
        Bind::parse(typed).map(|bind| vec![bind])
    }

    fn parse(typed: &[u8]) -> Result<Self> {
        let Some(end) = source_length(typed) else {
            let source = path(typed.split_str(":").next().unwrap_or_default());
            let why = source
                .metadata()
                .err()
                .filter(|error| error.kind() != std::io::ErrorKind::NotFound);
            let why = why.map_or("it does not exist on this node".to_owned(), |error| {
                error.to_string()
            });
            let message = format!("cannot bind {}: {why}", source.display());
            return Err(Diagnostic::fault(message)
                .hint("create it, or take it out of `--bind` or `bind:`".to_owned()));
        };
        let source = path(&typed[..end]);
        // The runtimes drop `..` without looking at the disk.
        let climbs = source
            .components()
            .any(|part| part == std::path::Component::ParentDir);
        let source = if climbs {
            source.canonicalize()
        } else {
            std::path::absolute(source)
        }
        .map_err(|error| Diagnostic::io("bind", source, error))?;
        let mut rest = typed[end..]
            .splitn_str(3, ":")
            .skip(1)
            .map(|part| Some(part).filter(|part| !part.is_empty()));
        let (destination, options) = match (rest.next().flatten(), rest.next().flatten()) {
            (Some(mode @ (b"ro" | b"rw")), None) => (None, Some(mode)),
            parts => parts,
        };
        let destination =
            destination.map_or_else(|| source.clone(), |inside| path(inside).to_owned());
        if destination.is_relative() {
            let message = format!(
                "cannot bind to {}: a path in the container starts with /",
                destination.display()
            );
            return Err(Diagnostic::fault(message));
        }
        Ok(Bind {
            source,
            destination,
            options: options.map(|text| text.to_str_lossy().into()),
        })
    }

    pub fn arguments(&self, runtime: &Runtime) -> Result<[OsString; 2]> {
        let [source, destination] =
            [&self.source, &self.destination].map(|path| path.as_os_str().as_bytes());
        let pair = |option: &str, value: Vec<u8>| Ok([option.into(), OsString::from_vec(value)]);
        let with_rest = |source: &[u8]| match &self.options {
            None if self.source == self.destination => source.to_vec(),
            None => [source, destination].join(&b':'),
            Some(options) => [source, destination, options.as_bytes()].join(&b':'),
        };
        if is_plain(&self.source) && is_plain(&self.destination) {
            return pair("--bind", with_rest(source));
        }
        if runtime.has(Ability::Mount)? {
            let field =
                |key: &[u8], path: &[u8]| [b"\"", key, &path.replace("\"", "\"\""), b"\""].concat();
            let mut fields = vec![
                b"type=bind".to_vec(),
                field(b"source=", source),
                field(b"destination=", destination),
            ];
            let options = self
                .options
                .iter()
                .flat_map(|options| options.split(','))
                .filter(|option| *option != "rw");
            fields.extend(options.map(|option| option.as_bytes().to_vec()));
            return pair("--mount", fields.join(&b','));
        }
        // The old parser takes one escape, and trims the text on both sides of it.
        let halves: Vec<_> = source.split(|byte| SYNTAX.contains(byte)).collect();
        let is_escapable = halves.len() == 2
            && source.find_byteset(b"^\\\n").is_none()
            && halves
                .iter()
                .all(|half| !half.is_empty() && is_plain(path(half)));
        if is_escapable && (with_rest(source) == source || is_plain(&self.destination)) {
            return pair(
                "--bind",
                with_rest(&source.replace(",", "\\,").replace(":", "\\:")),
            );
        }
        let message = format!(
            "{} cannot bind {}: the path holds its syntax",
            runtime.version()?,
            self.source.display()
        );
        Err(Diagnostic::fault(message)
            .hint("bind a folder above it, or a symbolic link to it".to_owned()))
    }
}

/// Of the longest start of a bind that names something and is followed by a colon or by nothing.
fn source_length(typed: &[u8]) -> Option<usize> {
    [typed.len()]
        .into_iter()
        .chain(typed.rfind_iter(":"))
        .find(|end| path(&typed[..*end]).exists())
}

fn is_plain(path: &Path) -> bool {
    let bytes = path.as_os_str().as_bytes();
    bytes.find_byteset(SYNTAX).is_none() && bytes.trim_ascii() == bytes
}

pub fn hides_software(folder: &Path) -> bool {
    let mut below = ["/", "/usr", "/usr/local"]
        .into_iter()
        .filter_map(|top| folder.strip_prefix(top).ok());
    below.any(|rest| {
        IMAGE_FOLDERS.iter().any(|name| rest == Path::new(name))
            || IMAGE_TREES.iter().any(|name| rest.starts_with(name))
    })
}

/// Adds the working and the scratch folders to the user's binds. True if the working folder is then inside.
pub fn add_automatic(
    binds: &mut Vec<Bind>,
    here: Option<&Path>,
    wishes: Wishes,
    runtime: &Runtime,
) -> bool {
    let variables = ["BIND", "BINDPATH"]
        .into_iter()
        .filter_map(|key| wishes.variable(key));
    let lists = variables
        .chain(wishes.values("bind"))
        .filter_map(|list| Bind::parse_list(list.as_ref()).ok());
    let theirs: Vec<_> = lists.flatten().collect();
    let home = wishes.env.path("HOME");

    let scratch: Vec<_> = SCRATCH_VARIABLES
        .iter()
        .filter_map(|name| wishes.env.path(name))
        .collect();
    let mut real: Vec<_> = scratch
        .iter()
        .filter_map(|folder| folder.canonicalize().ok())
        .collect();
    real.extend(here.map(Path::to_owned));
    real.sort();
    // A link is inside already if the folder that holds it is.
    let is_outside = |link: &Path| {
        !real
            .iter()
            .map(|path| &**path)
            .chain(home)
            .chain(["/tmp".as_ref()])
            .any(|folder| link.starts_with(folder))
    };
    let links = scratch
        .iter()
        .copied()
        .filter(|link| is_outside(link) && link.exists());
    for folder in real.iter().map(|path| &**path).chain(links) {
        // Binding again below one of the user's binds would undo its `ro`.
        let is_covered = theirs
            .iter()
            .chain(binds.iter())
            .any(|bind| folder.starts_with(&bind.destination));
        let is_runtimes = home == Some(folder)
            || ["/tmp", "/var/tmp"]
                .iter()
                .any(|own| folder == Path::new(own))
            || ["/dev", "/proc", "/sys"]
                .iter()
                .any(|own| folder.starts_with(own));
        if !is_covered && !is_runtimes {
            let mut ways = folder
                .ancestors()
                .take_while(|above| !hides_software(above))
                .map(Bind::in_place);
            binds.extend(ways.find(|bind| bind.arguments(runtime).is_ok()));
        }
    }
    let is_replaced = |here: &Path| {
        let above = theirs
            .iter()
            .chain(binds.iter())
            .filter(|bind| here.starts_with(&bind.destination));
        above
            .max_by_key(|bind| &bind.destination)
            .is_some_and(|bind| bind.source != bind.destination)
    };
    here.is_some_and(|here| !hides_software(here) && !is_replaced(here))
}
