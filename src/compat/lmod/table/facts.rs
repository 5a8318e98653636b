//! The fields of a table's entry that follow from the module's own record.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::lang::Data;
use crate::modulefile::{Ban, Hiding, Properties, Standing, Trace};
use crate::name::Request;
use crate::state::Loaded;

/// Lmod keeps a bare name as it was typed, and turns any other request into the full name.
pub fn user_name(module: &Loaded) -> &str {
    if module.asked.text() == module.id.name() {
        module.id.name()
    } else {
        module.id.full()
    }
}

pub fn properties(module: &Loaded) -> Data {
    let sticky = module.sticky.then_some(Properties::STICKY);
    let mut by_name: BTreeMap<&str, Vec<(&str, Data)>> = BTreeMap::new();
    for (name, value) in module.properties.iter().chain(sticky) {
        by_name.entry(name).or_default().push((value, 1.into()));
    }
    let tables = by_name.into_iter();
    Data::table(tables.map(|(name, values)| (name, Data::table(values))))
}

pub fn hidden_state(standing: Standing) -> Data {
    let kind = match standing.hiding {
        None => return Data::Nil,
        Some(Hiding::Soft) => "soft",
        Some(Hiding::Plain) => "hidden",
        Some(Hiding::Hard) => "hard",
    };
    let when_loaded = standing.is_hidden_when_loaded.into();
    Data::table([("kind", kind.into()), ("hidden_loaded", when_loaded)])
}

pub fn forbidden_state(standing: Standing) -> Data {
    let state = match standing.ban {
        None => return Data::Nil,
        Some(Ban::Coming) => "nearly",
        Some(Ban::InForce) => "forbid",
    };
    Data::table([("forbiddenState", state.into())])
}

/// The files that `inherit` has run, which Lmod does not look for again at unload.
pub fn inherited_files(module: &Loaded) -> Data {
    list_or_nil(module.traces.iter().filter_map(|trace| match trace {
        Trace::Inherited(path) => Some(Data::table([
            ("fn", path.as_str().into()),
            ("sn", module.id.name().into()),
            ("userName", user_name(module).into()),
            ("version", module.id.version().into()),
        ])),
        _ => None,
    }))
}

/// A module that another keeps out, in the form that Lmod stores its `MName` objects in.
pub fn conflict(rival: &Request) -> Data {
    Data::table([
        ("action", "match".into()),
        ("sType", "mt".into()),
        ("userName", rival.path().into()),
    ])
}

/// Lmod leaves out a list that has no items.
pub fn list_or_nil(items: impl IntoIterator<Item = impl Into<Data>>) -> Data {
    match Data::list(items) {
        Data::List(items) if items.is_empty() => Data::Nil,
        list => list,
    }
}

pub fn table_or_nil(fields: BTreeMap<impl Into<String>, Data>) -> Data {
    if fields.is_empty() {
        return Data::Nil;
    }
    Data::table(fields)
}

/// The entries of a MODULEPATH as Lmod spells them, with no doubled slash and none at the end.
pub fn trees(modulepath: &str) -> Vec<String> {
    let tidy = |tree| Path::new(tree).components().collect();
    let paths: Vec<PathBuf> = modulepath.split(':').map(tidy).collect();
    let texts = paths.iter().map(|path| path.display().to_string());
    texts.collect()
}
