//! The Lua calls that stand for a Tcl command or for a YAML file's directive, as Lmod shows them.

use super::notation;
use crate::env::Op;
use crate::modulefile::{Argument, Directive, Form, WrittenCall};
use crate::ops::show::calls;

/// The Tcl commands whose words are the arguments of a Lua function, each with that function.
const SAME_ARGUMENTS: &[(&str, &str)] = &[
    ("add-property", "add_property"),
    ("always-load", "always_load"),
    ("complete", "complete"),
    ("conflict", "conflict"),
    ("depends-on", "depends_on"),
    ("depends-on-any", "depends_on_any"),
    ("family", "family"),
    ("haveDynamicMPATH", "haveDynamicMPATH"),
    ("prereq", "prereq_any"),
    ("prereq-all", "prereq"),
    ("prereq-any", "prereq_any"),
    ("pushenv", "pushenv"),
    ("remove-property", "remove_property"),
    ("set-alias", "set_alias"),
    ("set-function", "set_shell_function"),
    ("setenv", "setenv"),
    ("uncomplete", "uncomplete"),
    ("unset-alias", "unset_alias"),
    ("unset-function", "set_shell_function"),
    ("unsetenv", "unsetenv"),
];

/// The same for the subcommands of Tcl's `module`.
const MODULE_SUBCOMMANDS: &[(&str, &str)] = &[
    ("add", "load"),
    ("del", "unload"),
    ("load", "load"),
    ("load-any", "load_any"),
    ("purge", "purge"),
    ("rm", "unload"),
    ("try-add", "try_load"),
    ("try-load", "try_load"),
    ("unload", "unload"),
];

/// The lines for a Tcl command, or `None` if they are to be made from its directives.
pub fn of_tcl_command(command: &WrittenCall) -> Option<Vec<String>> {
    let words: Vec<&str> = command.arguments.iter().map(Argument::text).collect();
    let line = match &*command.function {
        "module" => return module_command(&words),
        "module-whatis" => line("whatis", &[words.join(" ").trim_end()]),
        "extensions" => line("extensions", &[&words.join(",")]),
        "append-path" | "prepend-path" | "remove-path" => path_edit(&command.function, &words)?,
        name => line(function_for(SAME_ARGUMENTS, name)?, operands(&words)),
    };
    Some(vec![line])
}

fn function_for(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    let (_, function) = table.iter().find(|(known, _)| *known == name)?;
    Some(function)
}

/// The words that follow a command's options.
fn operands<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    let options = words.iter().take_while(|word| word.starts_with('-'));
    &words[options.count()..]
}

fn module_command(words: &[&str]) -> Option<Vec<String>> {
    let (subcommand, rest) = words.split_first()?;
    let edit_modulepath = |function| {
        let directories = operands(rest).iter();
        let lines = directories.map(|directory| line(function, &["MODULEPATH", directory]));
        Some(lines.collect())
    };
    match (*subcommand, operands(rest)) {
        ("swap" | "switch", [old, new]) => Some(vec![line("unload", &[old]), line("load", &[new])]),
        ("use", _) if rest.contains(&"-a") || rest.contains(&"--append") => {
            edit_modulepath("append_path")
        }
        ("use", _) => edit_modulepath("prepend_path"),
        ("unuse", _) => edit_modulepath("remove_path"),
        (name, modules) => {
            let function = function_for(MODULE_SUBCOMMANDS, name)?;
            Some(vec![line(function, modules)])
        }
    }
}

/// Lmod takes a delimiter, a variable, one value and a priority. `None` for any other form.
fn path_edit(command: &str, words: &[&str]) -> Option<String> {
    let (delimiter, rest) = match words {
        ["-d" | "-delim" | "--delim", delimiter, rest @ ..] => (*delimiter, rest),
        [option, rest @ ..] if option.starts_with('-') => (option.strip_prefix("--delim=")?, rest),
        _ => (":", words),
    };
    let (variable, value, priority) = match rest {
        [variable, value] => (variable, value, "0"),
        [variable, value, priority] if priority.parse::<i32>().is_ok() => {
            (variable, value, *priority)
        }
        _ => return None,
    };
    let edit = call(&command.replace('-', "_"), &[variable, value]);
    let edit = with_options(edit, &[("delim", delimiter), ("priority", priority)]);
    Some(notation::as_written(&edit))
}

/// The lines for a directive.
pub fn of_directive(directive: &Directive) -> Vec<String> {
    if let Directive::Say(text) = directive {
        return vec![line("LmodMsgRaw", &[text])];
    }
    let mut lines = Vec::new();
    for plain in calls::for_directive(directive) {
        let arguments: Vec<&str> = plain.arguments.iter().map(String::as_str).collect();
        lines.push(match (plain.function, priority(directive)) {
            ("execute", _) => format!("execute{{cmd=\"{}\", modeA={{\"load\"}}}}", arguments[0]),
            (function, Some(priority)) => {
                let delimiter = arguments.get(2).unwrap_or(&":");
                let options = [("delim", *delimiter), ("priority", &priority.to_string())];
                notation::as_written(&with_options(call(function, &arguments[..2]), &options))
            }
            (function, None) => line(function, &arguments),
        });
    }
    lines
}

fn priority(directive: &Directive) -> Option<i32> {
    match directive {
        Directive::Edit(_, Op::Add { priority, .. }) if *priority != 0 => Some(*priority),
        _ => None,
    }
}

/// The line for a function with these arguments.
pub fn line(function: &str, arguments: &[&str]) -> String {
    let call = call(function, arguments);
    notation::of_script_call(&call).unwrap_or_else(|| notation::as_written(&call))
}

fn call(function: &str, arguments: &[&str]) -> WrittenCall {
    let arguments = arguments.iter().map(|text| Argument::Text((*text).into()));
    WrittenCall {
        file: Default::default(),
        form: Form::List,
        function: function.to_owned(),
        arguments: arguments.collect(),
        options: Vec::new(),
    }
}

fn with_options(mut call: WrittenCall, options: &[(&str, &str)]) -> WrittenCall {
    call.form = Form::Table;
    for (key, value) in options {
        let value = Argument::Text((*value).into());
        call.options.push(((*key).to_owned(), value));
    }
    call
}
