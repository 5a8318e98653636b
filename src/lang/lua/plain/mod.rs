//! Loads a Lua file that has nothing in it but calls with constant arguments, as EasyBuild and Spack
//! write them. Compiling and running such a file takes longer than all the rest of its load.

mod reader;
mod statement;
#[cfg(test)]
mod tests;

use bstr::ByteSlice;

use super::queries::counts_as_loaded;
use crate::diagnostic::Result;
use crate::env::{Kind, Op};
use crate::lang::script::{Demand, PathAction, PathEdit, Script, Timing};
use crate::modulefile::{Directive, Host, Mode};
pub use reader::read;
pub use statement::function_names;
use statement::{Action, Call, Guard, Statement};

/// Does what the interpreter would do with the statements, at a load or an unload.
pub fn perform(script: &mut Script, statements: &[Statement]) -> Result<()> {
    for Statement { guard, calls } in statements {
        if guard.as_ref().is_some_and(|guard| !holds(script, guard)) {
            continue;
        }
        for call in calls {
            perform_call(script, call).map_err(|error| script.locate(error, Some(call.line)))?;
        }
    }
    Ok(())
}

fn holds(script: &mut Script, guard: &Guard) -> bool {
    let is_waived = guard.is_waived_at_unload && script.ask_mode() == Mode::Unload;
    is_waived || !counts_as_loaded(script, &guard.module.to_str_lossy())
}

fn perform_call(script: &mut Script, call: &Call) -> Result<()> {
    let arguments = &call.arguments;
    let text = |index: usize| arguments[index].to_str_lossy();
    let texts = || Vec::from_iter((0..arguments.len()).map(|index| text(index).into_owned()));
    let line = Some(call.line);
    match call.action {
        Action::Set => {
            let op = Op::Set(arguments[1].as_bytes().into());
            script.edit(Kind::Variable, &text(0), op, Timing::Usual)
        }
        Action::Add(end) => {
            let separator = arguments.get(2).map_or(&b":"[..], |given| given);
            let edit = PathEdit::new(PathAction::Add(end), &arguments[1], separator);
            script.edit_path(&text(0), edit, Timing::Usual)
        }
        Action::Require(bond) => script.require(&texts(), Demand::each(bond), line),
        Action::Conflict => script.conflict(&texts(), line),
        Action::Family => script.host.perform(Directive::Family(text(0).into_owned())),
        Action::Describe => Ok(()),
    }
}
