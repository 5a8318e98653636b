//! What a modulefile does, as calls of Lmod's functions, whatever the file's own language.
//!
//! Other tools parse this notation.

use serde::Serialize;

use crate::env::{End, Key, Kind, Op};
use crate::modulefile::{
    Bond, Container, ContainerGpu, ContainerMpi, Directive, Needs, Requirement,
};

/// A function's name and its arguments.
#[derive(Serialize)]
pub struct Call {
    #[serde(rename = "call")]
    pub function: &'static str,
    pub arguments: Vec<String>,
}

fn call<T: ToString>(function: &'static str, arguments: impl IntoIterator<Item = T>) -> Call {
    Call {
        function,
        arguments: arguments.into_iter().map(|word| word.to_string()).collect(),
    }
}

/// The calls that stand for one directive. Most directives are one call.
pub fn for_directive(directive: &Directive) -> Vec<Call> {
    let single = match directive {
        Directive::Edit(key, op) | Directive::Lasting(key, op) => {
            return for_edit(key, op).into_iter().collect();
        }
        Directive::Needs(needs) => return for_needs(needs),
        Directive::Container(container) => return for_container(container),
        Directive::Warn(_) | Directive::Tested { .. } => return Vec::new(),

        Directive::Require(requirement, bond) => for_requirement(requirement, *bond),
        Directive::Try(requirement, _) => call("try_load", requirement.any_of.iter()),
        Directive::Conflict(conflict) => call("conflict", conflict.any_of.iter()),
        Directive::Unload(request) => call("unload", [request]),
        Directive::Purge { .. } => call::<&str>("purge", []),
        Directive::Variant(offer) => {
            call("variant", [&offer.name].into_iter().chain(&offer.values))
        }
        Directive::Family(family) => call("family", [family]),
        Directive::Code(_, code) => call("execute", [String::from_utf8_lossy(code).trim_end()]),
        Directive::Property(name, values) => call("add_property", [name, values]),
        Directive::RemoveProperty(name, values) => call("remove_property", [name, values]),
        Directive::Sticky(true) => call("add_property", ["lmod", "sticky"]),
        Directive::Sticky(false) => call("remove_property", ["lmod", "sticky"]),
        Directive::Root(root) => call("root", [root]),
        Directive::Message(text) | Directive::Say(text) => call("LmodMessage", [text.trim_end()]),
        Directive::Whatis(line) => call("whatis", [line]),
        Directive::Help(text) => call("help", [text]),
        Directive::Provides(names) => call("extensions", [names.join(",")]),
    };
    vec![single]
}

fn for_requirement(requirement: &Requirement, bond: Bond) -> Call {
    let has_alternatives = requirement.any_of.len() > 1;
    let function = match bond {
        Bond::Firm | Bond::Depends if has_alternatives => "depends_on_any",
        Bond::Firm | Bond::Depends => "depends_on",
        Bond::Load | Bond::Lasting if has_alternatives => "load_any",
        Bond::Load | Bond::Lasting => "load",
        Bond::Prereq if has_alternatives => "prereq_any",
        Bond::Prereq => "prereq",
        Bond::Always => "always_load",
        Bond::Alone => "mgrload",
    };
    call(function, requirement.any_of.iter())
}

fn for_needs(needs: &Needs) -> Vec<Call> {
    let mut calls = Vec::new();
    if let Some(group) = &needs.group {
        calls.push(call("needs_group", [group]));
    }
    if let Some(gpu) = needs.gpu {
        calls.push(call("needs_gpu", [gpu.vendor()]));
    }
    calls
}

fn for_container(container: &Container) -> Vec<Call> {
    let gpu = match container.gpu {
        ContainerGpu::Auto => "auto",
        ContainerGpu::Vendor(gpu) => gpu.vendor(),
        ContainerGpu::None => "none",
    };
    let mut calls = vec![
        call("container", [&container.image]),
        call("container_commands", &container.commands),
        call("container_gpu", [gpu]),
    ];
    if container.mpi == ContainerMpi::Host {
        calls.push(call("container_mpi", ["host"]));
    }
    if let Some(venv) = &container.venv {
        calls.push(call("container_venv", [venv]));
    }
    for bind in &container.binds {
        calls.push(call("container_bind", [bind]));
    }
    for (key, value) in &container.env {
        calls.push(call("container_env", [key.to_string(), value.to_string()]));
    }
    calls
}

fn for_edit(key: &Key, op: &Op) -> Option<Call> {
    let mut edit = call(edit_function(key.kind(), op)?, [key.name()]);
    if let Op::Set(value) = op {
        edit.arguments.push(value.to_string());
    }
    if let Some(entries) = op.entries() {
        edit.arguments.push(entries.joined.to_string());
        if *entries.separator != *b":" {
            edit.arguments.push(entries.separator.to_string());
        }
    }
    Some(edit)
}

/// `None` for a step that only accompanies another one.
fn edit_function(kind: Kind, op: &Op) -> Option<&'static str> {
    let function = match (kind, op) {
        (Kind::FunctionExport | Kind::CshFunction, _) | (_, Op::Seed { .. }) => return None,
        (Kind::Variable, Op::Set(_)) => "setenv",
        (Kind::Variable, Op::Unset) => "unsetenv",
        (Kind::Alias, Op::Set(_)) => "set_alias",
        (Kind::Alias, Op::Unset) => "unset_alias",
        (Kind::Function, Op::Set(_)) => "set_shell_function",
        (Kind::Function, Op::Unset) => "unset_shell_function",
        // The kinds that are left are the completions of the shells.
        (_, Op::Set(_)) => "complete",
        (_, Op::Unset) => "uncomplete",
        (
            _,
            Op::Add {
                end: End::Front, ..
            },
        ) => "prepend_path",
        (_, Op::Add { end: End::Back, .. }) => "append_path",
        (_, Op::Remove(_)) => "remove_path",
    };
    Some(function)
}
