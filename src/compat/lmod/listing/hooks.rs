//! The hooks with which a site changes how its listings look.
//!
//! A hook that fails is a warning, and the listing is then as it would be without it.

use std::collections::{BTreeMap, HashMap};

use crate::lang::{Data, HookAnswer};
use crate::modulefile::Properties;
use crate::ops::context::Context;
use crate::ops::search::found::FoundModule;
use crate::render::page::Page;

/// The style of `avail` in which each tree is headed by its path.
const SYSTEM_STYLE: &str = "system";

const NAME_HOOK: &str = "colorize_fullName";

/// The hook that puts a remark after each version in `spider NAME`.
pub(super) const DECORATION_HOOK: &str = "spider_decoration";

pub(super) fn call(cx: &Context, hook: &str, arguments: &[Data]) -> Option<HookAnswer> {
    let answer = cx.catalog().call_hook(hook, arguments);
    answer.map_err(|error| cx.catalog().warn(error)).ok()?
}

/// What a hook returned, or else the argument with this number as the hook left it.
pub(super) fn returned_or_left(answer: &HookAnswer, number: usize) -> &Data {
    if answer.result().is_true() {
        answer.result()
    } else {
        &answer.arguments[number]
    }
}

/// Lets `msgHook` add to a listing of some kind, such as `avail`, or change its lines.
pub fn with_messages(cx: &Context, kind: &str, page: Page) -> Page {
    const HOOK: &str = "msgHook";
    let is_silenced = kind == "avail" && cx.settings().quiet;
    if is_silenced || cx.catalog().languages().site_package().is_none() {
        return page;
    }
    let lines = Data::list(page.text().split_inclusive('\n'));
    let Some(answer) = call(cx, HOOK, &[kind.into(), lines]) else {
        return page;
    };
    let Data::List(pieces) = returned_or_left(&answer, 1) else {
        return page;
    };
    let text: String = pieces.iter().filter_map(Data::text).collect();
    let mut changed = Page::new(page.medium());
    if !text.trim().is_empty() {
        changed.put_painted(&format!("{}\n", text.trim_end()));
    }
    changed
}

/// The heading of each tree: its path, or the label that the `avail` hook gives it.
pub(super) fn headings(cx: &Context, paths: &[String]) -> Vec<String> {
    if avail_style(cx) == SYSTEM_STYLE {
        return paths.to_vec();
    }
    let labels = Data::table(paths.iter().map(|path| (path, path.as_str().into())));
    let Some(answer) = call(cx, "avail", &[labels]) else {
        return paths.to_vec();
    };
    let label_of = |path: &String| answer.arguments[0].field(path).text();
    let headings = paths
        .iter()
        .map(|path| label_of(path).unwrap_or(path.clone()));
    headings.collect()
}

/// The style that the user names. Or else it is the one in angle brackets among those that the site
/// lists, or the first of them.
fn avail_style<'a>(cx: &'a Context) -> &'a str {
    let settings = cx.settings();
    if let Some(named) = settings.typed.value("availStyle") {
        return named;
    }
    let listed = settings
        .older
        .text("LMOD_AVAIL_STYLE")
        .unwrap_or(SYSTEM_STYLE);
    let in_brackets = |style: &'a str| style.strip_prefix('<')?.strip_suffix('>');
    let marked = listed.rsplit(':').find_map(in_brackets);
    marked.or(listed.split(':').next()).unwrap_or(SYSTEM_STYLE)
}

/// How the site wants some modules written. Each is given by its full name and its name.
pub(super) fn painted_names<'a>(
    cx: &Context,
    modules: impl Iterator<Item = (&'a str, &'a str)>,
) -> HashMap<String, String> {
    let mut names = HashMap::new();
    if !cx.catalog().has_hook(NAME_HOOK) {
        return names;
    }
    for (full_name, name) in modules {
        let answer = call(cx, NAME_HOOK, &[full_name.into(), name.into()]);
        let painted = answer.and_then(|answer| answer.result().text());
        if let Some(painted) = painted.filter(|painted| painted != full_name) {
            names.insert(full_name.to_owned(), painted);
        }
    }
    names
}

/// The site's remark on each of the modules, by their full names.
pub(super) fn decorations(cx: &Context, modules: &[FoundModule]) -> HashMap<String, String> {
    let mut remarks = HashMap::new();
    for module in modules {
        let Some(about) = &module.about else {
            continue;
        };
        let category = Some(about.category.as_str()).filter(|text| !text.is_empty());
        let routes = about.routes.iter().filter(|route| !route.is_empty());
        let routes: Vec<Data> = routes.cloned().map(Data::list).collect();
        let facts = Data::table([
            ("fullName", module.entry.full().into()),
            ("Category", category.into()),
            ("propT", property_table(&about.properties)),
            (
                "parentAA",
                (!routes.is_empty()).then_some(Data::List(routes)).into(),
            ),
        ]);
        let answer = call(cx, DECORATION_HOOK, &[facts]);
        if let Some(remark) = answer.and_then(|answer| answer.result().text()) {
            remarks.insert(module.entry.full().to_owned(), remark);
        }
    }
    remarks
}

/// Properties as Lmod keeps them: a set of values under each name, or nil if there are none.
fn property_table(properties: &Properties) -> Data {
    if properties.is_empty() {
        return Data::Nil;
    }
    let mut values_of: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for (name, value) in properties.iter() {
        values_of
            .entry(name)
            .or_default()
            .push((value, Data::Integer(1)));
    }
    let sets = values_of.into_iter();
    Data::table(sets.map(|(name, values)| (name, Data::table(values))))
}
