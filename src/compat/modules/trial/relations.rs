//! A module's requirements and conflicts, as Environment Modules records them.

use crate::modulefile::Requirement;
use crate::name::Request;
use crate::state::Loaded;

/// Each is the alternatives, joined by `|`. One that is optional starts with the module itself,
/// which is always there to meet it.
pub fn requirements(module: &Loaded) -> Vec<String> {
    let mut items = Vec::new();
    for requirement in all_requirements(module) {
        let mut item = alternatives(&requirement).join("|");
        if module.ties.is_optional(&requirement) {
            item.insert_str(0, &format!("{}|", module.id));
        }
        if !items.contains(&item) {
            items.push(item);
        }
    }
    items
}

/// Two items for each requirement that only certain directories may meet: it, and the directories.
pub fn confinements(module: &Loaded) -> Vec<String> {
    let mut items = Vec::new();
    for requirement in all_requirements(module) {
        let directories = module.ties.directories_for(&requirement).iter();
        let directories: Vec<_> = directories.map(|path| path.to_string_lossy()).collect();
        if !directories.is_empty() {
            items.extend([alternatives(&requirement).join("|"), directories.join("|")]);
        }
    }
    items
}

/// A family's name is another name of each member, so a conflict with it keeps the others out.
pub fn conflicts(module: &Loaded) -> Vec<String> {
    let declared = module.conflicts.iter().flat_map(alternatives);
    declared.chain(module.families.iter().cloned()).collect()
}

fn all_requirements(module: &Loaded) -> impl Iterator<Item = Requirement> {
    let edges = module.edges.iter().map(|edge| edge.requirement.clone());
    edges.chain(module.ties.optional())
}

fn alternatives(requirement: &Requirement) -> Vec<String> {
    requirement.any_of.iter().map(Request::to_string).collect()
}
