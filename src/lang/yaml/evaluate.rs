//! Turns a YAML modulefile into calls on a host, in the order that the format promises.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use super::Document;
use super::error::{Error, LineResult};
use super::scope::{Scope, USUAL_LENGTH};
use super::sections::{ContainerSection, EnvSection};
use super::template::Template;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{End, Entries, Key, Op, Value};
use crate::modulefile::{Bond, Container, Directive, Effects, Evaluation, Host, ModuleFile};

impl Document {
    /// Gives the host the file's directives, and records what their values depended on.
    pub fn observe(&self, file: &ModuleFile, host: &mut dyn Host) -> Evaluation {
        let mut effects = Effects::default();
        let outcome = self.perform_all(file, host, &mut effects);
        Evaluation { outcome, effects }
    }

    fn perform_all(
        &self,
        file: &ModuleFile,
        host: &mut dyn Host,
        effects: &mut Effects,
    ) -> Result<()> {
        if !host.mode().acts() {
            self.describe(host)?;
        }
        self.declare(host)?;
        // Substitutions come last, so that they see what the dependencies have set.
        let outcome = self.apply(&mut Scope::new(file, host, effects));
        outcome.map_err(|error| error.in_file(&file.path))
    }

    /// Gives the texts that only listings and searches use.
    fn describe(&self, host: &mut dyn Host) -> Result<()> {
        let whatis = |title, text: &str| Directive::Whatis(format!("{title}: {}", text.trim()));
        if let Some(description) = &self.description {
            host.perform(whatis("Description", description))?;
        }
        if let Some(homepage) = &self.homepage {
            host.perform(whatis("Homepage", homepage))?;
        }
        let keywords = self.keywords.join(", ");
        if !keywords.is_empty() {
            host.perform(whatis("Keywords", &keywords))?;
        }
        if let Some(help) = &self.help {
            host.perform(Directive::Help(format!("{}\n", help.trim_end())))?;
        }
        if !self.provides.is_empty() {
            host.perform(Directive::Provides(self.provides.clone()))?;
        }
        Ok(())
    }

    /// Says what the module needs and how it stands to others. This loads its dependencies.
    fn declare(&self, host: &mut dyn Host) -> Result<()> {
        if let Some(needs) = &self.needs {
            host.perform(Directive::Needs(needs.clone()))?;
        }
        for family in &self.manifest.families {
            host.perform(Directive::Family(family.clone()))?;
        }
        for dependency in &self.manifest.depends {
            host.perform(Directive::Require(dependency.clone(), Bond::Firm))?;
        }
        for conflict in &self.manifest.conflicts {
            host.perform(Directive::Conflict(conflict.clone()))?;
        }
        if self.is_sticky {
            host.perform(Directive::Sticky(true))?;
        }
        Ok(())
    }

    /// Performs the keys whose values take substitutions.
    fn apply(&self, scope: &mut Scope) -> LineResult<()> {
        self.warn_of_shell_syntax(scope)?;
        if let Some(template) = &self.root {
            let root = scope.value(template)?;
            scope.root = Some(root.clone());
            scope.perform(template.line, Directive::Root(root))?;
        }
        change_variables(&self.env, scope)?;
        // Each goes to the front, so the first must come last.
        for template in self.modulepath.iter().rev() {
            add_to_modulepath(template, scope)?;
        }
        set_each(&self.aliases, scope)?;
        if let Some(section) = &self.container {
            let container = Box::new(container(section, scope)?);
            scope.perform(section.image.line, Directive::Container(container))?;
        }
        if let Some(template) = &self.message {
            let text = scope.value(template)?.to_string();
            scope.perform(template.line, Directive::Message(text))?;
        }
        Ok(())
    }

    /// Looks only at values that are paths. In others a `$` or a `~` may well be meant.
    fn warn_of_shell_syntax(&self, scope: &mut Scope) -> LineResult<()> {
        let holds_paths = |variable: &Key| variable.name().ends_with("PATH");
        for path in self.root.iter().chain(&self.modulepath) {
            warn_of_shell_syntax_in(path, scope)?;
        }
        for (variable, value) in &self.env.set {
            if holds_paths(variable) {
                warn_of_shell_syntax_in(value, scope)?;
            }
        }
        for (variable, entries) in self.env.prepend.iter().chain(&self.env.append) {
            if holds_paths(variable) {
                for entry in entries {
                    warn_of_shell_syntax_in(entry, scope)?;
                }
            }
        }
        Ok(())
    }
}

fn warn_of_shell_syntax_in(path: &Template, scope: &mut Scope) -> LineResult<()> {
    let Some(syntax) = path.shell_syntax() else {
        return Ok(());
    };
    let warning = Diagnostic::from(syntax).at(&scope.file.path, path.line);
    scope.perform(path.line, Directive::Warn(warning))
}

fn change_variables(env: &EnvSection, scope: &mut Scope) -> LineResult<()> {
    for unset in &env.unset {
        let edit = Directive::Edit(unset.variable.clone(), Op::Unset);
        scope.perform(unset.line, edit)?;
    }
    set_each(&env.set, scope)?;
    edit_lists(&env.remove, Op::Remove, env, scope)?;
    edit_lists(&env.prepend, |new| Op::add(new, End::Front), env, scope)?;
    edit_lists(&env.append, |new| Op::add(new, End::Back), env, scope)
}

fn set_each(settings: &[(Key, Template)], scope: &mut Scope) -> LineResult<()> {
    for (key, template) in settings {
        let value = scope.value(template)?;
        if scope.accepts(template, &value) {
            scope.perform(template.line, Directive::Edit(key.clone(), Op::Set(value)))?;
        }
    }
    Ok(())
}

fn edit_lists(
    lists: &[(Key, Vec<Template>)],
    operation: fn(Entries) -> Op,
    env: &EnvSection,
    scope: &mut Scope,
) -> LineResult<()> {
    for (variable, templates) in lists {
        if let Some(entries) = join_entries(templates, env.separator_of(variable), scope)? {
            let edit = Directive::Edit(variable.clone(), operation(entries));
            scope.perform(templates[0].line, edit)?;
        }
    }
    Ok(())
}

/// An empty entry is left out, because in most search paths it means the working directory.
fn join_entries(
    templates: &[Template],
    separator: Value,
    scope: &mut Scope,
) -> LineResult<Option<Entries>> {
    let mut joined = Vec::with_capacity(USUAL_LENGTH);
    for template in templates {
        let start = joined.len();
        scope.append_value(template, &mut joined)?;
        let entry = &joined[start..];
        if scope.accepts(template, entry) && !entry.is_empty() {
            joined.extend_from_slice(&separator);
        } else {
            joined.truncate(start);
        }
    }
    let Some(joined) = joined.strip_suffix(&*separator) else {
        return Ok(None);
    };
    let joined = Value::from(joined);
    Ok(Some(Entries { joined, separator }))
}

/// A relative path starts at the directory of the modulefile.
fn add_to_modulepath(template: &Template, scope: &mut Scope) -> LineResult<()> {
    let value = scope.value(template)?;
    if value.is_empty() {
        return Ok(());
    }
    let path = value.as_path();
    let tree = if path.is_absolute() {
        without_parent_steps(path)
    } else {
        without_parent_steps(&scope.own_directory().join(path))
    };
    let entries = Entries::colon_separated(tree.as_os_str().as_bytes());
    let edit = Directive::Edit(Key::own("MODULEPATH"), Op::add(entries, End::Front));
    scope.perform(template.line, edit)
}

fn container(section: &ContainerSection, scope: &mut Scope) -> LineResult<Container> {
    let mut container = Container {
        image: scope.value(&section.image)?,
        commands: Vec::new(),
        gpu: section.gpu,
        mpi: section.mpi,
        binds: Vec::new(),
        env: Vec::new(),
        venv: None,
    };
    for command in &section.commands {
        container.commands.push(container_command(command, scope)?);
    }
    if let Some(venv) = &section.venv {
        container.venv = Some(scope.value(venv)?).filter(|path| !path.is_empty());
    }
    for bind in &section.binds {
        container.binds.push(scope.value(bind)?);
    }
    for (variable, value) in &section.env {
        container.env.push((variable.clone(), scope.value(value)?));
    }
    Ok(container)
}

/// A command is a name on the image's PATH, or a path in the image. Its last part names a script.
fn container_command(template: &Template, scope: &mut Scope) -> LineResult<String> {
    let value = scope.value(template)?;
    let path = value.as_path();
    match path.to_str() {
        Some(command) if path.file_name().is_some() && !command.contains('\0') => {
            Ok(command.to_owned())
        }
        _ => Err(Error::NotACommand(path.display().to_string()).at(template.line)),
    }
}

/// Takes each `..` out of a path, unless a symbolic link would make that another directory.
fn without_parent_steps(path: &Path) -> PathBuf {
    let mut short = PathBuf::new();
    for component in path.components() {
        let is_cancelled = component == Component::ParentDir && short.pop();
        if !is_cancelled {
            short.push(component);
        }
    }
    if short == path {
        return short;
    }
    let identity = |path: &Path| path.metadata().ok().map(|found| (found.dev(), found.ino()));
    match identity(path) {
        Some(real) if identity(&short) != Some(real) => path.to_owned(),
        _ => short,
    }
}
