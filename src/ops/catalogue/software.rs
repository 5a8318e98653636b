//! Gathers from the index what the catalogue says of each name and version.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use crate::diagnostic::Result;
use crate::index::{Depth, Details, Entry, Hidden, Index, Route};
use crate::modulefile::{Ban, Need};
use crate::name::ModuleId;
use crate::ops::context::Context;
use crate::ops::search::fresh::{Shown, by_name, find_fresh, with_index};
use crate::shell::ShellCode;

/// The titles of the `whatis` lines that give a homepage.
const HOMEPAGE_TITLES: [&str; 4] = ["homepage", "home page", "url", "website"];

/// One name, with its highest version first.
#[derive(Serialize)]
pub struct Software {
    pub name: String,
    pub versions: Vec<Version>,
}

/// One modulefile. A hierarchy may have several of the same version.
#[derive(Serialize)]
pub struct Version {
    module: String,
    /// The version, and the route if there is one.
    label: String,
    is_default: bool,
    state: State,
    /// The command that loads it, for each route.
    lines: Vec<String>,
    pub description: String,
    homepage: String,
    help: String,
    needs: Vec<Need>,
    pub extensions: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Works,
    Forbidden,
    Broken,
}

/// All the visible software, sorted by name.
pub fn gather(cx: &Context) -> Result<Vec<Software>> {
    let state = cx.state()?;
    let loaded: Vec<_> = state
        .active
        .iter()
        .map(|module| module.id.clone())
        .collect();
    Ok(with_index(cx, Depth::Everything, |index| {
        let visible = find_fresh(cx, index, Shown::All, |index| {
            index.find(Hidden::Omit, |_, _| true)
        });
        let everything = index.find(Hidden::Include, |_, _| true);
        let mut hidden: HashSet<&str> = everything.iter().flat_map(names_of).collect();
        for name in visible.iter().flat_map(names_of) {
            hidden.remove(name);
        }
        let mut routes = HashMap::new();
        for entry in &visible {
            let find = || routes_from_login(index, entry, &loaded);
            routes.entry(entry.tree_index()).or_insert_with(find);
        }
        let site = Site {
            cx,
            index,
            hidden,
            routes,
        };
        by_name(&visible)
            .map(|entries| site.software(entries))
            .collect()
    }))
}

/// How many versions there are in all.
pub fn count_modules(software: &[Software]) -> usize {
    software.iter().map(|one| one.versions.len()).sum()
}

fn names_of(entry: &Entry) -> [&str; 2] {
    [entry.name(), entry.full()]
}

/// The reader has not loaded what the catalogue's author has, so no route may count on that.
fn routes_from_login(index: &Index, entry: &Entry, loaded: &[ModuleId]) -> Vec<Route> {
    let mut whole = index.whole_routes(entry);
    if whole.iter().flatten().any(|id| loaded.contains(id)) {
        whole.sort_by_key(Vec::len);
        return whole;
    }
    index.routes(entry)
}

struct Site<'a> {
    cx: &'a Context<'a>,
    index: &'a Index<'a>,
    /// The names and full names that only hidden modules have.
    hidden: HashSet<&'a str>,
    /// The routes to each tree, by its number.
    routes: HashMap<usize, Vec<Route>>,
}

impl Site<'_> {
    /// `entries` are those of one name, with the lowest version first.
    fn software(&self, entries: &[Entry]) -> Software {
        let default = self.default_of(entries);
        let mut first_trees = HashMap::new();
        for entry in entries {
            let key = (entry.full(), self.routes_to(entry));
            let first = first_trees.entry(key).or_insert(usize::MAX);
            *first = entry.tree_index().min(*first);
        }
        let is_shadowed = |entry: &Entry| {
            first_trees[&(entry.full(), self.routes_to(entry))] < entry.tree_index()
        };
        let reachable = entries.iter().rev().filter(|entry| !is_shadowed(entry));
        Software {
            name: entries[0].name().to_owned(),
            versions: reachable
                .map(|entry| self.version(entry, default.as_ref()))
                .collect(),
        }
    }

    fn routes_to(&self, entry: &Entry) -> &[Route] {
        &self.routes[&entry.tree_index()]
    }

    fn needs_no_route(&self, entry: &Entry) -> bool {
        self.routes_to(entry).iter().any(Vec::is_empty)
    }

    /// What the bare name loads. Behind a route there is no one answer.
    fn default_of(&self, entries: &[Entry]) -> Option<ModuleId> {
        let highest = entries.iter().rfind(|entry| self.needs_no_route(entry))?;
        let is_one_tree = entries
            .iter()
            .all(|entry| entry.tree_index() == highest.tree_index());
        if is_one_tree && !entries.iter().any(Entry::has_rules) {
            return Some(highest.id());
        }
        self.cx.catalog().available(&highest.name().parse().ok()?)
    }

    fn version(&self, entry: &Entry, default: Option<&ModuleId>) -> Version {
        let details = self.index.details(entry);
        let routes = self.routes_to(entry);
        let state = if entry.standing().ban == Some(Ban::InForce) {
            State::Forbidden
        } else if details.fault.is_some() {
            State::Broken
        } else {
            State::Works
        };
        Version {
            module: entry.full().to_owned(),
            label: label(entry, routes),
            is_default: self.needs_no_route(entry)
                && default.is_some_and(|id| id.full() == entry.full()),
            state,
            lines: routes.iter().map(|route| load_line(route, entry)).collect(),
            description: details.description().to_owned(),
            homepage: homepage(&details).unwrap_or_default().to_owned(),
            help: details
                .help
                .trim_matches(['\n', '\r'])
                .trim_end()
                .to_owned(),
            needs: self.without_hidden(details.relations.needs),
            extensions: details.provides,
        }
    }

    fn without_hidden(&self, mut needs: Vec<Need>) -> Vec<Need> {
        for need in &mut needs {
            need.any_of
                .retain(|request| !self.hidden.contains(request.replace('@', "/").as_str()));
        }
        needs.retain(|need| !need.any_of.is_empty());
        needs
    }
}

fn label(entry: &Entry, routes: &[Route]) -> String {
    let version = entry.version().unwrap_or(entry.name());
    match routes.first() {
        Some(route) if !route.is_empty() => {
            let modules: Vec<_> = route.iter().map(ModuleId::full).collect();
            format!("{version}, with {}", modules.join(" and "))
        }
        _ => version.to_owned(),
    }
}

fn load_line(route: &[ModuleId], entry: &Entry) -> String {
    let mut line = ShellCode::default();
    line.append(b"module load");
    for module in route {
        line.word(module.full().as_bytes());
    }
    line.word(entry.full().as_bytes());
    String::from_utf8_lossy(line.as_bytes()).into_owned()
}

fn homepage(details: &Details) -> Option<&str> {
    details.whatis.iter().find_map(|line| {
        let (title, text) = line.split_once(':')?;
        let is_homepage = HOMEPAGE_TITLES.contains(&title.trim().to_lowercase().as_str());
        is_homepage.then(|| text.trim())
    })
}
