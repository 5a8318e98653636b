//! Replays files that ask what is loaded, such as `if not isloaded("x") then load("x") end`.
//!
//! The answers that a file got at the time are not on record, but what it then required is. So a
//! guarded load is put right, and a file whose own changes come out differently is reported.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::list::{List, Member};
use crate::digest;
use crate::engine::Session;
use crate::engine::error::Warning;
use crate::modulefile::Requirement;
use crate::name::{Request, top_directory};
use crate::state::{Edge, Loaded, Recording};

/// Enough to tell two runs of one file apart, and short enough to keep for every module.
const DIGEST_LENGTH: usize = 8;

/// For the full name of each module that asked what is loaded, a digest of its changes.
pub type Digests = BTreeMap<String, String>;

pub fn digests(recording: &Recording) -> Digests {
    let mut changes_by_module = vec![Vec::new(); recording.modules.len()];
    for (index, key, op) in &recording.steps {
        if recording.modules[*index].0.guarded {
            changes_by_module[*index].push([key.name().as_bytes(), op.operand()].join(&b'='));
        }
    }
    let mut digests = Digests::new();
    for ((module, _), mut changes) in recording.modules.iter().zip(changes_by_module) {
        if !module.guarded {
            continue;
        }
        changes.sort();
        let digest = digest::of_bytes(&changes.join(&0));
        digests.insert(module.id.to_string(), digest[..DIGEST_LENGTH].to_owned());
    }
    digests
}

impl Session<'_> {
    /// Notes that the file which is being evaluated has asked whether a module is loaded.
    pub(in crate::engine) fn note_question(&mut self, request: &Request) {
        let is_replaying = self.replayed_list().is_some();
        let frame = self.frame_mut();
        frame.module.guarded = true;
        if is_replaying {
            frame.questions.push(request.clone());
        }
    }

    /// Whether the running file went past a requirement at the time, because its guard said so.
    pub(super) fn was_guarded_off(&self, holder: &Member, requirement: &Requirement) -> bool {
        if !holder.guarded || holder.edge_for(requirement).is_some() {
            return false;
        }
        // A guard often asks for any version, and then loads a particular one.
        let is_asked_about = |request: &Request| {
            let mut questions = self.frame().questions.iter().rev();
            questions
                .any(|question| top_directory(question.path()) == top_directory(request.path()))
        };
        requirement.any_of.iter().any(is_asked_about)
    }

    /// Gives back the edges that guards have passed over in this run, but had not at the time.
    pub(super) fn mend_guarded_edges(&mut self, list: &List) {
        for member in list.members().iter().filter(|member| member.guarded) {
            let module = member.id().and_then(|id| self.active.with_id(id));
            let Some(module) = module.filter(|module| module.guarded).cloned() else {
                continue;
            };
            let mut known: HashSet<_> = module.edges.iter().map(requests_of).collect();
            let is_there = |edge: &&Edge| edge.target.as_ref().is_none_or(|id| self.is_active(id));
            let edges = member.edges.iter().filter(is_there);
            let lost: Vec<_> = edges
                .filter(|edge| known.insert(requests_of(edge)))
                .collect();
            if !lost.is_empty() {
                let mend = |module: &mut Loaded| module.edges.extend(lost.into_iter().cloned());
                self.active.change(&module.id, mend);
            }
        }
    }

    /// Warns of each module that asks what is loaded, and has not made the changes that it had.
    pub(super) fn report_other_branches(&mut self, then: &Digests) {
        if then.is_empty() {
            return;
        }
        for (module, now) in digests(&self.recording()) {
            if then.get(&module).is_some_and(|then| *then != now) {
                self.warn(Warning::OtherBranch { module });
            }
        }
    }
}

fn requests_of(edge: &Edge) -> &[Request] {
    &edge.requirement.any_of
}
