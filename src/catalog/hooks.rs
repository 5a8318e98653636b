//! Calls the site's hooks at moments when no module is being loaded.

use super::{Catalog, Recorder};
use crate::diagnostic::Result;
use crate::lang::{Data, HookAnswer};
use crate::modulefile::Directive;

impl Catalog {
    /// Whether the site has registered a hook. Site code that fails has registered none.
    pub fn has_hook(&self, name: &str) -> bool {
        let Some(site) = self.languages().site_package() else {
            return false;
        };
        let answer = site.has_hook(name, &mut Recorder::without_lookups(self));
        answer.unwrap_or(false)
    }

    /// Calls one of the site's hooks. Gives `None` if the site has not registered it.
    pub fn call_hook(&self, name: &str, arguments: &[Data]) -> Result<Option<HookAnswer>> {
        let Some(site) = self.languages().site_package() else {
            return Ok(None);
        };
        let mut host = Recorder::without_lookups(self);
        let answer = site.call_hook(name, arguments, &mut host);
        for directive in host.directives {
            if let Directive::Warn(warning) = directive {
                self.warn(warning);
            }
        }
        answer
    }
}
