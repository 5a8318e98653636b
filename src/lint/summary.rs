//! What one modulefile asks for, as plain data that can leave the thread that evaluated it.

use std::path::{Path, PathBuf};

use crate::catalog::{Catalog, Recorder};
use crate::diagnostic::{Category, Diagnostic};
use crate::env::{Op, Value};
use crate::lang::{is_modulefile, purity};
use crate::modulefile::{Bond, Directive, Mode, ModuleFile};

pub struct Need {
    pub any_of: Vec<String>,
    pub line: Option<u32>,
    /// False for a `prereq`, which the user is to load.
    pub is_loaded: bool,
}

#[derive(Default)]
pub struct Summary {
    pub fault: Option<Diagnostic>,
    /// It read a variable that is not set, and a dependency or an opener may set that.
    pub lacks_a_variable: bool,
    /// About a YAML file itself. A script's are meant for its users.
    pub warnings: Vec<Diagnostic>,
    pub needs: Vec<Need>,
    /// Besides that with its own name.
    pub conflicts: Vec<String>,
    pub families: Vec<String>,
    pub unloads: bool,
    pub opens: Vec<PathBuf>,
    /// With the highest folder above it that is missing too.
    pub missing_root: Option<(PathBuf, PathBuf)>,
    pub is_open_to_all: bool,
}

impl Summary {
    /// `None` for a file that is no modulefile.
    pub fn of(catalog: &Catalog, file: &ModuleFile) -> Option<Self> {
        if !is_modulefile(file) {
            return None;
        }
        let mut recorder = Recorder::new(catalog, Mode::CheckSyntax);
        let mut outcome = catalog.languages().evaluate(file, &mut recorder);
        // What a script does only at load is checked too, where running it can do no harm.
        let is_lua = file.path.extension().is_some_and(|ending| ending == "lua");
        let is_harmless = || {
            file.source()
                .is_ok_and(|text| purity::read(&String::from_utf8_lossy(text), is_lua).is_ok())
        };
        if outcome.is_ok()
            && recorder.directives.contains(&Directive::HasUnloadCode)
            && is_harmless()
        {
            recorder = Recorder::new(catalog, Mode::Load);
            outcome = catalog.languages().evaluate(file, &mut recorder);
        }
        let mut summary = Summary {
            fault: outcome
                .err()
                .filter(|error| error.category == Category::Fault),
            lacks_a_variable: recorder
                .reads
                .iter()
                .any(|name| catalog.env().get(name).is_none()),
            is_open_to_all: super::is_open_to_all(&file.path),
            ..Summary::default()
        };
        // A script has no `root`, so the variable that names one stands for it, or else its programs' folder.
        let mut roots: [Option<Value>; 3] = Default::default();
        for directive in recorder.directives {
            match directive {
                Directive::Require(needed, bond) => summary.needs.push(Need {
                    any_of: needed.any_of.iter().map(ToString::to_string).collect(),
                    line: needed.line,
                    is_loaded: bond != Bond::Prereq || catalog.settings().dialect.prereq_loads,
                }),
                Directive::Conflict(conflict) => {
                    summary.conflicts.extend(
                        conflict
                            .any_of
                            .iter()
                            .map(ToString::to_string)
                            .filter(|other| other != file.id.name()),
                    );
                }
                Directive::Warn(warning) if catalog.languages().manifest(file).is_some() => {
                    summary.warnings.push(warning)
                }
                Directive::Family(family) => summary.families.push(family),
                Directive::Unload(_) | Directive::Purge { .. } => summary.unloads = true,
                Directive::Root(root) => roots[0] = Some(root),
                Directive::Container(container) => {
                    roots[0] = Some(crate::container::anchored(*container, file.folder()).image)
                }
                Directive::Edit(key, Op::Set(value)) if key.name().contains("ROOT") => {
                    _ = roots[1].get_or_insert(value)
                }
                Directive::Edit(key, Op::Add { entries, .. }) if key.is_variable("MODULEPATH") => {
                    summary.opens.extend(
                        entries
                            .iter()
                            .map(|root| Value::from(root).as_path().to_owned())
                            .filter(|root| root.is_absolute()),
                    );
                }
                Directive::Edit(key, Op::Add { entries, .. }) if key.is_variable("PATH") => {
                    roots[2] = entries.iter().next().map(Into::into)
                }
                _ => {}
            }
        }
        let root = roots
            .iter()
            .flatten()
            .next()
            .map(Value::as_path)
            .filter(|root| {
                root.is_absolute() && !summary.lacks_a_variable
                    || roots[0].is_some()
                        && root.is_absolute()
                        && !root.to_string_lossy().contains("${env:")
            });
        let top = |root: &Path| {
            root.ancestors()
                .take_while(|folder| !folder.exists())
                .last()
                .map(Path::to_owned)
        };
        summary.missing_root = root.and_then(|root| Some((root.to_owned(), top(root)?)));
        Some(summary)
    }
}
