//! Takes over a shell in which an older tool has loaded modules.
//!
//! Their files are evaluated once more, to learn what each did. The ledger is then written as if
//! rmod had loaded them, and the older tool's own records are removed.

mod foreign;
mod history;
mod learn;
mod modulepath;
mod tool;
mod turn;
mod undo;

use std::rc::Rc;

use super::Session;
use crate::catalog::Catalog;
use crate::env::{Key, Kind, Op, Value};
use crate::state::State;
use learn::Steps;
pub use tool::{FormerTool, OlderTool, Presence, ToolRecord};
use turn::Turn;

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
