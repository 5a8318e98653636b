//! What the tests of the languages run their files with.

use std::path::Path;
use std::rc::Rc;

use super::{Invocation, Languages};
use crate::config::Settings;
use crate::diagnostic::Result;
use crate::env::{Environment, Value};
use crate::modulefile::{Directive, Host, Mode, ModuleFile};
use crate::name::{ModuleId, Request};
use crate::shell::Shell;

/// A host with no variables, which keeps every directive. Only the name `loaded` is loaded.
pub struct TestHost {
    mode: Mode,
    pub directives: Vec<Directive>,
}

impl TestHost {
    pub fn new(mode: Mode) -> Self {
        let directives = Vec::new();
        TestHost { mode, directives }
    }
}

impl Host for TestHost {
    fn mode(&self) -> Mode {
        self.mode
    }

    fn perform(&mut self, directive: Directive) -> Result<()> {
        self.directives.push(directive);
        Ok(())
    }

    fn variable(&mut self, _: &str) -> Option<Value> {
        None
    }

    fn environment(&self) -> Environment {
        Environment::default()
    }

    fn asked(&self) -> Option<Request> {
        None
    }

    fn loaded(&mut self, request: &Request) -> Option<ModuleId> {
        let is_loaded = request.text().starts_with("loaded");
        is_loaded.then(|| ModuleId::from_full("loaded/1"))
    }

    fn all_loaded(&self) -> Vec<ModuleFile> {
        Vec::new()
    }

    fn loading(&self) -> Vec<ModuleId> {
        Vec::new()
    }

    fn available(&self, _: &Request) -> Option<ModuleId> {
        None
    }

    fn shadowed(&self, _: &ModuleFile) -> Option<Rc<ModuleFile>> {
        None
    }
}

/// Languages whose SitePackage.lua and Lua packages are in the given directory.
pub fn languages(site: &Path) -> Languages {
    let env = Environment::default();
    let (mut settings, _) = Settings::read_leniently(&env, &[]);
    settings.package_path = vec![site.to_owned()];
    settings.site_code.package = Some(site.join("SitePackage.lua")).filter(|file| file.exists());
    let invocation = Invocation {
        shell: Shell::Sh,
        command: "load",
    };
    Languages::new(Rc::new(env), Rc::new(settings), invocation)
}
