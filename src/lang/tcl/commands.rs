//! The table of Tcl modulefile commands, from both older tools. A new command is one row here.

use super::{
    Answer, Call, edits, internal, messages, paths, queries, relations, rules, trees, variants,
};
use crate::lang::script::Script;
use crate::modulefile::{Argument, Form, Host, WrittenCall};
use Delivery::{Awaited, Declaration, Description, Queued, Relation};

/// A command that a modulefile can call.
pub(super) struct Command {
    pub name: &'static str,
    pub delivery: Delivery,
    perform: Perform,
}

type Perform = fn(&mut Script, &Call) -> Answer;

/// How a command gets from the helper to rmod. Inside `catch` or `try` every command is awaited.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delivery {
    /// It gives a value or ends the file, so the file waits for it.
    Awaited,
    /// It is awaited, and its answer goes into the array `ModuleVariant`.
    Declaration,
    /// It is sent along with the next command that is awaited.
    Queued,
    /// It is queued, but may run other files. So the file waits for it before it next looks at
    /// or changes anything outside its interpreter.
    Relation,
    /// It is queued, except in a load or unload, where it is dropped.
    Description,
}

impl Delivery {
    /// The procedure in `helper/messages.tcl` that sends such a command.
    pub fn procedure(self) -> &'static str {
        match self {
            Awaited => "ask",
            Declaration => "declare",
            Queued => "tell",
            Relation => "relate",
            Description => "describe",
        }
    }
}

const fn row(name: &'static str, delivery: Delivery, perform: Perform) -> Command {
    Command {
        name,
        delivery,
        perform,
    }
}

/// The table is searched in order, so the commonest commands come first.
pub(super) const COMMANDS: &[Command] = &[
    row("prepend-path", Queued, paths::prepend_path),
    row("setenv", Queued, edits::setenv),
    row("depends-on", Relation, relations::depends_on),
    row("module-whatis", Description, messages::whatis),
    row("conflict", Relation, relations::conflict),
    row("module", Relation, relations::module),
    row("is-loaded", Awaited, queries::is_loaded),
    row("module-info", Awaited, queries::module_info),
    // Variables, aliases and functions
    row("append-path", Queued, paths::append_path),
    row("remove-path", Queued, paths::remove_path),
    row("pushenv", Queued, edits::setenv),
    row("unsetenv", Queued, edits::unsetenv),
    row("set-alias", Queued, edits::set_alias),
    row("unset-alias", Queued, edits::unset_alias),
    row("set-function", Queued, edits::set_function),
    row("unset-function", Queued, edits::unset_function),
    row("complete", Queued, edits::complete),
    row("uncomplete", Queued, edits::uncomplete),
    row("chdir", Queued, edits::chdir),
    row("source-sh", Relation, edits::source_sh),
    // Other modules
    row("depends-on-any", Relation, relations::depends_on_any),
    row("prereq", Relation, relations::prereq_any),
    row("prereq-any", Relation, relations::prereq_any),
    row("prereq-all", Relation, relations::prereq_all),
    row("always-load", Relation, relations::always_load),
    row("family", Relation, relations::family),
    row("require-fullname", Relation, relations::require_full_name),
    row("add-property", Queued, relations::add_property),
    row("remove-property", Queued, relations::remove_property),
    row("haveDynamicMPATH", Queued, trees::have_dynamic_modulepath),
    // Variants
    row("variant", Declaration, variants::variant),
    row("getvariant", Awaited, variants::getvariant),
    // Questions
    row("getenv", Awaited, queries::getenv),
    row("is-avail", Awaited, queries::is_available),
    row("is-used", Awaited, queries::is_used),
    row("is-saved", Awaited, queries::is_saved),
    row("uname", Awaited, queries::uname),
    row("versioncmp", Awaited, queries::versioncmp),
    row("lsb-release", Awaited, queries::lsb_release),
    row("system", Awaited, queries::system),
    // Descriptions, messages and ways to stop
    row("module-help", Description, messages::help),
    row("extensions", Queued, messages::extensions),
    row("provide", Queued, messages::provide),
    row("report", Queued, messages::report),
    row("reportWarning", Queued, messages::report_warning),
    row("reportError", Queued, messages::report_error),
    row("exit", Awaited, messages::exit),
    // Rules
    row("module-version", Queued, rules::in_modulefile),
    row("module-alias", Queued, rules::in_modulefile),
    row("module-virtual", Queued, rules::in_modulefile),
    row("module-hide", Queued, rules::in_modulefile),
    row("module-forbid", Queued, rules::in_modulefile),
    row("module-hide-regex", Queued, rules::in_modulefile),
    row("module-forbid-regex", Queued, rules::in_modulefile),
    row("module-tag", Queued, rules::in_modulefile),
    row("module-warn", Queued, rules::in_modulefile),
    row("hide-version", Queued, rules::in_modulefile),
    row("hide-modulefile", Queued, rules::in_modulefile),
    // What rmod does not have
    row("modulepath-label", Queued, messages::no_effect),
    row("modulepath-ignore", Queued, messages::no_effect),
    row("x-resource", Queued, messages::no_effect),
    row("module-log", Queued, messages::no_effect),
    row("module-trace", Queued, messages::no_effect),
    row("module-user", Queued, messages::no_effect),
    row("module-verbosity", Queued, messages::no_effect),
];

/// The modulefile command with this name.
pub(super) fn find(name: &str) -> Option<&'static Command> {
    COMMANDS.iter().find(|command| command.name == name)
}

/// Performs one command of a modulefile, or one request of the helper.
pub(super) fn call(script: &mut Script, call: &Call) -> Answer {
    if script.host.mode().displays() {
        report(script, call);
    }
    match find(call.name) {
        Some(command) => (command.perform)(script, call),
        None => internal::call(script, call),
    }
}

/// Tells the host of a command as the file wrote it, for `show`.
fn report(script: &mut Script, call: &Call) {
    let words = call.arguments.iter();
    let written = WrittenCall {
        file: script.file.path.clone(),
        form: Form::Words,
        function: call.name.to_owned(),
        arguments: words.map(|word| Argument::Text(word.to_string())).collect(),
        options: Vec::new(),
    };
    script.host.unobserved().witness(written);
}
