//! The audit of the site's files, and of what its trees hold that rmod passes over.

use std::fs;
use std::path::Path;

use bstr::ByteSlice;

use crate::compat::modules::settings::files::{etc_directory, initrc, modulespath};
use crate::diagnostic::Category;
use crate::index::{Depth, Hidden};
use crate::ops::audit::{Item, Kind};
use crate::ops::change::change;
use crate::ops::change::request::Change;
use crate::ops::context::Context;
use crate::ops::search::fresh::with_index;

/// An item for each file, and for each part of one that has no effect.
pub(super) fn examine(cx: &Context) -> Vec<Item> {
    let etc = etc_directory(cx.env(), cx.settings());
    let mut items = Vec::new();
    items.extend(modulespath(&etc).map(|file| Item::file("the trees of a first shell", &file)));
    if let Some(file) = initrc(&etc) {
        items.push(Item::file("the commands of a first shell", &file));
        items.extend(fault_in_initrc(cx, &file));
    }
    for file in cx.settings().site_code.tcl_files() {
        items.push(Item::file("site code", file));
    }
    items.extend(unused_procedures(cx));
    for tree in cx.catalog().trees().iter() {
        let cache = tree.root.join(".modulecache");
        if cache.exists() {
            let item = Item::file("Environment Modules' cache", &cache);
            items.push(
                item.unneeded("rmod reads the modulefiles themselves, and has its own index"),
            );
        }
    }
    items.extend(x_resources(cx));
    items
}

/// Runs the file, and throws its changes away. This shell's own modules may clash with those that
/// it loads, so only a fault of the file counts.
fn fault_in_initrc(cx: &Context, file: &Path) -> Option<Item> {
    let files = vec![file.to_string_lossy().into_owned()];
    let failure = change(cx, &Change::Source { files }.into()).err()?;
    (failure.category == Category::Fault).then(|| Item::fault(&failure))
}

/// A procedure that nothing in the site's files names is there to replace one of the tool's own.
fn unused_procedures(cx: &Context) -> Vec<Item> {
    let files = cx.settings().site_code.tcl_files();
    let texts: Vec<(&Path, Vec<u8>)> = files
        .map(|file| (file, fs::read(file).unwrap_or_default()))
        .collect();
    let mentions = |name: &[u8]| -> usize {
        texts
            .iter()
            .map(|(_, text)| text.find_iter(name).count())
            .sum()
    };

    let mut items = Vec::new();
    for (file, text) in &texts {
        for (line, name) in arguments_of("proc", text).filter(|(_, name)| mentions(name) == 1) {
            let item = Item::new(Kind::Code, name.to_str_lossy()).at(file, Some(line));
            items.push(item.not_honoured(
                "nothing calls this procedure; rmod has no inner procedures for it to replace",
            ));
        }
    }
    items
}

fn x_resources(cx: &Context) -> Vec<Item> {
    let paths: Vec<_> = with_index(cx, Depth::Names, |index| {
        let entries = index.find(Hidden::Include, |_, _| true);
        entries.iter().map(|entry| index.path(entry)).collect()
    });
    let mut items = Vec::new();
    for path in paths {
        let text = fs::read(&path).unwrap_or_default();
        if let Some((line, _)) = arguments_of("x-resource", &text).next() {
            let item = Item::new(Kind::Code, "x-resource").at(&path, Some(line));
            items.push(item.not_honoured("rmod warns and goes on; run xrdb with `system` instead"));
        }
    }
    items
}

/// The number and the second word of each line that starts with a command.
fn arguments_of<'a>(command: &'a str, text: &'a [u8]) -> impl Iterator<Item = (u32, &'a [u8])> {
    (1..).zip(text.lines()).filter_map(move |(number, line)| {
        let mut words = line.fields_with(char::is_whitespace);
        let is_command = words.next()? == command.as_bytes();
        Some((number, words.next().filter(|_| is_command)?))
    })
}
