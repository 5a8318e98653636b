//! Reads the settings and the files that say how modules are shown.

use anstyle::Style;

use super::follows_lmod;
use crate::compat::lmod::lmodrc::{Lmodrc, standard_marks};
use crate::diagnostic::Result;
use crate::modulefile::Properties;
use crate::ops::avail::Labels;
use crate::ops::context::Context;
use crate::ops::search::order::NameOrder;
use crate::render::marks::Look;

/// The look for modules that have these properties. If they have none, no lmodrc.lua is sought.
pub fn look<'a>(
    cx: &Context,
    mut properties: impl Iterator<Item = &'a Properties>,
) -> Result<Look> {
    let mut look = Look::default();
    if !follows_lmod(cx) {
        look.properties = standard_marks();
        look.properties
            .retain(|name, _| name == Properties::STICKY.0);
        return Ok(look);
    }
    if properties.any(|own| !own.is_empty()) {
        look.properties = Lmodrc::read(cx)?.properties;
    }
    if cx.settings().older.is_on("LMOD_HIDDEN_ITALIC") {
        look.hidden = Style::new().italic();
    }
    look.order = chosen_order(cx);
    Ok(look)
}

/// The order of names, if the site or the user has chosen one.
pub fn chosen_order(cx: &Context) -> Option<NameOrder> {
    match cx
        .settings()
        .older
        .switch("LMOD_CASE_INDEPENDENT_SORTING")?
    {
        true => Some(NameOrder::IgnoringCase),
        false => Some(NameOrder::CapitalsFirst),
    }
}

/// What `avail` shows people beside the names.
pub fn labels(cx: &Context) -> Labels {
    if !follows_lmod(cx) {
        Labels::None
    } else if cx.settings().older.is_off("LMOD_AVAIL_EXTENSIONS") {
        Labels::Properties
    } else {
        Labels::PropertiesAndPackages
    }
}
