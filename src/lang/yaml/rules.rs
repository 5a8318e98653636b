//! `.modulerc.yaml`: defaults, aliases, and modules that are hidden, forbidden or deprecated.

use std::path::Path;

use super::node::{self, Node, Pair};
use super::{Fault, Parsed};
use crate::diagnostic::Result;
use crate::modulefile::{Audience, Hiding, Rule, Subject, Verdict};
use crate::name::Request;

/// `folder` is the name whose folder holds the file, or empty for a tree's root. A fault in one key
/// does not lose the others: a typo must not lift a `forbid`.
pub fn rules(path: &Path, source: &[u8], folder: &str, rules: &mut Vec<Rule>) -> Result<()> {
    const WHAT: &str = "`.modulerc.yaml`";
    let read_all = |root: Node| {
        let outcomes: Vec<_> = root
            .pairs(WHAT)?
            .iter()
            .map(|pair| read(pair, folder, rules))
            .collect();
        root.fields(
            WHAT,
            ["default", "aliases", "hide", "forbid", "deprecate"].into_iter(),
        )
        .and(outcomes.into_iter().collect())
    };
    node::parse(source)
        .and_then(read_all)
        .map_err(|fault| fault.in_file(path))
}

fn read(Pair { key, value, .. }: &Pair, folder: &str, rules: &mut Vec<Rule>) -> Parsed<()> {
    match &**key {
        "default" => {
            for item in value.items() {
                rules.push(default(item, folder)?);
            }
        }
        "hide" => {
            for item in value.items() {
                let hide = |_| Verdict::Hide(Hiding::Plain);
                match item.pairs(key) {
                    Ok(pairs) if pairs.iter().any(|pair| !pair.value.is_empty()) => {
                        pairs.iter().try_for_each(|pair| {
                            judged(pair, folder, hide).map(|rule| rules.push(rule))
                        })?;
                    }
                    _ => {
                        let modules =
                            request(&within(folder, &item.request_text(key)?), item.line)?;
                        rules.push(Rule::for_everyone(modules, Verdict::Hide(Hiding::Plain)));
                    }
                }
            }
        }
        "aliases" => {
            for pair in value.pairs(key)? {
                rules.extend(aliases(pair, folder)?);
            }
        }
        "forbid" | "deprecate" => {
            let verdict = if key == "forbid" {
                Verdict::Forbid
            } else {
                Verdict::Deprecate
            };
            for pair in value.pairs(key)? {
                rules.push(judged(pair, folder, verdict)?);
            }
        }
        _ => {}
    }
    Ok(())
}

/// `SPEC: reason`, or `SPEC:` with a section that also says for whom and when.
fn judged(pair: &Pair, folder: &str, verdict: impl Fn(String) -> Verdict) -> Parsed<Rule> {
    let (mut audience, mut reason) = (Audience::default(), pair.value.optional_text(&pair.key));
    if let Ok(false) = pair.value.pairs(&pair.key).map(<[Pair]>::is_empty) {
        reason = Ok(None);
        let keys = [
            "reason",
            "after",
            "before",
            "groups",
            "users",
            "except_groups",
            "except_users",
        ];
        for Pair { key, value, line } in pair.value.fields("a rule", keys.into_iter())? {
            let date = || {
                Audience::date(value.text(key)?)
                    .map(Some)
                    .map_err(|why| Fault::new(*line, why))
            };
            match &**key {
                "reason" => reason = value.optional_text(key),
                "after" => audience.after = date()?,
                "before" => audience.before = date()?,
                "groups" => audience.groups = value.texts(key)?,
                "users" => audience.users = value.texts(key)?,
                "except_groups" => audience.not_groups = value.texts(key)?,
                _ => audience.not_users = value.texts(key)?,
            }
        }
    }
    let subject = Subject::Modules(request(&within(folder, &pair.key), pair.line)?);
    Ok(Rule::Judge {
        subject,
        verdict: verdict(reason?.unwrap_or_default()),
        audience: Box::new(audience),
    })
}

fn default(node: &Node, folder: &str) -> Parsed<Rule> {
    let target = request(&within(folder, node.text("default")?), node.line)?
        .path()
        .to_owned();
    match target.rsplit_once('/') {
        Some((name, _)) => Ok(Rule::Default {
            folder: if folder.is_empty() { name } else { folder }.into(),
            target,
        }),
        None => Err(Fault::new(
            node.line,
            "`default` needs NAME/VERSION here, or a VERSION in the name's own folder",
        )),
    }
}

/// In a name's folder `stable: 1.2` gives NAME/stable, and `tf: tensorflow/2` gives `tf` as well.
fn aliases(pair: &Pair, folder: &str) -> Parsed<Vec<Rule>> {
    let typed = pair.value.request_text(&pair.key)?;
    let is_version =
        typed.starts_with(|first: char| first.is_ascii_digit()) && !typed.contains('/');
    let target = request(
        &if is_version {
            within(folder, &typed)
        } else {
            typed.into_owned()
        },
        pair.line,
    )?;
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
        Some(rest) if folder.is_empty() || rest.is_empty() || rest.starts_with(['/', '@']) => {
            text.to_owned()
        }
        _ if text.starts_with('@') => format!("{folder}{text}"),
        _ => format!("{folder}/{text}"),
    }
}

fn request(text: &str, line: u32) -> Parsed<Request> {
    text.parse().map_err(|why| Fault::new(line, why))
}
