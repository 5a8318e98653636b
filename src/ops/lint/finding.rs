//! One finding of `lint`, as its report gives it.

use serde::Serialize;

use crate::lint::{self, Check, Level};
use crate::ops::names::path_text;

/// One fault, and where it is.
#[derive(Serialize)]
pub struct Finding {
    pub level: Level,
    pub check: Check,
    pub file: Option<String>,
    pub line: Option<u32>,
    pub message: String,
    pub details: Vec<String>,
    pub fix: Option<String>,
}

/// The finding with its message, place and hint as text.
pub fn describe(finding: &lint::Finding) -> Finding {
    let place = finding.what.place.as_ref();
    Finding {
        level: finding.level,
        check: finding.check,
        file: place.map(|place| path_text(&place.file)),
        line: place.and_then(|place| place.line),
        message: finding.what.message.clone(),
        details: finding.what.chain.clone(),
        fix: finding.what.hint.clone(),
    }
}
