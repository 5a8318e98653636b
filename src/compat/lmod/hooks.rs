//! The hook of a site's SitePackage.lua that puts text around a listing.

use crate::catalog::Recorder;
use crate::ops::context::Context;
use crate::render::page::Page;

/// Adds whatever the site's `msgHook` puts around a listing of this kind, such as `avail`.
pub fn surround_listing(cx: &Context, kind: &str, page: &mut Page) {
    let Some(site) = cx.catalog().languages().site_package() else {
        return;
    };
    let mut host = Recorder::without_lookups(cx.catalog());
    match site.around_listing(kind, &mut host) {
        Ok((before, after)) => page.surround(&before, &after),
        Err(error) => cx.catalog().warn(error),
    }
}
