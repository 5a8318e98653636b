//! The modules that are loaded when a search for versions begins.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::engine::Session;
use crate::modulefile::{Bond, Need, Relations};
use crate::name::{FirstPartHash, ModuleId, Multimap, Request};
use crate::state::{Edge, Loaded};

/// The loaded modules, and the trees that they have opened.
pub struct Shell {
    pub modules: Vec<Rc<Loaded>>,
    by_file: HashMap<PathBuf, Rc<Loaded>>,
    /// The places of the modules, by their names and by what they were asked for as.
    by_name: Multimap<FirstPartHash, usize>,
    opened: Vec<(PathBuf, Rc<Loaded>)>,
    /// Whether a module's needs count, or only its name, its conflicts and its families.
    counts_needs: bool,
}

impl Shell {
    /// The shell as a session has it now.
    pub fn of(session: &mut Session) -> Self {
        let modules = session.active().to_vec();
        let by_file = modules
            .iter()
            .map(|module| (module.file.clone(), module.clone()));
        let mut by_name = Multimap::default();
        for (place, module) in modules.iter().enumerate() {
            by_name.insert(module.id.first_part(), place);
            by_name.insert(module.asked.first_part(), place);
        }
        Shell {
            by_name,
            by_file: by_file.collect(),
            opened: session.openings(),
            modules,
            counts_needs: true,
        }
    }

    /// The same shell for a search in which no loaded module can move.
    pub fn frozen(self) -> Self {
        Shell {
            opened: Vec::new(),
            counts_needs: false,
            ..self
        }
    }

    /// The module that was loaded from a file.
    pub fn loaded_from(&self, file: &Path) -> Option<&Rc<Loaded>> {
        self.by_file.get(file)
    }

    /// At least those modules that answer a request, in order.
    pub fn related_to(&self, request: &Request) -> impl Iterator<Item = &Rc<Loaded>> {
        let places = self.by_name.get(&request.first_part()).iter();
        places.map(|&place| &self.modules[place])
    }

    /// The loaded modules without which a tree would leave MODULEPATH.
    pub fn openers_of(&self, tree: &Path) -> impl Iterator<Item = &Rc<Loaded>> {
        let opened = self.opened.iter().filter(move |(root, _)| root == tree);
        opened.map(|(_, module)| module)
    }

    /// The modules that are there for their own sake, and not only for another's.
    pub fn roots(&self) -> impl Iterator<Item = &Rc<Loaded>> {
        let edges = self.modules.iter().flat_map(|module| &module.edges);
        let needed: HashSet<_> = edges.filter_map(|edge| edge.target.as_ref()).collect();
        let modules = self.modules.iter();
        modules.filter(move |module| {
            !module.automatic || module.sticky || !needed.contains(&module.id)
        })
    }

    /// Whether some module has lost one that it needs.
    pub fn is_broken(&self) -> bool {
        let mut edges = self.modules.iter().flat_map(|module| &module.edges);
        edges.any(|edge| edge.target.is_none() && self.is_binding(edge))
    }

    /// What a module did when it was loaded. `of_file` tells of the loads that it skipped then.
    pub fn relations_of(&self, module: &Loaded, of_file: impl FnOnce() -> Relations) -> Relations {
        let conflicts = module
            .conflicts
            .iter()
            .flat_map(|conflict| conflict.any_of.iter());
        let mut relations = Relations {
            needs: Vec::new(),
            conflicts: conflicts.map(|request| request.spec().to_owned()).collect(),
            families: module.families.clone(),
        };
        if self.counts_needs {
            let edges = module.edges.iter().filter(|edge| self.is_binding(edge));
            let edges = edges.filter(|edge| {
                edge.target.is_some() || !module.ties.is_optional(&edge.requirement)
            });
            relations.needs = edges.map(|edge| Need::firm(&edge.requirement)).collect();
        }
        if module.declared {
            return relations;
        }
        // Under Lmod a script's conflicts leave no record, and nor does a load that a guard skipped.
        let mut in_file = of_file();
        // A file that has loaded something unforeseen has taken another branch, and skipped nothing.
        let is_foreseen = |edge: &Edge| in_file.needs.contains(&Need::firm(&edge.requirement));
        let has_skipped = module.guarded && module.edges.iter().all(is_foreseen);
        let is_recorded = |need: &Need| {
            let mut edges = module.edges.iter();
            edges.any(|edge| Need::firm(&edge.requirement).any_of == need.any_of)
        };
        let is_in_play = |need: &Need| need.requests().any(|request| self.has_name(&request));
        in_file.needs.retain(|need| {
            self.counts_needs
                && module.guarded
                && !is_recorded(need)
                && (has_skipped || is_in_play(need))
        });
        in_file.families.clear();
        relations.merge(in_file);
        relations
    }

    /// A bundle does not miss a module that the user has unloaded, unless another has its place.
    fn is_binding(&self, edge: &Edge) -> bool {
        let mut requests = edge.requirement.any_of.iter();
        edge.target.is_some()
            || !matches!(edge.bond, Bond::Load | Bond::Always)
            || requests.any(|request| self.has_name(request))
    }

    /// Whether any version of what a request names is loaded.
    fn has_name(&self, request: &Request) -> bool {
        let named = ModuleId::from_full(request.path());
        let mut ids = self.related_to(request).map(|module| &module.id);
        ids.any(|id| id.same_name(&named) || id.name() == request.path())
    }
}
