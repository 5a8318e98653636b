//! Finds the modules whose software is not where they say it is.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::site::Site;
use super::{Finding, Problem};
use crate::container;
use crate::env::{Op, Value};
use crate::modulefile::{Directive, ModuleFile};

/// More roots than this under one missing directory are one finding: the software is not mounted
/// on this machine.
const MOST_REPORTED_SINGLY: usize = 10;

/// A module's root that does not exist.
pub struct MissingRoot {
    root: PathBuf,
    /// The highest directory on the way to it that does not exist either.
    highest_missing: PathBuf,
}

/// What a module's directives tell of where its software is, the surest first.
#[derive(Default)]
pub struct Clues {
    /// The `root` or the image of a YAML module. A script has neither.
    declared: Option<Value>,
    /// The first variable with `ROOT` in its name.
    root_variable: Option<Value>,
    /// The last directory that it adds to PATH.
    programs: Option<Value>,
}

impl Clues {
    /// Takes any clue that one of the file's directives gives.
    pub fn note(&mut self, file: &ModuleFile, directive: &Directive) {
        match directive {
            Directive::Root(root) => self.declared = Some(root.clone()),
            Directive::Container(declared) => {
                let anchored = container::anchored((**declared).clone(), file.directory());
                self.declared = Some(anchored.image);
            }
            Directive::Edit(key, Op::Set(value)) if key.name().contains("ROOT") => {
                self.root_variable.get_or_insert_with(|| value.clone());
            }
            Directive::Edit(key, Op::Add { entries, .. }) if key.is_variable("PATH") => {
                self.programs = entries.iter().next().map(Into::into);
            }
            _ => {}
        }
    }

    /// Keeps only a declared root, and only if it has no variable left in it.
    pub fn forget_guesses(&mut self) {
        self.declared.take_if(|root| root.contains_str("${env:"));
        self.root_variable = None;
        self.programs = None;
    }

    /// The root that the surest clue gives, if it is an absolute path that does not exist.
    pub fn missing_root(self) -> Option<MissingRoot> {
        let value = self.declared.or(self.root_variable).or(self.programs)?;
        let root = Some(value.as_path()).filter(|root| root.is_absolute())?;
        let missing = root.ancestors().take_while(|above| !above.exists());
        Some(MissingRoot {
            root: root.to_owned(),
            highest_missing: missing.last()?.to_owned(),
        })
    }
}

/// A modulefile, and its root that does not exist.
struct Case<'a> {
    file: &'a Path,
    root: &'a Path,
}

/// Reports the missing roots of the modules that are checked.
pub fn check(site: &Site) -> Vec<Finding> {
    let mut by_directory: BTreeMap<&Path, Vec<Case>> = BTreeMap::new();
    for module in site.checked_modules() {
        if let Some(missing) = &module.summary.missing_root {
            let cases = by_directory.entry(&missing.highest_missing).or_default();
            cases.push(Case {
                file: &module.file.path,
                root: &missing.root,
            });
        }
    }
    let mut findings = Vec::new();
    for (directory, cases) in by_directory {
        if cases.len() > MOST_REPORTED_SINGLY {
            let problem = Problem::MissingRoots {
                directory: directory.to_owned(),
                others: cases.len() - 1,
            };
            findings.push(problem.at(cases[0].file, None));
            continue;
        }
        for case in cases {
            let root = case.root.to_owned();
            findings.push(Problem::MissingRoot { root }.at(case.file, None));
        }
    }
    findings
}
