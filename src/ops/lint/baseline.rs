//! An earlier report of `lint`, whose faults are not reported again.

use std::path::Path;

use foldhash::HashMap;
use regex_lite::Regex;
use serde::Deserialize;

use super::finding::Finding;
use crate::diagnostic::{Diagnostic, Result};
use crate::lint::{Check, Level, NotABaseline};

/// The parts of a message that change while a fault stays the same: line numbers and a count.
const CHANGING_PARTS: &str = r"(/[^\s:]+:|\bline |this module and )\d+";

/// The parts of a `--json` report that tell its faults apart.
#[derive(Deserialize)]
pub struct Baseline {
    base: Option<String>,
    findings: Vec<Fault>,
}

#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
struct Fault {
    level: Level,
    check: Check,
    file: Option<String>,
    message: String,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|error| Diagnostic::io("read", path, error))?;
        let refuse = |reason: String| {
            let path = path.to_owned();
            Diagnostic::from(NotABaseline { path, reason })
        };
        if matches!(bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
            return Err(refuse("it is saved as UTF-16, not UTF-8".to_owned()));
        }
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        serde_json::from_slice(json).map_err(|error| refuse(error.to_string()))
    }

    /// Removes the known findings. Each known fault excuses only one. The trees now lie in `base`.
    pub fn excuse(&self, findings: &mut Vec<Finding>, base: Option<&str>) {
        let changing = Regex::new(CHANGING_PARTS).expect("the pattern is valid");
        let steady = |mut fault: Fault| {
            fault.message = changing.replace_all(&fault.message, "$1").into_owned();
            fault
        };
        let mut known: HashMap<Fault, usize> = HashMap::default();
        for fault in &self.findings {
            *known.entry(steady(fault.clone())).or_default() += 1;
        }
        let mut take = |fault: Fault| {
            let left = known.get_mut(&steady(fault)).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_some()
        };
        findings.retain(|finding| !take(Fault::of(finding)));
        // A CI job may check the trees out in another place each time.
        if let (Some(now), Some(then)) = (base, &self.base) {
            findings.retain(|finding| !take(Fault::of(finding).moved(now, then)));
        }
    }
}

impl Fault {
    fn of(finding: &Finding) -> Self {
        Fault {
            level: finding.level,
            check: finding.check,
            file: finding.file.clone(),
            message: finding.message.clone(),
        }
    }

    fn moved(self, from: &str, to: &str) -> Self {
        Fault {
            file: self.file.map(|file| file.replacen(from, to, 1)),
            message: self.message.replace(from, to),
            ..self
        }
    }
}
