//! Faults in module trees, found from what each file asks for. It follows the trees that modules open.

mod graph;
mod rules;
mod summary;

use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::catalog::{Catalog, Progress, Tree};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Value;
use crate::modulefile::ModuleFile;
use crate::name::ModuleId;
use summary::Summary;

/// So many roots under one missing folder are one finding: the software is not mounted here.
const ROOTS_TOLD_APART: usize = 10;
const TREE_LIMIT: usize = 10_000;

pub struct Finding {
    pub is_error: bool,
    /// Such as `syntax` or `clash`.
    pub check: &'static str,
    pub what: Diagnostic,
}

struct Module {
    file: Rc<ModuleFile>,
    /// Its index among the shelves.
    shelf: usize,
    summary: Summary,
}

/// A tree, and the module that opens it.
struct Shelf {
    tree: Rc<Tree>,
    opener: Option<usize>,
    /// It is read only for what depends on it.
    is_outside: bool,
}

/// Really loads some modules into a shell that has none, with this MODULEPATH.
pub type Trial<'a> = &'a dyn Fn(&Value, &[ModuleId]) -> Result<()>;

struct Linter<'a> {
    catalog: &'a Catalog,
    trial: Trial<'a>,
    shelves: Vec<Shelf>,
    modules: Vec<Module>,
    findings: Vec<Finding>,
}

/// Also gives the modulefiles checked. The trees on MODULEPATH supply dependencies.
pub fn lint(
    catalog: &Catalog,
    roots: &[PathBuf],
    trial: Trial,
    progress: Progress,
) -> (Vec<Finding>, Vec<PathBuf>) {
    let mut linter = Linter {
        catalog,
        trial,
        shelves: Vec::new(),
        modules: Vec::new(),
        findings: Vec::new(),
    };
    roots
        .iter()
        .for_each(|root| linter.shelve(root, None, false));
    catalog
        .trees()
        .iter()
        .for_each(|tree| linter.shelve(&tree.root, None, !roots.is_empty()));
    let mut index = 0;
    while index < linter.shelves.len().min(TREE_LIMIT) {
        linter.read(index, progress);
        index += 1;
    }
    graph::check(&mut linter);
    linter.check_roots();
    let checked = linter
        .modules
        .iter()
        .filter(|module| !linter.shelves[module.shelf].is_outside);
    let files = checked.map(|module| module.file.path.clone()).collect();
    (linter.findings, files)
}

impl Linter<'_> {
    fn report(&mut self, is_error: bool, check: &'static str, what: Diagnostic) {
        self.findings.push(Finding {
            is_error,
            check,
            what,
        });
    }

    fn shelve(&mut self, root: &Path, opener: Option<usize>, is_outside: bool) {
        let tree = self.catalog.tree(root);
        if self
            .shelves
            .iter()
            .all(|shelf| !Rc::ptr_eq(&shelf.tree, &tree))
        {
            self.shelves.push(Shelf {
                tree,
                opener,
                is_outside,
            });
        }
    }

    /// The modules that open the way to a shelf, the outermost first.
    fn route(&self, shelf: usize) -> Vec<&Module> {
        let opener = |shelf: usize| self.shelves[shelf].opener.map(|index| &self.modules[index]);
        let mut route: Vec<_> =
            std::iter::successors(opener(shelf), |module| opener(module.shelf)).collect();
        route.reverse();
        route
    }

    fn joined(&self, shelves: impl Iterator<Item = usize>) -> Value {
        shelves
            .map(|index| self.shelves[index].tree.root.as_os_str().as_bytes())
            .collect::<Vec<_>>()
            .join(&b':')
            .into()
    }

    fn try_to_load(&self, module: &Module) -> Result<()> {
        let ids: Vec<_> = self
            .route(module.shelf)
            .into_iter()
            .chain([module])
            .map(|step| step.file.id.clone())
            .collect();
        let first = self
            .route(module.shelf)
            .first()
            .map_or(module.shelf, |opener| opener.shelf);
        let others = (0..self.shelves.len())
            .filter(|index| self.shelves[*index].opener.is_none() && *index != first);
        (self.trial)(&self.joined([first].into_iter().chain(others)), &ids)
    }

    fn read(&mut self, shelf: usize, progress: Progress) {
        let (tree, is_outside, mut files) = (
            self.shelves[shelf].tree.clone(),
            self.shelves[shelf].is_outside,
            Vec::new(),
        );
        tree.files(self.catalog, "", &mut files);
        let jobs: Vec<_> = files
            .iter()
            .map(|file| (file.path.clone(), file.id.to_string(), file.id.name().len()))
            .collect();
        let summaries = self.catalog.for_each_file(
            (self.catalog.env(), &Default::default()),
            &jobs,
            progress,
            |catalog, (path, full, name_len)| {
                Summary::of(
                    catalog,
                    &ModuleFile::new(ModuleId::split_at(full, *name_len), path.clone()),
                )
            },
        );
        let opened: Vec<_> = summaries
            .iter()
            .flatten()
            .flat_map(|summary| &summary.opens)
            .map(|root| crate::catalog::normal(root))
            .collect();
        // A folder that a module opens is a tree of its own, and not names of this one.
        let is_in_inner_tree = |file: &ModuleFile| {
            opened.iter().any(|root| {
                *root != tree.root && root.starts_with(&tree.root) && file.path.starts_with(root)
            })
        };
        for (file, summary) in files
            .into_iter()
            .zip(summaries)
            .filter(|(file, _)| !is_in_inner_tree(file))
        {
            let Some(summary) = summary else { continue };
            summary
                .opens
                .iter()
                .for_each(|root| self.shelve(root, Some(self.modules.len()), is_outside));
            if summary.is_open_to_all && !is_outside {
                self.report_writable(&file.path);
            }
            for warning in summary.warnings.iter().filter(|_| !is_outside) {
                self.report(false, "literal", warning.clone());
            }
            self.modules.push(Module {
                file,
                shelf,
                summary,
            });
        }
    }

    fn report_writable(&mut self, path: &Path) {
        let fault = Diagnostic::refused(
            "anyone can write to it, and so run code as whoever loads a module",
        );
        self.report(
            true,
            "writable",
            fault
                .at(path, None)
                .hint(format!("chmod o-w {}", path.display())),
        );
    }

    fn check_roots(&mut self) {
        let mut missing: BTreeMap<PathBuf, Vec<(Rc<ModuleFile>, PathBuf)>> = BTreeMap::new();
        for module in self
            .modules
            .iter()
            .filter(|module| !self.shelves[module.shelf].is_outside)
        {
            let Some((root, top)) = &module.summary.missing_root else {
                continue;
            };
            missing
                .entry(top.clone())
                .or_default()
                .push((module.file.clone(), root.clone()));
        }
        for (top, modules) in missing {
            let said =
                |text: String, file: &ModuleFile| Diagnostic::refused(text).at(&file.path, None);
            if modules.len() > ROOTS_TOLD_APART {
                let text = format!(
                    "{} does not exist, and holds the roots of this module and {} more",
                    top.display(),
                    modules.len() - 1
                );
                self.report(false, "root", said(text, &modules[0].0));
            } else {
                modules.iter().for_each(|(file, root)| {
                    self.report(
                        false,
                        "root",
                        said(
                            format!("its root, {}, does not exist", root.display()),
                            file,
                        ),
                    )
                });
            }
        }
    }
}

fn is_open_to_all(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.mode() & 0o002 != 0)
}
