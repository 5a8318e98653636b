//! The command line as the user typed it, in the terms that a site's code knows from Lmod.

use super::older::{OlderSettings, OlderValue, Origin};

/// One command, with its arguments and options.
#[derive(Clone, Debug, Default)]
pub struct TypedCommand {
    /// The command's full name, if Lmod has such a command.
    pub name: Option<&'static str>,
    /// The words after the command, apart from options.
    pub arguments: Vec<String>,
    /// The options that were given, by their keys in Lmod's table of options. A switch has no value.
    pub options: Vec<(&'static str, Option<String>)>,
    /// The older tool's settings that the options make for this command, or take away.
    pub settings: Vec<(&'static str, Option<String>)>,
}

impl TypedCommand {
    /// For work that no command line has asked for.
    pub const NONE: &'static TypedCommand = &TypedCommand {
        name: None,
        arguments: Vec::new(),
        options: Vec::new(),
        settings: Vec::new(),
    };

    /// Makes the options' settings, which win over those that were made anywhere else.
    pub fn lay_over(&self, older: &mut OlderSettings) {
        for (name, value) in &self.settings {
            let value = match value {
                Some(text) => OlderValue::Text(text.into()),
                None => OlderValue::Unset,
            };
            older.set(name, value, Origin::CommandLine);
        }
    }

    /// Whether the option with this key was given.
    pub fn is_set(&self, key: &str) -> bool {
        self.options.iter().any(|(given, _)| *given == key)
    }

    /// The value that the option with this key was given last.
    pub fn value(&self, key: &str) -> Option<&str> {
        let (_, value) = self.options.iter().rfind(|(given, _)| *given == key)?;
        value.as_deref()
    }
}
