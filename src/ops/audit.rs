//! `site audit`: what a site has set up for its older tool, and whether rmod honours each part.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::context::Context;
use super::names::path_text;
use crate::diagnostic::Diagnostic;

/// What to audit.
pub struct AuditRequest {
    /// The older tool's program. By default it is the one that the environment names, if any.
    pub program: Option<PathBuf>,
}

/// All that the site has set up.
#[derive(Serialize)]
pub struct AuditReport {
    /// rmod honours every item, or has no need of it.
    pub ok: bool,
    pub dialect: &'static str,
    pub items: Vec<Item>,
    /// What the audit could not look at.
    pub not_examined: Vec<String>,
}

/// One thing that the site has set up.
#[derive(Serialize)]
pub struct Item {
    pub verdict: Verdict,
    pub kind: Kind,
    pub name: String,
    pub value: Option<String>,
    /// The file that holds it. A variable has one if a login file is seen to set it.
    pub file: Option<String>,
    pub line: Option<u32>,
    /// What to do, or why rmod has no need of it.
    pub advice: Option<String>,
}

/// What rmod makes of an item.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Honoured,
    /// It changes nothing that a user would miss.
    Unneeded,
    NotHonoured,
}

/// The sort of thing that an item is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A file or a setting that is wrong.
    Fault,
    File,
    Setting,
    Hook,
    /// A function or a package that the site's code uses.
    Code,
    Message,
}

/// What the audit of one older tool has found so far.
#[derive(Default)]
pub struct Findings {
    pub items: Vec<Item>,
    pub not_examined: Vec<String>,
}

impl Item {
    /// Something that rmod honours.
    pub fn new(kind: Kind, name: impl Into<String>) -> Self {
        Item {
            verdict: Verdict::Honoured,
            kind,
            name: name.into(),
            value: None,
            file: None,
            line: None,
            advice: None,
        }
    }

    /// A file that rmod reads. `purpose` says what it is for.
    pub fn file(purpose: &str, path: &Path) -> Self {
        Item::new(Kind::File, purpose).at(path, None)
    }

    /// Something that is wrong.
    pub fn fault(fault: &Diagnostic) -> Self {
        let advice = fault.hint.as_deref().unwrap_or("correct it");
        let item = Item::new(Kind::Fault, &fault.message).not_honoured(advice);
        match &fault.place {
            Some(place) => item.at(&place.file, place.line),
            None => item,
        }
    }

    /// Says where the item is.
    pub fn at(mut self, file: &Path, line: Option<u32>) -> Self {
        self.file = Some(path_text(file));
        self.line = line;
        self
    }

    /// Says that rmod has no need of the item, and why.
    pub fn unneeded(mut self, reason: impl Into<String>) -> Self {
        self.verdict = Verdict::Unneeded;
        self.advice = Some(reason.into());
        self
    }

    /// Says that rmod does not honour the item, and what to do.
    pub fn not_honoured(mut self, advice: impl Into<String>) -> Self {
        self.verdict = Verdict::NotHonoured;
        self.advice = Some(advice.into());
        self
    }
}

/// Completes an older tool's findings with what holds for every site.
pub fn audit(cx: &Context, findings: Findings) -> AuditReport {
    let mut items = findings.items;
    items.extend(cx.faults().iter().map(Item::fault));

    let rules = cx.catalog().global_rules();
    let rule_files = rules.files.iter();
    items.extend(rule_files.map(|file| Item::file("rules for all trees", &file.path)));
    items.extend(rules.check().err().as_ref().map(Item::fault));
    // These are about the same files, or about the site's code as it started.
    for warning in cx.catalog().take_warnings() {
        if rules.check().as_ref().err() != Some(&warning) {
            items.push(Item::fault(&warning));
        }
    }

    items.sort_by_key(|item| (item.verdict, item.kind));
    AuditReport {
        ok: items
            .iter()
            .all(|item| item.verdict != Verdict::NotHonoured),
        dialect: cx.settings().dialect.name,
        items,
        not_examined: findings.not_examined,
    }
}
