//! Writes Lmod's own state and collections during a trial, so that Lmod can take over again.

mod variables;

use std::path::{Path, PathBuf};

use super::collections::{files_to_save, is_fit_name};
use super::state::{STAND_IN_LABEL, TRIAL_MARK, mark_of};
use super::table::{self, Shell, Spacing, commands, to_text};
use crate::catalog::Catalog;
use crate::collection::{Collection, Place, TrialCopy};
use crate::compat::steps::reference_counts;
use crate::config::{installation, whole_file};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest;
use crate::engine::FormerTool;
use crate::env::{Environment, Value};
use crate::lang::Data;
use crate::state::{Loaded, State};

/// Lmod, as the tool that a site may go back to.
pub struct LmodInTrial;

impl FormerTool for LmodInTrial {
    fn name(&self) -> &'static str {
        "Lmod"
    }

    fn foreign_languages(&self) -> &'static str {
        "YAML"
    }

    fn can_read(&self, module: &Loaded) -> bool {
        !module.declared
    }

    fn variables(
        &self,
        catalog: &Catalog,
        state: &State,
        env: &Environment,
    ) -> Result<Vec<(String, Value)>> {
        let mut shell = Shell::new(catalog, state, env);
        for module in state.active.iter().filter(|module| module.declared) {
            let file = write_stand_in(catalog.env(), state, module)?;
            shell.stand_ins.push((module.owner, file));
        }
        let source = to_text(&Data::table(shell.fields()), Spacing::Tight);

        let mut all = table::variables_for(&source);
        all.push((TRIAL_MARK.to_owned(), mark_of(source.as_bytes()).into()));
        all.extend(variables::records(&shell));
        Ok(all)
    }

    /// The entries have no hashes, so Lmod does not check whether a module's `load` lines have changed.
    fn collection(
        &self,
        catalog: &Catalog,
        state: &State,
        _saved: &Collection,
        name: &str,
    ) -> Option<TrialCopy> {
        if !is_fit_name(name) {
            return None;
        }
        let mut fields = Shell::new(catalog, state, catalog.env()).fields();
        fields.push(("mpathRefCountT", modulepath_counts(state)));
        let table = to_text(&Data::table(fields), Spacing::Indented);
        let place = Place {
            env: catalog.env(),
            settings: catalog.settings(),
            languages: catalog.languages(),
        };
        Some(TrialCopy {
            paths: files_to_save(place, name),
            text: format!("-- -*- lua -*-\n-- rmod saved this collection for Lmod.\n{table}"),
        })
    }
}

fn modulepath_counts(state: &State) -> Data {
    let histories = state.histories.iter();
    let of_modulepath = histories.filter(|(key, _)| key.is_variable("MODULEPATH"));
    let counts = of_modulepath.flat_map(|(key, steps)| reference_counts(key, steps));
    Data::table(counts.map(|(tree, count)| (String::from_utf8_lossy(tree), count.into())))
}

/// Writes the Lua file by which Lmod unloads a YAML module. Its name follows from its text.
fn write_stand_in(env: &Environment, state: &State, module: &Loaded) -> Result<PathBuf> {
    let text = commands::stand_in(state, module);
    let name = digest::file_name(STAND_IN_LABEL, text.as_bytes()) + ".lua";
    let install = |path: &Path| {
        if path.is_file() {
            return Ok(());
        }
        whole_file::write(path, text.as_bytes())
    };
    installation::shared_file(env, &name, install)
        .map_err(|error| Diagnostic::io("write", Path::new(&name), error))
}
