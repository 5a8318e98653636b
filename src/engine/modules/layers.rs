//! A proof that the modules' edges form no cycle, which outlasts most changes to the list.

use std::rc::Rc;

use foldhash::HashMap;

use crate::state::Loaded;

/// A number for each name, such that every edge leads to a higher one.
///
/// It goes by names, so it still holds when a module is loaded again or in another version.
pub(super) struct Layers {
    numbers: HashMap<String, usize>,
}

impl Layers {
    /// Gives `None` if the names form a cycle.
    pub fn of(modules: &[Rc<Loaded>]) -> Option<Self> {
        let mut needs: HashMap<&str, Vec<&str>> = HashMap::default();
        let mut holders: HashMap<&str, usize> = HashMap::default();
        for module in modules {
            let name = module.id.name();
            needs.entry(name).or_default().extend(needed_names(module));
            holders.entry(name).or_default();
            for needed in needed_names(module) {
                *holders.entry(needed).or_default() += 1;
            }
        }

        // A name gets its number once all that need it have theirs.
        let unheld = holders.iter().filter(|(_, count)| **count == 0);
        let mut ready: Vec<&str> = unheld.map(|(name, _)| *name).collect();
        let mut numbers = HashMap::default();
        while let Some(name) = ready.pop() {
            numbers.insert(name.to_owned(), numbers.len());
            for needed in needs.get(name).into_iter().flatten() {
                let count = holders.get_mut(needed)?;
                *count -= 1;
                if *count == 0 {
                    ready.push(needed);
                }
            }
        }
        (numbers.len() == holders.len()).then_some(Layers { numbers })
    }

    /// Whether the proof still holds with this module on the list.
    ///
    /// A new name counts as lower than all others, which is sound while no edge leads to it.
    pub fn allow(&self, module: &Loaded) -> bool {
        let own = self.numbers.get(module.id.name());
        needed_names(module).all(|needed| own < self.numbers.get(needed))
    }
}

fn needed_names(module: &Loaded) -> impl Iterator<Item = &str> {
    let edges = module.edges.iter();
    edges.filter_map(|edge| Some(edge.target.as_ref()?.name()))
}
