//! Former names of the catalog's items. Delete this file once nothing uses them.

use std::rc::Rc;
use std::sync::Arc;

use super::{Catalog, Extension, Programs, Tree};
use crate::config::Marker;
use crate::env::Environment;
use crate::lang::CommandMemo;
use crate::modulefile::ModuleFile;
use crate::parallel::{self, Threads};

#[deprecated = "use `parallel::Progress`"]
pub type Progress<'a> = parallel::Progress<'a>;

#[deprecated = "use `parallel::Threads::for_jobs`"]
pub fn thread_count(items: usize, per_thread: usize) -> usize {
    Threads::for_jobs(items, per_thread).count()
}

pub struct Contents {
    pub files: Vec<(String, usize)>,
    pub folders: Vec<String>,
    pub markers: Vec<Marker>,
    pub default_link: Option<String>,
    pub has_dangling_link: bool,
}

impl Tree {
    #[deprecated = "use `listing`"]
    pub fn contents(&self, catalog: &Catalog, name: &str) -> Option<Rc<Contents>> {
        let listing = self.listing(catalog, name)?;
        let mut files = Vec::new();
        for file in &listing.files {
            let position = Extension::all().position(|other| other == file.extension)?;
            files.push((file.stem.clone(), position));
        }
        Some(Rc::new(Contents {
            files,
            folders: listing.subdirectories.clone(),
            markers: listing.markers.clone(),
            default_link: listing.default_link.clone(),
            has_dangling_link: listing.has_dangling_link(),
        }))
    }

    #[deprecated = "use `files_below`"]
    pub fn files(&self, catalog: &Catalog, name: &str, found: &mut Vec<Rc<ModuleFile>>) {
        found.append(&mut self.files_below(catalog, name));
    }
}

impl Catalog {
    #[deprecated = "use `map_files`"]
    pub fn for_each_file<J: Sync, R: Send>(
        &self,
        (env, memo): (&Environment, &Arc<CommandMemo>),
        jobs: &[J],
        progress: parallel::Progress,
        work: impl Fn(&Catalog, &J) -> R + Sync,
    ) -> Vec<R> {
        self.map_files_with(Programs::RunOnce(memo.clone()), env, jobs, progress, work)
    }

    #[deprecated = "use `load_warnings`"]
    pub fn warnings_about(&self, file: &ModuleFile) -> Vec<String> {
        let warnings = self.load_warnings(file);
        warnings.iter().map(ToString::to_string).collect()
    }
}
