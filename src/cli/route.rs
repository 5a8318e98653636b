//! For a load that fails because its module lies behind others: the command that reaches it.

use super::Context;
use super::args::requests;
use super::search::with_survey;
use crate::diagnostic::{Cause, Diagnostic};
use crate::index::Effort;
use crate::name::{Fit, ModuleId};
use crate::solve::Universe;
use crate::state::Loaded;

pub struct Detour {
    /// The modules that were asked for, with the route before the one that is missing.
    pub modules: Vec<String>,
    pub route: Vec<String>,
    pub missing: String,
    pub has_others: bool,
}

/// With `--auto` the index is built if need be. Without, a mistyped name must not wait for that.
pub fn find(cx: &Context, error: &Diagnostic, typed: &[String], loaded: &[std::rc::Rc<Loaded>]) -> Option<Detour> {
    let missing = error.missing.as_ref().filter(|_| error.cause == Cause::Missing)?;
    let position = typed.iter().position(|text| text.trim_end_matches('/') == missing)?;
    let earlier = requests(&typed[..position]).ok()?;
    let named = earlier.iter().filter_map(|request| cx.catalog.available(request));
    let has: Vec<ModuleId> = named.chain(loaded.iter().map(|module| module.id.clone())).collect();
    let effort = if cx.options.auto { Effort::Everything } else { Effort::Routes };
    // Earlier modules of the failed command may have opened trees, but the shell has none of them.
    cx.catalog.set_modulepath(cx.catalog.env.get("MODULEPATH").cloned());
    let request = missing.parse().ok()?;
    let ways = with_survey(cx, effort, |survey| {
        Some(survey.ways_to(&request, &has)).filter(|ways| !ways.is_empty() || !cx.options.auto).unwrap_or_else(|| {
            survey.check_all();
            survey.ways_to(&request, &has)
        })
    });
    let route = ways.first()?;
    let is_on_route = |text: &String| {
        text.parse().is_ok_and(|other: crate::name::Request| {
            route.iter().any(|id| other.fit(id, cx.catalog.order()) != Fit::No)
        })
    };
    let route: Vec<_> = route.iter().map(ToString::to_string).collect();
    let before = typed[..position].iter().filter(|text| !is_on_route(text));
    let modules: Vec<_> = before.chain(&route).chain(&typed[position..]).cloned().collect();
    (modules != typed).then(|| Detour { modules, route, missing: missing.clone(), has_others: ways.len() > 1 })
}

impl Detour {
    pub fn explain(&self) -> Diagnostic {
        let others = self.has_others.then(|| format!("`module spider {}` gives other ways to it", self.missing));
        let message = format!("{} lies behind other modules; `load --auto` loads them for you", self.missing);
        Diagnostic::new(Cause::Missing, message).chain(others).hint(format!("module load {}", self.modules.join(" ")))
    }
}
