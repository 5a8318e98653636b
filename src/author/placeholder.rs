//! Marks that travel inside a script's values, and become YAML's own notation at the end.
//!
//! They are characters from Unicode's private use area, so no real value has them.

/// These enclose the name of a variable whose value is to be read when the module is loaded.
const VARIABLE_START: char = '\u{e000}';
const VARIABLE_END: char = '\u{e001}';

/// This stands before a value that counts only where it is a directory.
pub const IF_DIRECTORY: &str = "\u{e002}";

/// What a script is given in place of the value of the variable `name`.
pub fn for_variable(name: &str) -> String {
    format!("{VARIABLE_START}{name}{VARIABLE_END}")
}

/// Whether the text has a variable's placeholder in it.
pub fn has_variable(text: &str) -> bool {
    text.contains([VARIABLE_START, VARIABLE_END])
}

/// Whether a placeholder is left in YAML text, either as it is or as an escape.
pub fn is_left_in(yaml: &str) -> bool {
    has_variable(yaml) || yaml.contains("\\uE00")
}

/// The text as a YAML template, in which each placeholder is `${env:NAME}`.
pub fn to_template(text: &str) -> String {
    text.replace("${", "$${")
        .replace(VARIABLE_START, "${env:")
        .replace(VARIABLE_END, "}")
}

/// The text for a person to read, in which each placeholder is `$NAME`.
pub fn to_prose(text: &str) -> String {
    text.replace(VARIABLE_START, "$").replace(VARIABLE_END, "")
}
