//! `module config` in a file such as initrc, where it sets an option's variable.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use super::{Answer, Call, nothing};
use crate::env::Op;
use crate::lang::error::Error;
use crate::lang::script::Script;
use crate::modulefile::{Directive, Host};

/// `module config NAME VALUE` and `module config --reset NAME`.
pub(super) fn config(script: &mut Script, call: &Call) -> Answer {
    let settings = &script.languages.settings;
    let (Some(table), [first, second]) = (settings.option_table(), call.arguments) else {
        return Err(Error::NotInModulefile(call.name.to_owned()).into());
    };
    let words = [first, second].map(|word| OsStr::from_bytes(word).to_owned());
    let change = table.change(&settings.older, words)?;
    let operation = change.value.map_or(Op::Unset, Op::Set);
    script
        .host
        .perform(Directive::Lasting(change.key, operation))?;
    nothing()
}
