//! `container pull`, `container list` and `container prune`: the store of pulled images.

use std::path::PathBuf;

use serde::Serialize;

use super::build::Made;
use super::error::Error;
use super::resolver::{Resolver, RuntimeOptions, container_of};
use super::size::Size;
use crate::catalog::normal;
use crate::container::commands::UnusedCommands;
use crate::container::{IfExists, Input, Pull, Source, Store, StoredImage, Uri};
use crate::diagnostic::Result;
use crate::ops::context::Context;
use crate::ops::names::path_text;

/// The images to fetch into the store.
pub struct PullRequest {
    /// URIs or container modules.
    pub targets: Vec<PathBuf>,
    pub if_exists: IfExists,
    pub runtime_options: RuntimeOptions,
}

/// The images in the user's store and in the site's.
#[derive(Serialize)]
pub struct ImageList {
    pub images: Vec<ListedImage>,
    /// The user's store.
    #[serde(skip)]
    pub store: PathBuf,
}

/// One pulled image.
#[derive(Serialize)]
pub struct ListedImage {
    pub uri: String,
    pub path: String,
    pub size: Size,
    /// `sha256:` and the digest of the file.
    pub digest: String,
    /// When it was pulled, in UTC.
    pub pulled: String,
    /// It is in the site's store.
    pub shared: bool,
    /// The processor that it is for, as `uname -m` names it.
    pub processor: Option<String>,
    /// It is for another processor than this node's.
    #[serde(skip)]
    pub is_foreign: bool,
}

/// What `prune` would remove from the user's store.
pub struct Pruning {
    pub store: PathBuf,
    pub images: Vec<StoredImage>,
    /// The directories of pulls that never finished.
    pub leftovers: Vec<PathBuf>,
    pub commands: Vec<UnusedCommands>,
}

/// Pulls each target that the store lacks. `report` is told of each as soon as it is there.
pub fn pull(
    cx: &Context,
    request: &PullRequest,
    report: &dyn Fn(Made) -> Result<()>,
) -> Result<()> {
    let mut resolver = Resolver::new(cx);
    let mut store = resolver.store()?;
    refuse_output_file(&request.targets)?;
    let mut sources = Vec::new();
    for typed in &request.targets {
        let target = resolver.target(typed)?;
        if target.module.is_none() && target.source.uri().is_none() {
            let path = typed.clone();
            return Err(Error::PullOfPath { path }.into());
        }
        sources.push(target.source);
    }

    // A login node may pull for compute nodes of another kind.
    let words = &request.runtime_options.words;
    let mut processor = None;
    if !words.is_empty() {
        processor = resolver.runtime()?.processor_asked(words);
    }
    if let Some(name) = &processor {
        store = store.for_processor(name);
    }

    let is_wanted = |uri: &&Uri| {
        request.if_exists == IfExists::Replace || processor.is_some() || store.find(uri).is_none()
    };
    for source in &sources {
        let Some(uri) = source.uri().filter(is_wanted) else {
            let present = resolver.open(source, request.runtime_options.transport)?;
            report(Made::At(present.path().to_owned()))?;
            continue;
        };
        let runtime = resolver.runtime()?;
        runtime.check_options(words)?;
        let pull = Pull {
            uri,
            if_exists: request.if_exists,
            transport: request.runtime_options.transport,
            input: Input::Inherited,
            runtime_options: words,
        };
        if cx.is_dry_run() {
            report(Made::WouldRun(pull.command_line(&store, &runtime)))?;
        } else {
            report(Made::At(pull.run(&store, &runtime, cx)?))?;
        }
    }
    Ok(())
}

/// The runtimes' own `pull` takes `FILE URI`, which their users will type here too.
fn refuse_output_file(targets: &[PathBuf]) -> Result<(), Error> {
    let [first, second] = targets else {
        return Ok(());
    };
    let is_image_name = first
        .extension()
        .is_some_and(|ending| ending == "sif" || ending == "simg");
    match (Source::of(first), Source::of(second)) {
        (Source::Path(_), Source::Uri(uri)) if is_image_name => Err(Error::PullToFile {
            path: first.clone(),
            uri: uri.to_string(),
        }),
        _ => Ok(()),
    }
}

/// Lists the pulled images.
pub fn list(cx: &Context) -> Result<ImageList> {
    let store = Store::new(cx.env(), cx.settings())?;
    let mut images = Vec::new();
    for image in store.list() {
        images.push(ListedImage {
            uri: image.record.uri,
            path: path_text(&image.path),
            size: Size(image.record.size),
            digest: format!("sha256:{}", image.record.sha256),
            pulled: image.record.pulled,
            shared: image.is_shared,
            processor: image.processor,
            is_foreign: image.is_foreign,
        });
    }
    Ok(ImageList {
        images,
        store: store.own,
    })
}

/// Chooses what to remove: the targets' images, or else all that no loaded module uses and the
/// commands that have long been unused. A URI stands for its images for every processor.
pub fn plan_pruning(cx: &Context, targets: &[PathBuf]) -> Result<Pruning> {
    let mut resolver = Resolver::new(cx);
    let store = resolver.store()?;
    let mut images = store.list();
    images.retain(|image| !image.is_shared);
    let mut leftovers = Vec::new();
    let mut commands = Vec::new();

    if targets.is_empty() {
        let in_use = sources_in_use(cx, &resolver);
        images.retain(|image| !in_use.iter().any(|source| comes_from(image, source)));
        leftovers = store.leftovers();
        commands = UnusedCommands::find(cx.env());
    } else {
        let mut chosen = Vec::new();
        for target in targets {
            let source = resolver.target(target)?.source;
            if !images.iter().any(|image| comes_from(image, &source)) {
                let target = target.clone();
                return Err(Error::NotInStore { target }.into());
            }
            chosen.push(source);
        }
        images.retain(|image| chosen.iter().any(|source| comes_from(image, source)));
    }
    Ok(Pruning {
        store: store.own,
        images,
        leftovers,
        commands,
    })
}

fn sources_in_use(cx: &Context, resolver: &Resolver) -> Vec<Source> {
    let mut sources = Vec::new();
    for module in &resolver.state().active {
        match container_of(cx, module) {
            Ok(Some(container)) => sources.push(Source::of(container.image.as_path())),
            Ok(None) => {}
            Err(error) => cx.warn(error),
        }
    }
    sources
}

fn comes_from(image: &StoredImage, source: &Source) -> bool {
    match source {
        Source::Uri(uri) => image.record.uri == uri.as_str(),
        Source::Path(path) => image.path == normal(path),
    }
}

impl Pruning {
    /// Whether there is nothing to remove.
    pub fn is_empty(&self) -> bool {
        self.images.is_empty() && self.leftovers.is_empty() && self.commands.is_empty()
    }

    /// Removes it all.
    pub fn perform(&self) -> Result<()> {
        for image in &self.images {
            image.remove()?;
        }
        for directory in &self.leftovers {
            Store::remove_leftover(directory)?;
        }
        for commands in &self.commands {
            commands.remove()?;
        }
        Ok(())
    }
}
