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
        let used = whole
            .iter()
            .filter(|tree| !tree.is_empty() && !is_given(tree));
        let given = site.iter().chain(&opened);
        let unused = given.filter(|tree| !has(whole, tree) && !has(closed, tree));
        Trees {
            used: used.cloned().collect(),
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
    pub fn overlay(&self, whole: &[String]) -> Overlay {
        let first_of_site = whole.iter().position(|tree| has(&self.site, tree));
        let (before, after) = whole.split_at(first_of_site.unwrap_or(whole.len()));
        let is_used = |tree: &&String| has(&self.used, tree);
        let mut overlay = Overlay {
            front: before.iter().filter(is_used).cloned().collect(),
            back: after.iter().filter(is_used).cloned().collect(),
            removed: self.unused.clone(),
            foremost: Vec::new(),
        };
        if self.may_lack_opened {
            let others = overlay.front.extract_if(.., |tree| !belongs_to_user(tree));
            overlay.back.splice(..0, others);
        }
        if before.iter().any(|tree| has(&self.opened, tree)) {
            overlay.foremost = before.iter().take_while(is_used).cloned().collect();
        }
        overlay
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
    trees
        .iter()
        .any(|other| Path::new(other) == Path::new(tree))
}

fn belongs_to_user(directory: &str) -> bool {
    let user = rustix::process::geteuid().as_raw();
    std::fs::metadata(directory).is_ok_and(|found| found.uid() == user)
}
