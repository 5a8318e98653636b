//! The end of a transaction: the last checks, what to tell the user, and the difference for the shell.

use std::mem::take;
use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;

use rustix::process::{Resource, getrlimit};

use super::{Notice, Session};
use crate::config::Dependent;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Change, Environment, Key, Kind, Value};
use crate::modulefile::{Bond, Directive, Moment};
use crate::name::ModuleId;
use crate::shell::Difference;
use crate::state::{Loaded, State};

/// Linux's limit on `NAME=VALUE`. Past it the shell could start no program, not even rmod.
const VARIABLE_LIMIT: usize = 128 << 10;

pub struct Outcome {
    pub difference: Difference,
    pub notices: Vec<Notice>,
    pub state: State,
    /// The modules that the user's requests came to.
    pub named: Vec<ModuleId>,
    /// Containers, needs and properties, of the modules that the command loaded.
    pub facts: Vec<(ModuleId, Directive)>,
}

/// A variable that lists the active modules, as the older tools keep it.
pub struct List {
    pub variable: &'static str,
    entry: fn(&Loaded) -> &[u8],
}

pub const LISTS: [List; 2] = [
    List {
        variable: "LOADEDMODULES",
        entry: |module| module.id.full().as_bytes(),
    },
    List {
        variable: "_LMFILES_",
        entry: |module| module.file.as_os_str().as_bytes(),
    },
];

impl List {
    pub fn value(&self, active: &[Rc<Loaded>]) -> Option<Value> {
        let entries: Vec<_> = active.iter().map(|module| (self.entry)(module)).collect();
        (!entries.is_empty()).then(|| entries.join(&b':').into())
    }
}

impl Session<'_> {
    pub fn finish(&mut self) -> Result<Outcome> {
        self.check_requirements()?;
        if let Some(lost) = self
            .inactive
            .iter()
            .find(|module| self.named.contains(&module.id))
        {
            let refusal = Diagnostic::refused(format!(
                "cannot load {}: the same command takes its tree off MODULEPATH",
                lost.id
            ));
            self.object(
                refusal.chain(
                    self.replacements
                        .iter()
                        .map(|gone| format!("{} replaces {}", gone.new, gone.old)),
                ),
            )?;
        }
        let inactive = take(&mut self.inactive);
        self.inactive = inactive
            .into_iter()
            .filter(|module| !module.automatic || module.sticky || self.is_wanted(module))
            .collect();
        let mut notices = Vec::new();
        for notice in take(&mut self.notices)
            .into_iter()
            .chain(self.summary().map(Notice::Upheaval))
        {
            if matches!(notice, Notice::Said(_)) || !notices.contains(&notice) {
                notices.push(notice);
            }
        }

        let env = self.catalog.env();
        let mut difference = Difference {
            changes: self.ledger.changes(self.redefine),
            ..Difference::default()
        };
        for (moment, code) in &self.code {
            let place = if *moment == Moment::Before {
                &mut difference.before
            } else {
                &mut difference.after
            };
            place.append(code);
        }
        for list in &LISTS {
            let value = list.value(&self.active);
            if value.as_ref() != env.get(list.variable).filter(|found| !found.is_empty()) {
                difference.changes.push(Change {
                    key: Key::own(list.variable),
                    value,
                });
            }
        }
        let state = State {
            active: self.active.clone(),
            inactive: self.inactive.clone(),
            histories: self.ledger.close(),
        };
        difference.changes.extend(state.write(env));
        check_size(env, &difference.changes)?;
        Ok(Outcome {
            difference,
            notices,
            state,
            named: take(&mut self.named),
            facts: take(&mut self.facts),
        })
    }

    /// Checked at the end, since a later step of the command may mend what an earlier one broke.
    fn check_requirements(&mut self) -> Result<()> {
        self.relink();
        let objects =
            self.catalog.settings().strict || self.dialect().dependent == Dependent::Objects;
        for (holder, index) in self.dangling() {
            let edge = &holder.edges[index];
            let Some(lost) = &edge.target else { continue };
            let was_replaced = self
                .replacements
                .iter()
                .any(|replacement| replacement.old == *lost);
            let was_loaded = was_replaced || self.before.0.iter().any(|module| module.id == *lost);
            // A bundle that merely loads a module does not miss it when the user unloads it.
            let is_loose = matches!(edge.bond, Bond::Load | Bond::Always)
                && self.dialect().tcl_like_lmod
                && !was_replaced;
            match edge.bond {
                Bond::Firm => self.object(self.explain_broken(&holder, edge, lost))?,
                _ if is_loose || !was_loaded => {}
                _ if objects => self.object(self.explain_broken(&holder, edge, lost))?,
                _ => self
                    .notices
                    .push(Notice::Loss(self.explain_loss(&holder, edge, lost))),
            }
            self.edit(&holder.id, |module| module.edges[index].target = None);
        }
        Ok(())
    }

    /// What happened that the user did not ask for.
    fn summary(&self) -> impl Iterator<Item = String> + use<> {
        let (was_active, was_inactive) = &self.before;
        let now = |old: &Loaded| {
            let mut same_name = self
                .active
                .iter()
                .filter(|module| module.id.same_name(&old.id));
            let is_new =
                |module: &&Rc<Loaded>| was_active.iter().all(|other| other.id != module.id);
            same_name
                .clone()
                .find(|module| module.id == old.id)
                .or_else(|| same_name.find(is_new))
        };
        let is_inactive = |old: &Loaded| self.inactive.iter().any(|module| module.id == old.id);
        let (mut replaced, mut reloaded, mut gone) = (Vec::new(), Vec::new(), Vec::new());
        let unmoved = was_active
            .iter()
            .zip(&self.active)
            .take_while(|(old, new)| Rc::ptr_eq(old, new))
            .count();
        for old in &was_active[unmoved..] {
            let replacement = self
                .replacements
                .iter()
                .find(|replacement| replacement.old == old.id);
            match now(old) {
                Some(new) if new.id != old.id => replaced.push(format!("{} => {}", old.id, new.id)),
                Some(new) if new.file != old.file => reloaded.push(old.id.to_string()),
                Some(_) => {}
                None if is_inactive(old) => gone.push(old.id.to_string()),
                None => replaced.extend(replacement.map(|by| format!("{} => {}", old.id, by.new))),
            }
        }
        let back = was_inactive
            .iter()
            .filter_map(|old| now(old))
            .map(|module| module.id.to_string())
            .collect();
        let parts = [
            ("replaced", replaced),
            ("reloaded from another tree", reloaded),
            ("inactive until MODULEPATH reaches them again", gone),
            ("active again", back),
        ];
        parts
            .into_iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(what, names)| format!("{what}: {}", names.join(", ")))
    }
}

fn check_size(env: &Environment, changes: &[Change]) -> Result<()> {
    let size =
        |name: &str, value: Option<&Value>| value.map_or(0, |value| name.len() + value.len() + 2);
    let before: usize = env
        .iter()
        .map(|(name, value)| size(name, Some(value)))
        .sum();
    let mut total = before;
    for Change { key, value } in changes
        .iter()
        .filter(|change| change.key.kind() == Kind::Variable)
    {
        let new = size(key.name(), value.as_ref());
        if new > VARIABLE_LIMIT {
            let message = format!(
                "{key} would take {new} bytes; past {VARIABLE_LIMIT} the shell can start no program"
            );
            return Err(Diagnostic::refused(message).hint("load fewer modules at once".to_owned()));
        }
        total = total + new - size(key.name(), env.get(key.name()));
    }
    // The kernel gives arguments and environment a quarter of the stack, up to 6 MiB. Some is left for arguments.
    let room = || {
        getrlimit(Resource::Stack)
            .current
            .map_or(6 << 20, |stack| (stack / 4).min(6 << 20)) as usize
            * 7
            / 8
    };
    if total > before.max(VARIABLE_LIMIT) && total > room() {
        let message = format!(
            "the environment would take {total} bytes; past {} programs cannot start",
            room()
        );
        return Err(Diagnostic::refused(message).hint("load fewer modules at once".to_owned()));
    }
    Ok(())
}
