//! What all three views learn from the record of a file's evaluation.

use crate::catalog::Recorder;
use crate::modulefile::{Directive, Form};
use crate::ops::context::Context;

/// The functions with which a Lua file fails.
pub const REFUSALS: [&str; 2] = ["LmodError", "LmodSystemError"];

/// Whether the file that was evaluated is in Tcl.
pub fn is_tcl(recorder: &Recorder) -> bool {
    let first = recorder.calls.first();
    first.is_some_and(|(_, call)| call.form == Form::Words)
}

/// A file that would refuse to load still has its help, so `LmodError` says nothing here.
pub fn pass_on_warnings(cx: &Context, recorder: &Recorder) {
    let is_refusal = |position: usize| {
        let call = recorder.calls.iter().rfind(|(start, _)| *start == position);
        call.is_some_and(|(_, call)| REFUSALS.contains(&&*call.function))
    };
    for (position, directive) in recorder.directives.iter().enumerate() {
        if let Directive::Warn(warning) = directive
            && !is_refusal(position)
        {
            cx.warn(warning.clone());
        }
    }
}
