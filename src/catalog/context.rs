//! The part of a catalog that is fixed for a whole command.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use jiff::civil::DateTime;

use crate::config::Settings;
use crate::env::Environment;
use crate::lang::{Invocation, Languages};
use crate::machine::{self, User};

/// Who runs the command, where, when, and with which settings.
pub(super) struct Context {
    pub env: Rc<Environment>,
    pub settings: Rc<Settings>,
    pub languages: Languages,
    pub user: Arc<User>,
    time: OnceCell<DateTime>,
}

impl Context {
    /// The threads of one command each have a context, and all of those share `user`.
    pub fn new(
        env: Rc<Environment>,
        settings: Settings,
        invocation: Invocation,
        user: Arc<User>,
    ) -> Self {
        let settings = Rc::new(settings);
        let mut languages = Languages::new(env.clone(), settings.clone(), invocation);
        languages.set_user(user.clone());
        Context {
            env,
            settings,
            languages,
            user,
            time: OnceCell::new(),
        }
    }

    /// Goes on with other settings.
    pub fn set_settings(&mut self, settings: Settings) {
        self.settings = Rc::new(settings);
        self.languages.set_settings(self.settings.clone());
    }

    /// The local time. The clock is read once, so that no rule starts to hold during a command.
    pub fn time(&self) -> DateTime {
        *self.time.get_or_init(machine::local_time)
    }
}
