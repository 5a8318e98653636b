//! The rules of Lua and Tcl `.modulerc` files, whose names may be relative to their folder.

use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::{Audience, Rule, Subject, Verdict};
use crate::name::Request;

pub struct RuleBook<'a> {
    folder: &'a str,
    pub rules: Vec<Rule>,
}

impl<'a> RuleBook<'a> {
    pub fn new(folder: &'a str) -> Self {
        RuleBook {
            folder,
            rules: Vec::new(),
        }
    }

    /// `/1.0` and `./1.0` are versions of the folder's name; so is `name/1.0` in a deep folder.
    pub fn name(&self, typed: &str) -> String {
        let last = self.folder.rsplit('/').next().unwrap_or_default();
        let version = typed
            .strip_prefix("./")
            .or_else(|| typed.strip_prefix('/'))
            .or_else(|| crate::name::below(typed, last));
        match version {
            Some(version)
                if !self.folder.is_empty() && crate::name::below(typed, self.folder).is_none() =>
            {
                format!("{}/{version}", self.folder)
            }
            _ => typed.to_owned(),
        }
    }

    fn request(&self, typed: &str) -> Result<Request> {
        self.name(typed).parse().map_err(Diagnostic::fault)
    }

    pub fn version(&mut self, module: &str, symbols: &[String], line: Option<u32>) -> Result<()> {
        // A bare version is not what the manuals describe, but sites write it and mean this.
        let is_bare = !self.folder.is_empty() && !module.contains('/') && module != self.folder;
        let target = self.request(&if is_bare {
            format!("/{module}")
        } else {
            module.to_owned()
        })?;
        let name = target
            .path()
            .rsplit_once('/')
            .map_or(target.path(), |(name, _)| name);
        for symbol in symbols {
            self.rules.push(match symbol.as_str() {
                "default" => Rule::Default {
                    folder: name.into(),
                    target: target.path().into(),
                },
                _ => Rule::Alias {
                    name: format!("{name}/{symbol}"),
                    target: target.clone(),
                    line,
                },
            });
        }
        Ok(())
    }

    /// `set ModulesVersion`.
    pub fn default_version(&mut self, version: &str) {
        if !self.folder.is_empty() && !version.trim().is_empty() {
            self.rules.push(Rule::Default {
                folder: self.folder.into(),
                target: format!("{}/{}", self.folder, version.trim()),
            });
        }
    }

    pub fn alias(&mut self, name: &str, target: &str, line: Option<u32>) -> Result<()> {
        self.rules.push(Rule::Alias {
            name: self.name(name),
            target: self.request(target)?,
            line,
        });
        Ok(())
    }

    pub fn virtual_module(&mut self, name: &str, file: &str, beside: &std::path::Path) {
        self.rules.push(Rule::Virtual {
            name: self.name(name),
            file: beside.join(file).components().collect(),
        });
    }

    pub fn judge(&mut self, module: &str, verdict: Verdict, audience: Audience) -> Result<()> {
        let is_file =
            module.starts_with('/') && (self.folder.is_empty() || module[1..].contains('/'));
        let subject = if is_file {
            Subject::File(module.into())
        } else {
            Subject::Modules(self.request(module)?)
        };
        self.judge_subject(subject, verdict, audience)
    }

    pub fn judge_subject(
        &mut self,
        subject: Subject,
        verdict: Verdict,
        audience: Audience,
    ) -> Result<()> {
        for date in audience.before.iter().chain(&audience.after) {
            Audience::date(date).map_err(Diagnostic::fault)?;
        }
        self.rules.push(Rule::Judge {
            subject,
            verdict,
            audience: Box::new(audience),
        });
        Ok(())
    }
}
