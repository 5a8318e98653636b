//! `container inspect`: what an image is, and what it needs.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::launch::Prepared;
use super::resolver::{Resolver, RuntimeOptions, Target};
use super::size::Size;
use crate::container::contents::Contents;
use crate::container::{Format, Image, cuda};
use crate::diagnostic::Result;
use crate::ops::context::Context;
use crate::ops::names::path_text;
use crate::process::CommandLine;

/// The outcome of `inspect`.
pub enum Inspection {
    Described(Box<ImageReport>),
    /// The user gave options for the runtime, whose own `inspect` is therefore to be run.
    ByRuntime(Prepared),
    /// There is no image to look at. A dry run gives the pull that would have fetched it.
    Absent(Vec<CommandLine>),
}

/// What is known of an image.
#[derive(Serialize)]
pub struct ImageReport {
    pub path: String,
    /// `SIF`, `squashfs`, `sandbox` or `other`.
    pub format: &'static str,
    pub size: Option<Size>,
    pub uri: Option<String>,
    pub digest: Option<String>,
    /// The version of CUDA in the image, and the oldest NVIDIA driver that runs it.
    pub cuda: Option<String>,
    pub least_driver: Option<String>,
    /// The processor that its programs were built for, as `uname -m` names it.
    pub processor: Option<String>,
    pub glibc: Option<String>,
    pub mpi: Option<MpiReport>,
    /// The text of its definition file's `%help` section.
    pub help: Option<String>,
    /// The commands that a container module offers, or else all those on the image's PATH.
    pub commands: Option<Vec<String>>,
    pub labels: BTreeMap<String, serde_json::Value>,
}

/// The MPI library in an image.
#[derive(Serialize)]
pub struct MpiReport {
    /// The family of libraries that share its binary interface.
    pub family: String,
    pub library: String,
}

/// Looks at an image, and pulls it first if need be.
pub fn inspect(cx: &Context, typed: &Path, options: &RuntimeOptions) -> Result<Inspection> {
    let mut resolver = Resolver::new(cx);
    let target = resolver.target(typed)?;
    let opened = resolver.open(&target.source, options.transport)?;
    if !options.words.is_empty() {
        return Ok(Inspection::ByRuntime(Prepared {
            command: resolver
                .runtime()?
                .inspect_line(&options.words, opened.path()),
            skipped_pulls: resolver.skipped_pulls,
        }));
    }
    match opened.image() {
        Some(image) => Ok(Inspection::Described(Box::new(describe(
            &mut resolver,
            target,
            image,
        )?))),
        None => Ok(Inspection::Absent(resolver.skipped_pulls)),
    }
}

fn describe(resolver: &mut Resolver, target: Target, image: &Image) -> Result<ImageReport> {
    let contents = Contents::open(image);
    let contents = contents.as_ref();
    let metadata = match image
        .metadata()
        .or_else(|| contents.map(Contents::metadata))
    {
        Some(metadata) => metadata,
        None => resolver.runtime()?.read_metadata(image)?,
    };
    let mut stored_images = resolver.store()?.list().into_iter();
    let record = stored_images
        .find(|stored| stored.path == image.path)
        .map(|stored| stored.record);
    let typed_uri = target.source.uri().map(ToString::to_string);
    let cuda_version = cuda::version(&metadata);
    let processor = contents.and_then(Contents::processor);
    let glibc = contents.and_then(Contents::glibc_release);
    let of_module = target.module.map(|module| module.commands);
    let of_image = || Some(contents?.commands().into_keys().collect());
    Ok(ImageReport {
        path: path_text(&image.path),
        format: match image.format {
            Format::Sif => "SIF",
            Format::Squashfs => "squashfs",
            Format::Sandbox => "sandbox",
            Format::Unknown => "other",
        },
        size: (image.format != Format::Sandbox).then_some(Size(image.size)),
        digest: record
            .as_ref()
            .map(|record| format!("sha256:{}", record.sha256)),
        uri: typed_uri.or(record.map(|record| record.uri)),
        cuda: cuda_version.map(String::from),
        least_driver: cuda_version.and_then(cuda::least_driver).map(String::from),
        processor: processor.map(|processor| processor.to_string()),
        glibc: glibc.map(|glibc| glibc.to_string()),
        mpi: contents.and_then(Contents::mpi).map(|mpi| MpiReport {
            family: mpi.family.to_string(),
            library: path_text(&mpi.path),
        }),
        help: contents.and_then(Contents::help),
        commands: of_module.or_else(of_image),
        labels: metadata.labels,
    })
}
