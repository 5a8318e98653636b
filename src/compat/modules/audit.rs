//! Says which of a site's variables for Environment Modules rmod honours.

use crate::ops::audit::{Findings, Item, Kind};
use crate::ops::context::Context;
use crate::ops::login_files::LoginFiles;

const HONOURED: [&str; 5] = [
    "MODULES_AUTO_HANDLING",
    "MODULES_COLLECTION_TARGET",
    "MODULES_EXTENDED_DEFAULT",
    "MODULES_IMPLICIT_DEFAULT",
    "MODULES_REDIRECT_OUTPUT",
];

/// The starts of the variables in which the tool describes itself and what it has loaded.
const BOOKKEEPING: [&str; 3] = ["MODULES_CMD", "MODULES_FAMILY_", "MODULES_LM"];

/// An item for each variable.
pub fn examine(cx: &Context) -> Findings {
    let login_files = LoginFiles::read(cx.env());
    let mut findings = Findings::default();
    for (name, value) in cx.env().iter() {
        let is_bookkeeping = BOOKKEEPING.iter().any(|start| name.starts_with(start));
        if !name.starts_with("MODULES_") || is_bookkeeping {
            continue;
        }
        let mut item = Item::new(Kind::Setting, name);
        item.value = Some(String::from_utf8_lossy(value).into_owned());
        if let Some(place) = login_files.place_of(name) {
            item = item.at(&place.file, place.line);
        }
        if !HONOURED.contains(&name) {
            item = item.not_honoured("rmod does not read this variable");
        }
        findings.items.push(item);
    }
    let remark = "initrc, modulespath and siteconfig.tcl, which rmod does not read.";
    findings.not_examined.push(remark.to_owned());
    findings
}
