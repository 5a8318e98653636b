//! An image on disk: whether it is whole, and what it says of itself, read without starting a runtime.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::Runtime;
use crate::diagnostic::{Diagnostic, Result};

/// The line that a SIF file, and a squashfs image of Singularity 2, start with.
const LAUNCH_LINE: &[u8] = b"#!/usr/bin/env run-singularity\n";
const HEADER_SIZE: usize = 128;
const DESCRIPTOR_SIZE: usize = 585;
/// A SIF descriptor's first five bytes, if it is in use and stands for JSON.
const JSON_IN_USE: [u8; 5] = [0x06, 0x40, 0, 0, 1];
const READ_LIMIT: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Sif,
    Squashfs,
    Sandbox,
    /// For the runtime to judge.
    Unknown,
}

pub struct Image {
    pub path: PathBuf,
    pub format: Format,
    pub size: u64,
}

/// The runtimes' own form: what `inspect --json` prints, and what they store in a SIF file.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Metadata {
    /// The scripts that set the container's variables, by their paths.
    pub environment: BTreeMap<String, String>,
    pub labels: BTreeMap<String, serde_json::Value>,
    pub runscript: String,
}

fn number(bytes: &[u8], at: usize) -> u64 {
    bytes
        .get(at..)
        .and_then(<[u8]>::first_chunk)
        .map_or(u64::MAX, |field| u64::from_le_bytes(*field))
}

fn read_at(file: &File, offset: u64, size: u64) -> Option<Vec<u8>> {
    let mut bytes = vec![0; size.min(READ_LIMIT) as usize];
    file.read_exact_at(&mut bytes, offset).ok().map(|()| bytes)
}

impl Image {
    pub fn open(typed: &Path) -> Result<Self> {
        let unreadable = |error| Diagnostic::io("read the image", typed, error);
        let (path, found) = (
            std::path::absolute(typed).map_err(unreadable)?,
            fs::metadata(typed).map_err(unreadable)?,
        );
        if !found.is_file() {
            if [".singularity.d", "bin", "usr"]
                .iter()
                .any(|inside| path.join(inside).exists())
            {
                return Ok(Image {
                    path,
                    format: Format::Sandbox,
                    size: 0,
                });
            }
            return Err(Diagnostic::fault(format!(
                "{} is neither an image nor a sandbox",
                typed.display()
            )));
        }
        let (file, size) = (File::open(&path).map_err(unreadable)?, found.len());
        let header = read_at(&file, 0, size.min(HEADER_SIZE as u64)).unwrap_or_default();
        let squashfs = [0, LAUNCH_LINE.len()]
            .into_iter()
            .find(|at| header.get(*at..at + 4) == Some(b"hsqs"));
        let (format, whole) = match squashfs {
            Some(at) => (
                Format::Squashfs,
                number(&header, at + 40).saturating_add(at as u64),
            ),
            None if header.get(32..41) == Some(b"SIF_MAGIC") => (
                Format::Sif,
                number(&header, 112).saturating_add(number(&header, 120)),
            ),
            None if header.len() < HEADER_SIZE
                && header.iter().zip(LAUNCH_LINE).all(|(a, b)| a == b) =>
            {
                (Format::Sif, u64::MAX)
            }
            None => (Format::Unknown, 0),
        };
        if size < whole {
            let of = if whole == u64::MAX {
                String::new()
            } else {
                format!(" of {whole}")
            };
            let message = format!(
                "the image {} is truncated: it has {size}{of} bytes",
                typed.display()
            );
            return Err(Diagnostic::fault(message)
                .hint("check the free space, and copy or build it again".to_owned()));
        }
        Ok(Image { path, format, size })
    }

    /// `None` for an image from before Singularity 3.6, which has it only inside its file system.
    pub fn metadata(&self) -> Option<Metadata> {
        if self.format == Format::Sandbox {
            let folder = self.path.join(".singularity.d");
            let text = |path: PathBuf| fs::read_to_string(path).unwrap_or_default();
            let scripts = fs::read_dir(folder.join("env"))
                .into_iter()
                .flatten()
                .flatten();
            return Some(Metadata {
                environment: scripts
                    .map(|file| (file.path().display().to_string(), text(file.path())))
                    .collect(),
                labels: serde_json::from_str(&text(folder.join("labels.json"))).unwrap_or_default(),
                runscript: text(folder.join("runscript")),
            });
        }
        let file = File::open(&self.path)
            .ok()
            .filter(|_| self.format == Format::Sif)?;
        let header = read_at(&file, 0, HEADER_SIZE as u64)?;
        let table = read_at(&file, number(&header, 96), number(&header, 104))?;
        let mut descriptors = table
            .chunks(DESCRIPTOR_SIZE)
            .filter(|entry| entry.starts_with(&JSON_IN_USE));
        descriptors.find_map(|entry| {
            Metadata::parse(&read_at(&file, number(entry, 17), number(entry, 25))?)
        })
    }

    /// For when the answer matters more than the time.
    pub fn metadata_by_any_means(
        &self,
        runtime: impl FnOnce() -> Result<std::rc::Rc<Runtime>>,
    ) -> Result<Metadata> {
        if let Some(metadata) = self.metadata() {
            return Ok(metadata);
        }
        let runtime = runtime()?;
        let mut line = runtime.line("inspect");
        line.push(["--json", "--environment", "--labels", "--runscript"]);
        line.push([&self.path]);
        Ok(Metadata::parse(runtime.ask(&line)?.as_bytes()).unwrap_or_default())
    }
}

impl Metadata {
    fn parse(json: &[u8]) -> Option<Self> {
        let mut whole: serde_json::Value = serde_json::from_slice(json).ok()?;
        serde_json::from_value(whole.pointer_mut("/data/attributes")?.take()).ok()
    }
}
