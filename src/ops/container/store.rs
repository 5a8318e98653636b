//! `container pull`, `container list` and `container prune`: the store of pulled images.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::build::Made;
use super::error::Error;
use super::resolver::{Resolver, RuntimeOptions, container_of};
use super::size::Size;
use crate::catalog::normal;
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
}

/// What `prune` would remove from the user's store.
pub struct Pruning {
    pub store: PathBuf,
    pub images: Vec<StoredImage>,
    /// The directories of pulls that never finished.
    pub leftovers: Vec<PathBuf>,
}

/// Pulls each target that the store lacks. `report` is told of each as soon as it is there.
pub fn pull(
    cx: &Context,
    request: &PullRequest,
    report: &dyn Fn(Made) -> Result<()>,
) -> Result<()> {
    let mut resolver = Resolver::new(cx);
    let store = resolver.store()?;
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

    let is_wanted =
        |uri: &&Uri| request.if_exists == IfExists::Replace || store.find(uri).is_none();
    for source in &sources {
        let Some(uri) = source.uri().filter(is_wanted) else {
            let present = resolver.open(source, request.runtime_options.transport)?;
            report(Made::At(present.path().to_owned()))?;
            continue;
        };
        let runtime = resolver.runtime()?;
        let pull = Pull {
            uri,
            if_exists: request.if_exists,
            transport: request.runtime_options.transport,
            input: Input::Inherited,
            runtime_options: &request.runtime_options.words,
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
        });
    }
    Ok(ImageList {
        images,
        store: store.own,
    })
}

/// Chooses the images to remove: the targets, or else all that no loaded module uses.
pub fn plan_pruning(cx: &Context, targets: &[PathBuf]) -> Result<Pruning> {
    let mut resolver = Resolver::new(cx);
    let store = resolver.store()?;
    let mut images = store.list();
    images.retain(|image| !image.is_shared);
    let mut leftovers = Vec::new();

    if targets.is_empty() {
        let in_use = images_in_use(cx, &resolver, &store);
        images.retain(|image| !in_use.contains(&image.path));
        leftovers = store.leftovers();
    } else {
        let mut chosen = Vec::new();
        for target in targets {
            let path = place_in_store(&mut resolver, &store, target)?;
            if images.iter().all(|image| image.path != path) {
                let target = target.clone();
                return Err(Error::NotInStore { target }.into());
            }
            chosen.push(path);
        }
        images.retain(|image| chosen.contains(&image.path));
    }
    Ok(Pruning {
        store: store.own,
        images,
        leftovers,
    })
}

fn images_in_use(cx: &Context, resolver: &Resolver, store: &Store) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for module in &resolver.state().active {
        match container_of(cx, module) {
            Ok(Some(container)) => {
                let source = Source::of(container.image.as_path());
                paths.extend(source.uri().map(|uri| store.own_place(uri)));
            }
            Ok(None) => {}
            Err(error) => cx.warn(error),
        }
    }
    paths
}

fn place_in_store(resolver: &mut Resolver, store: &Store, target: &Path) -> Result<PathBuf> {
    match resolver.target(target)?.source {
        Source::Uri(uri) => Ok(store.own_place(&uri)),
        Source::Path(path) => Ok(normal(&path)),
    }
}

impl Pruning {
    /// Whether there is nothing to remove.
    pub fn is_empty(&self) -> bool {
        self.images.is_empty() && self.leftovers.is_empty()
    }

    /// Removes it all.
    pub fn perform(&self) -> Result<()> {
        for image in &self.images {
            image.remove()?;
        }
        for directory in &self.leftovers {
            Store::remove_leftover(directory)?;
        }
        Ok(())
    }
}
