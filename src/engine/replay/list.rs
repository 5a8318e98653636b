//! A list of modules that is to be loaded again.

use std::rc::Rc;
use std::time::SystemTime;

use foldhash::HashMap;

use super::waivers::waivers_from_record;
use super::wrappers::wrappers_of;
use crate::collection::Waivers;
use crate::modulefile::{ModuleFile, Requirement};
use crate::name::{FirstPartHash, ModuleId, Multimap, Request};
use crate::state::{Edge, Loaded};

/// The modules that a shell had, in their order.
pub struct List {
    members: Vec<Member>,
    pub unlisted: Unlisted,
    /// The places of the members, by the names of their files and of their requests.
    places: Multimap<FirstPartHash, usize>,
}

/// What becomes of a module that a listed script asks for, and that is not on the list.
#[derive(Clone, Copy)]
pub enum Unlisted {
    /// The user must have unloaded it, so it stays out.
    LeftOut,
    /// The members' edges say what the user unloaded, so the file has changed and needs it.
    Loaded,
    /// The list does not say what the user unloaded. Only a file that is newer than it needs more.
    LoadedIfEdited { saved_at: SystemTime },
    /// The members' waivers say what the user unloaded, but not what a guard had passed over.
    LoadedUnlessGuarded { saved_at: SystemTime },
}

/// One module on a list.
pub struct Member {
    /// What to load. It is a full name, unless the list wants today's default.
    pub request: Request,
    /// What the user had asked for, which is asked for again when MODULEPATH changes.
    pub asked: Request,
    pub automatic: bool,
    /// The file that it had been loaded from, if the list says.
    pub former_file: Option<Rc<ModuleFile>>,
    /// What had met its requirements, if the list says.
    pub edges: Vec<Edge>,
    /// The index of the first edge for each requirement.
    edge_indexes: HashMap<Rc<[Request]>, usize>,
    /// Its file had asked what is loaded. This is set only where the list has the edges too.
    pub guarded: bool,
    pub waivers: Waivers,
    /// The other versions whose files had loaded it, with the outermost first.
    pub wrappers: Vec<String>,
    /// The files of those wrappers that are still there.
    pub wrapper_files: Vec<Rc<ModuleFile>>,
    /// The file to load. Without one, the request is met in the usual way when its turn comes.
    pub file: Option<Rc<ModuleFile>>,
}

impl Member {
    pub fn new(request: Request, asked: Request, automatic: bool) -> Self {
        Member {
            request,
            asked,
            automatic,
            former_file: None,
            edges: Vec::new(),
            edge_indexes: HashMap::default(),
            guarded: false,
            waivers: Waivers::default(),
            wrappers: Vec::new(),
            wrapper_files: Vec::new(),
            file: None,
        }
    }

    /// The member that stands for a loaded module.
    pub fn of(module: &Loaded) -> Self {
        let requests = module
            .edges
            .iter()
            .map(|edge| edge.requirement.any_of.clone());
        Member {
            edge_indexes: requests
                .enumerate()
                .rev()
                .map(|(at, key)| (key, at))
                .collect(),
            former_file: Some(Rc::new(module.modulefile())),
            edges: module.edges.clone(),
            guarded: module.guarded,
            waivers: waivers_from_record(module),
            wrappers: wrappers_of(module),
            ..Member::new(module.exactly(), module.asked.clone(), module.automatic)
        }
    }

    pub fn id(&self) -> Option<&ModuleId> {
        self.file.as_ref().map(|file| &file.id)
    }

    /// The edge that the member had for a requirement, wherever in the file that now stands.
    pub fn edge_for(&self, requirement: &Requirement) -> Option<&Edge> {
        Some(&self.edges[*self.edge_indexes.get(&requirement.any_of)?])
    }

    /// Whether the list says that a requirement of the member was not met.
    pub fn goes_without(&self, requirement: &Requirement) -> bool {
        if let Some(edge) = self.edge_for(requirement) {
            return edge.target.is_none();
        }
        let mut waived = self.waivers.requirements.iter();
        waived.any(|text| *text == requirement.to_string())
    }

    fn stands_for(&self, module: &Loaded) -> bool {
        match self.id() {
            Some(id) => {
                *id == module.id || self.wrapper_files.iter().any(|file| file.id == module.id)
            }
            None => self.request == module.asked || self.asked == module.asked,
        }
    }
}

impl List {
    pub fn new(members: Vec<Member>, unlisted: Unlisted) -> Self {
        let mut places = Multimap::with_capacity(members.len());
        for (place, member) in members.iter().enumerate() {
            places.insert(member.request.first_part(), place);
            places.insert(member.asked.first_part(), place);
            for file in member.file.iter().chain(&member.wrapper_files) {
                places.insert(file.id.first_part(), place);
            }
        }
        List {
            members,
            unlisted,
            places,
        }
    }

    pub fn members(&self) -> &[Member] {
        &self.members
    }

    pub fn into_members(self) -> Vec<Member> {
        self.members
    }

    /// The members that may go by any of some names, in order.
    pub fn named(&self, names: impl IntoIterator<Item = FirstPartHash>) -> Vec<&Member> {
        let places = self.places.get_all(names).into_iter();
        places.map(|place| &self.members[place]).collect()
    }

    pub fn has(&self, module: &Loaded) -> bool {
        self.position(module).is_some()
    }

    pub fn member_for(&self, module: &Loaded) -> Option<&Member> {
        Some(&self.members[self.position(module)?])
    }

    pub fn member_with_id(&self, id: &ModuleId) -> Option<&Member> {
        let places = self.places.get(&id.first_part()).iter();
        let mut members = places.map(|&place| &self.members[place]);
        members.find(|member| member.id() == Some(id))
    }

    /// Whether `other` may have been loaded after the file of `module` had started.
    pub fn may_follow(&self, module: &Loaded, other: &Loaded) -> bool {
        let (Some(module), Some(other)) = (self.position(module), self.position(other)) else {
            return false;
        };
        other > module || self.members[other].automatic
    }

    fn position(&self, module: &Loaded) -> Option<usize> {
        let first_under = |name| {
            let mut places = self.places.get(&name).iter().copied();
            places.find(|&place| self.members[place].stands_for(module))
        };
        let names = [module.id.first_part(), module.asked.first_part()];
        names.into_iter().filter_map(first_under).min()
    }
}
