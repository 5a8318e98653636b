//! The stacks on which Lmod keeps the values that `pushenv` has replaced.
//!
//! A stack is a variable of values in base64, joined by colons, with the oldest last.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::catalog::Catalog;
use crate::config::LMOD_VERSION;
use crate::env::{Value, split};

/// Before a variable's name, the name of its stack.
pub const PREFIX: &str = "__LMOD_STACK_";

/// Stands on a stack for a variable that was unset.
const UNSET: &str = "false";

/// `rmod init` keeps here the LMOD_VERSION that it has replaced.
const REPLACED_RELEASE: &str = "__RMOD_LMOD_VERSION";

/// The first release that has [`Layout::ReplacedValues`].
const RELEASE_OF_CHANGE: [u32; 3] = [8, 7, 60];

/// What a stack holds. Neither release of Lmod can read the other's.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// Each pushed value, with the present one on top. The user's own lies below, if there was one.
    PushedValues,
    /// For each push, the value that it replaced.
    ReplacedValues,
}

/// The layout of the site's Lmod, if its release is known.
fn known_layout(catalog: &Catalog) -> Option<Layout> {
    let env = catalog.env();
    let configured = catalog.settings().lmod_release.as_deref();
    let exported = env
        .text("LMOD_VERSION")
        .filter(|text| *text != LMOD_VERSION);
    let release = configured.or(exported).or(env.text(REPLACED_RELEASE))?;
    let numbers = release.split('.').map_while(|part| part.parse().ok());
    let numbers: Vec<u32> = numbers.collect();
    match numbers[..] {
        [] => None,
        _ if numbers[..] < RELEASE_OF_CHANGE[..] => Some(Layout::PushedValues),
        _ => Some(Layout::ReplacedValues),
    }
}

/// The value that a variable had before its last `pushes` pushes, unless it was unset.
pub fn value_before(catalog: &Catalog, variable: &str, pushes: usize) -> Option<Value> {
    let env = catalog.env();
    let stack = env.get(&format!("{PREFIX}{variable}"))?;
    let values: Vec<_> = split(stack, b":").collect();
    // Only the older layout has the present value on top, unless a push has changed nothing.
    let guessed = if values[0] == encode(env.get(variable)).as_bytes() {
        Layout::PushedValues
    } else {
        Layout::ReplacedValues
    };
    let layout = match known_layout(catalog) {
        Some(layout) => layout,
        None if values.len() > pushes => Layout::PushedValues,
        None => guessed,
    };
    let depth = match layout {
        Layout::PushedValues => pushes,
        Layout::ReplacedValues => pushes.checked_sub(1)?,
    };
    let encoded = values
        .get(depth)
        .filter(|text| **text != UNSET.as_bytes())?;
    Some(BASE64_STANDARD.decode(encoded).ok()?.into())
}

/// The stack of a variable. `replaced` has the value before each push, oldest first.
pub fn stack(catalog: &Catalog, present: Option<&Value>, replaced: &[Option<Value>]) -> Value {
    let mut values: Vec<_> = replaced.iter().rev().map(Option::as_ref).collect();
    let users_own = replaced.first().and_then(Option::as_ref);
    match known_layout(catalog) {
        Some(Layout::ReplacedValues) => {}
        Some(Layout::PushedValues) => {
            values.insert(0, present);
            values.pop_if(|oldest| oldest.is_none());
        }
        // With a second copy of the user's value, either release ends at that one.
        None => values.extend(users_own.map(Some)),
    }
    let encoded: Vec<_> = values.into_iter().map(encode).collect();
    encoded.join(":").into()
}

fn encode(value: Option<&Value>) -> String {
    value.map_or(UNSET.to_owned(), |value| BASE64_STANDARD.encode(&**value))
}
