//! Former names of the catalog's items. Delete this file once nothing uses them.

use super::Catalog;
use crate::modulefile::ModuleFile;

impl Catalog {
    #[deprecated = "use `load_warnings`"]
    pub fn warnings_about(&self, file: &ModuleFile) -> Vec<String> {
        let warnings = self.load_warnings(file);
        warnings.iter().map(ToString::to_string).collect()
    }
}
