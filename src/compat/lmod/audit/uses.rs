//! The audit of what the site's code calls. A hook's line may run only for one module on one day,
//! so the code is parsed and not tried.

use std::path::Path;

use crate::catalog::Recorder;
use crate::lang::SitePackage;
use crate::modulefile::read_source;
use crate::ops::audit::{Item, Kind};
use crate::ops::context::Context;
use crate::syntax::calls::{Route, Start, calls};

const ADVICE: &str = "rmod does not have this, so a command that reaches the line fails: \
    rewrite it with what docs/reference/site-code.md lists";

/// An item for the first call in each file of each thing that rmod lacks.
pub(super) fn examine(cx: &Context) -> Vec<Item> {
    let Some(site) = cx.catalog().languages().site_package() else {
        return Vec::new();
    };
    let files = site.files_that_ran();
    let items = files.iter().map(|file| examine_file(cx, &site, file));
    items.flatten().collect()
}

fn examine_file(cx: &Context, site: &SitePackage, file: &Path) -> Vec<Item> {
    let Ok(source) = read_source(file) else {
        return Vec::new();
    };
    let mut items: Vec<Item> = Vec::new();
    for call in calls(&source) {
        if let Some(gap) = gap(cx, site, &call.route)
            && items.iter().all(|item| item.name != gap)
        {
            let item = Item::new(Kind::Code, gap).not_honoured(ADVICE);
            items.push(item.at(file, u32::try_from(call.line).ok()));
        }
    }
    items
}

/// Code that fails as it starts is reported as a fault, and gives nothing here.
fn gap(cx: &Context, site: &SitePackage, route: &Route) -> Option<String> {
    let (global, package) = match &route.start {
        Start::Global(name) => (Some(name.as_str()), None),
        Start::Package(name) => (None, Some(name.as_str())),
        Start::Unknown => (None, None),
    };
    let mut host = Recorder::without_lookups(cx.catalog());
    site.gap(global, package, &route.members, &mut host).ok()?
}
