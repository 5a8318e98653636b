//! The reverse maps, by which XALT tells which module a program or a library came from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde::Serialize;

use super::module::Module;
use crate::compat::lmod::companions::error::Error;
use crate::diagnostic::Result;
use crate::lang::Data;
use crate::ops::context::Context;
use crate::ops::names::path_text;

/// Paths that start with these belong to the system, unless the site's hook says otherwise.
const SYSTEM_PATHS: [&str; 7] = [
    "/bin",
    "/sbin",
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/usr/local/share/bin",
    "/opt/local/bin",
];

/// Every route's name starts with this word, which alone names the empty route.
const NO_ROUTE: &str = "default";

/// The directories that exist and that modules name, each with its module.
pub struct ReverseMap<'a> {
    pub owners: BTreeMap<String, Owner<'a>>,
}

/// The module that a directory belongs to.
#[derive(Clone, Serialize)]
pub struct Owner<'a> {
    /// The routes to the modules that name the directory, such as `default:gcc/12`.
    flavor: BTreeSet<String>,
    /// `bin`, `lib` or `dir`.
    kind: &'static str,
    #[serde(rename = "moduleFn")]
    file: &'a str,
    pkg: &'a str,
}

/// The starts of the paths that a site wants in the map, and of those that it does not.
struct Filter {
    kept: Vec<String>,
    ignored: Vec<String>,
}

impl<'a> ReverseMap<'a> {
    /// If several modules name a directory, the first of them owns it.
    pub fn new(cx: &Context, modules: &'a [Module]) -> Result<Self> {
        let filter = Filter::of_site(cx)?;
        let mut map = ReverseMap {
            owners: BTreeMap::new(),
        };
        for module in modules {
            let facts = &module.facts;
            let kinds = [
                ("bin", &facts.programs),
                ("lib", &facts.libraries),
                ("dir", &facts.directories),
            ];
            for (kind, paths) in kinds {
                for path in paths.keys() {
                    if is_own(module, path) && filter.admits(path) && Path::new(path).is_dir() {
                        map.add(module, kind, path);
                    }
                }
            }
        }
        Ok(map)
    }

    fn add(&mut self, module: &'a Module, kind: &'static str, path: &str) {
        let owner = self.owners.entry(path.to_owned()).or_insert(Owner {
            flavor: BTreeSet::new(),
            kind,
            file: &module.file,
            pkg: &module.full_name,
        });
        for route in &module.routes {
            let route = route.join(":");
            owner.flavor.insert(format!("{NO_ROUTE}:{route}"));
        }
        if module.routes.is_empty() {
            owner.flavor.insert(NO_ROUTE.to_owned());
        }
        // A running program knows only its resolved path.
        if let Ok(real) = fs::canonicalize(path) {
            let owner = owner.clone();
            self.owners.insert(path_text(&real), owner);
        }
    }

    /// Each directory's module, with its first route in brackets.
    pub fn for_xalt(&self) -> BTreeMap<&str, String> {
        let mut names = BTreeMap::new();
        for (path, owner) in &self.owners {
            let first = owner.flavor.first().and_then(|name| name.split_once(':'));
            let name = match first {
                Some((_, route)) => format!("{}({route})", owner.pkg),
                None => owner.pkg.to_owned(),
            };
            names.insert(path.as_str(), name);
        }
        names
    }

    /// The names of the libraries in the map's directories of libraries.
    pub fn libraries(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for (path, _) in self.owners.iter().filter(|(_, owner)| owner.kind == "lib") {
            for entry in fs::read_dir(path).into_iter().flatten().flatten() {
                let name = entry.file_name().to_string_lossy().into_owned();
                if [".a", ".so", ".dylib"]
                    .iter()
                    .any(|end| name.ends_with(end))
                {
                    names.insert(name);
                }
            }
        }
        names
    }
}

/// A module that names its own directories owns nothing outside them.
fn is_own(module: &Module, path: &str) -> bool {
    let directories = &module.facts.directories;
    directories.is_empty() || directories.keys().any(|start| path.starts_with(start))
}

impl Filter {
    fn of_site(cx: &Context) -> Result<Self> {
        let hook = "reverseMapPathFilter";
        let Some(answer) = cx.catalog().call_hook(hook, &[])? else {
            return Ok(Filter {
                kept: Vec::new(),
                ignored: SYSTEM_PATHS.map(String::from).into(),
            });
        };
        let [Data::List(kept), Data::List(ignored), ..] = &answer.results[..] else {
            let expected = "two lists";
            return Err(Error::HookAnswer { hook, expected }.into());
        };
        Ok(Filter {
            kept: kept.iter().filter_map(Data::text).collect(),
            ignored: ignored.iter().filter_map(Data::text).collect(),
        })
    }

    fn admits(&self, path: &str) -> bool {
        let starts_with_any =
            |starts: &[String]| starts.iter().any(|start| path.starts_with(start));
        starts_with_any(&self.kept) || !starts_with_any(&self.ignored)
    }
}
