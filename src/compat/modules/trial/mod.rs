//! Writes Environment Modules' own state and collections during a trial, so that it can take over
//! again.

mod lists;
mod names;
mod relations;
mod stand_in;
mod values;

use super::collections::{self, INITIAL_STATE};
use super::mark::{self, TRIAL_MARK};
use crate::catalog::Catalog;
use crate::collection::{Collection, Place, TrialCopy};
use crate::diagnostic::Result;
use crate::engine::{FormerTool, site_modulepath};
use crate::env::{Environment, Value};
use crate::state::{Loaded, State};

/// Environment Modules, as the tool that a site may go back to.
pub struct ModulesInTrial;

impl FormerTool for ModulesInTrial {
    fn name(&self) -> &'static str {
        "Environment Modules"
    }

    fn foreign_languages(&self) -> &'static str {
        "YAML or Lua"
    }

    fn can_read(&self, module: &Loaded) -> bool {
        !stand_in::is_needed(module)
    }

    fn variables(
        &self,
        catalog: &Catalog,
        state: &State,
        env: &Environment,
    ) -> Result<Vec<(String, Value)>> {
        let mut all = lists::records(catalog, state);
        all.extend(values::records(state));
        if let Some(files) = stand_in::files(catalog.env(), state)? {
            all.push(("_LMFILES_".to_owned(), files));
        }

        let mut whole = env.clone();
        for (name, value) in &all {
            whole.set(name, Some(value.clone()));
        }
        // Without this, the tool's `reset` would empty MODULEPATH.
        let lacks_initial = env.get(INITIAL_STATE).is_none();
        let initial = lacks_initial.then(|| initial_state(catalog, state, env));
        let mark = mark::of(&whole, initial.as_deref());
        all.push((TRIAL_MARK.to_owned(), mark.into()));
        all.extend(initial.map(|lines| (INITIAL_STATE.to_owned(), lines.into())));
        Ok(all)
    }

    fn collection(
        &self,
        catalog: &Catalog,
        _state: &State,
        saved: &Collection,
        name: &str,
    ) -> Option<TrialCopy> {
        let place = place_of(catalog);
        Some(TrialCopy {
            paths: collections::files_to_save(place, name),
            text: collections::to_text(saved, place),
        })
    }
}

fn place_of(catalog: &Catalog) -> Place<'_> {
    Place {
        env: catalog.env(),
        settings: catalog.settings(),
        languages: catalog.languages(),
    }
}

fn initial_state(catalog: &Catalog, state: &State, env: &Environment) -> String {
    let trees = site_modulepath(state, env);
    let login = collections::of_site(trees.as_ref(), &catalog.settings().default_modules);
    let lines = collections::lines(&login, place_of(catalog));
    let lines: Vec<_> = lines.iter().map(|line| line.replace(':', "<")).collect();
    lines.join(":")
}
