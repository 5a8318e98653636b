//! Finds the converted modules whose whole load may differ from the script's.
//!
//! Really loading each of 20,000 modules twice would take minutes. So the dependencies are first
//! followed on paper. A module is beyond doubt if all that it needs is converted too, and no two
//! of those modules meet.

use foldhash::{HashMap, HashSet};

use crate::config::Dialect;
use crate::env::{IfPresent, Op};
use crate::modulefile::{Bond, Directive};
use crate::name::{ModuleId, Request};

/// What a converted script does that bears on other modules.
pub struct Outline {
    pub module: String,
    needs: Vec<Need>,
    claims: Vec<Claim>,
}

struct Need {
    module: String,
    /// The script loads it again if it is loaded, which moves its path entries. YAML does not.
    reloads: bool,
}

/// A script and its YAML may differ in what they do when two modules of a load claim one thing.
#[derive(PartialEq, Eq, Hash)]
enum Claim {
    Name(String),
    Family(String),
    /// A variable and one of its entries, in a dialect that does not move an entry as YAML does.
    Entry(String, Vec<u8>),
}

impl Outline {
    /// `guarded` are the modules that the script loads only if they are not loaded.
    pub fn new(id: &ModuleId, steps: &[Directive], guarded: &[Request], dialect: &Dialect) -> Self {
        let mut needs = Vec::new();
        let mut claims = HashSet::from_iter([Claim::Name(id.name().to_owned())]);
        let may_reload = dialect.name == Dialect::LMOD.name;
        for step in steps {
            match step {
                Directive::Require(needed, bond) => {
                    needs.extend(needed.any_of.iter().map(|request| Need {
                        module: request.text().to_owned(),
                        reloads: may_reload && *bond == Bond::Load && !guarded.contains(request),
                    }));
                }
                Directive::Family(family) => claims.extend([Claim::Family(family.clone())]),
                Directive::Edit(key, op) if dialect.if_present != IfPresent::Move => {
                    let claim = |entry: &[u8]| Claim::Entry(key.to_string(), entry.to_vec());
                    match op {
                        Op::Add { entries, .. } => claims.extend(entries.iter().map(claim)),
                        Op::Set(value) => claims.extend(value.split(|&b| b == b':').map(claim)),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        Outline {
            module: id.to_string(),
            needs,
            claims: claims.into_iter().collect(),
        }
    }
}

/// The outlines of a tree. A module is known by its position among them.
pub struct Graph<'a> {
    outlines: &'a [Outline],
    /// For each module, where its needs lead. `None` is a module that has no outline.
    edges: Vec<Vec<Option<usize>>>,
    /// For each module, those of its claims that some other module makes too.
    contested: Vec<Vec<&'a Claim>>,
}

/// What the load of one module reaches.
#[derive(Default)]
pub struct Reach {
    /// The converted modules, the first one included.
    pub members: HashSet<usize>,
    /// Those of them that a script loads again when they may be loaded already.
    pub reloaded: Vec<usize>,
    pub is_in_doubt: bool,
}

impl<'a> Graph<'a> {
    /// Ties the modules together by their full names.
    pub fn new(outlines: &'a [Outline]) -> Self {
        let mut positions = HashMap::default();
        let mut claimants: HashMap<&Claim, usize> = HashMap::default();
        for (position, outline) in outlines.iter().enumerate() {
            positions.insert(outline.module.as_str(), position);
            for claim in &outline.claims {
                *claimants.entry(claim).or_default() += 1;
            }
        }
        let target = |need: &Need| positions.get(need.module.as_str()).copied();
        let edges = |one: &Outline| one.needs.iter().map(target).collect();
        let contested = |one: &'a Outline| {
            let claims = one.claims.iter();
            claims.filter(|claim| claimants[claim] > 1).collect()
        };
        Graph {
            outlines,
            edges: outlines.iter().map(edges).collect(),
            contested: outlines.iter().map(contested).collect(),
        }
    }

    /// Follows a module's dependencies.
    pub fn reach(&self, start: usize) -> Reach {
        let mut reach = Reach::default();
        let mut claims = HashSet::default();
        let mut reloaded = HashSet::default();
        let mut met_twice = HashSet::default();
        let mut pending = vec![start];
        while let Some(module) = pending.pop() {
            if !reach.members.insert(module) {
                met_twice.insert(module);
                continue;
            }
            for claim in &self.contested[module] {
                reach.is_in_doubt |= !claims.insert(*claim);
            }
            for (need, target) in self.outlines[module].needs.iter().zip(&self.edges[module]) {
                reach.is_in_doubt |= target.is_none();
                reloaded.extend(target.filter(|_| need.reloads));
                pending.extend(target);
            }
        }
        reach.reloaded.extend(reloaded.intersection(&met_twice));
        reach.is_in_doubt |= !reach.reloaded.is_empty();
        reach
    }

    /// Those of the modules that add an entry to `variable` which another of them adds too.
    pub fn sharing_entries(&self, members: &HashSet<usize>, variable: &str) -> Vec<usize> {
        let shares = |&one: &usize| {
            let others = || members.iter().filter(|&&other| other != one);
            self.contested[one].iter().any(|claim| {
                matches!(claim, Claim::Entry(name, _) if name == variable)
                    && others().any(|&other| self.contested[other].contains(claim))
            })
        };
        members.iter().copied().filter(shares).collect()
    }
}
