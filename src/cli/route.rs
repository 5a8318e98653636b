//! For a load that fails because its module lies behind others: the command that reaches it.

use super::Context;
use super::args::requests;
use super::search::with_survey;
use crate::diagnostic::{Category, Diagnostic};
use crate::index::Effort;
use crate::name::{Fit, ModuleId, Request};
use crate::solve::Universe;
use crate::state::Loaded;

pub struct Detour {
    /// The modules that were asked for, with the route before the one that is missing.
    pub modules: Vec<String>,
    pub route: Vec<String>,
    pub missing: String,
    pub has_others: bool,
    /// A version that was asked for, and that no route goes through.
    pub against: Option<String>,
}

/// With `--auto` the index is built if need be. Without, a mistyped name must not wait for that.
pub fn find(
    cx: &Context,
    error: &Diagnostic,
    typed: &[String],
    loaded: &[std::rc::Rc<Loaded>],
) -> Option<Detour> {
    let missing = error
        .missing
        .as_ref()
        .filter(|_| error.category == Category::Missing)?;
    let position = typed
        .iter()
        .position(|text| text.trim_end_matches('/') == missing)?;
    let (earlier, later) = (
        requests(&typed[..position]).ok()?,
        requests(&typed[position + 1..]).unwrap_or_default(),
    );
    let named = earlier
        .iter()
        .filter_map(|request| cx.catalog.available(request));
    let has: Vec<ModuleId> = named
        .chain(loaded.iter().map(|module| module.id.clone()))
        .collect();
    let effort = if cx.options.auto || cx.options.is_thorough {
        Effort::Everything
    } else {
        Effort::Routes
    };
    // Earlier modules of the failed command may have opened trees, but the shell has none of them.
    cx.catalog
        .set_modulepath(cx.catalog.env().get("MODULEPATH").cloned());
    let request = missing.parse().ok()?;
    let mut ways = with_survey(cx, effort, |survey| {
        let mut ways = survey.ways_to(&request, &has);
        if ways.is_empty() && cx.options.auto {
            survey.check_all();
            ways = survey.ways_to(&request, &has);
        }
        // The modules that follow in the command may lie behind others too.
        let later: Vec<_> = later
            .iter()
            .map(|request| survey.ways_to(request, &has))
            .collect();
        ways.sort_by_key(|way| {
            let agrees = |other: &Vec<ModuleId>| other.starts_with(way) || way.starts_with(other);
            later
                .iter()
                .filter(|others| !others.iter().any(agrees))
                .count()
        });
        ways
    });
    let is_on = |route: &[ModuleId], text: &String| {
        let fits = |other: Request| {
            route
                .iter()
                .any(|id| other.fit(id, cx.catalog.order()) != Fit::No)
        };
        text.parse().is_ok_and(fits)
    };
    let is_replaced = |route: &[ModuleId], text: &String| {
        let is_version = |id: &ModuleId| {
            text.strip_prefix(id.name())
                .is_some_and(|rest| rest.starts_with(['/', '@']))
        };
        route.iter().any(is_version) && !is_on(route, text)
    };
    ways.sort_by_key(|way| typed[..position].iter().any(|text| is_replaced(way, text)));
    let way = ways.first()?;
    let against = typed[..position]
        .iter()
        .find(|text| is_replaced(way, text))
        .cloned();
    let route: Vec<_> = way.iter().map(ToString::to_string).collect();
    let before = typed[..position]
        .iter()
        .filter(|text| !is_on(way, text) && !is_replaced(way, text));
    let modules: Vec<_> = before
        .chain(&route)
        .chain(&typed[position..])
        .cloned()
        .collect();
    (modules != typed).then(|| Detour {
        modules,
        route,
        missing: missing.clone(),
        has_others: ways.len() > 1,
        against,
    })
}

impl Detour {
    pub fn explain(&self) -> Diagnostic {
        let others = self
            .has_others
            .then(|| format!("`module spider {}` gives other ways to it", self.missing));
        let message = match &self.against {
            Some(typed) => format!("{} lies behind other modules than {typed}", self.missing),
            None => format!(
                "{} lies behind other modules; `load --auto` loads them for you",
                self.missing
            ),
        };
        Diagnostic::new(Category::Missing, message)
            .chain(others)
            .load_first(&self.modules.join(" "))
    }
}
