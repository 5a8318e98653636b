//! A YAML modulefile being put together from directives.

use serde::{Serialize, Serializer};

use crate::env::{End, IfPresent, Key, Kind, Op};
use crate::modulefile::{Bond, Directive};
use crate::name::ModuleId;

/// These stand around the name of a variable whose value is to be read when the module is loaded.
pub const VARIABLE: [char; 2] = ['\u{e000}', '\u{e001}'];

/// This stands before a value that counts only where it is a folder.
pub const IF_FOLDER: &str = "\u{e002}";

/// Keys in the order in which they were given.
struct Section<T>(Vec<(String, T)>);

impl<T> Default for Section<T> {
    fn default() -> Self {
        Section(Vec::new())
    }
}

impl<T: Default> Section<T> {
    fn at(&mut self, key: &str) -> &mut T {
        let index = self
            .0
            .iter()
            .position(|(known, _)| known == key)
            .unwrap_or_else(|| {
                self.0.push((key.to_owned(), T::default()));
                self.0.len() - 1
            });
        &mut self.0[index].1
    }

    fn forget(&mut self, key: &str) {
        self.0.retain(|(known, _)| known != key);
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T: Serialize> Serialize for Section<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// A list, written as one item alone where it has only one.
#[derive(Default)]
struct Items(Vec<String>);

impl Serialize for Items {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0[..] {
            [only] => Item(only).serialize(serializer),
            all => serializer.collect_seq(all.iter().map(|item| Item(item))),
        }
    }
}

struct Item<'a>(&'a str);

impl Serialize for Item<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.strip_prefix(IF_FOLDER) {
            Some(folder) => serializer.collect_map([("if_folder", folder)]),
            None => self.0.serialize(serializer),
        }
    }
}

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
    pub root: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub depends: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    conflicts: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    family: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    provides: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    sticky: bool,
    #[serde(skip_serializing_if = "String::is_empty")]
    message: String,
    #[serde(skip_serializing_if = "Env::is_empty")]
    env: Env,
    #[serde(skip_serializing_if = "Section::is_empty")]
    aliases: Section<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub container: Option<Container>,
    #[serde(rename = "x-properties", skip_serializing_if = "Section::is_empty")]
    properties: Section<String>,
    /// Lines of `whatis` for which there is no key.
    #[serde(skip)]
    remarks: Vec<String>,
}

#[derive(Default, Serialize)]
struct Env {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unset: Vec<String>,
    #[serde(skip_serializing_if = "Section::is_empty")]
    set: Section<Items>,
    #[serde(skip_serializing_if = "Section::is_empty")]
    remove: Section<Items>,
    #[serde(skip_serializing_if = "Section::is_empty")]
    prepend: Section<Items>,
    #[serde(skip_serializing_if = "Section::is_empty")]
    append: Section<Items>,
    #[serde(skip_serializing_if = "Section::is_empty")]
    separators: Section<String>,
}

impl Env {
    fn is_empty(&self) -> bool {
        self.unset.is_empty()
            && self.set.is_empty()
            && [&self.remove, &self.prepend, &self.append]
                .iter()
                .all(|lists| lists.is_empty())
    }
}

#[derive(Serialize)]
pub struct Container {
    pub image: String,
    pub commands: Vec<String>,
}

fn text(bytes: &[u8]) -> Result<String, String> {
    String::from_utf8(bytes.to_vec()).map_err(|_| "it has a value that is not UTF-8".to_owned())
}

impl Draft {
    /// The error says why YAML cannot express the directive.
    pub fn add(&mut self, id: &ModuleId, directive: &Directive) -> Result<(), String> {
        match directive {
            Directive::Edit(key, op) => self.edit(key, op)?,
            Directive::Require(needed, _)
                if needed
                    .any_of
                    .iter()
                    .any(|one| one.path().starts_with('/') || names(one.path(), id)) =>
            {
                return Err("it loads a file by its path, or another version of itself".into());
            }
            Directive::Require(needed, Bond::Firm | Bond::Depends | Bond::Load | Bond::Prereq) => {
                self.depends.extend(
                    Some(needed.to_string()).filter(|needed| !self.depends.contains(needed)),
                );
            }
            // A second version replaces a YAML module anyway.
            Directive::Conflict(conflict) => {
                let others = conflict
                    .any_of
                    .iter()
                    .map(ToString::to_string)
                    .filter(|other| other != id.name());
                self.conflicts.extend(
                    others
                        .filter(|other| !self.conflicts.contains(other))
                        .collect::<Vec<_>>(),
                );
            }
            Directive::Family(family) => self.family.push(family.clone()),
            Directive::Sticky(sticky) => self.sticky = *sticky,
            Directive::Say(text) | Directive::Message(text) => self.message.push_str(text),
            Directive::Property(name, values) => values.clone_into(self.properties.at(name)),
            Directive::Provides(names) => self.provides.extend_from_slice(names),
            Directive::Help(text) => self.help.push_str(text),
            Directive::Whatis(line) => self.describe(line.trim()),
            Directive::HasUnloadCode => {}
            Directive::Require(..) => return Err("it loads a module that stays after it".into()),
            Directive::Try(..) => {
                return Err("it tries to load a module that may be missing".into());
            }
            Directive::Unload(_) | Directive::Purge { .. } => {
                return Err("it unloads modules".into());
            }
            Directive::Code(..) => return Err("it gives the shell code to run".into()),
            Directive::Lasting(..) => return Err("it makes a change that outlasts it".into()),
            Directive::Warn(_) => return Err("it gives a warning".into()),
            Directive::Needs(_) | Directive::Root(_) | Directive::Container(_) => {
                return Err("it is YAML already".into());
            }
        }
        Ok(())
    }

    fn describe(&mut self, line: &str) {
        let (title, text) = line
            .split_once(':')
            .map_or(("", line), |(title, text)| (title.trim(), text.trim()));
        match title.to_lowercase().as_str() {
            "description" if self.description.is_empty() => self.description = text.into(),
            "homepage" | "url" if self.homepage.is_empty() || self.homepage == text => {
                self.homepage = text.into()
            }
            "keywords" | "keyword" | "category" => {
                self.keywords.extend(
                    text.split(',')
                        .map(str::trim)
                        .filter(|word| !word.is_empty())
                        .map(String::from),
                );
            }
            "name" | "version" | "extensions" => {}
            _ => self.remarks.push(line.into()),
        }
    }

    pub fn edit(&mut self, key: &Key, op: &Op) -> Result<(), String> {
        let (env, name) = (&mut self.env, key.name());
        match (key.kind(), op) {
            (Kind::Alias, Op::Set(value)) => *self.aliases.at(name) = text(value)?,
            (Kind::Variable, Op::Set(_) | Op::Unset) => {
                [&mut env.remove, &mut env.prepend, &mut env.append]
                    .into_iter()
                    .for_each(|lists| lists.forget(name));
                env.unset.retain(|other| other != name);
                if let Op::Set(value) = op {
                    env.set.at(name).0 = vec![text(value)?];
                } else {
                    env.set.forget(name);
                    env.unset.push(name.into());
                }
            }
            (
                Kind::Variable,
                Op::Add {
                    priority,
                    if_present,
                    ..
                },
            ) if *priority != 0 || *if_present == IfPresent::Repeat => {
                return Err(format!(
                    "it adds to {name} with a priority, or repeats an entry"
                ));
            }
            (Kind::Variable, Op::Add { entries, .. } | Op::Remove(entries)) => {
                if *entries.separator != *b":" {
                    *env.separators.at(name) = text(&entries.separator)?;
                }
                let mut new = entries.iter().map(text).collect::<Result<Vec<_>, _>>()?;
                let list = match op {
                    Op::Add {
                        end: End::Front, ..
                    } => &mut env.prepend.at(name).0,
                    Op::Add { .. } => &mut env.append.at(name).0,
                    _ => &mut env.remove.at(name).0,
                };
                match op {
                    Op::Add {
                        if_present: IfPresent::Leave,
                        ..
                    } => new.retain(|entry| !list.contains(entry)),
                    _ => list.retain(|entry| !new.contains(entry)),
                }
                let at = if matches!(
                    op,
                    Op::Add {
                        end: End::Front,
                        ..
                    }
                ) {
                    0
                } else {
                    list.len()
                };
                list.splice(at..at, new);
            }
            (Kind::Alias, _) => return Err("it removes an alias".into()),
            _ => {
                return Err(format!(
                    "it defines the shell function or completion {name}"
                ));
            }
        }
        Ok(())
    }

    fn values(&mut self) -> impl Iterator<Item = &mut String> {
        let Env {
            set,
            remove,
            prepend,
            append,
            ..
        } = &mut self.env;
        let lists = [prepend, append, remove, set]
            .into_iter()
            .flat_map(|lists| &mut lists.0)
            .flat_map(|(_, list)| &mut list.0);
        lists.chain(self.aliases.0.iter_mut().map(|(_, value)| value))
    }

    /// The deepest folder that most of the paths lie in, if two or more do.
    fn likely_root(&mut self) -> Option<String> {
        let paths: Vec<_> = self
            .values()
            .map(|value| value.replace(IF_FOLDER, ""))
            .filter(|value| value.starts_with('/'))
            .collect();
        let folders = paths
            .iter()
            .flat_map(|path| std::path::Path::new(path).ancestors())
            .filter(|folder| folder.components().count() > 2);
        let ranked = folders
            .filter_map(|folder| folder.to_str())
            .filter(|folder| !folder.contains(VARIABLE))
            .map(|folder| {
                (
                    paths
                        .iter()
                        .filter(|path| lies_in(path, folder).is_some())
                        .count(),
                    folder.len(),
                    folder,
                )
            });
        ranked
            .max()
            .filter(|(count, ..)| *count > 1)
            .map(|(.., folder)| folder.to_owned())
    }

    pub fn into_yaml(mut self) -> Result<String, String> {
        if self.description.is_empty() && !self.remarks.is_empty() {
            self.description = self.remarks.remove(0);
        }
        let tidy = |text: &str| {
            textwrap::dedent(text)
                .lines()
                .map(str::trim_end)
                .collect::<Vec<_>>()
                .join("\n")
                .trim_matches('\n')
                .to_owned()
        };
        self.help = tidy(&format!(
            "{}\n\n{}",
            tidy(&self.help),
            self.remarks.join("\n")
        ));
        self.message = self.message.trim_end().to_owned();
        let (escape, root) = (
            |text: &str| text.replace("${", "$${"),
            self.root.take().or_else(|| self.likely_root()),
        );
        let with_variables = |text: &str| {
            text.replace(VARIABLE[0], "${env:")
                .replace(VARIABLE[1], "}")
        };
        for value in self.values() {
            let (mark, path) = value.split_at(if value.starts_with(IF_FOLDER) {
                IF_FOLDER.len()
            } else {
                0
            });
            *value = with_variables(&match root.as_ref().and_then(|root| lies_in(path, root)) {
                Some(rest) => format!("{mark}${{root}}{}", escape(rest)),
                None => escape(value),
            });
        }
        self.root = root.as_deref().map(escape);
        self.message = with_variables(&escape(&self.message));
        self.container
            .iter_mut()
            .for_each(|container| container.image = escape(&container.image));
        for text in [&mut self.help, &mut self.description, &mut self.homepage] {
            *text = text.replace(VARIABLE[0], "$").replace(VARIABLE[1], "");
        }
        serde_saphyr::to_string(&self).map_err(|error| error.to_string())
    }
}

fn lies_in<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    path.strip_prefix(folder)
        .filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether a request is for the module's own name.
fn names(request: &str, id: &ModuleId) -> bool {
    request == id.name()
        || request
            .rsplit_once('/')
            .is_some_and(|(name, _)| name == id.name())
}
