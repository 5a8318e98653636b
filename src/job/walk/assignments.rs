//! The statements that change variables: assignments, `export`, `local`, `declare` and `unset`.

use super::Node;
use crate::job::shell::{Export, unknown};
use crate::job::syntax::{Source, children, token};
use crate::job::{ShellState, words};

/// Performs `NAME=VALUE`, `NAME+=VALUE` or `NAME=(ITEM…)`.
pub fn assign(assignment: Node, source: &Source, shell: &mut ShellState) {
    assign_with(assignment, Export::IfExported, source, shell);
}

/// Performs `export`, `local`, `declare`, `typeset` or `readonly`.
pub fn declare(declaration: Node, source: &Source, shell: &mut ShellState) {
    let exports = token(declaration, "export").is_some() || has_option(declaration, 'x', source);
    let export = if exports {
        Export::Always
    } else {
        Export::IfExported
    };
    for part in children(declaration) {
        match part.kind() {
            "variable_assignment" => assign_with(part, export, source, shell),
            "variable_name" if exports => {
                let name = source.text(part);
                shell.assign(name, shell.value(name), export);
            }
            _ => {}
        }
    }
}

/// The variables that a declaration makes local to its function.
pub fn local_names(declaration: Node, source: &Source) -> Vec<String> {
    if token(declaration, "local").is_none() {
        return Vec::new();
    }
    let mut names = Vec::new();
    for part in children(declaration) {
        let name = source.text(part).split(['=', '+']).next();
        names.extend(name.map(String::from));
    }
    names
}

/// Performs `unset`. With `-f` it names functions, and leaves variables alone.
pub fn unset(command: Node, source: &Source, shell: &mut ShellState) {
    if has_option(command, 'f', source) {
        return;
    }
    for name in children(command) {
        shell.assign(source.text(name), None, Export::IfExported);
    }
}

fn has_option(command: Node, letter: char, source: &Source) -> bool {
    let mut words = children(command).into_iter().map(|part| source.text(part));
    words.any(|word| word.starts_with('-') && word.contains(letter))
}

fn assign_with(assignment: Node, export: Export, source: &Source, shell: &mut ShellState) {
    let Some(target) = assignment.child_by_field_name("name") else {
        return;
    };
    let name = source.text(target).split('[').next().unwrap_or_default();
    if target.kind() == "subscript" {
        shell.assign(name, Some(unknown()), export);
        return;
    }

    let mut items = Vec::new();
    if token(assignment, "+=").is_some() {
        items = shell.value(name).unwrap_or_default();
    }
    match assignment.child_by_field_name("value") {
        Some(array) if array.kind() == "array" => {
            items.extend(words::split(&children(array), source, shell));
        }
        Some(value) => items = vec![items.concat() + &words::unsplit(value, source, shell)],
        None => items = vec![items.concat()],
    }
    shell.assign(name, Some(items), export);
}
