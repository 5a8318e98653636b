//! For a load that fails because its module lies behind others: the command that reaches it.

use std::fmt;

use crate::catalog::NotFound;
use crate::diagnostic::{Category, Diagnostic};
use crate::index::{Depth, Index, Route};
use crate::name::{Fit, ModuleId, Request};
use crate::ops::context::{Auto, Context, Execution};
use crate::ops::error::Error;
use crate::ops::names::parse_requests;
use crate::ops::search::fresh::with_index;

/// A way to load a module that is not on MODULEPATH yet.
pub struct Detour {
    /// The request that nothing on MODULEPATH answers.
    pub module: String,
    /// The modules that open the way to it.
    route: Vec<String>,
    /// The user's requests, with the route put before the module.
    pub new_requests: Vec<String>,
    has_other_routes: bool,
    /// A version that the user asked for, and that no route goes through.
    pub conflicting_request: Option<String>,
}

/// Looks for a route to the module that `error` says is missing, if it is one of those `typed`.
pub fn find(cx: &Context, error: &Diagnostic, typed: &[String]) -> Option<Detour> {
    if error.category != Category::Missing {
        return None;
    }
    let module = &error.cause::<NotFound>()?.request;
    let position = typed
        .iter()
        .position(|word| word.trim_end_matches('/') == module)?;
    let (earlier, from_module) = typed.split_at(position);

    let mut routes = routes_by_preference(cx, module, earlier, &from_module[1..])?;
    let conflict_with = |route: &Route| earlier.iter().find(|word| replaces(cx, route, word));
    routes.sort_by_key(|route| conflict_with(route).is_some());
    let best = routes.first()?;

    let route: Vec<String> = best.iter().map(ToString::to_string).collect();
    let unrelated = earlier
        .iter()
        .filter(|word| !goes_through(cx, best, word) && !replaces(cx, best, word));
    let new_requests: Vec<String> = unrelated
        .chain(&route)
        .chain(from_module)
        .cloned()
        .collect();
    (new_requests != typed).then(|| Detour {
        module: module.clone(),
        route,
        new_requests,
        has_other_routes: routes.len() > 1,
        conflicting_request: conflict_with(best).cloned(),
    })
}

/// The routes to a module. Those that suit the command's other modules come first.
fn routes_by_preference(
    cx: &Context,
    module: &str,
    earlier: &[String],
    later: &[String],
) -> Option<Vec<Route>> {
    let catalog = cx.catalog();
    let request: Request = module.parse().ok()?;
    let later = parse_requests(later).unwrap_or_default();
    let mut wanted: Vec<ModuleId> = Vec::new();
    for request in parse_requests(earlier).ok()? {
        wanted.extend(catalog.available(&request));
    }
    let loaded = cx.state().ok()?.active;
    wanted.extend(loaded.iter().map(|module| module.id.clone()));

    // The earlier modules of the failed command may have opened trees, but the shell has none.
    catalog.set_modulepath(cx.env().get("MODULEPATH").cloned());
    Some(with_index(cx, search_depth(cx), |index| {
        let mut routes = index.routes_to(&request, &wanted);
        if routes.is_empty() && cx.setup().auto == Auto::On {
            index.refresh_all();
            routes = index.routes_to(&request, &wanted);
        }
        prefer_shared_routes(&mut routes, index, &later, &wanted);
        routes
    }))
}

/// A mistyped name in a plain `load` must not wait for an index to be built.
fn search_depth(cx: &Context) -> Depth {
    let setup = cx.setup();
    if setup.auto == Auto::On || setup.execution == Execution::Trial {
        Depth::Everything
    } else {
        Depth::Routes
    }
}

/// The modules that follow in the command may lie behind others too.
fn prefer_shared_routes(
    routes: &mut [Route],
    index: &Index,
    later: &[Request],
    wanted: &[ModuleId],
) {
    let later_routes: Vec<Vec<Route>> = later
        .iter()
        .map(|request| index.routes_to(request, wanted))
        .collect();
    routes.sort_by_key(|route| {
        let agrees = |other: &Route| other.starts_with(route) || route.starts_with(other);
        let out_of_reach = later_routes
            .iter()
            .filter(|others| !others.iter().any(agrees));
        out_of_reach.count()
    });
}

/// Whether a module on the route answers the typed request.
fn goes_through(cx: &Context, route: &Route, typed: &str) -> bool {
    let Ok(request) = typed.parse::<Request>() else {
        return false;
    };
    let order = cx.settings().dialect.order;
    route.iter().any(|id| request.fit(id, order) != Fit::No)
}

/// Whether the route has another version of a module than the one that was typed.
fn replaces(cx: &Context, route: &Route, typed: &str) -> bool {
    let names_a_version = |id: &ModuleId| {
        let after_name = typed.strip_prefix(id.name());
        after_name.is_some_and(|rest| rest.starts_with(['/', '@']))
    };
    route.iter().any(names_a_version) && !goes_through(cx, route, typed)
}

impl Detour {
    /// The refusal for a user who has not asked rmod to take the route by itself.
    pub fn into_error(self) -> Error {
        Error::BehindOtherModules {
            module: self.module,
            conflicting_request: self.conflicting_request,
            has_other_routes: self.has_other_routes,
            new_requests: self.new_requests,
        }
    }
}

/// The note for a user who has.
impl fmt::Display for Detour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{} is reached through {}",
            self.module,
            self.route.join(" ")
        )
    }
}
