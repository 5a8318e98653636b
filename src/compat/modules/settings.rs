//! The variables with which sites and users have set Environment Modules up.

use crate::config::{Dependent, Dialect, OlderSettings, Source, switch};
use crate::diagnostic::Result;
use crate::env::Environment;

/// Environment Modules' settings.
#[derive(Debug)]
pub struct ModulesSettings;

impl Source for ModulesSettings {
    fn dialect_name(&self) -> &'static str {
        Dialect::MODULES.name
    }

    fn adjust_dialect(
        &self,
        env: &Environment,
        _older: &OlderSettings,
        dialect: &mut Dialect,
    ) -> Result<()> {
        let is_off = |variable| switch(env, variable).map(|value| value == Some(false));

        if is_off("MODULES_AUTO_HANDLING")? {
            dialect.prereq_loads = false;
            dialect.dependent = Dependent::Objects;
        }
        if is_off("MODULES_IMPLICIT_DEFAULT")? {
            dialect.implicit_defaults = false;
        }
        if is_off("MODULES_EXTENDED_DEFAULT")? {
            dialect.leading_parts = false;
        }
        Ok(())
    }
}
