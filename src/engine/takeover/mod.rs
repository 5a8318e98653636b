//! Takes over a shell in which an older tool has loaded modules.
//!
//! Their files are evaluated once more, to learn what each did. The ledger is then written as if
//! rmod had loaded them, and the older tool's own records are removed.

mod foreign;
mod tool;
mod undo;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::Session;
use super::error::Warning;
use super::family::family_variable;
use super::host::check_edit;
use super::load::is_sticky_tag;
use crate::catalog::Recorder;
use crate::env::{Key, Kind, Op, Owner};
use crate::modulefile::{Bond, Directive, Mode, Requirement};
use crate::name::Request;
use crate::state::{Edge, Loaded};
pub use foreign::foreign_modules_of;
pub use tool::{OlderTool, ToolRecord};

/// What the foreign modules did to each variable and alias, oldest first.
type Steps = BTreeMap<Key, Vec<(Owner, Op)>>;

impl Session<'_> {
    /// Takes over the last `count` active modules, which [`foreign_modules_of`] has found.
    pub fn take_over_from(&mut self, count: usize, tools: &[&dyn OlderTool]) {
        if count == 0 {
            return;
        }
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

        for (key, steps) in steps {
            self.write_history(&key, steps, tools);
        }
        self.remove_bookkeeping(tools);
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
        module.sticky = catalog.tags(&file).iter().any(|tag| is_sticky_tag(tag));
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
            if record.active || record.automatic {
                continue;
            }
            let asked = record.asked.unwrap_or_else(|| Request::exactly(&record.id));
            let owner = self.transaction.new_owner();
            let module = Loaded::new(record.id, PathBuf::new(), asked, owner);
            self.transaction.inactive.push(Rc::new(module));
        }
    }

    /// Writes a history that starts before the modules, and ends at the value that the shell has.
    fn write_history(&mut self, key: &Key, mut steps: Vec<(Owner, Op)>, tools: &[&dyn OlderTool]) {
        let env = self.catalog().env();
        let is_variable = key.kind() == Kind::Variable;
        let present = env.get(key.name()).cloned();
        if is_variable {
            // A value made from the date or a process number comes out differently each time.
            if let (Some((_, Op::Set(last))), Some(present)) = (steps.last_mut(), &present) {
                *last = present.clone();
            }
            let undoing = undo::undoing(env, key, &steps, tools);
            self.ledger.impose(key, undoing);
        }
        for (owner, op) in steps {
            self.ledger.apply(owner, key, op);
        }
        if is_variable {
            self.ledger.impose(key, present.map_or(Op::Unset, Op::Set));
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
