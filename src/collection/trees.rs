//! Whose each entry of a saved MODULEPATH was, and how the entries combine with today's site.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// Where the entries of a collection's MODULEPATH came from.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Trees {
    /// The site's MODULEPATH on the day of the save.
    pub site: Vec<String>,
    /// The user's own additions, in the order that they had.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub used: Vec<String>,
    /// The entries that the modules added.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub opened: Vec<String>,
    /// The entries of the site or of the modules that the user took away.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unused: Vec<String>,
    /// The tool may not have noted what the modules added, which would then count as used.
    #[serde(skip)]
    pub may_lack_opened: bool,
}

/// What a collection lays over the site's MODULEPATH. Each list is in the order that it is to have.
#[derive(Default)]
pub struct Overlay {
    /// These stand before the site's entries.
    pub front: Vec<String>,
    /// Those of the `front` that also stand before the entries that modules add.
    pub foremost: Vec<String>,
    pub back: Vec<String>,
    pub removed: Vec<String>,
}

impl Trees {
    /// Sorts the entries of a whole MODULEPATH. `closed` has those that modules took away.
    pub fn of(
        whole: &[String],
        site: Vec<String>,
        mut opened: Vec<String>,
        closed: &[String],
    ) -> Self {
        opened.sort();
        opened.dedup();
        let is_given = |tree: &String| has(&site, tree) || has(&opened, tree);
        let mut used = Vec::new();
        for tree in whole {
            if !tree.is_empty() && !is_given(tree) && !has(&used, tree) {
                used.push(tree.clone());
            }
        }
        let given = site.iter().chain(&opened);
        let unused = given.filter(|tree| !has(whole, tree) && !has(closed, tree));
        Trees {
            used,
            unused: unused.cloned().collect(),
            site,
            opened,
            may_lack_opened: false,
        }
    }

    /// Whether the site's MODULEPATH is still the one of the save.
    pub fn has_site(&self, today: &[String]) -> bool {
        let saved = self.site.iter().map(Path::new);
        saved.eq(today.iter().map(Path::new))
    }

    /// The user's own entries, each on the side of the site's that it had in `whole`.
    ///
    /// An entry of the site's that the user had moved to the front is among them, as long as the
    /// site still has it `today`.
    pub fn overlay(&self, whole: &[String], today: &[String]) -> Overlay {
        let is_moved = |tree: &String| self.is_moved_forward(tree, whole);
        let is_in_place = |tree: &String| has(&self.site, tree) && !is_moved(tree);
        let first_of_site = whole.iter().position(is_in_place);
        let (before, after) = whole.split_at(first_of_site.unwrap_or(whole.len()));
        let is_used = |tree: &&String| has(&self.used, tree);
        let leads = |tree: &&String| is_used(tree) || (is_moved(tree) && has(today, tree));
        let mut overlay = Overlay {
            front: before.iter().filter(leads).cloned().collect(),
            back: after.iter().filter(is_used).cloned().collect(),
            removed: self.unused.clone(),
            foremost: Vec::new(),
        };
        if self.may_lack_opened {
            let is_doubtful = |tree: &mut String| !has(today, tree) && !belongs_to_user(tree);
            let others = overlay.front.extract_if(.., is_doubtful);
            overlay.back.splice(..0, others);
        }
        if before.iter().any(|tree| has(&self.opened, tree)) {
            overlay.foremost = before.iter().take_while(leads).cloned().collect();
        }
        overlay
    }

    /// Whether `whole` has an entry of the site's ahead of one that the site had put before it.
    fn is_moved_forward(&self, tree: &str, whole: &[String]) -> bool {
        let (Some(in_site), Some(in_whole)) = (position(&self.site, tree), position(whole, tree))
        else {
            return false;
        };
        let is_behind = |other: &String| position(whole, other) > Some(in_whole);
        !has(&self.opened, tree) && self.site[..in_site].iter().any(is_behind)
    }
}

impl Overlay {
    /// For a collection that does not say whose its entries were. All are kept, but only a
    /// directory that belongs to the user may stand before the site's.
    pub fn by_ownership(whole: &[String], today: &[String]) -> Self {
        let mut overlay = Overlay::default();
        let mut is_past_site = false;
        for tree in whole.iter().filter(|tree| !tree.is_empty()) {
            if has(today, tree) {
                is_past_site = true;
            } else if !is_past_site && belongs_to_user(tree) {
                overlay.front.push(tree.clone());
            } else {
                overlay.back.push(tree.clone());
            }
        }
        overlay
    }

    /// Whether this overlay makes `whole` out of the site's entries.
    pub fn gives(&self, whole: &[String], today: &[String]) -> bool {
        self.front.iter().chain(today).chain(&self.back).eq(whole)
    }
}

/// Whether a list names the directory, whatever its slashes.
pub fn has(trees: &[String], tree: &str) -> bool {
    position(trees, tree).is_some()
}

fn position(trees: &[String], tree: &str) -> Option<usize> {
    let mut paths = trees.iter().map(Path::new);
    paths.position(|other| other == Path::new(tree))
}

fn belongs_to_user(directory: &str) -> bool {
    let user = rustix::process::geteuid().as_raw();
    std::fs::metadata(directory).is_ok_and(|found| found.uid() == user)
}
