//! The audit of the site's code: its files, and the hooks that they register.

use crate::catalog::Recorder;
use crate::lang::CALLED_HOOKS;
use crate::ops::audit::{Item, Kind, Verdict};
use crate::ops::context::Context;

/// An item for each file and each hook.
pub(super) fn examine(cx: &Context) -> Vec<Item> {
    let Some(site) = cx.catalog().languages().site_package() else {
        return Vec::new();
    };
    let files = cx.settings().site_code.files();
    let mut items: Vec<Item> = files.map(|file| Item::file("site code", file)).collect();

    let Ok(hooks) = site.hooks(&mut Recorder::without_lookups(cx.catalog())) else {
        // The fault itself is reported with those of the settings.
        for item in &mut items {
            item.verdict = Verdict::NotHonoured;
            item.advice = Some("the site's code fails, which stops every command".to_owned());
        }
        return items;
    };
    for hook in hooks {
        let mut item = Item::new(Kind::Hook, &hook);
        if let Some(place) = site.place_of_hook(&hook) {
            item = item.at(&place.file, place.line);
        }
        if !CALLED_HOOKS.contains(&hook.as_str()) {
            item = item.unneeded("it is about Lmod's cache, which rmod does not read");
        }
        items.push(item);
    }
    items
}
