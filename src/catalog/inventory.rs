//! Describes modules to site code: those that are loaded, and those on MODULEPATH.

use std::rc::Rc;

use foldhash::HashMap;

use super::Catalog;
use crate::modulefile::inventory::{DefaultMark, Entry, Status, When};
use crate::modulefile::{Hiding, ModuleFile, Properties};
use crate::name::{ModuleId, leads};
use crate::state::{Loaded, State};

/// A module's record, as site code is shown it.
pub fn entry(module: &Loaded, status: Status) -> Entry {
    let mut properties = module.properties.clone();
    if module.sticky {
        let (name, value) = Properties::STICKY;
        properties.add(name, value);
    }
    Entry {
        file: module.modulefile(),
        asked: module.asked.path().to_owned(),
        status,
        depth: usize::from(module.automatic),
        dependents: None,
        families: module.families.clone(),
        properties,
    }
}

/// The active modules and then the inactive ones, or only the one with the given name.
pub fn entries(active: &[Rc<Loaded>], inactive: &[Rc<Loaded>], name: Option<&str>) -> Vec<Entry> {
    let is_wanted = |id: &ModuleId| name.is_none_or(|name| id.name() == name);
    let mut dependents: HashMap<&str, usize> = HashMap::default();
    let edges = active.iter().flat_map(|module| &module.edges);
    let targets = edges.filter_map(|edge| edge.target.as_ref());
    for target in targets.filter(|target| is_wanted(target)) {
        *dependents.entry(target.full()).or_default() += 1;
    }

    let mut entries = Vec::new();
    for (modules, status) in [(active, Status::Active), (inactive, Status::Inactive)] {
        for module in modules.iter().filter(|module| is_wanted(&module.id)) {
            let count = dependents.get(module.id.full()).copied();
            entries.push(Entry {
                dependents: count.filter(|_| module.automatic),
                ..entry(module, status)
            });
        }
    }
    entries
}

impl Catalog {
    /// A record that cannot be read is reported by the command itself.
    pub(super) fn state_at_start(&self) -> &State {
        let read = || State::read(self.env()).unwrap_or_default();
        self.hooks.state_at_start.get_or_init(read)
    }

    fn default_mark(&self, file: &ModuleFile) -> Option<DefaultMark> {
        let (directory, _) = file.id.full().rsplit_once('/')?;
        let is_this = |target: &String| leads(target, file.id.full());
        let tree = self.tree(&self.tree_holding(&file.path)?);
        self.marked_default(&tree, directory).filter(is_this)?;

        let global_rules = self.global_rules();
        let mut global_files = global_rules.files.iter();
        let Some(marking) = global_files.find(|rules| rules.defaults_of(directory).any(is_this))
        else {
            return Some(DefaultMark::InTree);
        };
        let home = self.env().get("HOME").map(|home| home.as_path());
        if marking.path.parent() == home {
            return Some(DefaultMark::ByUser);
        }
        Some(DefaultMark::BySite)
    }

    /// How well a module is hidden, and who has made it the default.
    pub fn rating(&self, file: &ModuleFile) -> (Option<Hiding>, Option<DefaultMark>) {
        (self.hiding(file), self.default_mark(file))
    }

    /// The modules that count as loaded outside a session.
    pub(super) fn entries(&self, moment: When, name: Option<&str>) -> Vec<Entry> {
        let start = self.state_at_start();
        match moment {
            When::Start => entries(&start.active, &start.inactive, name),
            When::Now => entries(&self.view.loaded(), &start.inactive, name),
        }
    }
}
