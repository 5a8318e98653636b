//! Reads the variants that Environment Modules has recorded for the modules that it loaded.

use crate::env::Environment;
use crate::name::{Variant, VariantSource, Variants};

/// `MODULE&VARIANT&VARIANT` for each module that has variants, joined by colons. Release 5 uses the
/// first name, and release 4 the second.
const VARIABLES: [&str; 2] = ["__MODULES_LMVARIANT", "MODULES_LMVARIANT"];

/// The full name of each module that has variants, with those variants.
pub fn recorded(env: &Environment) -> Vec<(&str, Variants)> {
    let lists = VARIABLES.iter().filter_map(|variable| env.text(variable));
    let items = lists.flat_map(|list| list.split(':'));
    let modules = items.filter_map(|item| item.split_once('&'));
    let modules = modules.map(|(name, variants)| {
        let variants = variants.split('&').filter_map(parse);
        (name, variants.collect())
    });
    modules.collect()
}

/// Reads `NAME|VALUE|IS-BOOLEAN|SOURCE`. The source is 2 for a value that is only the default.
fn parse(text: &str) -> Option<Variant> {
    let fields: Vec<_> = text.split('|').collect();
    let [name, value, is_boolean, source] = fields[..] else {
        return None;
    };
    Variant::is_name(name).then(|| Variant {
        name: name.to_owned(),
        value: value.to_owned(),
        is_boolean: is_boolean == "1",
        source: match source {
            "1" => VariantSource::RequestAndDefault,
            "2" => VariantSource::Default,
            _ => VariantSource::Request,
        },
    })
}
