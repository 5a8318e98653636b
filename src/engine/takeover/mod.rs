//! Takes over a shell in which an older tool has loaded modules.
//!
//! Their files are evaluated once more, to learn what each did. The ledger is then written as if
//! rmod had loaded them, and the older tool's own records are removed.

mod foreign;
mod history;
mod modulepath;
mod tool;
mod turn;
mod undo;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::Session;
use super::error::Warning;
use super::family::family_variable;
use super::host::check_edit;
use super::load::is_sticky_tag;
use crate::catalog::{Catalog, Recorder};
use crate::env::{Key, Kind, Op, Value};
use crate::modulefile::{Bond, Directive, Mode, Requirement};
use crate::name::Request;
use crate::state::{Edge, Loaded, State};
use history::KeySteps;
pub use tool::{FormerTool, OlderTool, Presence, ToolRecord};
use turn::Turn;

/// What the foreign modules did to each variable and alias, oldest first.
type Steps = BTreeMap<Key, KeySteps>;

/// What the older tools have done to a shell that rmod has no record of.
pub struct Takeover<'t> {
    tools: &'t [&'t dyn OlderTool],
    presence: Presence,
    /// How many of the last active modules they have loaded.
    foreign_count: usize,
    turn: Option<Turn>,
}

impl<'t> Takeover<'t> {
    /// Makes the state's list of modules that of the shell. No modulefile is read yet.
    pub fn begin(catalog: &Catalog, state: &mut State, tools: &'t [&'t dyn OlderTool]) -> Self {
        let mut presences = tools.iter().map(|tool| tool.presence(catalog.env()));
        let presence = presences.find(|presence| *presence != Presence::Absent);
        let presence = presence.unwrap_or(Presence::Absent);
        let took_a_turn = presence == Presence::TookATurn;
        let turn = took_a_turn.then(|| turn::catch_up(catalog, state, tools));

        let foreign = foreign::foreign_modules_of(catalog, state, tools);
        let foreign_count = foreign.len();
        state.active.extend(foreign.into_iter().map(Rc::new));
        Takeover {
            tools,
            presence,
            foreign_count,
            turn,
        }
    }
}

impl Session<'_> {
    /// Learns what the older tools' modules did, and removes the tools' own records.
    pub fn take_over(&mut self, takeover: Takeover) {
        let is_untouched = matches!(takeover.presence, Presence::Absent | Presence::Waiting);
        if takeover.foreign_count > 0 || !is_untouched {
            let steps = self.learn_modules(takeover.foreign_count, takeover.tools);
            self.write_histories(steps, &takeover);
        } else if takeover.presence == Presence::Absent {
            return;
        }
        self.remove_bookkeeping(takeover.tools);
    }

    /// Evaluates the files of the last `count` active modules.
    fn learn_modules(&mut self, count: usize, tools: &[&dyn OlderTool]) -> Steps {
        // One host serves all the files, so that each reads what the earlier ones set.
        let mut recorder = Recorder::new(self.catalog(), Mode::Load);
        let mut steps = Steps::new();
        let total = self.active().len();
        for index in total - count..total {
            let mut module = self.evaluate_foreign(index, &mut recorder);
            for directive in std::mem::take(&mut recorder.directives) {
                self.learn(&mut module, directive, &mut steps, tools);
            }
            self.transaction.active[index] = Rc::new(module);
        }
        self.take_over_inactive(tools);
        self.before.active = self.transaction.active.clone();
        self.before.inactive = self.transaction.inactive.clone();
        steps
    }

    fn write_histories(&mut self, mut steps: Steps, takeover: &Takeover) {
        let Takeover { tools, turn, .. } = takeover;
        for key in turn.iter().flat_map(|turn| &turn.disturbed) {
            steps.entry(key.clone()).or_default();
        }
        if let Some(site) = self.recorded_site_modulepath(takeover) {
            let foreign = steps.remove(&self.context.modulepath_key);
            self.take_over_modulepath(&site, foreign.unwrap_or_default(), tools);
        }
        for (key, steps) in steps {
            match turn.as_ref().and_then(|turn| turn.originals.get(&key)) {
                Some(original) if self.is_plain_variable(&key, &steps) => {
                    self.rewrite_history(&key, steps, original.clone(), tools);
                }
                _ if steps.is_empty() => {}
                _ => self.write_history(&key, steps, tools),
            }
        }
    }

    /// The site's MODULEPATH, if a tool has kept one that holds none of rmod's own changes.
    fn recorded_site_modulepath(&self, takeover: &Takeover) -> Option<Value> {
        let has_own_steps = self
            .ledger
            .ops(&self.context.modulepath_key)
            .next()
            .is_some();
        if has_own_steps && takeover.turn.is_none() {
            return None;
        }
        let recorded = |tool: &&dyn OlderTool| tool.site_modulepath(self.catalog());
        let login = self.login_modulepath(self.modulepath().as_ref());
        let from_tool = takeover.tools.iter().find_map(recorded)?;
        Some(login.unwrap_or(from_tool))
    }

    /// Evaluates the file of the active module at `index`. The directives stay in the recorder.
    fn evaluate_foreign(&mut self, index: usize, recorder: &mut Recorder) -> Loaded {
        let catalog = self.catalog();
        let mut module = Loaded::clone(&self.active()[index]);
        let file = module.modulefile();

        // The file sees what the user had loaded before it, as it did the first time.
        let mut seen = self.active()[..index].to_vec();
        seen.retain(|earlier| !earlier.automatic);
        catalog.set_loaded(seen);

        let evaluation = catalog.languages().observe(&file, recorder);
        if let Err(error) = evaluation.outcome {
            let module = module.id.to_string();
            self.warn(error.also(Warning::NotLoadedByRmod { module }));
        }
        module.has_unload_code = evaluation.effects.has_unload_code();
        module.traces = self.traces_to_keep(&evaluation.effects);
        module.sticky |= catalog.tags(&file).iter().any(|tag| is_sticky_tag(tag));
        module
    }

    /// Notes what one directive of a foreign module's file must have done.
    fn learn(
        &mut self,
        module: &mut Loaded,
        directive: Directive,
        steps: &mut Steps,
        tools: &[&dyn OlderTool],
    ) {
        match directive {
            Directive::Edit(key, op) if check_edit(&key, &op).is_ok() => {
                steps.entry(key).or_default().push((module.owner, op));
            }
            Directive::Require(requirement, bond) | Directive::Try(requirement, bond) => {
                self.learn_requirement(module, requirement, bond);
            }
            Directive::Conflict(conflict) if self.dialect().conflicts_last => {
                module.conflicts.push(conflict);
            }
            Directive::Family(family) => {
                for (key, op) in self.family_steps(&family, tools) {
                    steps.entry(key).or_default().push((module.owner, op));
                }
                module.families.push(family);
            }
            Directive::Sticky(sticky) => module.sticky |= sticky,
            Directive::Property(name, values) => module.properties.add(&name, &values),
            Directive::RemoveProperty(name, values) => module.properties.remove(&name, &values),
            _ => {}
        }
    }

    fn learn_requirement(&self, module: &mut Loaded, requirement: Requirement, bond: Bond) {
        if bond == Bond::Lasting {
            return;
        }
        module.declared |= bond == Bond::Firm;
        module.guarded |= bond == Bond::Load;
        module.edges.push(Edge {
            target: self.loaded_meeting(&requirement),
            requirement,
            bond,
        });
    }

    /// The steps that set those of a family's variables that the shell has.
    fn family_steps(&self, family: &str, tools: &[&dyn OlderTool]) -> Vec<(Key, Op)> {
        let catalog = self.catalog();
        let from_hook = catalog.languages().site_package().and_then(|site| {
            let name = site.site_name(&mut Recorder::without_lookups(catalog));
            name.ok().flatten()
        });
        let mut prefixes: Vec<&str> = tools.iter().map(|tool| tool.family_prefix()).collect();
        prefixes.extend(from_hook.as_deref());
        prefixes.extend(catalog.settings().site_name.as_deref());
        prefixes.sort_unstable();
        prefixes.dedup();

        let mut steps = Vec::new();
        for prefix in prefixes {
            let variable = family_variable(prefix, family);
            for name in [format!("{variable}_VERSION"), variable] {
                if let Some(value) = catalog.env().get(&name)
                    && let Ok(key) = Key::new(Kind::Variable, &name)
                {
                    steps.push((key, Op::Set(value.clone())));
                }
            }
        }
        steps
    }

    /// Keeps the modules that the user asked for and that MODULEPATH does not reach.
    fn take_over_inactive(&mut self, tools: &[&dyn OlderTool]) {
        for record in foreign::all_records(self.catalog(), tools) {
            let mut known = self.transaction.inactive.iter();
            let is_known = known.any(|module| module.id.same_name(&record.id));
            if record.active || record.automatic || is_known {
                continue;
            }
            let asked = record.asked.unwrap_or_else(|| Request::exactly(&record.id));
            let owner = self.transaction.new_owner();
            let module = Loaded::new(record.id, PathBuf::new(), asked, owner);
            self.transaction.inactive.push(Rc::new(module));
        }
    }

    fn remove_bookkeeping(&mut self, tools: &[&dyn OlderTool]) {
        let env = self.catalog().env();
        for (name, _) in env.iter() {
            if tools.iter().any(|tool| tool.is_bookkeeping(env, name))
                && let Ok(key) = Key::new(Kind::Variable, name)
            {
                self.ledger.impose(&key, Op::Unset);
            }
        }
    }
}
