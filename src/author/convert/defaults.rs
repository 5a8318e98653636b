//! Turns the markers of a directory's default version into one `.modulerc.yaml`.

use std::path::Path;

use crate::catalog::{Catalog, Recorder, Tree};
use crate::modulefile::{ModuleFile, Rule};
use crate::name::{self, ModuleId};
use crate::syntax::{self, Language};

/// Whether the file is one of the older tools' ways to name a default.
pub fn is_marker(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let is_rule_file = name == ".version" || name == ".modulerc" || name == ".modulerc.lua";
    is_rule_file || path.file_stem().is_some_and(|stem| stem == "default") && path.is_symlink()
}

/// The text of the directory's `.modulerc.yaml`, if its markers do nothing but always name one
/// version that exists.
pub fn as_yaml(catalog: &Catalog, tree: &Tree, directory: &str) -> Option<String> {
    let default = tree.default_of(catalog, directory)?;
    let version = name::below(&default, directory)?;
    let exists = tree.probe(catalog, &default).is_some() || tree.root.join(&default).is_dir();
    let rules = tree.rules(catalog, directory);
    let mut files = rules.files.iter();
    let is_fixed = files.all(|file| only_names_default(catalog, &file.path, directory));
    if !exists || !is_fixed || rules.check().is_err() {
        return None;
    }
    // A string in JSON is a quoted string in YAML too.
    Some(format!("default: {}\n", serde_json::Value::from(version)))
}

/// Whether a script of rules gives the directory's default and no other rule. A script that asks
/// nothing as it runs has only that one way to run.
fn only_names_default(catalog: &Catalog, path: &Path, directory: &str) -> bool {
    let file = ModuleFile::new(ModuleId::from_full(directory), path.to_owned());
    let (Some(language), Ok(source)) = (Language::of(path), file.source()) else {
        return false;
    };
    if !syntax::analyse(language, source).concerns.is_empty() {
        return false;
    }
    let mut host = Recorder::without_lookups(catalog);
    let languages = catalog.languages();
    let (rules, evaluation) = languages.observe_rules(&file, directory, &mut host);
    let is_default =
        |rule: &Rule| matches!(rule, Rule::Default { directory: own, .. } if own == directory);
    evaluation.effects.iter().next().is_none() && rules.iter().all(is_default)
}
