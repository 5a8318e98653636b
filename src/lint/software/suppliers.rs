//! Finds the modules that have a library.

use foldhash::HashMap;

use crate::lint::site::Site;

/// Looks for each library only once, however many modules lack it.
pub struct Suppliers<'a> {
    site: &'a Site,
    found: HashMap<String, Vec<String>>,
}

impl<'a> Suppliers<'a> {
    pub fn new(site: &'a Site) -> Self {
        let found = HashMap::default();
        Suppliers { site, found }
    }

    /// The full names of the modules that have a library of this name.
    pub fn of(&mut self, library: &str) -> Vec<String> {
        let site = self.site;
        let search = || {
            let mut names = Vec::new();
            for module in &site.modules {
                let mut directories = module.summary.library_directories.iter();
                if directories.any(|directory| directory.join(library).is_file()) {
                    names.push(module.file.id.to_string());
                }
            }
            names.sort();
            names.dedup();
            names
        };
        let entry = self.found.entry(library.to_owned());
        entry.or_insert_with(search).clone()
    }
}
