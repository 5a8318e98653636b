//! The options with which sites and users have set Environment Modules up.
//!
//! Each is kept in `settings.older` under the name of its variable. They count only in the `modules`
//! dialect.

mod commands;
pub mod config;
mod dependencies;
mod error;
pub mod files;
pub mod known;
mod names;
mod output;
mod variants;

use crate::config::{Dialect, OlderSettings, OlderValue, OptionTable, Origin, Settings, Source};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;

/// Environment Modules' settings.
#[derive(Debug)]
pub struct ModulesSettings;

impl Source for ModulesSettings {
    fn dialect_name(&self) -> &'static str {
        Dialect::MODULES.name
    }

    fn option_table(&self) -> Option<&'static dyn OptionTable> {
        Some(&config::Options)
    }

    /// As in Environment Modules, a value that an option cannot have is passed over.
    fn gather(&self, env: &Environment, settings: &mut Settings) -> Result<()> {
        if !settings.follows(self) {
            return Ok(());
        }
        for (name, value) in env.iter().filter(|(name, _)| name.starts_with("MODULE")) {
            let Some(option) = known::with_variable(name) else {
                continue;
            };
            match option.accepted(value.as_path().as_os_str()) {
                Some(value) => settings
                    .older
                    .set(name, OlderValue::Text(value), Origin::Variable),
                None => settings.older.remove(name),
            }
        }
        Ok(())
    }

    fn adjust_dialect(&self, _: &Environment, _: &OlderSettings, _: &mut Dialect) -> Result<()> {
        Ok(())
    }

    fn apply(&self, env: &Environment, settings: &mut Settings, _faults: &mut Vec<Diagnostic>) {
        if !settings.follows(self) {
            return;
        }
        drop_locked_variables(&mut settings.older);
        files::find_site_files(env, settings);
        let older = settings.older.clone();
        dependencies::apply(&older, settings);
        names::apply(&older, settings);
        output::apply(&older, settings);
        variants::apply(&older, settings);
        commands::apply(&older, settings);
    }
}

/// A site can keep its users from changing some options.
fn drop_locked_variables(older: &mut OlderSettings) {
    for option in known::OPTIONS {
        let is_variable = |older: &OlderSettings| {
            let made = older.get(option.variable);
            made.is_some_and(|made| made.origin == Origin::Variable)
        };
        if option.is_locked(older) && is_variable(older) {
            older.remove(option.variable);
        }
    }
}
