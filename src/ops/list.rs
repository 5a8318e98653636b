//! `list` and `is-loaded`: questions about the loaded modules.

mod lost_paths;

use std::rc::Rc;

use serde::Serialize;

use super::context::Context;
use super::names::{parse_requests, path_text, specs};
use super::search::patterns::Patterns;
use crate::diagnostic::Result;
use crate::modulefile::{Properties, Standing};
use crate::name::{Request, VariantSyntax, Variants, first_part};
use crate::state::Loaded;
pub use lost_paths::warn_of_lost_paths;

/// The loaded modules that match the patterns.
#[derive(Serialize)]
pub struct ListReport {
    /// In the order in which they were loaded.
    pub loaded: Vec<LoadedModule>,
    /// Modules that are waiting for MODULEPATH to reach them again.
    pub inactive: Vec<LoadedModule>,
    /// Some module is loaded, whether or not it matches.
    #[serde(skip)]
    pub is_any_loaded: bool,
    /// Some modules that match have been taken out, because a rule hides them here.
    #[serde(skip)]
    pub has_left_out_hidden: bool,
}

/// One module of a [`ListReport`].
#[derive(Clone, Serialize)]
pub struct LoadedModule {
    pub module: String,
    pub name: String,
    pub version: Option<String>,
    pub file: String,
    /// It was loaded as a dependency.
    pub automatic: bool,
    pub sticky: bool,
    pub depends: Vec<String>,
    #[serde(skip_serializing_if = "Variants::is_empty")]
    pub variants: Variants,
    /// The variants as they are shown after the name.
    #[serde(skip)]
    pub variants_label: String,
    /// The request that found it.
    #[serde(skip)]
    pub asked: Request,
    /// That request, if it is an alias and [`ListReport::find_aliases`] has been called.
    #[serde(skip)]
    pub alias: Option<String>,
    /// Being sticky counts among them.
    #[serde(skip)]
    pub properties: Properties,
    #[serde(skip)]
    pub standing: Standing,
}

/// Lists the loaded and the inactive modules.
pub fn list(cx: &Context, patterns: &Patterns) -> Result<ListReport> {
    let state = cx.state()?;
    let syntax = cx.settings().dialect.variants.clone().unwrap_or_default();
    let report = ListReport {
        loaded: matching(&state.active, patterns, &syntax),
        inactive: matching(&state.inactive, patterns, &syntax),
        is_any_loaded: !state.active.is_empty(),
        has_left_out_hidden: false,
    };
    patterns.check()?;
    Ok(report)
}

impl ListReport {
    /// Notes which modules were loaded by an alias. This reads rules, for those that may have been.
    pub fn find_aliases(&mut self, cx: &Context) {
        for module in &mut self.loaded {
            let asked = module.asked.text();
            let is_own_name = asked == module.module || asked == module.name;
            if is_own_name || module.asked.is_path() {
                continue;
            }
            // The catalog would have to read every directory to find an alias of another name.
            let is_other_name = first_part(asked) != first_part(&module.module);
            if is_other_name || cx.catalog().is_alias(&module.asked) {
                module.alias = Some(asked.to_owned());
            }
        }
    }

    /// Takes out the modules that a rule hides even when they are loaded.
    pub fn leave_out_hidden(&mut self) {
        let is_hidden = |module: &LoadedModule| module.standing.is_hidden_when_loaded;
        self.has_left_out_hidden = self.loaded.iter().any(is_hidden);
        self.loaded.retain(|module| !is_hidden(module));
    }
}

fn matching(
    modules: &[Rc<Loaded>],
    patterns: &Patterns,
    syntax: &VariantSyntax,
) -> Vec<LoadedModule> {
    modules
        .iter()
        .filter(|module| patterns.matches_module(module.id.full()))
        .map(|module| describe(module, syntax))
        .collect()
}

fn describe(module: &Loaded, syntax: &VariantSyntax) -> LoadedModule {
    let dependencies = module.edges.iter().filter_map(|edge| edge.target.as_ref());
    let mut properties = module.properties.clone();
    if module.sticky {
        let (name, value) = Properties::STICKY;
        properties.add(name, value);
    }
    LoadedModule {
        module: module.id.to_string(),
        name: module.id.name().to_owned(),
        version: module.id.version().map(String::from),
        file: path_text(&module.file),
        automatic: module.automatic,
        sticky: module.sticky,
        depends: dependencies.map(ToString::to_string).collect(),
        variants: module.variants.clone(),
        variants_label: syntax.label(&module.variants),
        asked: module.asked.clone(),
        alias: None,
        properties,
        standing: module.standing,
    }
}

/// Whether the modules are loaded. With none named, whether any module is.
pub fn is_loaded(cx: &Context, modules: &[String]) -> Result<bool> {
    let session = cx.session_for_questions()?;
    if modules.is_empty() {
        return Ok(!session.active().is_empty());
    }
    let answers: Vec<bool> = parse_requests(&specs(cx.catalog(), modules))?
        .iter()
        .map(|request| session.loaded_by_any_name(request).is_some())
        .collect();
    Ok(cx.combine_answers(&answers))
}
