//! Writes one call in the notation of Lmod's `show`.
//!
//! It looks like Lua, but is not: most texts stand between quotes with nothing escaped. Other
//! tools take values out of it by pattern, so it is kept exactly.

use crate::modulefile::{Argument, Form, WrittenCall};

/// The functions whose arguments are modules.
#[rustfmt::skip]
const TAKE_MODULES: &[&str] = &[
    "always_load", "conflict", "depends_on", "depends_on_any", "load", "load_any", "prereq",
    "prereq_any", "try_load", "unload",
];

const EDIT_PATHS: &[&str] = &["append_path", "prepend_path", "remove_path"];

/// The other functions that are shown. The rest only answer questions.
#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "LmodBreak", "LmodMessage", "LmodMsgRaw", "add_property", "complete", "export_shell_function",
    "extensions", "family", "haveDynamicMPATH", "inherit", "mgrload", "os.exit", "purge", "pushenv",
    "remove_property", "set_alias", "setenv", "uncomplete", "unset_alias", "unsetenv", "whatis",
];

/// The text for a Lua call, or `None` if Lmod does not show that function.
pub fn of_script_call(call: &WrittenCall) -> Option<String> {
    let function = match &*call.function {
        "try_add" => "try_load",
        "always_unload" => "unload",
        other => other,
    };
    Some(match function {
        "help" => help(&call.arguments),
        "execute" => execute(call),
        "set_shell_function" => shell_function(&call.arguments),
        "unset_shell_function" => list("set_shell_function", &call.arguments),
        "source_sh" => list("--source_sh", &call.arguments),
        _ if TAKE_MODULES.contains(&function) => {
            let modules = call.arguments.iter().map(|name| module(name.text()));
            format!("{function}({})", joined(modules))
        }
        _ if EDIT_PATHS.contains(&function) => path_edit(call),
        _ if OTHERS.contains(&function) => as_written(call),
        _ => return None,
    })
}

/// The text for a call, whatever its function is.
pub fn as_written(call: &WrittenCall) -> String {
    match call.form {
        Form::Table => table(&call.function, &call.arguments, &call.options),
        Form::List | Form::Words => list(&call.function, &call.arguments),
    }
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(",")
}

fn list(function: &str, arguments: &[Argument]) -> String {
    let shown = arguments.iter().map(|argument| match argument {
        Argument::Text(text) => format!("\"{text}\""),
        other => in_table(other),
    });
    format!("{function}({})", joined(shown))
}

fn table(function: &str, arguments: &[Argument], options: &[(String, Argument)]) -> String {
    let arguments = arguments.iter().map(in_table);
    let options = options.iter();
    let options = options.map(|(key, value)| format!("{key}={}", in_table(value)));
    format!("{function}{{{}}}", joined(arguments.chain(options)))
}

fn in_table(argument: &Argument) -> String {
    let quoted = |text: &String| {
        if text.contains(['"', '\n']) {
            format!("[[{text}]]")
        } else {
            format!("\"{text}\"")
        }
    };
    match argument {
        Argument::Text(text) => quoted(text),
        Argument::Truth(truth) => truth.to_string(),
        Argument::List(items) => format!("{{{}}}", joined(items.iter().map(quoted))),
    }
}

/// A delimiter that is given as the third argument is shown as an option.
fn path_edit(call: &WrittenCall) -> String {
    match (call.form, &call.arguments[..]) {
        (Form::List, [_, _, delimiter, ..]) => {
            let options = [("delim".to_owned(), delimiter.clone())];
            table(&call.function, &call.arguments[..2], &options)
        }
        _ => as_written(call),
    }
}

fn help(texts: &[Argument]) -> String {
    let texts: Vec<&str> = texts.iter().map(Argument::text).collect();
    format!("help([[{}]])", texts.join("]],[[\n"))
}

fn execute(call: &WrittenCall) -> String {
    let mut command = "";
    let mut modes = String::new();
    for (key, value) in &call.options {
        match (&**key, value) {
            ("cmd", value) => command = value.text(),
            ("modeA", Argument::List(names)) => modes = names.join("\", \""),
            _ => {}
        }
    }
    format!("execute{{cmd=\"{command}\", modeA={{\"{modes}\"}}}}")
}

/// Only here are the texts escaped.
fn shell_function(arguments: &[Argument]) -> String {
    let escaped = (0..3).map(|index| {
        let text = arguments.get(index).map_or("", Argument::text);
        let text = text.replace('\\', "\\\\").replace('"', "\\\"");
        format!("\"{}\"", text.replace('\n', "\\\n"))
    });
    format!("set_shell_function({})", joined(escaped))
}

/// A range of versions is shown as the call of `between` or the like that stands for it.
fn module(request: &str) -> String {
    if let Some(name) = request.strip_suffix("/latest") {
        return format!("latest(\"{name}\")");
    }
    let range = request.split_once('@');
    let range = range.and_then(|(name, range)| Some((name, range.split_once(':')?)));
    let Some((name, (low, high))) = range else {
        return format!("\"{request}\"");
    };
    let low = match low.strip_prefix('>') {
        Some(excluded) => format!("{excluded}<"),
        None => low.to_owned(),
    };
    match (&*low, high.trim_start_matches('=')) {
        (low, "") => format!("atleast(\"{name}\",\"{low}\")"),
        ("", high) => format!("atmost(\"{name}\",\"{high}\")"),
        (low, high) => format!("between(\"{name}\",\"{low}\",\"{high}\")"),
    }
}
