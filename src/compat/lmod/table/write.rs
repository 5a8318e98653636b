//! Makes the table that Lmod would have, had it loaded the modules that rmod has.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::commands::line_for;
use super::facts::{
    conflict, forbidden_state, hidden_state, inherited_files, list_or_nil, properties,
    table_or_nil, trees, user_name,
};
use super::read::ModuleTable;
use super::text::{Spacing, to_text};
use crate::catalog::Catalog;
use crate::compat::steps::steps_of;
use crate::diagnostic::Result;
use crate::engine::{Force, site_modulepath};
use crate::env::{Environment, Owner};
use crate::lang::Data;
use crate::modulefile::{Bond, Trace};
use crate::name::below;
use crate::ops::context::Context;
use crate::state::{Edge, Loaded, State};

const TABLE_VERSION: i64 = 3;

/// A shell that is to be described to Lmod.
pub struct Shell<'a> {
    pub catalog: &'a Catalog,
    pub state: &'a State,
    /// The variables that go with that state.
    pub env: &'a Environment,
    /// For some modules, a file that Lmod is to read in place of the module's own.
    pub stand_ins: Vec<(Owner, PathBuf)>,
}

/// The present shell's table, as `module --mt` prints it.
pub fn pretty_table(cx: &Context) -> Result<String> {
    let state = cx.trial_session(Force::Off)?.finish()?.state;
    let shell = Shell::new(cx.catalog(), &state, cx.env());
    Ok(to_text(&Data::table(shell.fields()), Spacing::Indented))
}

impl<'a> Shell<'a> {
    /// A shell whose modules all go by their own files.
    pub fn new(catalog: &'a Catalog, state: &'a State, env: &'a Environment) -> Self {
        let stand_ins = Vec::new();
        Shell {
            catalog,
            state,
            env,
            stand_ins,
        }
    }

    /// The fields of the shell's table.
    pub fn fields(&self) -> Vec<(&'static str, Data)> {
        let State {
            active, inactive, ..
        } = self.state;
        let mut entries = BTreeMap::new();
        for (module, place) in inactive.iter().zip(active.len() as i64 + 1..) {
            entries.insert(module.id.name(), self.entry(module, "inactive", -place));
        }
        let mut families = BTreeMap::new();
        let mut conflicts = BTreeMap::new();
        for (module, place) in active.iter().zip(1..) {
            let name = module.id.name();
            entries.insert(name, self.entry(module, "active", place));
            for family in &module.families {
                families.insert(family.as_str(), Data::from(name));
            }
            let rivals = module.conflicts.iter().flat_map(|one| one.any_of.iter());
            let rivals = rivals.filter(|rival| !rival.has_range()).map(conflict);
            if let rivals @ Data::List(_) = list_or_nil(rivals) {
                conflicts.insert(name, rivals);
            }
        }
        let modulepath = self.env.text("MODULEPATH").map(trees).unwrap_or_default();
        vec![
            ("MTversion", TABLE_VERSION.into()),
            ("c_rebuildTime", false.into()),
            ("c_shortTime", false.into()),
            ("conflictT", table_or_nil(conflicts)),
            ("depthT", Data::List(Vec::new())),
            ("family", Data::table(families)),
            ("mT", Data::table(entries)),
            ("mpathA", Data::list(modulepath)),
            ("systemBaseMPATH", self.base_modulepath().into()),
        ]
    }

    /// Lmod refuses a collection unless this is what it has found at the start of the shell.
    fn base_modulepath(&self) -> Option<String> {
        if let Some(table) = ModuleTable::of_shell(self.catalog) {
            return table.site_modulepath;
        }
        let path = site_modulepath(self.state, self.env)?;
        Some(trees(&path.to_string()).join(":"))
    }

    fn entry(&self, module: &Loaded, status: &str, place: i64) -> Data {
        let mut stand_ins = self.stand_ins.iter();
        let stand_in = stand_ins.find(|(owner, _)| *owner == module.owner);
        let file = stand_in.map_or(&module.file, |(_, file)| file);
        let steps = steps_of(self.state, module).into_iter();
        let on_modulepath = steps.filter(|(key, _)| key.is_variable("MODULEPATH"));
        let actions = on_modulepath.filter_map(|(key, op)| line_for(key, op));
        Data::table([
            ("actionA", list_or_nil(actions)),
            ("depT", self.dependencies(module)),
            ("depends_on_anyA", self.chosen_alternatives(module)),
            ("fn", file.as_path().into()),
            ("forbiddenT", forbidden_state(module.standing)),
            ("fullName", module.id.full().into()),
            ("loadOrder", place.into()),
            ("mcmdT_64", self.sourced_scripts(module)),
            ("mnameA", inherited_files(module)),
            ("moduleKindT", hidden_state(module.standing)),
            ("propT", properties(module)),
            ("ref_count", self.reference_count(module).into()),
            ("stackDepth", i64::from(module.automatic).into()),
            ("status", status.into()),
            ("userName", user_name(module).into()),
        ])
    }

    /// Whether Lmod counts this edge, and takes the count down when it unloads the holder.
    fn is_counted(&self, edge: &Edge) -> bool {
        match edge.bond {
            Bond::Firm | Bond::Depends => true,
            Bond::Prereq => self.catalog.settings().dialect.prereq_loads,
            Bond::Load | Bond::Always | Bond::Lasting | Bond::Alone => false,
        }
    }

    /// A module that has no count is one that the user or a `load` line has asked for.
    fn reference_count(&self, module: &Loaded) -> Option<i64> {
        let edges = self.state.active.iter().flat_map(|holder| &holder.edges);
        let leads_here = |edge: &&Edge| edge.target.as_ref() == Some(&module.id);
        let edges: Vec<_> = edges.filter(leads_here).collect();
        let count = edges.iter().filter(|edge| self.is_counted(edge)).count();
        let is_in_bundle = edges.iter().any(|edge| edge.bond == Bond::Load);
        (module.automatic && count > 0 && !is_in_bundle).then_some(count as i64)
    }

    /// For each `depends_on_any`, the name that met it.
    fn chosen_alternatives(&self, module: &Loaded) -> Data {
        let has_choice = |edge: &&Edge| self.is_counted(edge) && edge.requirement.any_of.len() > 1;
        let edges = module.edges.iter().filter(has_choice);
        list_or_nil(edges.map(|edge| match &edge.target {
            Some(target) => target.name(),
            None => edge.requirement.any_of[0].path(),
        }))
    }

    /// What Lmod checks in order to warn that a dependency has gone.
    fn dependencies(&self, module: &Loaded) -> Data {
        let mut needed = Vec::new();
        for edge in module.edges.iter().filter(|edge| self.is_counted(edge)) {
            let ([request], Some(target)) = (&*edge.requirement.any_of, &edge.target) else {
                continue;
            };
            let version = match below(request.path(), target.name()).and(target.version()) {
                Some(version) => [("kind", "fixed".into()), ("value", version.into())],
                None => [("kind", "bool".into()), ("value", true.into())],
            };
            let version = Data::table(version);
            let name = target.name().into();
            needed.push(Data::table([("sn", name), ("version", version)]));
        }
        match list_or_nil(needed) {
            Data::Nil => Data::Nil,
            list => Data::table([("depA", list)]),
        }
    }

    /// For each script, its changes as lines of Lua. Lmod keeps all of that in base64.
    fn sourced_scripts(&self, module: &Loaded) -> Data {
        let mut scripts = BTreeMap::new();
        for trace in &module.traces {
            let Trace::Sourced { line, changes } = trace else {
                continue;
            };
            let steps = steps_of(self.state, module);
            let lines = changes.iter().filter_map(|(name, operand)| {
                let same_name = steps.iter().filter(|(key, _)| key.name() == name);
                let mut same = same_name.filter(|(_, op)| op.operand() == operand);
                same.find_map(|(key, op)| line_for(key, op))
            });
            let encoded = lines.map(|line| BASE64_STANDARD.encode(line));
            scripts.insert(BASE64_STANDARD.encode(line), Data::list(encoded));
        }
        table_or_nil(scripts)
    }
}
