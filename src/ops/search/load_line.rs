//! The command to suggest for loading a module that a search has found.

use crate::index::{Entry, Index};
use crate::modulefile::Ban;
use crate::ops::context::Context;
use crate::shell::ShellCode;

/// A command that loads one of these versions of a name, which come lowest first.
///
/// It takes the default if it can, then the highest on MODULEPATH, and then the highest that lies
/// behind other modules. There is none if all are forbidden or broken.
pub fn load_line(cx: &Context, index: &Index, versions: &[Entry]) -> Option<String> {
    let name = versions.first()?.name().parse().ok();
    let default = name.and_then(|name| cx.catalog().available(&name));
    let works =
        |entry: &&Entry| entry.standing().ban != Some(Ban::InForce) && !index.has_failed(entry);
    let best = versions.iter().filter(works).max_by_key(|entry| {
        let is_default = default.as_ref().is_some_and(|id| id.full() == entry.full());
        (index.is_on_modulepath(entry), is_default)
    })?;

    let mut line = ShellCode::default();
    line.append(b"module load");
    for module in index.routes(best).first()? {
        line.word(module.full().as_bytes());
    }
    line.word(best.full().as_bytes());
    Some(String::from_utf8_lossy(line.as_bytes()).into_owned())
}
