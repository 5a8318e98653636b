//! For each of rmod's errors and warnings, the key and the values of Lmod's message for the same.

use crate::catalog::{self, NotFound};
use crate::diagnostic::{Category, Diagnostic};
use crate::ops::context::Context;
use crate::{collection, engine, ops};

/// The keys that [`identify`] can give.
pub const KEYS: [&str; 14] = [
    "e_Conflict",
    "e_Failed_2_Find_w_Access",
    "e_Failed_Load",
    "e_Failed_Load_2",
    "e_Failed_Load_any",
    "e_Family_Conflict",
    "e_Forbidden",
    "e_No_AutoSwap",
    "e_Prereq",
    "e_Prereq_Any",
    "e_Swap_Failed",
    "e_Unable_2_Load",
    "e_Unknown_Coll",
    "w_MissingModules",
];

/// The commands that read a modulefile without loading it, as Tcl files know them.
const READING_COMMANDS: [&str; 3] = ["display", "help", "whatis"];

/// A message as Lmod knows it.
pub struct Keyed {
    pub key: &'static str,
    pub fields: Vec<(&'static str, String)>,
}

fn keyed(key: &'static str, fields: &[(&'static str, &str)]) -> Keyed {
    debug_assert!(KEYS.contains(&key));
    let fields = fields.iter().map(|&(name, value)| (name, value.to_owned()));
    Keyed {
        key,
        fields: fields.collect(),
    }
}

/// Lmod's message for the same thing. A modulefile's own `LmodError` has none.
pub fn identify(cx: &Context, message: &Diagnostic) -> Option<Keyed> {
    let from_engine = || of_engine_error(message.cause()?);
    let from_warning = || of_engine_warning(message.cause()?);
    from_engine()
        .or_else(from_warning)
        .or_else(|| of_failed_search(cx, message))
        .or_else(|| of_broken_file(cx, message))
}

fn of_engine_error(error: &engine::Error) -> Option<Keyed> {
    use engine::Error::*;
    Some(match error {
        AlternativesMissing { requirement, .. } => keyed(
            "e_Failed_Load_any",
            &[("module_list", &as_list(requirement))],
        ),
        PrerequisiteNotLoaded {
            requirement,
            first,
            asked,
        } => {
            let key = if requirement == first {
                "e_Prereq"
            } else {
                "e_Prereq_Any"
            };
            keyed(
                key,
                &[("name", asked), ("module_list", &as_list(requirement))],
            )
        }
        SecondVersion { new, old } => {
            let (name, old_version) = old.rsplit_once('/').unwrap_or((old, ""));
            let new_version = new.rsplit_once('/').map_or("", |(_, version)| version);
            let fields = [
                ("sn", name),
                ("oldFullName", old),
                ("oldVersion", old_version),
                ("newFullName", new),
                ("newVersion", new_version),
            ];
            keyed("e_No_AutoSwap", &fields)
        }
        SameFamily {
            new, rival, family, ..
        } => {
            let fields = [("name", &**family), ("oldName", rival), ("fullName", new)];
            keyed("e_Family_Conflict", &fields)
        }
        Incompatible { new, other, .. } => {
            keyed("e_Conflict", &[("name", new), ("module_list", other)])
        }
        NotLoaded { request: name, .. } | NoVersionLoaded { name, .. } => {
            keyed("e_Swap_Failed", &[("name", name)])
        }
        _ => return None,
    })
}

fn of_engine_warning(warning: &engine::Warning) -> Option<Keyed> {
    use engine::Warning::{RequirementReplaced, RequirementUnloaded};
    let (RequirementReplaced { holder, needed, .. } | RequirementUnloaded { holder, needed }) =
        warning
    else {
        return None;
    };
    let missing = format!("{needed} (required by: {holder})");
    Some(keyed("w_MissingModules", &[("missing", &missing)]))
}

fn of_failed_search(cx: &Context, message: &Diagnostic) -> Option<Keyed> {
    if let Some(ops::error::Error::BehindOtherModules { module, .. }) = message.cause() {
        // The command that would work is in the hint, which stays.
        let quoted = format!("\"{module}\"");
        return Some(keyed("e_Failed_Load_2", &[("kA", &quoted), ("kB", module)]));
    }
    if let Some(catalog::Error::Forbidden { module, reason }) = message.cause() {
        return Some(keyed(
            "e_Forbidden",
            &[("fullName", module), ("literal_msg", reason)],
        ));
    }
    if let Some(collection::Error::NotFound { name, .. }) = message.cause() {
        return Some(keyed("e_Unknown_Coll", &[("collection", name)]));
    }
    let NotFound { request, .. } = message.cause()?;
    if READING_COMMANDS.contains(&cx.setup().invocation.command) {
        let fields = [("quote_comma_list", &**request), ("module_list", request)];
        return Some(keyed("e_Failed_2_Find_w_Access", &fields));
    }
    let quoted = format!("\"{request}\"");
    Some(keyed("e_Failed_Load", &[("module_list", &quoted)]))
}

fn of_broken_file(cx: &Context, message: &Diagnostic) -> Option<Keyed> {
    let place = message.place.as_ref()?;
    if message.category != Category::Fault || cx.setup().invocation.command != "load" {
        return None;
    }
    let fields = [
        ("name", &*cx.settings().typed.arguments.join(" ")),
        ("fn", &place.file.to_string_lossy()),
        ("message", &message.to_string()),
    ];
    Some(keyed("e_Unable_2_Load", &fields))
}

/// rmod joins alternatives with bars, and Lmod with blanks.
fn as_list(requirement: &str) -> String {
    requirement.replace(" | ", " ")
}
