//! What the rules and the site's hooks say about a module: hidden, forbidden, deprecated or tagged.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::error::Error;
use super::rules::each_rule;
use super::{Catalog, Extension};
use crate::config::Marker;
use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::{Audience, Hiding, ModuleFile, Rule, Subject, Verdict};
use crate::name::Fit;
use crate::solve::Universe;

impl Catalog {
    /// How well a module is hidden: by a rule, by a dot in its name, or by the site's hook.
    pub fn hiding(&self, file: &ModuleFile) -> Option<Hiding> {
        let is_hidden = is_hidden_by_name(file.id.full()) || self.is_hidden_by_hook(file);
        let by_rule = self.hiding_by_rule(file);
        by_rule.max(is_hidden.then_some(Hiding::Plain))
    }

    /// How well the rules alone hide a module.
    pub(super) fn hiding_by_rule(&self, file: &ModuleFile) -> Option<Hiding> {
        let hidings = self.verdicts(file, &|_, verdict| match verdict {
            Verdict::Hide(hiding) => Some(*hiding),
            _ => None,
        });
        hidings.into_iter().max()
    }

    /// Why this user may not load the module today, if a rule forbids it.
    pub fn forbidden(&self, file: &ModuleFile) -> Option<Diagnostic> {
        let refusals = self.verdicts(file, &|rule_file, verdict| {
            let Verdict::Forbid(reason) = verdict else {
                return None;
            };
            let refusal = Diagnostic::from(Error::Forbidden {
                module: file.id.to_string(),
                reason: reason.clone(),
            });
            Some(refusal.at(rule_file, None))
        });
        refusals.into_iter().next()
    }

    /// Fails if the module may not be loaded.
    pub fn admit(&self, file: &ModuleFile) -> Result<()> {
        self.check_yaml_rules(file.id.full())?;
        match self.forbidden(file) {
            Some(refusal) => Err(refusal),
            None => Ok(()),
        }
    }

    /// The older tools go on past a fault in their own rules. But a fault in a name's YAML rules
    /// stops that name, because the faulty rule may have been meant to forbid it.
    fn check_yaml_rules(&self, full_name: &str) -> Result<()> {
        let Some((directory, _)) = full_name.rsplit_once('/') else {
            return Ok(());
        };
        // A module that was loaded by its path lies in no tree.
        if directory.starts_with('/') {
            return Ok(());
        }
        for tree in self.trees_that_may_hold(full_name).iter() {
            let rules = tree.rules(self, directory);
            if rules.file(Marker::YamlRules).is_some() {
                rules.check()?;
            }
        }
        Ok(())
    }

    /// The warnings that the rules have for whoever loads the module.
    pub fn load_warnings(&self, file: &ModuleFile) -> Vec<Diagnostic> {
        self.verdicts(file, &|_, verdict| {
            let warning = match verdict {
                Verdict::Deprecate(reason) => Error::Deprecated {
                    module: file.id.to_string(),
                    reason: reason.clone(),
                },
                Verdict::Warn(text) => Error::SiteWarning {
                    module: file.id.to_string(),
                    text: text.clone(),
                },
                _ => return None,
            };
            Some(warning.into())
        })
    }

    /// The tags that the rules give the module.
    pub fn tags(&self, file: &ModuleFile) -> Vec<String> {
        self.verdicts(file, &|_, verdict| match verdict {
            Verdict::Tag(tag) => Some(tag.clone()),
            _ => None,
        })
    }

    /// What `select` makes of each verdict on a module that holds for this user today. It is given
    /// the path of the rule's file too. Users and groups are looked up only for selected verdicts.
    pub(super) fn verdicts<T>(
        &self,
        file: &ModuleFile,
        select: &dyn Fn(&Path, &Verdict) -> Option<T>,
    ) -> Vec<T> {
        let mut selected = Vec::new();
        for (rule_file, rule) in each_rule(&self.rules_about(file.id.full())) {
            if let Rule::Judge {
                subject,
                verdict,
                audience,
            } = rule
                && self.covers(subject, file)
                && let Some(value) = select(rule_file, verdict)
                && self.is_for_this_user(audience)
                && self.is_in_force(audience)
            {
                selected.push(value);
            }
        }
        selected
    }

    fn covers(&self, subject: &Subject, file: &ModuleFile) -> bool {
        match subject {
            Subject::File(named) => is_or_replaces(&file.path, named),
            Subject::Pattern(pattern) => self.languages().pattern_matches(pattern, file.id.full()),
            Subject::Modules(request) => match request.fit(&file.id, self.order()) {
                Fit::No => false,
                // `a/1` stands for `a/1.2` only if there is no `a/1` itself.
                Fit::Leading => !self.has_file(request.path()),
                Fit::Category | Fit::Sure => true,
            },
        }
    }

    fn has_file(&self, full_name: &str) -> bool {
        let trees = self.trees();
        trees
            .iter()
            .any(|tree| tree.probe(self, full_name).is_some())
    }

    /// As in both older tools, naming users or groups overrides the exceptions.
    fn is_for_this_user(&self, audience: &Audience) -> bool {
        if audience.users.is_empty() && audience.groups.is_empty() {
            !self.is_among(&audience.not_users, &audience.not_groups)
        } else {
            self.is_among(&audience.users, &audience.groups)
        }
    }

    fn is_among(&self, users: &[String], groups: &[String]) -> bool {
        let user = self.user();
        users.iter().any(|name| name == user.name())
            || groups.iter().any(|group| user.is_in_group(group))
    }

    /// As in both older tools, a rule that has both dates holds if either of them says so.
    fn is_in_force(&self, audience: &Audience) -> bool {
        if audience.before.is_none() && audience.after.is_none() {
            return true;
        }
        let now = self.context.time();
        audience.before.is_some_and(|end| now < end)
            || audience.after.is_some_and(|start| now >= start)
    }
}

/// Whether some part of a full name starts with a dot, which keeps the module out of listings.
pub fn is_hidden_by_name(full_name: &str) -> bool {
    full_name.starts_with('.') || full_name.contains("/.")
}

/// Whether `file` is the file that a rule names, or stands in for a script that the rule names.
/// A rule goes on holding when its script is converted in place.
fn is_or_replaces(file: &Path, named: &Path) -> bool {
    if file == named {
        return true;
    }
    let Some(name) = file.file_name().and_then(|name| name.to_str()) else {
        return false;
    };
    // `Path::with_extension` would take the `.2` of version `1.2` for an extension.
    let (stem, _) = Extension::split(name);
    let named_name = named.file_name().unwrap_or_default().as_bytes();
    let named_ending = named_name.strip_prefix(stem.as_bytes());
    matches!(named_ending, Some(b"" | b".lua")) && file.parent() == named.parent()
}
