//! Finds a name that a tree has in another case than it was typed in.

use super::choice::Step;
use super::scope::Scope;
use crate::catalog::join;
use crate::diagnostic::Result;
use crate::modulefile::AliasKind;
use crate::name::Request;

impl Scope<'_> {
    /// The first other spelling of a request that leads anywhere in this tree, and where it leads.
    pub fn step_in_another_case(&self, request: &Request) -> Result<Option<(Request, Step)>> {
        let mut paths = vec![String::new()];
        for typed in request.path().split('/') {
            let longer = paths
                .iter()
                .flat_map(|directory| self.spellings(directory, typed));
            paths = longer.collect();
        }
        let range = request.text().get(request.path().len()..);
        let range = range.filter(|_| request.has_range()).unwrap_or_default();
        for path in paths.iter().filter(|path| *path != request.path()) {
            let respelt: Request = [path, range].concat().parse()?;
            match self.step(&respelt)? {
                Step::Absent => {}
                step => return Ok(Some((respelt, step))),
            }
        }
        Ok(None)
    }

    /// The names that a part may stand for in a directory: first as it was typed, then as the tree
    /// spells it, and then as the tree spells the start of a version.
    fn spellings(&self, directory: &str, typed: &str) -> Vec<String> {
        let parts = self.parts_in(directory, &[AliasKind::Name, AliasKind::Version]);
        let wholes = parts.iter().map(String::as_str);
        let starts = parts.iter().filter_map(|part| part.get(..typed.len()));
        let mut spellings = vec![typed];
        for part in wholes.chain(starts.filter(|_| !directory.is_empty())) {
            if part.eq_ignore_ascii_case(typed) && !spellings.contains(&part) {
                spellings.push(part);
            }
        }
        spellings.iter().map(|part| join(directory, part)).collect()
    }
}
