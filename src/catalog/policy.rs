//! What the rules and the site's hooks say about a module: hidden, forbidden, deprecated or tagged.

use std::path::Path;

use super::{Catalog, Recorder};
use crate::config::Marker;
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::machine;
use crate::modulefile::{Audience, Hiding, ModuleFile, Rule, Subject, Verdict};
use crate::name::{Fit, ModuleId};
use crate::solve::Universe;

impl Catalog {
    /// The verdicts that hold for this user today, of those that `read` makes something of.
    fn verdicts<T>(
        &self,
        file: &ModuleFile,
        read: impl Fn(&Path, &Verdict) -> Option<T>,
    ) -> Vec<T> {
        let holds = |(path, rule): (&Path, &Rule)| match rule {
            Rule::Judge {
                subject,
                verdict,
                audience,
            } if self.covers(subject, file) => {
                read(path, verdict).filter(|_| includes(self.user(), audience))
            }
            _ => None,
        };
        self.rules_about(file.id.full())
            .iter()
            .flat_map(|rules| rules.iter())
            .filter_map(holds)
            .collect()
    }

    fn covers(&self, subject: &Subject, file: &ModuleFile) -> bool {
        match subject {
            Subject::File(path) => {
                // A script may have been converted in place.
                *path == file.path
                    || *path == file.path.with_extension("")
                    || *path == file.path.with_extension("lua")
            }
            Subject::Pattern(pattern) => self.languages.pattern_matches(pattern, file.id.full()),
            Subject::Modules(spec) => match spec.fit(&file.id, self.order()) {
                Fit::No => false,
                Fit::Leading => self
                    .trees()
                    .iter()
                    .all(|tree| tree.probe(self, spec.path()).is_none()),
                Fit::Category | Fit::Sure => true,
            },
        }
    }

    pub(super) fn hiding_by_rule(&self, file: &ModuleFile) -> Option<Hiding> {
        self.verdicts(file, |_, verdict| {
            if let Verdict::Hide(hiding) = verdict {
                Some(*hiding)
            } else {
                None
            }
        })
        .into_iter()
        .max()
    }

    pub fn hiding(&self, file: &ModuleFile) -> Option<Hiding> {
        let by_hook = || {
            let is_visible = self
                .languages
                .site_package()?
                .is_visible(file, &mut Recorder::without_lookups(self));
            is_visible
                .map_err(|error| self.warn(error))
                .ok()
                .filter(|is_visible| !is_visible)
        };
        let is_plain =
            file.id.full().split('/').any(|part| part.starts_with('.')) || by_hook().is_some();
        self.hiding_by_rule(file)
            .max(is_plain.then_some(Hiding::Plain))
    }

    pub fn forbidden(&self, file: &ModuleFile) -> Option<Diagnostic> {
        let refusal = |path: &Path, verdict: &Verdict| match verdict {
            Verdict::Forbid(reason) => Some(
                Diagnostic::new(Category::Declined, sentence(&file.id, "forbidden", reason))
                    .at(path, None),
            ),
            _ => None,
        };
        self.verdicts(file, refusal).into_iter().next()
    }

    /// Whether the module may be loaded. The older tools go on past a fault in their own rules, but a
    /// fault in a name's YAML rules stops that name.
    pub fn admit(&self, file: &ModuleFile) -> Result<()> {
        if let Some((folder, _)) = file
            .id
            .full()
            .rsplit_once('/')
            .filter(|(folder, _)| !folder.starts_with('/'))
        {
            let own = self
                .trees_with(file.id.full())
                .into_iter()
                .map(|tree| tree.rules(self, folder));
            own.filter(|rules| {
                rules
                    .files
                    .iter()
                    .any(|file| file.marker == Marker::YamlRules)
            })
            .try_for_each(|rules| rules.check())?;
        }
        self.forbidden(file).map_or(Ok(()), Err)
    }

    /// What to tell whoever loads the module.
    pub fn warnings_about(&self, file: &ModuleFile) -> Vec<String> {
        self.verdicts(file, |_, verdict| match verdict {
            Verdict::Deprecate(reason) => Some(sentence(&file.id, "deprecated", reason)),
            Verdict::Warn(text) => Some(format!("{}: {text}", file.id)),
            _ => None,
        })
    }

    pub fn tags(&self, file: &ModuleFile) -> Vec<String> {
        self.verdicts(file, |_, verdict| {
            if let Verdict::Tag(tag) = verdict {
                Some(tag.clone())
            } else {
                None
            }
        })
    }
}

/// As in both older tools, naming users or groups overrides the exceptions, and either date will do.
fn includes(user: &machine::User, audience: &Audience) -> bool {
    let is_among = |users: &[String], groups: &[String]| {
        !users.is_empty() && users.iter().any(|name| name == user.name())
            || groups.iter().any(|group| user.is_in_group(group))
    };
    let is_meant = match audience.users.len() + audience.groups.len() {
        0 => !is_among(&audience.not_users, &audience.not_groups),
        _ => is_among(&audience.users, &audience.groups),
    };
    let is_time = || {
        let now = machine::now();
        audience.before.as_ref().is_some_and(|before| now < *before)
            || audience.after.as_ref().is_some_and(|after| now >= *after)
    };
    is_meant && (audience.before.is_none() && audience.after.is_none() || is_time())
}

fn sentence(id: &ModuleId, state: &str, reason: &str) -> String {
    if reason.is_empty() {
        format!("{id} is {state}")
    } else {
        format!("{id} is {state}: {}", reason.trim())
    }
}
