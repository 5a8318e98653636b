//! Every module that a load could reach, through any branch of a hierarchy, as the solver sees it.
//!
//! Each module becomes a node when the solver first asks about it. A script's manifest comes from
//! the index, and a module behind another needs one of the modules that open its tree.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;

use super::lessons::Lessons;
use super::shell::Shell;
use crate::catalog::Catalog;
use crate::diagnostic::Result;
use crate::index::{Entry, Hidden, Index, Refreshed, relations_of};
use crate::modulefile::{Manifest, Meaning, ModuleFile, Need, Relations, Requirement};
use crate::name::{Fit, ModuleId, Request, VersionOrder, first_part};
use crate::solve::Universe;
use crate::state::Loaded;

/// A file that changes whenever it is looked at must not keep a search going.
const ROUND_LIMIT: usize = 20;

/// Modules in order of preference.
pub type Nodes = Vec<Rc<Node>>;

/// A node's path, and the index's number for its tree, since a tree can have several views.
type NodeKey = (PathBuf, Option<usize>);

/// The places in a list of entries at which each full name stands.
type Positions = HashMap<String, Vec<usize>>;

/// One module in one tree.
pub struct Node {
    pub id: ModuleId,
    /// What the solver has. A script that loads another version of its name has a name of its own there.
    pub file: Rc<ModuleFile>,
    /// `None` for a file that the index does not list.
    pub entry: Option<Entry>,
    pub loaded: Option<Rc<Loaded>>,
    pub relations: Relations,
    /// A request that means this node alone.
    handle: Request,
    manifest: OnceCell<Rc<Manifest>>,
}

/// The site, for one search or several.
pub struct Site<'a> {
    pub catalog: &'a Catalog,
    pub index: &'a Index<'a>,
    pub shell: &'a Shell,
    pub lessons: &'a Lessons,
    /// The index's entries by the first part of their names.
    entries: HashMap<String, Vec<Entry>>,
    /// For each first part that has been asked about, where each full name is among its entries.
    positions: RefCell<HashMap<String, Positions>>,
    nodes: RefCell<HashMap<NodeKey, Rc<Node>>>,
    by_file: RefCell<HashMap<*const ModuleFile, Rc<Node>>>,
    meanings: RefCell<HashMap<Request, Rc<Meaning>>>,
    /// Thousands of modules have the same needs, which are parsed once.
    requirements: RefCell<HashMap<Vec<String>, Requirement>>,
}

impl<'a> Site<'a> {
    pub fn new(
        catalog: &'a Catalog,
        index: &'a Index<'a>,
        shell: &'a Shell,
        lessons: &'a Lessons,
    ) -> Self {
        let mut entries: HashMap<String, Vec<Entry>> = HashMap::default();
        let all = index.find(Hidden::Include, |_, _| true);
        for run in all.chunk_by(|one, next| first_part(one.full()) == first_part(next.full())) {
            let name = first_part(run[0].full()).to_owned();
            entries.entry(name).or_default().extend_from_slice(run);
        }
        Site {
            catalog,
            index,
            shell,
            lessons,
            entries,
            positions: RefCell::default(),
            nodes: RefCell::default(),
            by_file: RefCell::default(),
            meanings: RefCell::default(),
            requirements: RefCell::default(),
        }
    }

    /// The entries whose names start as `name` does, tree by tree.
    pub fn entries_like(&self, name: &str) -> &[Entry] {
        self.entries
            .get(first_part(name))
            .map_or(&[], Vec::as_slice)
    }

    /// The entries that have this full name, tree by tree.
    pub fn entries_named(&self, full_name: &str) -> Vec<&Entry> {
        let entries = self.entries_like(full_name);
        let mut known = self.positions.borrow_mut();
        let positions = known.entry(first_part(full_name).to_owned()).or_default();
        if positions.is_empty() {
            for (position, entry) in entries.iter().enumerate() {
                let places = positions.entry(entry.full().to_owned()).or_default();
                places.push(position);
            }
        }
        let places = positions.get(full_name).into_iter().flatten();
        places.map(|position| &entries[*position]).collect()
    }

    /// Every entry, in no order.
    pub fn all_entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values().flatten()
    }

    /// The entries that the answers so far rely on.
    pub fn consulted(&self) -> Vec<Entry> {
        let nodes = self.nodes.borrow();
        nodes
            .values()
            .filter_map(|node| node.entry.clone())
            .collect()
    }

    /// The node of an entry.
    pub fn node_of_entry(&self, entry: &Entry) -> Rc<Node> {
        self.make_node(entry.id(), self.index.path(entry), Some(entry))
    }

    /// The node of a file, whether or not the index lists it.
    pub fn node_at(&self, id: &ModuleId, path: &Path) -> Rc<Node> {
        let mut entries = self.entries_named(id.full()).into_iter();
        let entry = entries.find(|entry| self.index.path(entry) == *path);
        self.make_node(id.clone(), path.to_owned(), entry)
    }

    /// The node of a file that the solver has been given.
    pub fn node(&self, file: &ModuleFile) -> Rc<Node> {
        self.by_file.borrow()[&std::ptr::from_ref(file)].clone()
    }

    /// A requirement that is met by these nodes alone.
    pub fn one_of(&self, nodes: &[Rc<Node>]) -> Requirement {
        Requirement {
            any_of: nodes.iter().map(|node| node.handle.clone()).collect(),
            line: None,
        }
    }

    /// The nodes that meet a requirement.
    pub fn meeting(&self, requirement: &Requirement) -> Nodes {
        let meanings = requirement
            .any_of
            .iter()
            .map(|request| self.known_meaning(request));
        let mut nodes = Vec::new();
        for meaning in meanings {
            nodes.extend(meaning.files.iter().map(|file| self.node(file)));
        }
        nodes
    }

    /// What a node needs and excludes.
    pub fn manifest_of(&self, node: &Node) -> Rc<Manifest> {
        let manifest = node
            .manifest
            .get_or_init(|| Rc::new(self.make_manifest(node)));
        manifest.clone()
    }

    fn make_node(&self, id: ModuleId, path: PathBuf, entry: Option<&Entry>) -> Rc<Node> {
        let key = (path, entry.map(Entry::tree_index));
        if let Some(known) = self.nodes.borrow().get(&key) {
            return known.clone();
        }
        let path = &key.0;
        let loaded = self.shell.loaded_from(path).cloned();
        let relations = self.relations(&id, path, entry, loaded.as_deref());
        let solvers_id = if self.loads_own_name(&id, &relations) {
            ModuleId::split_at(id.full(), id.full().len())
        } else {
            id.clone()
        };
        let file = Rc::new(ModuleFile::new(solvers_id, path.clone()));
        // No module's name has a control character in it.
        let handle = format!("\0{}", self.nodes.borrow().len());
        let node = Rc::new(Node {
            id,
            file: file.clone(),
            entry: entry.cloned(),
            loaded,
            relations,
            handle: Request::exactly(&ModuleId::from_full(&handle)),
            manifest: OnceCell::new(),
        });
        self.remember(&node.handle, Request::exactly(&file.id), vec![file.clone()]);
        self.by_file
            .borrow_mut()
            .insert(Rc::as_ptr(&file), node.clone());
        self.nodes.borrow_mut().insert(key, node.clone());
        node
    }

    fn relations(
        &self,
        id: &ModuleId,
        path: &Path,
        entry: Option<&Entry>,
        loaded: Option<&Loaded>,
    ) -> Relations {
        if let Some(learnt) = self.lessons.relations(path) {
            return learnt.clone();
        }
        let of_file = || match entry {
            Some(entry) => self.index.relations(entry),
            None => relations_of(self.catalog, &ModuleFile::new(id.clone(), path.to_owned())),
        };
        match loaded {
            Some(module) => self.shell.relations_of(module, of_file),
            None => of_file(),
        }
    }

    fn loads_own_name(&self, id: &ModuleId, relations: &Relations) -> bool {
        let texts = relations.needs.iter().flat_map(|need| &need.any_of);
        let related = texts.filter(|text| text.starts_with(first_part(id.full())));
        related
            .filter_map(|text| text.parse().ok())
            .any(|request: Request| {
                let is_own_name = ModuleId::from_full(request.path()).same_name(id);
                is_own_name && request.fit(id, self.order()) == Fit::No
            })
    }

    fn make_manifest(&self, node: &Node) -> Manifest {
        let mut depends = Vec::new();
        let openers = self.openers(node);
        if !openers.is_empty() {
            depends.push(self.one_of(&openers));
        }
        for need in &node.relations.needs {
            let requirement = self.requirement(need);
            if !need.is_optional || !self.meeting(&requirement).is_empty() {
                depends.push(self.as_seen_from(node, requirement));
            }
        }
        // Nearly every script conflicts with its own name, which says nothing new.
        let conflicts = node.relations.conflicts.iter();
        let conflicts = conflicts.filter(|conflict| *conflict != node.id.name());
        let requests = conflicts.filter_map(|conflict| conflict.parse::<Request>().ok());
        Manifest {
            depends,
            conflicts: requests.map(Requirement::from).collect(),
            families: node.relations.families.clone(),
            changes_modulepath: false,
        }
    }

    fn requirement(&self, need: &Need) -> Requirement {
        if let Some(known) = self.requirements.borrow().get(&need.any_of) {
            return known.clone();
        }
        let requirement = Requirement {
            any_of: need.requests().collect(),
            line: None,
        };
        let mut requirements = self.requirements.borrow_mut();
        requirements.insert(need.any_of.clone(), requirement.clone());
        requirement
    }

    fn known_meaning(&self, request: &Request) -> Rc<Meaning> {
        if let Some(known) = self.meanings.borrow().get(request) {
            return known.clone();
        }
        let (meant, nodes) = self.look_up(request);
        let files = self
            .loaded_first(nodes)
            .into_iter()
            .map(|node| node.file.clone());
        self.remember(request, meant, files.collect())
    }

    fn remember(
        &self,
        request: &Request,
        meant: Request,
        files: Vec<Rc<ModuleFile>>,
    ) -> Rc<Meaning> {
        let meaning = Rc::new(Meaning {
            request: meant,
            files,
            loose_fit: self
                .catalog
                .settings()
                .dialect
                .categories_load
                .then_some(Fit::Category),
            order: self.order(),
        });
        self.meanings
            .borrow_mut()
            .insert(request.clone(), meaning.clone());
        meaning
    }

    /// The same nodes, with one that is loaded at the front.
    pub fn loaded_first(&self, mut nodes: Nodes) -> Nodes {
        nodes.sort_by_key(|node| node.loaded.is_none());
        nodes
    }
}

impl Universe for Site<'_> {
    fn order(&self) -> VersionOrder {
        self.catalog.order()
    }

    fn meaning(&self, request: &Request) -> Result<Rc<Meaning>> {
        Ok(self.known_meaning(request))
    }

    fn is_modulefile(&self, file: &ModuleFile) -> bool {
        !self.lessons.has_failed(&file.path)
    }

    fn manifest(&self, file: &ModuleFile) -> Option<Rc<Manifest>> {
        Some(self.manifest_of(&self.node(file)))
    }

    fn is_same(&self, one: &ModuleFile, other: &ModuleFile) -> bool {
        std::ptr::eq(one, other)
    }
}

/// Asks a question of the site, and again for as long as a file that the answer relies on has changed.
pub fn checked<T>(
    catalog: &Catalog,
    index: &mut Index,
    shell: &Shell,
    lessons: &Lessons,
    ask: impl Fn(&Site) -> T,
) -> T {
    let mut rounds = 0;
    loop {
        let site = Site::new(catalog, index, shell, lessons);
        let answer = ask(&site);
        let consulted = site.consulted();
        // The process is about to end, and freeing thousands of nodes takes as long as the search.
        std::mem::forget(site);
        rounds += 1;
        if index.refresh(&consulted) == Refreshed::Unchanged || rounds == ROUND_LIMIT {
            return answer;
        }
    }
}
