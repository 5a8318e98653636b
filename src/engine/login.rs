//! Logins, the site's own part of MODULEPATH, and the record of it that a login leaves.

use super::Session;
use crate::env::{Environment, Key, Op, Value, history, split};
use crate::state::State;

/// MODULEPATH as the login found it. Whatever is added later, even by hand, is the user's own.
const LOGIN_PATH: &str = "__RMOD_LOGIN_PATH";

/// When a change is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    Ordinary,
    /// In a login profile. `reset` will come back to the trees that have been used so far.
    Login,
}

impl Session<'_> {
    /// Takes MODULEPATH as it stands for the site's, which `reset` comes back to.
    pub fn begin_login(&mut self) {
        let unchanged = self.modulepath_before_changes();
        let earlier = self.login_modulepath(unchanged.as_ref());
        self.keep_used_trees();
        // A login within a login inherits the user's trees, which do not become the site's.
        if let Some(path) = earlier.or_else(|| self.modulepath()) {
            self.ledger.impose(&Key::own(LOGIN_PATH), Op::Set(path));
        }
    }

    /// The login's MODULEPATH, unless some of that is no longer a part of `modulepath`.
    pub(super) fn login_modulepath(&self, modulepath: Option<&Value>) -> Option<Value> {
        let recorded = self.ledger.variable(LOGIN_PATH)?;
        is_part_of(&recorded, modulepath?).then_some(recorded)
    }

    /// MODULEPATH as it would be with no module loaded, and with no `use` or `unuse`.
    pub(super) fn modulepath_before_changes(&mut self) -> Option<Value> {
        let mark = self.ledger.mark();
        self.ledger
            .cancel(&self.context.modulepath_key, |_, _| true);
        let path = self.modulepath();
        self.ledger.roll_back(mark);
        path
    }
}

/// The site's part of MODULEPATH, in a shell that has this state and these variables.
pub fn site_modulepath(state: &State, env: &Environment) -> Option<Value> {
    let mut histories = state.histories.iter();
    let unchanged = match histories.find(|(key, _)| key.is_variable("MODULEPATH")) {
        Some((key, steps)) => history::value(key, &history::without(key, steps, |_| true)),
        None => env.get("MODULEPATH").cloned(),
    }?;
    let recorded = env.get(LOGIN_PATH);
    let login = recorded.filter(|recorded| is_part_of(recorded, &unchanged));
    Some(login.cloned().unwrap_or(unchanged))
}

fn is_part_of(part: &Value, whole: &Value) -> bool {
    split(part, b":").all(|tree| split(whole, b":").any(|other| other == tree))
}
