//! `new` and `convert`.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::Context;
use super::act::New;
use super::args::{Change, Cli, Command};
use super::layout::PLAIN;
use super::wrapper::Caller;
use crate::author::convert::{self, Fate};
use crate::author::{Draft, scaffold, script};
use crate::catalog::normal;
use crate::config::folders;
use crate::diagnostic::{Diagnostic, Result};
use crate::name::{ModuleId, Request};

pub fn new(cx: &Context, new: New) -> Result<bool> {
    let request: Request = new.module.parse().map_err(Diagnostic::fault)?;
    let is_odd = |part: &str| {
        crate::catalog::is_ignored(part) || ["", ".", "..", "default", "latest"].contains(&part)
    };
    let has_ending = crate::lang::EXTENSIONS[..3]
        .iter()
        .any(|ending| request.path().ends_with(ending));
    if request.has_range() || has_ending || request.path().split('/').any(is_odd) {
        return Err(
            Diagnostic::fault(format!("{request} cannot be a module's name"))
                .hint("write NAME/VERSION".to_owned()),
        );
    }
    let (id, mut draft) = (ModuleId::from_full(request.path()), Draft::default());
    draft.description = new
        .description
        .unwrap_or_else(|| id.full().replace('/', " "));
    if let Some(script) = &new.script {
        script::add_script(&mut draft, cx.catalog, (script, &new.arguments), add_call)?
            .iter()
            .for_each(|note| cx.note(note));
    }
    new.prefix
        .iter()
        .try_for_each(|prefix| scaffold::add_prefix(&mut draft, prefix))?;
    if let Some(image) = &new.image {
        let own_name = || vec![id.name().rsplit('/').next().unwrap_or_default().to_owned()];
        scaffold::add_image(
            &mut draft,
            image,
            Some(new.command)
                .filter(|named| !named.is_empty())
                .unwrap_or_else(own_name),
        )?;
    }
    let text = draft.into_yaml().map_err(Diagnostic::fault)?;
    if cx.options.dry_run {
        return cx.console.text(&text);
    }

    let tree = new
        .output
        .map_or_else(|| own_tree(cx), |typed| Ok(normal(&typed)))?;
    let path = tree.join(format!("{id}.yaml"));
    if let Some(old) = cx
        .catalog
        .tree(&tree)
        .probe(cx.catalog, id.full())
        .filter(|_| !cx.options.force)
    {
        let hint = "choose another version, or add --force".to_owned();
        return Err(
            Diagnostic::refused(format!("{} exists already", old.path.display())).hint(hint),
        );
    }
    folders::save(&path, text.as_bytes()).map_err(|error| Diagnostic::io("write", &path, error))?;
    let is_in_use = cx.catalog.trees().iter().any(|known| known.root == tree);
    let mut steps = crate::shell::ShellCode::default();
    if !is_in_use {
        [&b"module"[..], b"use", tree.as_os_str().as_encoded_bytes()]
            .into_iter()
            .for_each(|word| steps.word(word));
        steps.append(b"; ");
    }
    cx.note(&format!(
        "to load it: {}module load {id}",
        String::from_utf8_lossy(steps.as_bytes())
    ));
    if !is_in_use {
        cx.note("new shells find it once that `module use` is in your start-up file");
    }
    cx.console.text(&format!("{}\n", path.display()))
}

/// What a set-up script's `module` line does to its dependencies.
fn add_call(draft: &mut Draft, words: &[&str]) -> bool {
    let name = |module: &str| module.split(['/', '@']).next().map(String::from);
    let (gone, new) = match Cli::read(&Caller::as_typed(words)).map(|cli| cli.command) {
        Ok(Command::Change(Change::Load { modules, unload })) => (unload, modules),
        Ok(Command::Change(Change::Unload { modules })) => (modules, Vec::new()),
        Ok(Command::Change(Change::Swap { modules })) => {
            (modules.clone(), modules[modules.len() - 1..].to_vec())
        }
        Ok(Command::Change(Change::Purge | Change::Reset)) => (draft.depends.clone(), Vec::new()),
        other => return matches!(other, Ok(Command::Tell(_))),
    };
    let is_gone = |old: &String| gone.iter().any(|gone| name(gone) == name(old));
    draft
        .depends
        .retain(|old| !is_gone(old) && !new.contains(old));
    draft.depends.extend(new);
    true
}

/// The first tree that the user owns and has put on MODULEPATH, or else `~/modulefiles`.
fn own_tree(cx: &Context) -> Result<PathBuf> {
    let (bare, user) = (cx.without_modules()?, rustix::process::geteuid().as_raw());
    let mut trees = bare
        .get("MODULEPATH")
        .into_iter()
        .flat_map(|path| std::env::split_paths(path.as_path()));
    let is_own = |tree: &PathBuf| {
        !tree.ends_with("rmod/modulefiles")
            && tree.metadata().is_ok_and(|found| found.uid() == user)
    };
    let nowhere = || {
        Diagnostic::fault("there is no tree of yours, and no HOME")
            .hint("name one with --output".to_owned())
    };
    trees
        .find(is_own)
        .map(|tree| normal(&tree))
        .or_else(|| Some(bare.path("HOME")?.join("modulefiles")))
        .ok_or_else(nowhere)
}

pub fn convert(cx: &Context, source: &Path, output: &Path) -> Result<bool> {
    let items = convert::plan(cx.catalog, source, &cx.progress("converting"))?;
    if !cx.options.dry_run {
        convert::write(&items, output)?;
    }
    let converted = items
        .iter()
        .filter(|item| matches!(item.fate, Fate::Converted(_)))
        .count();
    let kept: Vec<_> = items
        .iter()
        .filter_map(|item| {
            if let Fate::Kept(why) = &item.fate {
                Some((&item.source, why))
            } else {
                None
            }
        })
        .collect();
    if cx.options.json {
        let copied: Vec<_> = kept
            .iter()
            .map(|(file, why)| json!({ "file": file.to_string_lossy(), "reason": why }))
            .collect();
        return cx
            .console
            .json(&json!({ "converted": converted, "copied": copied }));
    }
    let mut page = cx.console.page();
    kept.iter().for_each(|(file, why)| {
        _ = page.line(
            PLAIN,
            &format!("{}: copied as it is: {why}", file.display()),
        )
    });
    let total = converted + kept.len();
    page.gap().line(
        PLAIN,
        &format!(
            "Converted: {converted} of {total} modulefiles. Copied as they are: {}.",
            kept.len()
        ),
    );
    cx.console.show(page)
}
