//! `container inspect`: what an image is, and what it needs.

use std::path::Path;

use serde_json::{Value, json};

use super::target::Bench;
use super::{Fetching, size_text};
use crate::cli::layout::{HEADING, PLAIN, STRONG};
use crate::container::build::Source;
use crate::container::{Format, cuda};
use crate::diagnostic::Result;

pub fn run(bench: &mut Bench, fetching: &Fetching, typed: &Path) -> Result<bool> {
    let (cx, target) = (bench.cx, bench.resolve(typed)?);
    let (path, image) = bench.image(&target.source, fetching.no_https)?;
    if !fetching.runtime_args.is_empty() {
        let mut line = bench.runtime()?.line("inspect");
        line.push(&fetching.runtime_args);
        line.push([path]);
        return cx.become_program(&line).map(|()| true);
    }
    let Some(image) = image else { return Ok(true) };
    let metadata = image.metadata_by_any_means(|| bench.runtime())?;
    let stored = bench
        .store()?
        .list()
        .into_iter()
        .find(|stored| stored.path == path)
        .map(|stored| stored.record);
    let uri = if let Source::Uri(uri) = &target.source {
        Some(uri.as_str())
    } else {
        stored.as_ref().map(|own| &*own.uri)
    };
    let format = match image.format {
        Format::Sif => "SIF",
        Format::Squashfs => "squashfs",
        Format::Sandbox => "sandbox",
        Format::Unknown => "other",
    };
    let cuda = cuda::version(&metadata);
    let rows = [
        ("path", json!(path.to_string_lossy())),
        ("format", json!(format)),
        (
            "size",
            json!((image.format != Format::Sandbox).then_some(image.size)),
        ),
        ("uri", json!(uri)),
        (
            "digest",
            json!(
                stored
                    .as_ref()
                    .map(|record| format!("sha256:{}", record.sha256))
            ),
        ),
        ("cuda", json!(cuda)),
        ("least_driver", json!(cuda.and_then(cuda::least_driver))),
        (
            "commands",
            json!(target.module.map(|module| module.commands)),
        ),
    ];
    if cx.options.json {
        let rows = rows.into_iter().chain([("labels", json!(metadata.labels))]);
        return cx.console.json(
            &rows
                .map(|(key, value)| (key.to_owned(), value))
                .collect::<serde_json::Map<_, _>>(),
        );
    }
    let mut page = cx.console.page();
    for (key, value) in rows.iter().filter(|(_, value)| !value.is_null()) {
        let text = value.as_u64().map_or_else(|| plain(value), size_text);
        page.put(STRONG, &format!("{key:14}")).line(PLAIN, &text);
    }
    if !metadata.labels.is_empty() {
        page.gap().line(HEADING, "Labels:");
        metadata
            .labels
            .iter()
            .for_each(|(key, value)| _ = page.line(PLAIN, &format!("  {key}: {}", plain(value))));
    }
    cx.console.show(page)
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(" "),
        other => other.to_string(),
    }
}
