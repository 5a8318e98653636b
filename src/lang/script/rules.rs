//! The rules of Lua and Tcl `.modulerc` files, whose names may be relative to their directory.

use std::path::{Component, Path, PathBuf};

use super::Script;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::EXTENSIONS;
use crate::modulefile::{AliasKind, Audience, Hiding, Rule, Subject, Verdict};
use crate::name::{ModuleId, Request, below};

/// Gathers the rules of one file.
pub struct RuleBook<'a> {
    /// Where the file stands, as a path under a MODULEPATH entry. It is empty at the top of a tree.
    directory: &'a str,
    pub rules: Vec<Rule>,
    first_fault: Option<Diagnostic>,
}

impl<'a> RuleBook<'a> {
    /// Starts on a file in the given directory.
    pub fn new(directory: &'a str) -> Self {
        RuleBook {
            directory,
            rules: Vec::new(),
            first_fault: None,
        }
    }

    /// Records a fault in one rule. The file goes on, because a typo must not lift a later `forbid`.
    pub fn skip_rule(&mut self, fault: Diagnostic) {
        self.first_fault.get_or_insert(fault);
    }

    /// Fails with the first fault for which a rule was skipped.
    pub fn check(&mut self) -> Result<()> {
        self.first_fault.take().map_or(Ok(()), Err)
    }

    /// In the directory `tools/gcc`, each of `/1.0`, `./1.0` and `gcc/1.0` means `tools/gcc/1.0`.
    fn full_name(&self, typed: &str) -> String {
        if self.directory.is_empty() || below(typed, self.directory).is_some() {
            return typed.to_owned();
        }
        let last_part = self.directory.rsplit('/').next().unwrap_or_default();
        let version = typed
            .strip_prefix("./")
            .or_else(|| typed.strip_prefix('/'))
            .or_else(|| below(typed, last_part));
        match version {
            Some(version) => format!("{}/{version}", self.directory),
            None => typed.to_owned(),
        }
    }

    /// The same, and `gcc` alone means `tools/gcc`, as it does to Environment Modules.
    pub fn module_name(&self, typed: &str) -> String {
        if self.directory.rsplit('/').next() == Some(typed) {
            return self.directory.to_owned();
        }
        self.full_name(typed)
    }

    fn request(&self, typed: &str) -> Result<Request> {
        Ok(self.full_name(typed).parse()?)
    }

    /// Gives a module other version names. The name `default` makes it the default.
    pub fn version(&mut self, module: &str, symbols: &[String], line: Option<u32>) -> Result<()> {
        // A bare version is not what the manuals describe, but sites write it and mean this.
        let is_bare =
            !self.directory.is_empty() && !module.contains('/') && module != self.directory;
        let target = if is_bare {
            self.request(&format!("/{module}"))?
        } else {
            self.request(module)?
        };
        self.add_symbols(&target, symbols, line);
        Ok(())
    }

    /// Gives other version names to a module whose name has been worked out.
    pub fn add_symbols(&mut self, target: &Request, symbols: &[String], line: Option<u32>) {
        let full = target.path();
        let name = full.rsplit_once('/').map_or(full, |(name, _)| name);
        for symbol in symbols {
            if symbol == "default" {
                self.add_default(name, full.to_owned());
                continue;
            }
            self.rules.push(Rule::Alias {
                name: format!("{name}/{symbol}"),
                target: target.clone(),
                kind: AliasKind::Version,
                line,
            });
        }
    }

    /// Makes a version the default of this directory, as `set ModulesVersion` does.
    pub fn default_version(&mut self, version: &str) {
        let version = version.trim();
        if !self.directory.is_empty() && !version.is_empty() {
            self.add_default(self.directory, format!("{}/{version}", self.directory));
        }
    }

    fn add_default(&mut self, directory: &str, target: String) {
        let directory = directory.to_owned();
        self.rules.push(Rule::Default { directory, target });
    }

    /// Makes one name stand for another.
    pub fn alias(&mut self, name: &str, target: &str, line: Option<u32>) -> Result<()> {
        self.rules.push(Rule::Alias {
            name: self.full_name(name),
            target: self.request(target)?,
            kind: AliasKind::Name,
            line,
        });
        Ok(())
    }

    /// Makes up a module that runs another file. To Environment Modules `target` is that file's path,
    /// from the rule's directory. To Lmod it is the name of a module, which is then hidden.
    pub fn virtual_module(
        &mut self,
        name: &str,
        target: &str,
        script: &Script,
        line: Option<u32>,
    ) -> Result<()> {
        let name = self.full_name(name);
        let beside = script.file.directory();
        let mut file: PathBuf = beside.join(target).components().collect();
        if script.dialect().naming.tree_by_tree {
            file = without_parent_steps(&file);
        }
        if script.dialect().rules_like_lmod
            && let Some(module) = self.module_called(target)
        {
            let own_file = self.file_in_this_tree(&module, beside);
            if own_file.is_some() || !file.is_file() {
                let verdict = Verdict::Hide(Hiding::Plain);
                self.rules.push(Rule::for_everyone(module.clone(), verdict));
            }
            let id = ModuleId::from_full(module.path());
            match own_file {
                Some(own_file) if id.same_name(&ModuleId::from_full(&name)) => file = own_file,
                _ if file.is_file() => {}
                _ => return self.alias(&name, module.text(), line),
            }
        }
        self.rules.push(Rule::Virtual { name, file });
        Ok(())
    }

    /// The module that Lmod takes the target of a virtual module for, unless it can only be a path.
    fn module_called(&self, target: &str) -> Option<Request> {
        let is_hidden_version = target.starts_with('.') && !target.contains('/');
        let module = if is_hidden_version && !self.directory.is_empty() {
            self.request(&format!("/{target}"))
        } else {
            self.request(target)
        };
        let is_path = target.rfind('/').is_some_and(|last| last > 0) && target.starts_with('/');
        module.ok().filter(|module| !is_path && !module.is_path())
    }

    /// The file of a module in the tree that this rule file is in. `beside` is its directory.
    fn file_in_this_tree(&self, module: &Request, beside: &Path) -> Option<PathBuf> {
        let depth = self.directory.split_terminator('/').count();
        let root = beside.ancestors().nth(depth)?;
        let files = EXTENSIONS.map(|ending| root.join([module.path(), ending].concat()));
        files.into_iter().find(|file| file.is_file())
    }

    /// Passes a verdict on the modules with a name, or on the file with a path.
    pub fn judge(&mut self, module: &str, verdict: Verdict, audience: Audience) -> Result<()> {
        // Below the top of a tree, `/1.0` is a version and not a path.
        let is_path = module
            .strip_prefix('/')
            .is_some_and(|rest| self.directory.is_empty() || rest.contains('/'));
        let subject = if is_path {
            Subject::File(module.into())
        } else {
            Subject::Modules(self.request(module)?)
        };
        self.judge_subject(subject, verdict, audience);
        Ok(())
    }

    /// Passes a verdict on any subject.
    pub fn judge_subject(&mut self, subject: Subject, verdict: Verdict, audience: Audience) {
        self.rules.push(Rule::Judge {
            subject,
            verdict,
            audience: Box::new(audience),
        });
    }
}

/// Takes each `..` out of a path, together with the part before it. Links are not looked at.
fn without_parent_steps(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            tidy.pop();
        } else {
            tidy.push(part);
        }
    }
    tidy
}
