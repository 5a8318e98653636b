//! A YAML modulefile that is being put together from directives.

mod env;
mod root;
mod script;
mod section;

use serde::Serialize;

use super::{Reason, placeholder};
use crate::env::{Key, Kind, Op};
use crate::modulefile::{Bond, Directive, Effect, Requirement};
use crate::name::{ModuleId, Request};
use env::Env;
use section::Section;

/// The keys of a modulefile, in the order in which they are written. Empty ones are left out.
#[derive(Default, Serialize)]
pub struct Draft {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    homepage: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    help: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keywords: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) root: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub depends: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    conflicts: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) family: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) provides: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    sticky: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    message: String,
    #[serde(skip_serializing_if = "Env::is_empty")]
    env: Env,
    #[serde(skip_serializing_if = "Section::is_empty")]
    aliases: Section<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) container: Option<Container>,
    #[serde(rename = "x-properties", skip_serializing_if = "Section::is_empty")]
    properties: Section<String>,
    /// The lines of `whatis` for which there is no key.
    #[serde(skip)]
    remarks: Vec<String>,
}

/// The `container` key: an image, and the commands that run in it.
#[derive(Serialize)]
pub struct Container {
    pub image: String,
    pub commands: Vec<String>,
}

impl Draft {
    /// Adds a directive of the module `id`, or says why YAML cannot express it.
    pub(super) fn add(&mut self, id: &ModuleId, directive: &Directive) -> Result<(), Reason> {
        match directive {
            Directive::Edit(key, op) => self.edit(key, op)?,
            Directive::Require(needed, bond) => self.add_dependency(id, needed, *bond)?,
            Directive::Conflict(conflict) => self.add_conflicts(id, conflict),
            Directive::Family(family) => self.family.push(family.clone()),
            Directive::Sticky(sticky) => self.sticky = *sticky,
            Directive::Say(text) | Directive::Message(text) => self.message.push_str(text),
            Directive::Property(name, values) => *self.properties.entry(name) = values.clone(),
            Directive::RemoveProperty(name, _) => self.properties.remove(name),
            Directive::Provides(names) => self.provides.extend_from_slice(names),
            Directive::Help(text) => self.help.push_str(text),
            Directive::Whatis(line) => self.add_whatis(line.trim()),
            Directive::Try(..) => return Err(Reason::TriesToLoad),
            Directive::Variant(_) => return Err(Reason::HasVariants),
            Directive::Unload(_) | Directive::Purge { .. } => return Err(Reason::Unloads),
            Directive::Code(..) => return Err(Reason::HadEffect(Effect::ShellCode)),
            Directive::Lasting(..) => return Err(Reason::LastingChange),
            Directive::Warn(_) => return Err(Reason::Warns),
            Directive::Tested { .. } => {}
            Directive::Needs(_) | Directive::Root(_) | Directive::Container(_) => {
                return Err(Reason::AlreadyYaml);
            }
        }
        Ok(())
    }

    /// Adds a change to a variable or an alias, or says why YAML cannot express it.
    pub(super) fn edit(&mut self, key: &Key, op: &Op) -> Result<(), Reason> {
        match (key.kind(), op) {
            (Kind::Variable, _) => self.env.edit(key.name(), op)?,
            (Kind::Alias, Op::Set(value)) => *self.aliases.entry(key.name()) = utf8(value)?,
            (Kind::Alias, _) => return Err(Reason::RemovesAlias),
            _ => {
                let name = key.to_string();
                return Err(Reason::DefinesFunction { name });
            }
        }
        Ok(())
    }

    fn add_dependency(
        &mut self,
        id: &ModuleId,
        needed: &Requirement,
        bond: Bond,
    ) -> Result<(), Reason> {
        let is_path_or_itself = |one: &Request| one.is_path() || has_name_of(one, id);
        if needed.any_of.iter().any(is_path_or_itself) {
            return Err(Reason::LoadsPathOrItself);
        }
        if matches!(bond, Bond::Always | Bond::Lasting) {
            return Err(Reason::LoadsForGood);
        }
        push_if_new(&mut self.depends, needed.to_string());
        Ok(())
    }

    fn add_conflicts(&mut self, id: &ModuleId, conflict: &Requirement) {
        for other in conflict.any_of.iter().map(ToString::to_string) {
            // A second version replaces a YAML module anyway.
            if other != id.name() {
                push_if_new(&mut self.conflicts, other);
            }
        }
    }

    /// By custom a line of `whatis` is `Title: text`.
    fn add_whatis(&mut self, line: &str) {
        let (title, text) = line.split_once(':').unwrap_or(("", line));
        let text = text.trim();
        match title.trim().to_lowercase().as_str() {
            "description" if self.description.is_empty() => self.description = text.to_owned(),
            "homepage" | "url" if self.homepage.is_empty() || self.homepage == text => {
                self.homepage = text.to_owned();
            }
            "keywords" | "keyword" | "category" => {
                let words = text.split(',').map(str::trim);
                let words = words.filter(|word| !word.is_empty());
                self.keywords.extend(words.map(String::from));
            }
            "name" | "version" | "extensions" => {}
            _ => self.remarks.push(line.to_owned()),
        }
    }

    /// The text of the modulefile.
    pub fn into_yaml(mut self) -> Result<String, Reason> {
        self.finish_prose();
        self.finish_values();
        serde_saphyr::to_string(&self).map_err(|error| Reason::YamlFails {
            message: error.to_string(),
        })
    }

    /// Finds a place for the remarks, and tidies the text that is meant for people.
    fn finish_prose(&mut self) {
        if self.description.is_empty() && !self.remarks.is_empty() {
            self.description = self.remarks.remove(0);
        }
        let help = format!("{}\n\n{}", tidy(&self.help), self.remarks.join("\n"));
        self.help = placeholder::to_prose(&tidy(&help));
        self.description = placeholder::to_prose(&self.description);
        self.homepage = placeholder::to_prose(&self.homepage);
    }

    /// Turns each value into a template.
    fn finish_values(&mut self) {
        let root = self.root.take().or_else(|| {
            let values: Vec<String> = self.values_mut().map(|value| value.clone()).collect();
            root::likely_root(&values)
        });
        for value in self.values_mut() {
            *value = root::to_template(value, root.as_deref());
        }
        self.root = root.as_deref().map(placeholder::to_template);
        self.message = placeholder::to_template(self.message.trim_end());
        if let Some(container) = &mut self.container {
            container.image = placeholder::to_template(&container.image);
        }
    }

    fn values_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.env.values_mut().chain(self.aliases.values_mut())
    }
}

fn utf8(bytes: &[u8]) -> Result<String, Reason> {
    String::from_utf8(bytes.to_vec()).map_err(|_| Reason::ValueNotUtf8)
}

fn push_if_new(list: &mut Vec<String>, item: String) {
    if !list.contains(&item) {
        list.push(item);
    }
}

/// Whether the request is for the module's own name, with or without a version.
fn has_name_of(request: &Request, id: &ModuleId) -> bool {
    let without_version = request.path().rsplit_once('/').map(|(name, _)| name);
    request.path() == id.name() || without_version == Some(id.name())
}

/// The text without its common indentation, trailing blanks, and empty first and last lines.
fn tidy(text: &str) -> String {
    let dedented = textwrap::dedent(text);
    let lines: Vec<&str> = dedented.lines().map(str::trim_end).collect();
    lines.join("\n").trim_matches('\n').to_owned()
}
