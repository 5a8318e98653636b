//! A tree of Lua and Tcl modulefiles as one of YAML, with a copy of whatever YAML cannot express.

mod file;
mod idioms;
mod output;
mod probe;

use std::fs;
use std::io::{self};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bstr::ByteSlice;

use crate::catalog::{Catalog, Progress, Tree, normal};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::{is_modulefile, purity};
use crate::modulefile::{ModuleFile, Rule, read_source};
use crate::name::ModuleId;
pub use output::write;

pub enum Fate {
    Converted(String),
    /// A modulefile that stays as it is, and why.
    Kept(String),
    /// Any other file, which a script may include; or a folder.
    Copied,
    /// The markers of a folder's default, as one file of rules.
    Default(String),
}

pub struct Item {
    pub source: PathBuf,
    /// Under the output folder.
    pub target: PathBuf,
    pub fate: Fate,
}

/// Reads everything, and writes nothing.
pub fn plan(catalog: &Catalog, source: &Path, progress: Progress) -> Result<Vec<Item>> {
    let is_folder = fs::metadata(source)
        .map_err(|error| Diagnostic::io("read", source, error))?
        .is_dir();
    let source = normal(source);
    let root = if is_folder {
        source.clone()
    } else {
        tree_above(catalog, &source)
    };
    let tree = catalog.tree(&root);
    let mut items = Vec::new();
    match source.strip_prefix(&root) {
        Ok(target) if !is_folder => items.push(Item {
            source: source.clone(),
            target: target.into(),
            fate: Fate::Copied,
        }),
        _ => list(catalog, &tree, "", &mut items)?,
    }
    let mut modules = Vec::new();
    let folder = items[..usize::from(!is_folder)]
        .first()
        .and_then(|item| item.target.parent()?.to_str())
        .unwrap_or_default();
    tree.files(catalog, folder, &mut modules);
    let ids: foldhash::HashMap<_, _> = modules.iter().map(|file| (&file.path, &file.id)).collect();
    let is_script = |item: &Item| {
        !item
            .source
            .extension()
            .is_some_and(|ending| ending == "yaml" || ending == "yml")
    };
    let job = |(index, item): (usize, &Item)| {
        ids.get(&item.source)
            .filter(|_| is_script(item))
            .map(|id| (index, item.source.clone(), id.to_string(), id.name().len()))
    };
    let jobs: Vec<_> = items.iter().enumerate().filter_map(job).collect();

    // With no SitePackage.lua, whose functions could do anything unseen; and with `~` left to stand for any user's home.
    let mut env = crate::env::Environment::clone(catalog.env());
    env.set("LMOD_PACKAGE_PATH", None);
    env.set("HOME", Some(probe::mark("HOME")));
    env.set("RMOD_DIALECT", Some(catalog.settings().dialect.name.into()));
    // In a folder of trees, or behind a link, a path does not tell a module's name.
    let opens_trees = |item: &Item| has_line_with(&item.source, &["MODULEPATH", "module use"]);
    let is_deep = |full: &str| full.matches('/').count() > 1;
    let has_inner_trees = jobs.iter().any(|job| is_deep(&job.2)) && items.iter().any(opens_trees);
    let has_links = items
        .iter()
        .any(|item| item.source.is_symlink() && item.source.is_dir());
    let fates =
        catalog.for_each_file((&env, &Default::default()), &jobs, progress, |catalog, (_, path, full, name_len)| {
            let file = ModuleFile::new(ModuleId::split_at(full, *name_len), path.clone());
            match () {
                _ if !is_modulefile(&file) => Fate::Copied,
                _ if (has_links || has_inner_trees && is_deep(full))
                    && has_line_with(path, &["myModule", "module-info name"]) =>
                {
                    Fate::Kept(
                        "it asks for its own name, which its path here may not give: convert its tree by itself".into(),
                    )
                }
                _ => file::as_yaml(catalog, &file).map_or_else(Fate::Kept, Fate::Converted),
            }
        });
    jobs.iter()
        .zip(fates)
        .for_each(|(job, fate)| items[job.0].fate = fate);
    for item in items
        .iter_mut()
        .filter(|item| !ids.contains_key(&item.source) && is_script(item))
    {
        let stem = crate::catalog::without_extension(item.target.to_str().unwrap_or_default());
        if let Some(winner) = item
            .source
            .is_file()
            .then(|| tree.probe(catalog, stem))
            .flatten()
        {
            item.fate = Fate::Kept(format!(
                "{} wins over it; remove that to convert it",
                winner.path.display()
            ));
        }
    }
    keep_what_others_name(&mut items);
    for (index, _, full, _) in &jobs {
        if matches!(items[*index].fate, Fate::Converted(_)) {
            items[*index].target = format!("{full}.yaml").into();
        }
    }
    match items
        .iter()
        .any(|item| matches!(item.fate, Fate::Converted(_) | Fate::Kept(_)))
    {
        true => Ok(items),
        false => Err(Diagnostic::fault(format!(
            "there is no Lua or Tcl modulefile in {}",
            source.display()
        ))),
    }
}

/// Whether the file has a line with one of the words.
fn has_line_with(file: &Path, words: &[&str]) -> bool {
    let is_it = |line: &[u8]| words.iter().any(|word| line.contains_str(word));
    read_source(file).is_ok_and(|text| text.lines().any(is_it))
}

/// A file that a copied one includes, stands for or links to must keep its name.
fn keep_what_others_name(items: &mut [Item]) {
    const NAMING: [&str; 5] = [
        "source",
        "dofile",
        "loadfile",
        "module-virtual",
        "module_virtual",
    ];
    let copied = || {
        items
            .iter()
            .filter(|item| matches!(item.fate, Fate::Kept(_) | Fate::Copied))
    };
    let texts = copied().filter_map(|item| read_source(&item.source).ok());
    let mut named: foldhash::HashSet<Vec<u8>> = Default::default();
    for text in texts {
        let lines = text
            .lines()
            .filter(|line| NAMING.iter().any(|word| line.contains_str(word)));
        named.extend(
            lines
                .flat_map(|line| line.split(|byte| b" \t/\"'()[],".contains(byte)))
                .map(Vec::from),
        );
    }
    let targets: Vec<_> = copied()
        .filter(|item| item.source.is_symlink())
        .filter_map(|item| item.source.canonicalize().ok())
        .collect();
    for item in items {
        let is_named = || {
            named.contains(
                item.source
                    .file_name()
                    .unwrap_or_default()
                    .as_encoded_bytes(),
            )
        };
        match item.fate {
            Fate::Converted(_)
                if is_named()
                    || !targets.is_empty()
                        && item
                            .source
                            .canonicalize()
                            .is_ok_and(|own| targets.contains(&own)) =>
            {
                item.fate = Fate::Kept("a file that is copied may name it".into());
            }
            Fate::Copied
                if has_line_with(&item.source, &["hide_modulefile", "hide-modulefile"]) =>
            {
                item.fate = Fate::Kept(
                    "it hides files by their paths, which must be changed by hand in another tree"
                        .into(),
                );
            }
            _ => {}
        }
    }
}

/// The tree on MODULEPATH that holds a file; or else the one in which it would be NAME/VERSION, or NAME alone.
fn tree_above(catalog: &Catalog, file: &Path) -> PathBuf {
    let known = catalog.tree_holding(file);
    let is_version = file
        .file_name()
        .is_some_and(|name| name.as_encoded_bytes().iter().any(u8::is_ascii_digit));
    known.unwrap_or_else(|| {
        file.ancestors()
            .nth(1 + usize::from(is_version))
            .unwrap_or(file)
            .to_owned()
    })
}

fn list(catalog: &Catalog, tree: &Rc<Tree>, folder: &str, items: &mut Vec<Item>) -> Result<()> {
    let path = tree.root.join(folder);
    let names = fs::read_dir(&path).and_then(|entries| {
        entries
            .map(|entry| Ok(entry?.file_name()))
            .collect::<io::Result<Vec<_>>>()
    });
    let mut names = names.map_err(|error| Diagnostic::io("list", &path, error))?;
    names.sort();
    let subfolders = tree
        .contents(catalog, folder)
        .map(|contents| contents.folders.clone())
        .unwrap_or_default();
    let default = plain_default(catalog, tree, folder);
    for name in names.iter().filter(|name| *name != ".git") {
        let (source, target) = (path.join(name), Path::new(folder).join(name));
        let is_link =
            source.is_symlink() && source.file_stem().is_some_and(|stem| stem == "default");
        let is_marker = is_link
            || [".version", ".modulerc", ".modulerc.lua"]
                .iter()
                .any(|marker| name == marker);
        match &default {
            Some(_)
                if is_marker
                    && items.last().is_some_and(|last| {
                        last.target == target.with_file_name(".modulerc.yaml")
                    }) => {}
            Some(text) if is_marker => {
                items.retain(|item| item.target != target.with_file_name(".modulerc.yaml"));
                items.push(Item {
                    source,
                    target: target.with_file_name(".modulerc.yaml"),
                    fate: Fate::Default(text.clone()),
                })
            }
            _ => {
                // A link to a folder beside it stays a link.
                let is_beside =
                    || fs::read_link(&source).is_ok_and(|to| to.components().count() == 1);
                let goes_on = source.is_dir()
                    && (!source.is_symlink()
                        || subfolders.iter().any(|listed| name == listed.as_str()) && !is_beside());
                items.push(Item {
                    source,
                    target: target.clone(),
                    fate: Fate::Copied,
                });
                if let (true, Some(below)) = (goes_on, target.to_str()) {
                    list(catalog, tree, below, items)?;
                }
            }
        }
    }
    Ok(())
}

/// The folder's `.modulerc.yaml`, if its markers do nothing but always name one version that exists.
fn plain_default(catalog: &Catalog, tree: &Rc<Tree>, folder: &str) -> Option<String> {
    let (target, rules) = (
        tree.default_of(catalog, folder)?,
        tree.rules(catalog, folder),
    );
    let is_plain = rules.files.iter().all(|file| {
        let text = fs::read_to_string(&file.path).unwrap_or_default();
        let reading = purity::read(
            &text,
            file.path.extension().is_some_and(|ending| ending == "lua"),
        );
        reading.is_ok_and(|reading| !reading.has_logic && !text.contains("env"))
            && !file.path.ends_with(".modulerc.yaml")
            && file
                .rules
                .iter()
                .all(|rule| matches!(rule, Rule::Default { folder: own, .. } if own == folder))
    });
    let version = crate::name::below(&target, folder)?;
    let exists = tree.probe(catalog, &target).is_some() || tree.root.join(&target).is_dir();
    (is_plain && exists && rules.check().is_ok())
        .then(|| format!("default: {}\n", serde_json::json!(version)))
}
