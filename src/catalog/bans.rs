//! Whether a module is forbidden, now or within some days, as the rules and the site's hook have it.

use std::cmp::Reverse;
use std::path::PathBuf;

use jiff::ToSpan;
use jiff::civil::DateTime;

use super::Catalog;
use super::error::Error;
use super::verdicts::Judgement;
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::Data;
use crate::modulefile::{Ban, ModuleFile, Verdict};

/// The hook with which a site overrules a `forbid`.
const HOOK: &str = "isForbiddenHook";

/// The hook's word for each state of a ban, from the mildest to the strictest.
const STATES: [(Option<Ban>, &str); 3] = [
    (None, "normal"),
    (Some(Ban::Coming), "nearly"),
    (Some(Ban::InForce), "forbid"),
];

/// What one `forbid` means for this user today.
struct Prohibition {
    ban: Option<Ban>,
    reason: String,
    /// What to say while the ban is coming.
    notice: String,
    start: Option<DateTime>,
    rule_file: PathBuf,
}

impl Catalog {
    /// Why this user may not load the module today, if a rule forbids it.
    pub fn forbidden(&self, file: &ModuleFile) -> Option<Diagnostic> {
        let prohibition = match self.prohibition(file) {
            Ok(prohibition) => prohibition.filter(|found| found.ban == Some(Ban::InForce))?,
            Err(fault_in_hook) => return Some(fault_in_hook),
        };
        let refusal = Diagnostic::from(Error::Forbidden {
            module: file.id.to_string(),
            reason: prohibition.reason,
        });
        Some(refusal.at(&prohibition.rule_file, None))
    }

    /// Whether the module is forbidden or soon will be. A hook that fails lifts no ban.
    pub(super) fn ban(&self, file: &ModuleFile) -> Option<Ban> {
        match self.prohibition(file) {
            Ok(prohibition) => prohibition?.ban,
            Err(_) => Some(Ban::InForce),
        }
    }

    /// The warning for whoever loads a module that is soon to be forbidden.
    pub(super) fn notice_of_ban(&self, file: &ModuleFile) -> Option<Diagnostic> {
        let prohibition = self.prohibition(file).ok()??;
        let warning = Error::NearlyForbidden {
            module: file.id.to_string(),
            day: prohibition.start.map(|start| start.date()),
            notice: prohibition.notice,
        };
        (prohibition.ban == Some(Ban::Coming)).then(|| warning.into())
    }

    /// The strictest of the rules that forbid a module, as the site's hook has left it.
    fn prohibition(&self, file: &ModuleFile) -> Result<Option<Prohibition>> {
        let all = self.judgements(file, &|judgement| {
            let Verdict::Forbid(reason) = judgement.verdict else {
                return None;
            };
            Some(Prohibition {
                ban: self.ban_of(judgement),
                reason: reason.clone(),
                notice: judgement.audience.notice.clone().unwrap_or_default(),
                start: judgement.audience.after,
                rule_file: judgement.source.path.clone(),
            })
        });
        let mildness = |one: &Prohibition| Reverse(strictness(one.ban));
        let Some(mut strictest) = all.into_iter().min_by_key(mildness) else {
            return Ok(None);
        };
        self.consult_hook(file, &mut strictest)?;
        Ok(Some(strictest))
    }

    fn ban_of(&self, judgement: &Judgement) -> Option<Ban> {
        if !self.is_for_this_user(judgement.audience) {
            return None;
        }
        if self.is_in_force(judgement) {
            return Some(Ban::InForce);
        }
        let start = judgement.audience.after?;
        let days = i32::from(self.settings().dialect.nearly_forbidden_days).days();
        let now = self.context.time();
        (now < start && now.saturating_add(days) >= start).then_some(Ban::Coming)
    }

    fn consult_hook(&self, file: &ModuleFile, prohibition: &mut Prohibition) -> Result<()> {
        let depth = file.id.full().split('/').count();
        let (_, state) = STATES[strictness(prohibition.ban)];
        let unless_empty = |text: &str| Data::from(Some(text).filter(|text| !text.is_empty()));
        let module = Data::table([
            ("fullName", file.id.full().into()),
            ("sn", file.id.name().into()),
            ("fn", file.path.as_path().into()),
            ("mpath", file.path.ancestors().nth(depth).into()),
            ("forbiddenState", state.into()),
            ("message", unless_empty(&prohibition.reason)),
            ("nearlymessage", unless_empty(&prohibition.notice)),
            ("mname", Data::ModuleName(file.id.to_string())),
            ("mt", Data::ModuleTable),
        ]);
        let Some(answer) = self.call_hook(HOOK, &[module])? else {
            return Ok(());
        };
        let text = |key| {
            answer.arguments[0]
                .field(key)
                .text()
                .unwrap_or_default()
                .to_owned()
        };
        let state = text("forbiddenState");
        let mut states = STATES.into_iter();
        prohibition.ban = states
            .find(|(_, word)| *word == state)
            .and_then(|(ban, _)| ban);
        prohibition.reason = text("message");
        prohibition.notice = text("nearlymessage");
        Ok(())
    }
}

/// A ban's place in [`STATES`].
fn strictness(ban: Option<Ban>) -> usize {
    let place = STATES.iter().position(|(listed, _)| *listed == ban);
    place.expect("the table lists every state")
}
