//! The audit of what the site's code calls. A hook's line may run only for one module on one day,
//! so the code is parsed and not tried.

use std::path::{Path, PathBuf};

use crate::catalog::Recorder;
use crate::lang::SitePackage;
use crate::modulefile::read_source;
use crate::ops::audit::{Item, Kind};
use crate::ops::context::Context;
use crate::syntax::calls::{Call, Route, Start, calls};

const ADVICE: &str = "rmod does not have this, so a command that reaches the line fails: \
    rewrite it with what docs/reference/site-code.md lists";

/// An item for the first call in each file of each thing that rmod lacks.
pub(super) fn examine(cx: &Context) -> Vec<Item> {
    let Some(site) = cx.catalog().languages().site_package() else {
        return Vec::new();
    };
    let mut files = site.files_that_ran();
    let mut items = Vec::new();
    let mut next = 0;
    while let Some(file) = files.get(next) {
        let calls = calls(&read_source(file).unwrap_or_default());
        items.extend(examine_file(cx, &site, file, &calls));
        // A package that only a hook requires has not run yet.
        for required in calls.iter().filter_map(|call| package_file(&site, call)) {
            if !files.contains(&required) {
                files.push(required);
            }
        }
        next += 1;
    }
    items
}

fn package_file(site: &SitePackage, call: &Call) -> Option<PathBuf> {
    match &call.route.start {
        Start::Package(name) if call.route.members.is_empty() => site.file_of_package(name),
        _ => None,
    }
}

fn examine_file(cx: &Context, site: &SitePackage, file: &Path, calls: &[Call]) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    for call in calls {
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
