//! `.modulerc.yaml`: defaults, aliases, and modules that are hidden, forbidden or deprecated.

use std::path::Path;

use super::node::{self, Node, Pair};
use super::{Fault, Parsed};
use crate::diagnostic::Result;
use crate::modulefile::Rule;
use crate::name::Request;

/// `folder` is the name whose folder holds the file, or empty for a tree's root.
pub fn rules(path: &Path, source: &[u8], folder: &str) -> Result<Vec<Rule>> {
    node::parse(source).and_then(|root| read(&root, folder)).map_err(|fault| fault.in_file(path))
}

fn read(root: &Node, folder: &str) -> Parsed<Vec<Rule>> {
    let mut rules = Vec::new();
    let keys = ["default", "aliases", "hide", "forbid", "deprecate"];
    for Pair { key, value, .. } in root.fields("`.modulerc.yaml`", &keys)? {
        match &**key {
            "default" => {
                for item in value.items() {
                    rules.push(default(item, folder)?);
                }
            }
            "hide" => {
                for item in value.items() {
                    rules.push(Rule::Hide(request(&within(folder, &item.request_text(key)?), item.line)?));
                }
            }
            "aliases" => {
                for pair in value.pairs(key)? {
                    rules.extend(aliases(pair, folder)?);
                }
            }
            _ => {
                let rule = if key == "forbid" { Rule::Forbid } else { Rule::Deprecate };
                for pair in value.pairs(key)? {
                    let reason = pair.value.optional_text(&pair.key)?.unwrap_or_default();
                    rules.push(rule(request(&within(folder, &pair.key), pair.line)?, reason));
                }
            }
        }
    }
    Ok(rules)
}

fn default(node: &Node, folder: &str) -> Parsed<Rule> {
    let target = request(&within(folder, node.text("default")?), node.line)?.path().to_owned();
    match target.rsplit_once('/') {
        Some((name, _)) => Ok(Rule::Default { folder: if folder.is_empty() { name } else { folder }.into(), target }),
        None => Err(Fault::new(node.line, "`default` needs NAME/VERSION here, or a VERSION in the name's own folder")),
    }
}

/// In a name's folder `stable: 1.2` gives NAME/stable, and `tf: tensorflow/2` gives `tf` as well.
fn aliases(pair: &Pair, folder: &str) -> Parsed<Vec<Rule>> {
    let typed = pair.value.request_text(&pair.key)?;
    let is_version = typed.starts_with(|first: char| first.is_ascii_digit()) && !typed.contains('/');
    let target = request(&if is_version { within(folder, &typed) } else { typed.into_owned() }, pair.line)?;
    let mut names = vec![within(folder, &pair.key)];
    if !is_version && names[0] != pair.key {
        names.push(pair.key.to_string());
    }
    let rule = |name: String| {
        Ok(Rule::Alias {
            name: request(&name, pair.line)?.text().into(),
            target: target.clone(),
            line: Some(pair.line),
        })
    };
    names.into_iter().map(rule).collect()
}

/// In a name's folder, the name may be left out.
fn within(folder: &str, text: &str) -> String {
    match text.strip_prefix(folder) {
        Some(rest) if folder.is_empty() || rest.is_empty() || rest.starts_with(['/', '@']) => text.to_owned(),
        _ if text.starts_with('@') => format!("{folder}{text}"),
        _ => format!("{folder}/{text}"),
    }
}

fn request(text: &str, line: u32) -> Parsed<Request> {
    text.parse().map_err(|why| Fault::new(line, why))
}
