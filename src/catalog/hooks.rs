//! Calls the site's hooks at moments when no module is being loaded.

use std::cell::{Cell, OnceCell, RefCell};

use super::{Catalog, Recorder};
use crate::diagnostic::Result;
use crate::lang::{Data, HookAnswer};
use crate::modulefile::{Directive, Host, Mode};
use crate::state::State;

/// What the catalog keeps for the site's hooks.
#[derive(Default)]
pub(super) struct Hooks {
    /// The modules that were loaded when the command began.
    pub state_at_start: OnceCell<State>,
    /// The changes that the site's code asked for as it started.
    first_changes: RefCell<Vec<Directive>>,
    /// The changes that the global rules have asked for.
    pub changes_of_rules: RefCell<Vec<Directive>>,
    /// What hooks and rule files have printed, and the user has not been shown yet.
    output: RefCell<String>,
    /// The hooks that are running. One that looks a module up must not be called again for that.
    running: RefCell<Vec<String>>,
    has_skipped_a_call: Cell<bool>,
}

impl Catalog {
    /// Runs the site's code. What it says and asks for is kept, as a hook's would be.
    pub fn start_site_code(&self) -> Result<()> {
        self.set_loaded(self.state_at_start().active.clone());
        let mut host = Recorder::for_site_code(self);
        let outcome = self.languages().start_site_code(&mut host);
        let changes = self.pass_on_messages(host.directives);
        self.hooks.first_changes.replace(changes);
        outcome
    }

    /// Whether the site has registered a hook. Site code that fails has registered none.
    pub fn has_hook(&self, name: &str) -> bool {
        let Some(site) = self.languages().site_package() else {
            return false;
        };
        let mut host = Recorder::new(self, Mode::Load);
        let answer = site.has_hook(name, &mut host);
        self.pass_on_messages(host.directives);
        answer.unwrap_or(false)
    }

    /// Calls one of the site's hooks. Gives `None` if the site has not registered it.
    pub fn call_hook(&self, name: &str, arguments: &[Data]) -> Result<Option<HookAnswer>> {
        if self.languages().site_package().is_none() {
            return Ok(None);
        }
        let mut host = Recorder::new(self, Mode::Load);
        let answer = self.call_hook_in(&mut host, name, arguments);
        self.pass_on_messages(host.directives);
        answer
    }

    /// Calls the hook that comes before a command, and gives the changes that it asks for. Those
    /// that the site's code asked for as it started come first.
    ///
    /// The catalog follows a change to MODULEPATH at once, since a listing has no session to do so.
    pub fn call_first_hook(&self, name: &str, arguments: &[Data]) -> Result<Vec<Directive>> {
        let mut host = Recorder::new(self, Mode::Load);
        for change in self.hooks.first_changes.take() {
            host.perform(change)?;
        }
        let answer = self.call_hook_in(&mut host, name, arguments);
        self.set_modulepath(host.variable("MODULEPATH"));
        let changes = self.pass_on_messages(host.directives);
        answer.map(|_| changes)
    }

    /// Hands over what hooks have printed so far.
    pub fn take_hook_output(&self) -> String {
        self.hooks.output.take()
    }

    fn call_hook_in(
        &self,
        host: &mut Recorder,
        name: &str,
        arguments: &[Data],
    ) -> Result<Option<HookAnswer>> {
        let Some(site) = self.languages().site_package() else {
            return Ok(None);
        };
        let hooks = &self.hooks;
        if hooks.running.borrow().iter().any(|running| running == name) {
            hooks.has_skipped_a_call.set(true);
            return Ok(None);
        }
        hooks.running.borrow_mut().push(name.to_owned());
        let answer = site.call_hook(name, arguments, host);
        hooks.running.borrow_mut().pop();
        if hooks.has_skipped_a_call.take() {
            self.view.forget_meanings();
        }
        answer
    }

    /// Keeps a hook's messages and warnings for the user, and gives back its other directives.
    pub(super) fn pass_on_messages(&self, directives: Vec<Directive>) -> Vec<Directive> {
        let mut others = Vec::new();
        for directive in directives {
            match directive {
                Directive::Warn(warning) => self.warn(warning),
                Directive::Say(text) => self.hooks.output.borrow_mut().push_str(&text),
                other => others.push(other),
            }
        }
        others
    }
}
