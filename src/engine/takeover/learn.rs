//! Runs the files of the modules that an older tool has loaded, to learn what each did.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::OlderTool;
use super::history::KeySteps;
use crate::catalog::Recorder;
use crate::engine::Session;
use crate::engine::error::Warning;
use crate::engine::family::family_variable;
use crate::engine::host::check_edit;
use crate::engine::modules::ModuleList;
use crate::env::{Key, Kind, Op};
use crate::modulefile::{Bond, Directive, Mode, Requirement};
use crate::name::Request;
use crate::state::{Edge, Loaded};

/// What the foreign modules did to each variable and alias, oldest first.
pub type Steps = BTreeMap<Key, KeySteps>;

impl Session<'_> {
    /// Evaluates the files of the last `count` active modules.
    pub(super) fn learn_modules(&mut self, count: usize, tools: &[&dyn OlderTool]) -> Steps {
        // One host serves all the files, so that each reads what the earlier ones set.
        let mut recorder = Recorder::new(self.catalog(), Mode::Load);
        let mut steps = Steps::new();
        // An older tool may have unloaded what the other modules need.
        self.active.distrust();
        let total = self.active().len();
        for index in total - count..total {
            let mut module = self.evaluate_foreign(index, &mut recorder);
            for directive in std::mem::take(&mut recorder.directives) {
                self.learn(&mut module, directive, &mut steps, tools);
            }
            self.active.replace(index, module);
        }
        self.keep_always_loaded();
        self.take_over_inactive(tools);
        self.before.active = ModuleList::new(self.active.to_vec());
        self.before.inactive = self.inactive.to_vec();
        steps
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

        let has_variants = !module.variants.is_empty();
        recorder.asked = has_variants.then(|| module.exactly().with_variants(&module.variants));
        let evaluation = catalog.languages().observe(&file, recorder);
        if let Err(error) = evaluation.outcome {
            let module = module.id.to_string();
            self.warn(error.also(Warning::NotLoadedByRmod { module }));
        }
        module.has_unload_code = evaluation.effects.has_unload_code();
        module.traces = self.traces_to_keep(&evaluation.effects);
        for tag in [catalog.tags(&file), module.ties.tags.clone()].concat() {
            self.heed_tag(&mut module, &tag);
        }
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
            Directive::Try(requirement, bond) if self.handling().is_some() => {
                module.ties.add_optional(&requirement);
                if self.loaded_meeting(&requirement).is_some() {
                    self.learn_requirement(module, requirement, bond);
                }
            }
            Directive::Provides(names) if self.handling().is_some() && !module.declared => {
                module.ties.provides.extend(names);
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
            Directive::Variant(offer) if module.variants.get(&offer.name).is_none() => {
                module.variants.extend(offer.chosen);
            }
            Directive::Sticky(sticky) => module.sticky |= sticky,
            Directive::Property(name, values) => module.properties.add(&name, &values),
            Directive::RemoveProperty(name, values) => module.properties.remove(&name, &values),
            _ => {}
        }
    }

    fn learn_requirement(&self, module: &mut Loaded, requirement: Requirement, bond: Bond) {
        if matches!(bond, Bond::Lasting | Bond::Alone) {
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
        let catalog = self.catalog();
        for record in tools.iter().flat_map(|tool| tool.records(catalog)) {
            let is_known = self.inactive.versions(&record.id).next().is_some();
            if record.active || record.automatic || is_known {
                continue;
            }
            let asked = record.asked.unwrap_or_else(|| Request::exactly(&record.id));
            let owner = self.transaction.new_owner();
            let module = Loaded::new(record.id, PathBuf::new(), asked, owner);
            self.inactive.push(Rc::new(module));
        }
    }
}
