//! Reads which source files of a crate use which others, from the paths in their tokens.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A module by its path from the crate's root, such as `["ops", "change"]`.
pub type Module = Vec<String>;

/// For each module that has a file, the other modules that it names.
pub type Graph = BTreeMap<Module, BTreeSet<Module>>;

/// The graph of the crate in the directory `src`.
pub fn read_graph(src: &Path) -> Graph {
    let mut sources = BTreeMap::new();
    read_sources(src, &Module::new(), &mut sources);
    let modules: BTreeSet<Module> = sources.keys().cloned().collect();

    let mut graph = Graph::new();
    for (module, text) in &sources {
        let mut paths = Vec::new();
        collect_paths(text.parse().unwrap(), &[], &mut paths);
        let mut used = used_modules(module, &paths, &modules);
        used.remove(module);
        graph.insert(module.clone(), used);
    }
    graph
}

fn read_sources(directory: &Path, module: &Module, sources: &mut BTreeMap<Module, String>) {
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap().to_string_lossy().into_owned();
        let child = [module.clone(), vec![stem.clone()]].concat();
        if path.is_dir() {
            read_sources(&path, &child, sources);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            match stem.as_str() {
                "lib" | "main" if module.is_empty() => None,
                "mod" => sources.insert(module.clone(), text),
                _ => sources.insert(child, text),
            };
        }
    }
}

/// Finds every path such as `a::b`, and expands `a::{b, c}` into two. Macros are searched too.
fn collect_paths(tokens: TokenStream, prefix: &[String], paths: &mut Vec<Vec<String>>) {
    let mut path = prefix.to_vec();
    let mut colons = 0;
    for token in tokens {
        let goes_on = std::mem::take(&mut colons);
        match token {
            TokenTree::Punct(mark) if mark.as_char() == ':' => colons = goes_on + 1,
            TokenTree::Ident(name) if goes_on == 2 => path.push(name.to_string()),
            TokenTree::Group(list) if goes_on == 2 && list.delimiter() == Delimiter::Brace => {
                collect_paths(list.stream(), &path, paths);
                path = prefix.to_vec();
            }
            other => {
                end_path(&mut path, prefix, paths);
                match other {
                    TokenTree::Ident(name) => path.push(name.to_string()),
                    TokenTree::Group(group) => collect_paths(group.stream(), &[], paths),
                    _ => {}
                }
            }
        }
    }
    end_path(&mut path, prefix, paths);
}

fn end_path(path: &mut Vec<String>, prefix: &[String], paths: &mut Vec<Vec<String>>) {
    let ended = std::mem::replace(path, prefix.to_vec());
    if ended.len() > prefix.len().max(1) {
        paths.push(ended);
    }
}

fn used_modules(
    from: &Module,
    paths: &[Vec<String>],
    modules: &BTreeSet<Module>,
) -> BTreeSet<Module> {
    // After `use crate::ops::change`, the word `change` starts a path too.
    let mut imported: BTreeMap<String, Module> = BTreeMap::new();
    let mut used = BTreeSet::new();
    for path in paths {
        let child = [from.clone(), vec![path[0].clone()]].concat();
        let mut whole = match path[0].as_str() {
            "crate" => Module::new(),
            "self" => from.clone(),
            "super" => from[..from.len() - 1].to_vec(),
            _ if modules.contains(&child) => child,
            name => match imported.get(name) {
                Some(module) => module.clone(),
                None => continue,
            },
        };
        for part in &path[1..] {
            match part.as_str() {
                "self" => {}
                "super" => drop(whole.pop()),
                _ => whole.push(part.clone()),
            }
        }
        if modules.contains(&whole) {
            imported.insert(whole[whole.len() - 1].clone(), whole.clone());
        }
        while !whole.is_empty() && !modules.contains(&whole) {
            whole.pop();
        }
        if !whole.is_empty() {
            used.insert(whole);
        }
    }
    used
}
