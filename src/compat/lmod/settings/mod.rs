//! The variables and files with which sites and users have set Lmod up.

pub mod build;
mod error;
pub mod files;
pub mod known;
mod loading;

use crate::config::{
    Dialect, Fallback, OlderSettings, OlderValue, Origin, Settings, Source, module_list,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;

/// The variables that are settings of Lmod's, and whose names do not start with `LMOD_`.
const OTHER_VARIABLES: [&str; 4] = [
    "MODULEPATH_ROOT",
    "MODULERCFILE",
    "MODULES_AUTO_HANDLING",
    "MODULES_PAGER",
];

const DEFAULT_MODULES: &str = "LMOD_SYSTEM_DEFAULT_MODULES";

/// What a site puts in that setting to have no default modules.
const NO_DEFAULT_MODULES: &str = "__NO_SYSTEM_DEFAULT_MODULES__";

/// What site code finds in LMOD_FILE_IGNORE_PATTERNS, and may add to.
const USUAL_IGNORE_PATTERNS: [&str; 2] = ["%.version[-._].*", "%.modulerc[-._].*"];

/// Lmod's settings.
#[derive(Debug)]
pub struct LmodSettings;

impl Source for LmodSettings {
    fn dialect_name(&self) -> &'static str {
        Dialect::LMOD.name
    }

    fn default_of(&self, name: &str) -> Option<Fallback> {
        Some(known::find(name)?.default)
    }

    fn worked_out(&self, name: &str, older: &OlderSettings) -> Option<OlderValue> {
        let paths = match name {
            "LMOD_ADMIN_FILE" => vec![files::admin_list(older)?],
            "LMOD_CONFIG_LOCATION" => {
                vec![Some(files::config_file(older)).filter(|file| file.exists())?]
            }
            "LMOD_MODULERC" => files::site_rule_files(older),
            "LMOD_FILE_IGNORE_PATTERNS" => {
                return Some(OlderValue::List(
                    USUAL_IGNORE_PATTERNS.map(String::from).into(),
                ));
            }
            _ => return None,
        };
        std::env::join_paths(paths).ok().map(OlderValue::Text)
    }

    fn gather(&self, env: &Environment, settings: &mut Settings) -> Result<()> {
        let built = settings.lmod_build.as_deref().map(build::read).transpose();
        if let Ok(Some(built)) = &built {
            settings.older.extend(built);
        }
        for (name, value) in env.iter() {
            if name.starts_with("LMOD_") || OTHER_VARIABLES.contains(&name) {
                let value = OlderValue::Text(value.as_path().into());
                settings.older.set(name, value, Origin::Variable);
            }
        }
        built.map(drop)
    }

    fn adjust_dialect(
        &self,
        _env: &Environment,
        older: &OlderSettings,
        dialect: &mut Dialect,
    ) -> Result<()> {
        loading::adjust_dialect(older, dialect)
    }

    fn apply(&self, env: &Environment, settings: &mut Settings, faults: &mut Vec<Diagnostic>) {
        faults.extend(apply_default_modules(settings).err());
        apply_quiet(settings);
        loading::apply_tclsh(settings);

        let older = &settings.older;
        if let Some(pins) = older.switch("LMOD_PIN_VERSIONS") {
            settings.pin_versions = pins;
        }
        settings.system_name = older.text("LMOD_SYSTEM_NAME").map(String::from);
        settings.tracing = older.is_on("LMOD_TRACING") || older.text("LMOD_DEBUG").is_some();
        settings.site_name = older.text("LMOD_SITE_NAME").map(String::from);
        settings.rule_files.extend(files::rule_files(env, older));

        settings.package_path = older.paths("LMOD_PACKAGE_PATH").unwrap_or_default();
        // What an old installation of Lmod has left in /etc means nothing to another dialect.
        if settings.follows(self) {
            files::find_preludes(settings);
        }
        files::find_site_package(settings);
    }
}

fn apply_default_modules(settings: &mut Settings) -> Result<()> {
    let Some(text) = settings.older.text(DEFAULT_MODULES).map(String::from) else {
        return Ok(());
    };
    if !settings.yields_to("default_modules", DEFAULT_MODULES) {
        return Ok(());
    }
    let modules = module_list(DEFAULT_MODULES, &text);
    let mut modules = modules.map_err(|fault| settings.older.blame(DEFAULT_MODULES, fault))?;
    modules.retain(|module| module.text() != NO_DEFAULT_MODULES);
    settings.default_modules = modules;
    settings.note_origin("default_modules", DEFAULT_MODULES);
    Ok(())
}

/// To Lmod, any value at all of these variables means yes.
fn apply_quiet(settings: &mut Settings) {
    for name in ["LMOD_EXPERT", "LMOD_QUIET"] {
        if settings.older.text(name).is_some() && settings.yields_to("quiet", name) {
            settings.quiet = true;
            settings.note_origin("quiet", name);
        }
    }
}
