//! What the rules and the site's hooks say about a module: hidden, forbidden, deprecated or tagged.

use super::Catalog;
use super::error::Error;
use crate::config::Marker;
use crate::diagnostic::{Diagnostic, Result};
use crate::modulefile::{Hiding, ModuleFile, Verdict};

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

    /// Fails if the module may not be loaded.
    pub fn admit(&self, file: &ModuleFile) -> Result<()> {
        self.check_own_rules(file)?;
        match self.forbidden(file) {
            Some(refusal) => Err(refusal),
            None => Ok(()),
        }
    }

    /// A fault in a name's own rules stops that name, because the faulty rule may have been meant to
    /// forbid it. Lmod goes on past a fault in its own kinds of rules.
    fn check_own_rules(&self, file: &ModuleFile) -> Result<()> {
        let full_name = file.id.full();
        let Some((directory, _)) = full_name.rsplit_once('/') else {
            return Ok(());
        };
        // A module that was loaded by its path lies in no tree.
        if directory.starts_with('/') {
            return Ok(());
        }
        for tree in self.trees_that_may_hold(full_name).iter() {
            let rules = tree.rules(self, directory);
            let is_holder =
                || self.settings().dialect.naming.tree_by_tree && tree.holds(&file.id, &file.path);
            if rules.file(Marker::YamlRules).is_some() || is_holder() {
                rules.check()?;
            }
        }
        Ok(())
    }

    /// The warnings that the rules have for whoever loads the module.
    pub fn load_warnings(&self, file: &ModuleFile) -> Vec<Diagnostic> {
        let mut warnings = self.verdicts(file, &|_, verdict| {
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
        });
        warnings.extend(self.notice_of_ban(file));
        warnings
    }

    /// Whether each rule that gives `old` the tag gives it to `new` too. It is `None` if no rule
    /// gives `old` the tag.
    pub fn shares_tag_rules(&self, old: &ModuleFile, new: &ModuleFile, tag: &str) -> Option<bool> {
        // Each rule has a verdict of its own, so the verdict's address tells rules apart.
        let rules_of = |file| {
            self.verdicts(file, &|_, verdict| {
                let gives_tag = matches!(verdict, Verdict::Tag(given) if given == tag);
                gives_tag.then_some(std::ptr::from_ref(verdict))
            })
        };
        let (of_old, of_new) = (rules_of(old), rules_of(new));
        let are_shared = of_old.iter().all(|rule| of_new.contains(rule));
        (!of_old.is_empty()).then_some(are_shared)
    }

    /// The tags that the rules give the module.
    pub fn tags(&self, file: &ModuleFile) -> Vec<String> {
        self.verdicts(file, &|_, verdict| match verdict {
            Verdict::Tag(tag) => Some(tag.clone()),
            _ => None,
        })
    }
}

/// Whether some part of a full name starts with a dot, which keeps the module out of listings.
pub fn is_hidden_by_name(full_name: &str) -> bool {
    full_name.starts_with('.') || full_name.contains("/.")
}
