//! The end of a transaction: the last checks, what to tell the user, and the difference.

use foldhash::HashMap;

use super::error::{Error, Evidence};
use super::limits::check_size;
use super::lists::LISTS;
use super::{Notice, Session};
use crate::config::Dependent;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Change, Definitions, Key};
use crate::modulefile::{Bond, Directive, Moment};
use crate::name::ModuleId;
use crate::shell::Difference;
use crate::state::{Edge, Loaded, State};

/// The result of a command that has succeeded.
pub struct Outcome {
    /// What the shell must change. It includes the variables that hold the new state.
    pub difference: Difference,
    pub notices: Vec<Notice>,
    /// An error was reported on the way. The difference holds, and the status is a failure.
    pub has_errors: bool,
    pub state: State,
    /// The modules that the user's requests loaded.
    pub named: Vec<ModuleId>,
    /// The containers, needs and properties of the modules that the command loaded.
    pub facts: Vec<(ModuleId, Directive)>,
}

impl Session<'_> {
    /// Ends the command. The session is of no further use afterwards.
    pub fn finish(&mut self) -> Result<Outcome> {
        self.check()?;
        let mut inactive = self.inactive.to_vec();
        inactive.retain(|module| self.is_worth_keeping(module));
        self.inactive.replace_all(inactive);

        let env = self.catalog().env();
        let mut difference = self.difference();
        let state = State {
            active: self.active.to_vec(),
            inactive: self.inactive.to_vec(),
            histories: self.ledger.close(),
        };
        difference.changes.extend(state.write(env));
        check_size(env, &difference.changes)?;
        let mut notices = self.transaction.notices.oldest_first();
        Ok(Outcome {
            has_errors: notices.any(|notice| matches!(notice, Notice::Error(_))),
            difference,
            notices: self.distinct_notices(),
            state,
            named: self.transaction.named.to_vec(),
            facts: self.transaction.facts.to_vec(),
        })
    }

    /// Fails if the command cannot end as it stands.
    pub fn check(&mut self) -> Result<()> {
        self.deal_with_aftermath()?;
        self.run_unload_hooks()?;
        self.check_requirements()?;
        self.check_named_are_active()
    }

    /// Reports the requirements that the command has broken.
    ///
    /// This waits for the end, because a later step may mend what an earlier one broke.
    fn check_requirements(&mut self) -> Result<()> {
        self.relink();
        let edges = self.dangling_edges();
        for dangling in &edges {
            let edge = dangling.edge();
            if let Some(lost) = &edge.target {
                self.report_broken(&dangling.holder, edge, lost)?;
            }
        }
        self.set_targets(edges.into_iter().map(|edge| (edge, None)).collect());
        Ok(())
    }

    fn report_broken(&mut self, holder: &Loaded, edge: &Edge, lost: &ModuleId) -> Result<()> {
        if edge.bond == Bond::Firm {
            return self.refuse_unless_forced(self.explain_broken(holder, edge, lost));
        }
        let dialect = self.dialect();
        if self.transaction.replacement_of(lost).is_none() {
            // A bundle that merely loads a module does not miss it when the user unloads it.
            let is_bundle = matches!(edge.bond, Bond::Load | Bond::Always) && dialect.tcl_like_lmod;
            if is_bundle || !self.was_active(lost) {
                return Ok(());
            }
        }
        if self.catalog().settings().strict || dialect.dependent == Dependent::Objects {
            return self.refuse_unless_forced(self.explain_broken(holder, edge, lost));
        }
        self.notify(Notice::LostRequirement(
            self.explain_loss(holder, edge, lost),
        ));
        Ok(())
    }

    /// Refuses a command that has made inactive a module that it was asked to load.
    fn check_named_are_active(&mut self) -> Result<()> {
        let transaction = &self.transaction;
        let places = transaction
            .named
            .iter()
            .filter_map(|id| self.inactive.place(id));
        let Some(lost) = places.min().map(|place| &self.inactive[place]) else {
            return Ok(());
        };
        let replacements = transaction.replacements.oldest_first();
        let lines = replacements.map(|one| Evidence::Replaces(&one.new, &one.old).to_string());
        let module = lost.id.to_string();
        let refusal = Diagnostic::from(Error::OwnTreeRemoved { module }).chain(lines);
        self.refuse_unless_forced(refusal)
    }

    /// The notices without repeats. A script may print the same line twice on purpose.
    fn distinct_notices(&self) -> Vec<Notice> {
        let side_effects = self.side_effects().into_iter().map(Notice::SideEffect);
        let given = self.unshown_notices().cloned();
        let mut notices = Vec::new();
        let mut places: HashMap<String, Vec<usize>> = HashMap::default();
        for notice in given.chain(side_effects) {
            let alike = places.entry(notice.text().to_owned()).or_default();
            if notice.is_script_output() || alike.iter().all(|&place| notices[place] != notice) {
                alike.push(notices.len());
                notices.push(notice);
            }
        }
        notices
    }

    /// What the shell must change, apart from the variables that hold the state.
    fn difference(&self) -> Difference {
        let definitions = if self.transaction.redefines_all {
            Definitions::All
        } else {
            Definitions::Touched
        };
        let mut difference = Difference {
            changes: self.ledger.difference(definitions),
            ..Difference::default()
        };
        self.keep_prompts(&mut difference);
        for (moment, code) in self.transaction.code.oldest_first() {
            match moment {
                Moment::Before => difference.before.append(code),
                Moment::After => difference.after.append(code),
            }
        }
        for list in &LISTS {
            let value = list.value(self.active());
            let found = self.catalog().env().get(list.variable);
            if value.as_ref() != found.filter(|found| !found.is_empty()) {
                let key = Key::own(list.variable);
                difference.changes.push(Change { key, value });
            }
        }
        difference
    }
}
