//! `container pull`, `list` and `prune`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::target::{Bench, Target, container_of};
use super::{Fetching, size_text};
use crate::cli::layout::{FAINT, PLAIN, STRONG};
use crate::container::build::Source;
use crate::container::{Store, Stored, Uri};
use crate::diagnostic::{Diagnostic, Result};

pub fn pull(bench: &mut Bench, fetching: &Fetching, targets: &[PathBuf]) -> Result<bool> {
    let (cx, store) = (bench.cx, bench.store()?);
    if let [output, uri] = targets
        && let (Source::Path(_), Source::Uri(uri)) = (Source::of(output), Source::of(uri))
        && output
            .extension()
            .is_some_and(|ending| ending == "sif" || ending == "simg")
    {
        let hint = format!(
            "for a file of your own: rmod container build {} {uri}",
            output.display()
        );
        return Err(
            Diagnostic::fault("`pull` puts images in the store, and takes no file name").hint(hint),
        );
    }
    let source = |typed: &PathBuf| match bench.resolve(typed)? {
        Target {
            source: Source::Path(_),
            module: None,
        } => Err(Diagnostic::fault(format!(
            "{} is a path here, and `pull` takes a URI or a module",
            typed.display()
        ))),
        target => Ok(target.source),
    };
    let sources: Vec<_> = targets.iter().map(source).collect::<Result<_>>()?;
    for source in sources {
        let path = match &source {
            Source::Uri(uri) if cx.options.force || store.find(uri).is_none() => {
                let runtime = bench.runtime()?;
                let converter = bench.converter(&runtime, fetching);
                if cx.options.dry_run {
                    cx.print_command(&Store::plan(&converter, uri, &store.own_place(uri)))?;
                    continue;
                }
                store.pull(uri, &converter)?
            }
            _ => bench.image(&source, false)?.0,
        };
        let mut page = cx.console.page();
        page.line(PLAIN, &path.to_string_lossy());
        cx.console.show(page)?;
    }
    Ok(true)
}

pub fn list(bench: &Bench) -> Result<bool> {
    let (cx, store) = (bench.cx, bench.store()?);
    let (images, mut page) = (store.list(), cx.console.page());
    if cx.options.json {
        let entry = |Stored {
                         path,
                         record,
                         is_shared,
                     }: &Stored| {
            json!({
                "uri": record.uri, "path": path.to_string_lossy(), "size": record.size,
                "digest": format!("sha256:{}", record.sha256), "pulled": record.pulled, "shared": is_shared,
            })
        };
        return cx
            .console
            .json(&json!({ "images": images.iter().map(entry).collect::<Vec<_>>() }));
    }
    let width = images
        .iter()
        .map(|image| image.record.uri.len())
        .max()
        .unwrap_or(0);
    for Stored {
        record, is_shared, ..
    } in &images
    {
        if cx.options.terse {
            page.line(PLAIN, &record.uri);
            continue;
        }
        let (size, day, digest) = (size_text(record.size), &record.pulled, &record.sha256);
        page.put(STRONG, &format!("{:width$}", record.uri));
        page.put(
            PLAIN,
            &format!("  {size:>8}  {day:.10}  sha256:{digest:.12}"),
        );
        page.line(FAINT, if *is_shared { "  (the site's)" } else { "" });
    }
    if images.is_empty() && !cx.options.terse {
        page.line(PLAIN, &format!("No images in {}", store.own.display()));
    }
    cx.console.show(page)
}

pub fn prune(bench: &mut Bench, is_confirmed: bool, targets: &[PathBuf]) -> Result<bool> {
    let (cx, store) = (bench.cx, bench.store()?);
    let mut images: Vec<_> = store
        .list()
        .into_iter()
        .filter(|image| !image.is_shared)
        .collect();
    let mut leftovers = Vec::new();
    if targets.is_empty() {
        let containers = bench
            .state
            .active
            .iter()
            .flat_map(|module| container_of(cx, module).inspect_err(|error| cx.warn(error)));
        let used: Vec<_> = containers
            .flatten()
            .filter_map(|own| Uri::parse(own.image.as_path().as_ref()))
            .collect();
        images.retain(|image| used.iter().all(|uri| store.own_place(uri) != image.path));
        leftovers = store.leftovers();
    } else {
        let place = |typed: &Path| {
            let path = match bench.resolve(typed)?.source {
                Source::Uri(uri) => store.own_place(&uri),
                Source::Path(path) => crate::catalog::normal(&path),
            };
            let absent =
                || Diagnostic::fault(format!("{} is not in your image store", typed.display()));
            let is_stored = images.iter().any(|image| image.path == path);
            is_stored
                .then_some(path)
                .ok_or_else(|| absent().hint("rmod container list".to_owned()))
        };
        let chosen: Vec<_> = targets
            .iter()
            .map(PathBuf::as_path)
            .map(place)
            .collect::<Result<_>>()?;
        images.retain(|image| chosen.contains(&image.path));
    }

    let mut page = cx.console.page();
    if images.is_empty() && leftovers.is_empty() {
        page.line(PLAIN, "Nothing to remove");
        return cx.console.show(page);
    }
    page.line(STRONG, &format!("To remove from {}:", store.own.display()));
    images.iter().for_each(|image| {
        _ = page.line(
            PLAIN,
            &format!("  {}  {}", image.record.uri, size_text(image.record.size)),
        )
    });
    leftovers
        .iter()
        .flat_map(|path| path.file_name())
        .for_each(|name| {
            _ = page.line(
                PLAIN,
                &format!("  {}  (an unfinished pull)", name.display()),
            )
        });
    cx.console.show(page)?;
    if cx.options.dry_run || !is_confirmed && !cx.console.confirm("Remove them?") {
        cx.note("nothing was removed; --yes removes them without asking");
        return Ok(true);
    }
    images.iter().try_for_each(Stored::remove)?;
    leftovers
        .iter()
        .try_for_each(|folder| Store::remove_leftover(folder))?;
    cx.note("they are removed");
    Ok(true)
}
