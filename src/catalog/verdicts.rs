//! Finds the rules that judge a module, and decides whether each holds for this user today.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::rule_list::About;
use super::rules::RuleFile;
use super::{Catalog, Extension};
use crate::modulefile::{Audience, ModuleFile, Rule, Subject, Verdict};
use crate::name::Fit;
use crate::solve::Universe;

/// A rule's verdict on a module, which may be for other users or other times.
pub(super) struct Judgement<'a> {
    pub source: &'a RuleFile,
    pub verdict: &'a Verdict,
    pub audience: &'a Audience,
    /// The rule has the meaning that Lmod gives it.
    is_like_lmod: bool,
}

impl Catalog {
    /// What `select` makes of each verdict on a module that holds for this user today. It is given
    /// the path of the rule's file too. Users and groups are looked up only for selected verdicts.
    pub(super) fn verdicts<T>(
        &self,
        file: &ModuleFile,
        select: &dyn Fn(&Path, &Verdict) -> Option<T>,
    ) -> Vec<T> {
        self.judgements(file, &|judgement| {
            let value = select(&judgement.source.path, judgement.verdict)?;
            let holds = self.is_for_this_user(judgement.audience) && self.is_in_force(judgement);
            holds.then_some(value)
        })
    }

    /// What `select` makes of each rule that is about a module, starting with the strongest.
    pub(super) fn judgements<T>(
        &self,
        file: &ModuleFile,
        select: &dyn Fn(&Judgement) -> Option<T>,
    ) -> Vec<T> {
        let places = self.rules_about(file.id.full());
        let mut selected = Vec::new();
        for source in places.iter().flat_map(|rules| &rules.files) {
            let is_script_of_lmod = self.is_read_like_lmod(source);
            for rule in source.rules.about(About::Module(file)) {
                let Rule::Judge {
                    subject,
                    verdict,
                    audience,
                } = rule
                else {
                    continue;
                };
                // Lmod has no rules that tag or warn.
                let is_lmods_kind = !matches!(verdict, Verdict::Tag(_) | Verdict::Warn(_));
                let judgement = Judgement {
                    source,
                    verdict,
                    audience,
                    is_like_lmod: is_script_of_lmod && is_lmods_kind,
                };
                if self.covers(subject, &judgement, file) && self.reaches(&judgement, file) {
                    selected.extend(select(&judgement));
                }
            }
        }
        selected
    }

    fn is_read_like_lmod(&self, source: &RuleFile) -> bool {
        let (_, extension) = Extension::split(source.path.to_str().unwrap_or_default());
        self.settings().dialect.rules_like_lmod && !extension.is_yaml()
    }

    fn is_read_like_modules(&self, source: &RuleFile) -> bool {
        self.settings().dialect.naming.tree_by_tree && source.is_tcl()
    }

    fn covers(&self, subject: &Subject, judgement: &Judgement, file: &ModuleFile) -> bool {
        match subject {
            Subject::File(named) => is_or_replaces(&file.path, named),
            Subject::Pattern(pattern) => self.is_found_in_names(pattern, file),
            Subject::Modules(request) if !file.variants.meet(request.variants()) => false,
            Subject::Modules(request) => match request.fit(&file.id, self.order()) {
                Fit::Sure => true,
                Fit::No => false,
                _ if judgement.is_like_lmod => false,
                Fit::Leading if self.is_read_like_modules(judgement.source) => {
                    let rest = &file.id.full()[request.path().len()..];
                    self.settings().dialect.leading_parts && rest.starts_with(['.', '-'])
                }
                // `a/1` stands for `a/1.2` only if there is no `a/1` itself.
                Fit::Leading => !self.has_file(request.path()),
                Fit::Category => true,
            },
        }
    }

    /// A pattern is tried on the full name, on each shorter one down to the name, and on the path.
    fn is_found_in_names(&self, pattern: &str, file: &ModuleFile) -> bool {
        let full = file.id.full();
        let slashes = full.match_indices('/').map(|(slash, _)| slash);
        let ends = slashes.filter(|slash| *slash >= file.id.name().len());
        let path = file.path.to_string_lossy();
        let wholes = [full, &path].into_iter().chain(path.strip_suffix(".lua"));
        let mut texts = wholes.chain(ends.map(|end| &full[..end]));
        texts.any(|text| self.languages().pattern_matches(pattern, text))
    }

    /// In Lmod, a tree's rule says nothing of a module that another tree holds. Environment
    /// Modules stops at the tree that holds it, and so never reads the rules of a later one.
    fn reaches(&self, judgement: &Judgement, file: &ModuleFile) -> bool {
        let Some(root) = judgement.source.root.as_ref() else {
            return true;
        };
        let trees = self.trees();
        if self.is_read_like_modules(judgement.source) {
            let mut earlier = trees.iter().take_while(|tree| tree.root != *root);
            return !earlier.any(|tree| tree.holds(&file.id, &file.path));
        }
        let holder = trees.iter().find(|tree| tree.holds(&file.id, &file.path));
        !judgement.is_like_lmod || holder.is_none_or(|tree| tree.root == *root)
    }

    fn has_file(&self, full_name: &str) -> bool {
        let trees = self.trees();
        trees
            .iter()
            .any(|tree| tree.probe(self, full_name).is_some())
    }

    /// As in both older tools, naming users or groups overrides the exceptions.
    pub(super) fn is_for_this_user(&self, audience: &Audience) -> bool {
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

    /// A rule that has both dates holds if either of them says so. But to Lmod, a start that comes
    /// before the end gives one stretch of time.
    pub(super) fn is_in_force(&self, judgement: &Judgement) -> bool {
        let now = || self.context.time();
        match (judgement.audience.after, judgement.audience.before) {
            (None, None) => true,
            (Some(start), Some(end)) if start < end && judgement.is_like_lmod => {
                (start..end).contains(&now())
            }
            (start, end) => {
                start.is_some_and(|start| now() >= start) || end.is_some_and(|end| now() < end)
            }
        }
    }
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
