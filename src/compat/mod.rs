//! All that exists only because of Lmod or Environment Modules.
//!
//! Each tool has a directory, with its command grammar, settings, stored state, collections and
//! companion programs. The lower layers define traits for these things, and are given the
//! implementations through [`OLDER_TOOLS`].

pub mod grammar;
pub mod lmod;
pub mod modules;
pub mod screen;
pub mod shorthand;
mod steps;
pub mod translate;

use crate::config::switch;
use crate::diagnostic::Result;
use crate::env::Environment;
use crate::ops::audit::{AuditRequest, Findings, Item};
use crate::ops::compare::find_other_program;
use crate::ops::context::{Context, OlderTools};
use grammar::Grammar;
use lmod::collections::LmodCollections;
use lmod::settings::LmodSettings;
use lmod::state::Lmod;
use lmod::trial::LmodInTrial;
use modules::collections::ModulesCollections;
use modules::settings::ModulesSettings;
use modules::state::EnvironmentModules;
use modules::trial::ModulesInTrial;

/// What rmod reads of the older tools. Where both have something to say, Lmod comes first.
pub const OLDER_TOOLS: OlderTools = OlderTools {
    settings: &[&LmodSettings, &ModulesSettings],
    states: &[&Lmod, &EnvironmentModules],
    cache_directories: lmod::lmodrc::cache_directories,
    distrusts_caches: |settings| {
        settings.older.is_on("LMOD_IGNORE_CACHE") || settings.older.is_on("MODULES_IGNORE_CACHE")
    },
    collections: &[&LmodCollections, &ModulesCollections],
    former: |settings| {
        if settings.follows(&ModulesSettings) {
            &ModulesInTrial
        } else {
            &LmodInTrial
        }
    },
};

/// The older tools' command lines, which rmod accepts beside its own.
pub static GRAMMARS: [&Grammar; 2] = [&lmod::grammar::GRAMMAR, &modules::grammar::GRAMMAR];

/// Whether `module` is to print its listings on stdout, if an older tool's variable says so.
pub fn redirects_output(env: &Environment) -> Result<Option<bool>> {
    let for_lmod = switch(env, lmod::grammar::REDIRECT_VARIABLE)?;
    let for_modules = switch(env, modules::grammar::REDIRECT_VARIABLE)?;
    Ok(for_lmod.or(for_modules))
}

/// Finds what the site has set up for the older tool that its dialect follows.
pub fn examine(cx: &Context, request: &AuditRequest) -> Result<Findings> {
    if cx.settings().follows(&ModulesSettings) {
        return modules::audit::examine(cx, request);
    }
    let named = request.program.clone();
    let program = named.or_else(|| find_other_program(cx, "MODULES_CMD"));
    let Some(modulecmd) = program.filter(|program| modules::programs::is_modulecmd(program)) else {
        return lmod::audit::examine(cx, request);
    };
    // The site's tool is Environment Modules, and the dialect does not say so yet.
    let mut findings = lmod::audit::examine(cx, &AuditRequest { program: None })?;
    let advice = "write `dialect: modules` in /etc/rmod/config.yaml, and audit again";
    let item = Item::file("Environment Modules", &modulecmd).not_honoured(advice);
    findings.items.push(item);
    Ok(findings)
}
