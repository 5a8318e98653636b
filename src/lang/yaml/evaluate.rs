//! A YAML modulefile as calls on a host, in the order that the format promises.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use super::Parsed;
use super::document::{self, Document};
use super::template::{Scope, Template};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{End, Entries, Key, Op, Value};
use crate::modulefile::{Bond, Container, Directive, Host, ModuleFile};

impl Document {
    pub fn evaluate(&self, file: &ModuleFile, host: &mut dyn Host) -> Result<()> {
        if !host.mode().acts() {
            self.describe()
                .try_for_each(|directive| host.perform(directive))?;
        }
        let manifest = &self.manifest;
        let needs = self.needs.iter().cloned().map(Directive::Needs);
        let families = manifest.families.iter().cloned().map(Directive::Family);
        let depends = manifest
            .depends
            .iter()
            .map(|requirement| Directive::Require(requirement.clone(), Bond::Firm));
        let conflicts = manifest.conflicts.iter().cloned().map(Directive::Conflict);
        let sticky = self.sticky.then_some(Directive::Sticky(true));
        needs
            .chain(families)
            .chain(depends)
            .chain(conflicts)
            .chain(sticky)
            .try_for_each(|step| host.perform(step))?;
        self.apply(&mut Scope {
            file,
            root: None,
            host,
            text: 0,
        })
        .map_err(|fault| fault.in_file(&file.path))
    }

    fn describe(&self) -> impl Iterator<Item = Directive> {
        let keywords = Some(self.keywords.join(", ")).filter(|keywords| !keywords.is_empty());
        let facts = [
            ("Description", self.description.clone()),
            ("Homepage", self.homepage.clone()),
            ("Keywords", keywords),
        ];
        let whatis = facts
            .into_iter()
            .filter_map(|(title, text)| Some(format!("{title}: {}", text?.trim())));
        let provides =
            (!self.provides.is_empty()).then(|| Directive::Provides(self.provides.clone()));
        whatis
            .map(Directive::Whatis)
            .chain(
                self.help
                    .as_ref()
                    .map(|text| Directive::Help(format!("{}\n", text.trim_end()))),
            )
            .chain(provides)
    }

    /// Everything that takes substitutions, which see what the dependencies have set.
    fn apply(&self, scope: &mut Scope) -> Parsed<()> {
        self.warn_of_shell_habits(scope)?;
        if let Some(template) = &self.root {
            let root = template.value(scope)?;
            scope.root = Some(root.clone());
            perform(scope, template.line, Directive::Root(root))?;
        }
        for (key, line) in &self.env.unset {
            perform(scope, *line, Directive::Edit(key.clone(), Op::Unset))?;
        }
        set_all(scope, &self.env.set)?;
        let env = &self.env;
        for (lists, end) in [
            (&env.remove, None),
            (&env.prepend, Some(End::Front)),
            (&env.append, Some(End::Back)),
        ] {
            for (key, templates) in lists {
                let Some(entries) = self.entries(key, templates, scope)? else {
                    continue;
                };
                let op = match end {
                    Some(end) => Op::add(entries, end),
                    None => Op::Remove(entries),
                };
                perform(scope, templates[0].line, Directive::Edit(key.clone(), op))?;
            }
        }
        for template in self.modulepath.iter().rev() {
            let typed = template.value(scope)?;
            if !typed.is_empty() {
                let tree = tidy(&scope.file.folder().join(typed.as_path()));
                let op = Op::add(
                    Entries::colon_separated(tree.as_os_str().as_bytes()),
                    End::Front,
                );
                perform(
                    scope,
                    template.line,
                    Directive::Edit(Key::own("MODULEPATH"), op),
                )?;
            }
        }
        set_all(scope, &self.aliases)?;
        if let Some(container) = &self.container {
            let expanded = expand_container(container, scope)?;
            perform(
                scope,
                container.image.line,
                Directive::Container(Box::new(expanded)),
            )?;
        }
        if let Some(template) = &self.message {
            let text = template.value(scope)?.to_string();
            perform(scope, template.line, Directive::Message(text))?;
        }
        Ok(())
    }

    fn warn_of_shell_habits(&self, scope: &mut Scope) -> Parsed<()> {
        let lists = self.env.prepend.iter().chain(&self.env.append);
        let entries = lists.flat_map(|(key, list)| list.iter().map(move |entry| (key, entry)));
        let values = self
            .env
            .set
            .iter()
            .map(|(key, value)| (key, value))
            .chain(entries);
        let paths = values
            .filter(|(key, _)| key.name().ends_with("PATH"))
            .map(|(_, value)| value);
        for path in self.root.iter().chain(&self.modulepath).chain(paths) {
            if let Some((typed, meant)) = path.shell_habit() {
                let warning = Diagnostic::refused(format!(
                    "`{typed}` stays as it is typed: no shell expands it"
                ));
                let warning = warning
                    .at(&scope.file.path, Some(path.line))
                    .hint(format!("write {meant}"));
                perform(scope, path.line, Directive::Warn(warning))?;
            }
        }
        Ok(())
    }

    /// An item that comes to nothing is left out: in most search paths it would mean the working directory.
    fn entries(
        &self,
        key: &Key,
        templates: &[Template],
        scope: &mut Scope,
    ) -> Parsed<Option<Entries>> {
        let chosen = self
            .env
            .separators
            .iter()
            .find(|(variable, _)| variable == key);
        let separator = chosen.map_or_else(|| Value::from(":"), |(_, separator)| separator.clone());
        let mut joined = Vec::with_capacity(128);
        for template in templates {
            let before = joined.len();
            template.expand(scope, &mut joined)?;
            if !template.counts(&joined[before..], scope) {
                joined.truncate(before);
            } else if joined.len() > before {
                joined.extend_from_slice(&separator);
            }
        }
        Ok(joined
            .strip_suffix(&*separator)
            .map(Value::from)
            .map(|joined| Entries { joined, separator }))
    }
}

fn perform(scope: &mut Scope, line: u32, directive: Directive) -> Parsed<()> {
    scope
        .host
        .perform(directive)
        .map_err(|error| super::Fault { line, error })
}

fn set_all(scope: &mut Scope, pairs: &[(Key, Template)]) -> Parsed<()> {
    pairs.iter().try_for_each(|(key, template)| {
        let value = template.value(scope)?;
        if !template.counts(&value, scope) {
            return Ok(());
        }
        perform(
            scope,
            template.line,
            Directive::Edit(key.clone(), Op::Set(value)),
        )
    })
}

fn expand_container(container: &document::Container, scope: &mut Scope) -> Parsed<Container> {
    Ok(Container {
        image: container.image.value(scope)?,
        commands: container.commands.clone(),
        gpu: container.gpu,
        binds: container
            .binds
            .iter()
            .map(|bind| bind.value(scope))
            .collect::<Parsed<_>>()?,
        env: container
            .env
            .iter()
            .map(|(key, text)| Ok((key.clone(), text.value(scope)?)))
            .collect::<Parsed<_>>()?,
    })
}

/// Takes `..` out of a path, unless a symbolic link makes that another folder.
fn tidy(path: &Path) -> PathBuf {
    let mut short = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir || !short.pop() {
            short.push(part);
        }
    }
    let identity = |path: &Path| path.metadata().ok().map(|found| (found.dev(), found.ino()));
    if short == path || identity(path).is_none_or(|real| identity(&short) == Some(real)) {
        short
    } else {
        path.into()
    }
}
