//! Dependencies that are missing, or that cannot all be loaded together.
//!
//! Loading each of 20,000 modules would take minutes, so their graph is walked. Only where it leaves a doubt, as when a
//! version could be chosen otherwise, is a module really loaded.

use std::path::Path;
use std::rc::Rc;

use foldhash::HashMap;

use super::Linter;
use crate::diagnostic::{Category, Diagnostic};
use crate::modulefile::ModuleFile;
use crate::name::{Fit, Request};
use crate::solve::Universe;

/// The modules that would meet a need, the best first.
struct Edge {
    targets: Vec<usize>,
    line: Option<u32>,
}

pub(super) fn check(linter: &mut Linter) {
    let edges = resolve(linter);
    let mut numbers = HashMap::default();
    let mut number = |name| {
        let next = numbers.len();
        *numbers.entry(name).or_insert(next)
    };
    let names: Vec<usize> = linter
        .modules
        .iter()
        .map(|module| number(module.file.id.name().to_owned()))
        .collect();
    let mut walk = Walk {
        edges: &edges,
        names: &names,
        chosen: vec![None; numbers.len()],
        order: Vec::new(),
    };
    for index in 0..linter.modules.len() {
        let module = &linter.modules[index];
        if linter.shelves[module.shelf].is_outside {
            continue;
        }
        let at = |error: Diagnostic| match &error.place {
            Some(place) if place.file == module.file.path => error,
            _ => Diagnostic::new(error.category, error.to_string())
                .hint(error.hint.clone())
                .at(&module.file.path, None),
        };
        let finding = match (&module.summary.fault, walk.clash_below(index)) {
            // A call of a function that does not exist comes with a hint, and no variable would mend it.
            (Some(fault), _) if !module.summary.lacks_a_variable || fault.hint.is_some() => {
                Some((true, "syntax", at(fault.clone())))
            }
            (Some(_), _) => linter.try_to_load(module).err().map(|error| {
                (
                    error.category == Category::Refused
                        && error.missing.is_some()
                        && error.chain.len() == 1,
                    "load",
                    at(error),
                )
            }),
            _ if walk
                .order
                .iter()
                .any(|(member, _)| linter.modules[*member].summary.unloads) =>
            {
                None
            }
            (_, Some(clash)) if walk.is_forced(linter) => {
                Some((true, "clash", walk.explain(linter, index, clash)))
            }
            (_, clash) if clash.is_some() || walk.has_rivals(linter) => linter
                .try_to_load(module)
                .err()
                .filter(|error| error.category == Category::Refused)
                .map(|error| (true, "clash", at(error))),
            _ => None,
        };
        finding
            .into_iter()
            .for_each(|(is_error, check, what)| linter.report(is_error, check, what));
    }
}

/// Reports the needs that nothing meets, and checks the rules, each with its shelf's MODULEPATH.
fn resolve(linter: &mut Linter) -> Vec<Vec<Edge>> {
    let catalog = linter.catalog;
    let files: Vec<_> = linter
        .modules
        .iter()
        .map(|module| module.file.clone())
        .collect();
    let by_path: HashMap<&Path, usize> = files.iter().map(|file| &*file.path).zip(0..).collect();
    let mut edges = Vec::new();
    for shelf in 0..linter.shelves.len() {
        // A dependency may open the tree of the next, so all trees count; those on the way here come first.
        let route: Vec<_> = linter
            .route(shelf)
            .iter()
            .rev()
            .map(|opener| opener.shelf)
            .collect();
        catalog.set_modulepath(Some(
            linter.joined(
                [shelf]
                    .into_iter()
                    .chain(route)
                    .chain(0..linter.shelves.len()),
            ),
        ));
        let (tree, is_outside) = (
            linter.shelves[shelf].tree.clone(),
            linter.shelves[shelf].is_outside,
        );
        if !is_outside {
            linter.check_folder(&tree, "");
        }
        let mut missing = Vec::new();
        for module in linter.modules[edges.len()..]
            .iter()
            .take_while(|module| module.shelf == shelf)
        {
            let mut own = Vec::new();
            for need in &module.summary.needs {
                let requests: Vec<Request> = need
                    .any_of
                    .iter()
                    .filter_map(|text| text.parse().ok())
                    .collect();
                let meanings: Vec<_> = requests
                    .iter()
                    .filter_map(|request| catalog.meaning_anywhere(request).ok())
                    .collect();
                let mut found = meanings
                    .iter()
                    .flat_map(|meaning| &meaning.files)
                    .peekable();
                if found.peek().is_none() && !is_outside {
                    let hint = requests
                        .first()
                        .filter(|_| missing.len() < 100)
                        .and_then(|request| catalog.missing(request).hint.take());
                    let fault = Diagnostic::refused(format!(
                        "it needs {}, which does not exist",
                        need.any_of.join(" or ")
                    ));
                    missing.push(
                        fault
                            .at(&module.file.path, need.line)
                            .hint(hint.filter(|hint| !hint.contains("spider"))),
                    );
                }
                if !is_outside
                    && found.peek().is_some()
                    && found.clone().all(|file| catalog.forbidden(file).is_some())
                {
                    let fault = Diagnostic::refused(format!(
                        "it needs {}, which is forbidden",
                        need.any_of.join(" or ")
                    ));
                    missing.push(fault.at(&module.file.path, need.line));
                }
                // Conflicts among modules that are loaded together are found by the walk.
                let is_excluded = |file: &Rc<ModuleFile>| {
                    let mut conflicts = module
                        .summary
                        .conflicts
                        .iter()
                        .filter_map(|text| text.parse::<Request>().ok());
                    conflicts.any(|conflict| conflict.fit(&file.id, catalog.order()) == Fit::Sure)
                };
                if !is_outside
                    && !need.is_loaded
                    && found.peek().is_some()
                    && found.clone().all(is_excluded)
                {
                    let fault = format!(
                        "it needs {}, and conflicts with it",
                        need.any_of.join(" or ")
                    );
                    missing.push(Diagnostic::refused(fault).at(&module.file.path, need.line));
                }
                let targets: Vec<_> = found
                    .filter_map(|file| by_path.get(&*file.path).copied())
                    .collect();
                own.extend((need.is_loaded && !targets.is_empty()).then_some(Edge {
                    targets,
                    line: need.line,
                }));
            }
            edges.push(own);
        }
        missing
            .into_iter()
            .for_each(|fault| linter.report(true, "dependency", fault));
    }
    edges
}

/// A module with the one that needs it, and the index of that edge.
type Link = (usize, Option<(usize, usize)>);

/// One module's dependencies, depth first, taking the best version of each.
struct Walk<'a> {
    edges: &'a [Vec<Edge>],
    /// For each module, the number of its name.
    names: &'a [usize],
    /// For each name, its place in `order`.
    chosen: Vec<Option<usize>>,
    order: Vec<Link>,
}

impl Walk<'_> {
    /// The first module that is a second version of its name.
    fn clash_below(&mut self, root: usize) -> Option<Link> {
        self.order
            .drain(..)
            .for_each(|(module, _)| self.chosen[self.names[module]] = None);
        let mut waiting: Vec<Link> = vec![(root, None)];
        while let Some((module, by)) = waiting.pop() {
            let is_chosen = |target: &usize| {
                self.chosen[self.names[*target]].is_some_and(|at| self.order[at].0 == *target)
            };
            match self.chosen[self.names[module]] {
                _ if by.is_some_and(|(holder, edge)| {
                    self.edges[holder][edge].targets.iter().any(is_chosen)
                }) =>
                {
                    continue;
                }
                // A script that loads another version of its own name is a signpost to that one.
                Some(0) if by.is_some_and(|(holder, _)| holder == root) => return None,
                Some(_) => return Some((module, by)),
                None => self.chosen[self.names[module]] = Some(self.order.len()),
            }
            self.order.push((module, by));
            waiting.extend(
                self.edges[module]
                    .iter()
                    .enumerate()
                    .rev()
                    .map(|(index, edge)| (edge.targets[0], Some((module, index)))),
            );
        }
        None
    }

    /// Whether there was no choice to make on the way.
    fn is_forced(&self, linter: &Linter) -> bool {
        self.order.iter().all(|(module, _)| {
            self.edges[*module]
                .iter()
                .all(|edge| edge.targets.len() == 1)
                && linter.shelves[linter.modules[*module].shelf]
                    .opener
                    .is_none()
        })
    }

    /// Whether some of the modules conflict, or share a family.
    fn has_rivals(&self, linter: &Linter) -> bool {
        let members = || {
            self.order
                .iter()
                .map(|(module, _)| &linter.modules[*module])
        };
        members()
            .filter(|one| !one.summary.conflicts.is_empty() || !one.summary.families.is_empty())
            .any(|one| {
                let conflicts: Vec<Request> = one
                    .summary
                    .conflicts
                    .iter()
                    .filter_map(|text| text.parse().ok())
                    .collect();
                members()
                    .filter(|other| other.file.path != one.file.path)
                    .any(|other| {
                        conflicts.iter().any(|request| {
                            request.fit(&other.file.id, linter.catalog.order()) != Fit::No
                        }) || other
                            .summary
                            .families
                            .iter()
                            .any(|family| one.summary.families.contains(family))
                    })
            })
    }

    fn explain(&self, linter: &Linter, root: usize, second: Link) -> Diagnostic {
        let link_of = |module: usize| self.chosen[self.names[module]].map(|at| self.order[at]);
        let chain = |end: Link| {
            let mut links: Vec<_> =
                std::iter::successors(Some(end), |(_, by)| link_of((*by)?.0)).collect();
            links.reverse();
            links
        };
        let (id, sides) = (
            |module: usize| linter.modules[module].file.id.full(),
            [link_of(second.0).unwrap_or(second), second].map(chain),
        );
        let line = sides[1]
            .get(1)
            .and_then(|(_, by)| self.edges[root][by.as_ref()?.1].line);
        let [first, other] = [0, 1].map(|side| id(sides[side][sides[side].len() - 1].0));
        Diagnostic::refused(format!("{} needs both {first} and {other}", id(root)))
            .chain(sides.iter().map(|side| {
                side.iter()
                    .map(|(module, _)| id(*module))
                    .collect::<Vec<_>>()
                    .join(" -> ")
            }))
            .at(&linter.modules[root].file.path, line)
    }
}
