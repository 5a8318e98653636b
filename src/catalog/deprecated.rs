//! Former names of the catalog's items. Delete this file once nothing uses them.

use super::Catalog;
use crate::modulefile::ModuleFile;
use crate::parallel::Threads;

#[deprecated = "use `parallel::Threads::for_jobs`"]
pub fn thread_count(items: usize, per_thread: usize) -> usize {
    Threads::for_jobs(items, per_thread).count()
}

impl Catalog {
    #[deprecated = "use `load_warnings`"]
    pub fn warnings_about(&self, file: &ModuleFile) -> Vec<String> {
        let warnings = self.load_warnings(file);
        warnings.iter().map(ToString::to_string).collect()
    }
}
