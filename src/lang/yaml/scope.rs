//! One evaluation of a YAML file: it makes the substitutions, and records what they depended on.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::error::{Error, LineError, LineResult};
use super::template::{Part, Template};
use crate::diagnostic::Diagnostic;
use crate::env::{Key, Value};
use crate::lang::{TEXT_LIMIT, UnsetVariable, too_much_text};
use crate::modulefile::{Access, Directive, Effect, Effects, Host, Mode, ModuleFile};

/// Room for most values, so that a buffer seldom has to grow.
pub const USUAL_LENGTH: usize = 128;

/// What the substitutions of one file stand for, and the host that its directives go to.
pub struct Scope<'a> {
    pub file: &'a ModuleFile,
    /// The value of `${root}`, once the key `root` has been evaluated.
    pub root: Option<Value>,
    host: &'a mut dyn Host,
    effects: &'a mut Effects,
    /// How many bytes the file's values have come to so far.
    text_size: usize,
}

impl<'a> Scope<'a> {
    /// Starts an evaluation, whose questions are recorded in `effects`.
    pub fn new(file: &'a ModuleFile, host: &'a mut dyn Host, effects: &'a mut Effects) -> Self {
        Scope {
            file,
            root: None,
            host,
            effects,
            text_size: 0,
        }
    }

    /// Gives the host a directive that comes from a line of the file.
    pub fn perform(&mut self, line: u32, directive: Directive) -> LineResult<()> {
        let outcome = self.host.perform(directive);
        outcome.map_err(|failure| LineError::new(line, failure))
    }

    /// The template with its substitutions made.
    pub fn value(&mut self, template: &Template) -> LineResult<Value> {
        let mut value = Vec::with_capacity(USUAL_LENGTH);
        self.append_value(template, &mut value)?;
        Ok(value.into())
    }

    /// Adds the template's value to the end of `output`.
    pub fn append_value(&mut self, template: &Template, output: &mut Vec<u8>) -> LineResult<()> {
        let outcome = self.append_parts(&template.parts, output);
        outcome.map_err(|failure| LineError::new(template.line, failure))
    }

    /// Whether a template's value is to be used. That of an `if_folder` must name a directory.
    pub fn accepts(&mut self, template: &Template, value: &[u8]) -> bool {
        if !template.must_be_directory {
            return true;
        }
        let path = Value::from(value);
        self.effects.note_path(path.as_path(), Access::Test);
        self.host.is_directory(&path)
    }

    /// The directory that holds the modulefile.
    pub fn own_directory(&mut self) -> &'a Path {
        self.effects.note(Effect::OwnLocation);
        self.file.directory()
    }

    fn append_parts(&mut self, parts: &[Part], output: &mut Vec<u8>) -> Result<(), Diagnostic> {
        for part in parts {
            let size_before = output.len();
            self.append_part(part, output)?;
            self.text_size += output.len() - size_before;
            if self.text_size > TEXT_LIMIT {
                return Err(too_much_text());
            }
        }
        Ok(())
    }

    fn append_part(&mut self, part: &Part, output: &mut Vec<u8>) -> Result<(), Diagnostic> {
        let id = &self.file.id;
        let bytes = match part {
            Part::Text(text) => text.as_bytes(),
            Part::Name => id.name().as_bytes(),
            Part::Version => id.version().unwrap_or_default().as_bytes(),
            Part::Dir => self.own_directory().as_os_str().as_bytes(),
            Part::Root => match &self.root {
                Some(root) => root,
                None => return Err(Error::NoRoot.into()),
            },
            Part::Variable { name, default } => {
                return self.append_variable(name, default.as_deref(), output);
            }
        };
        output.extend_from_slice(bytes);
        Ok(())
    }

    /// As in a shell, the default also takes the place of a value that is empty.
    fn append_variable(
        &mut self,
        name: &Key,
        default: Option<&[Part]>,
        output: &mut Vec<u8>,
    ) -> Result<(), Diagnostic> {
        let name = name.name();
        self.effects.note_variable(name);
        match (self.host.variable(name), default) {
            (Some(value), None) => output.extend_from_slice(&value),
            (Some(value), Some(_)) if !value.is_empty() => output.extend_from_slice(&value),
            (_, Some(default)) => self.append_parts(default, output)?,
            (None, None) if self.host.mode() == Mode::Load => {
                let failure = Diagnostic::from(Error::UnsetVariable(name.into()));
                return Err(failure.also(UnsetVariable { name: name.into() }));
            }
            // A dependency may set the variable, and none is loaded for `show` or a search.
            (None, None) => output.extend(format!("${{env:{name}}}").bytes()),
        }
        Ok(())
    }
}
