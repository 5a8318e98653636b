//! Decides whether a load chooses versions that fit, and tells the user what came of it.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::request::{Change, ChangeRequest, Fitting, Occasion, VersionChoice};
use crate::diagnostic::Result;
use crate::engine::{Notice, Outcome, Session};
use crate::ops::context::{Auto, Context, Execution};
use crate::ops::fit::{self, Aim, Order, advice};
use crate::ops::names::{parse_requests, specs};
use crate::state::Loaded;

/// Loads some modules by name, as the request and the settings say.
pub fn load(
    cx: &Context,
    session: &mut Session,
    modules: &[String],
    request: &ChangeRequest,
) -> Result<()> {
    let requests = parse_requests(modules)?;
    let plainly =
        |session: &mut Session, requests| session.load(&request.versions.applied_to(cx, requests));
    if !is_fitting(cx, request) || requests.is_empty() {
        return plainly(session, requests);
    }
    let aim = match request.versions {
        VersionChoice::Default => Aim::Default,
        VersionChoice::Latest => Aim::Latest,
    };
    let order = Order { requests, aim };
    match fit::load(cx, session, &order) {
        Err(refusal) if fit::is_refusal(&refusal) => {
            session.refuse_unless_forced(refusal)?;
            plainly(session, order.requests)
        }
        outcome => outcome,
    }
}

/// Moves the modules that the user has asked for to the highest versions that fit together.
pub fn upgrade(cx: &Context, session: &mut Session, modules: &[String]) -> Result<()> {
    let order = Order {
        requests: parse_requests(modules)?,
        aim: Aim::Upgrade,
    };
    fit::load(cx, session, &order)
}

/// Whether the request's loads choose versions that fit. A login must not wait for an index.
pub fn is_fitting(cx: &Context, request: &ChangeRequest) -> bool {
    let is_ordinary = request.occasion == Occasion::Ordinary && cx.setup().auto != Auto::Off;
    match request.fitting {
        Fitting::Usual => cx.settings().fit && is_ordinary,
        Fitting::On => true,
        Fitting::Off => false,
    }
}

/// Adds what there is to say about versions to the way in which a change has ended.
pub fn comment(cx: &Context, request: &ChangeRequest, outcome: Result<Outcome>) -> Result<Outcome> {
    // `check` has findings of its own for each broken requirement.
    if cx.setup().execution == Execution::Trial {
        return outcome;
    }
    match request.changes.last() {
        Some(Change::Load { modules, .. }) if !is_fitting(cx, request) => {
            let requests = || parse_requests(&specs(cx.catalog(), modules)).unwrap_or_default();
            let mut outcome = outcome.map_err(|error| advice::advise(cx, &requests(), error))?;
            if !modules.is_empty() && !outcome.notices.is_empty() {
                advice::summarise(cx, &requests(), &mut outcome);
            }
            Ok(outcome)
        }
        Some(Change::Upgrade { .. }) => {
            let mut outcome = outcome?;
            let moves = moves(&cx.state()?.active, &outcome.state.active);
            outcome
                .notices
                .retain(|notice| !matches!(notice, Notice::SideEffect(_)));
            outcome.notices.push(Notice::Note(moves));
            Ok(outcome)
        }
        _ => outcome,
    }
}

/// A line for each module of the user's that an upgrade has moved, and a count of the others.
fn moves(before: &[Rc<Loaded>], after: &[Rc<Loaded>]) -> String {
    let mut lines = Vec::new();
    let mut dependencies = 0;
    let old_files: HashSet<_> = before.iter().map(|old| &old.file).collect();
    let by_name: HashMap<_, _> = before
        .iter()
        .rev()
        .map(|old| (old.id.name(), old))
        .collect();
    for new in after.iter().filter(|new| !old_files.contains(&new.file)) {
        match by_name.get(new.id.name()) {
            _ if new.automatic => dependencies += 1,
            Some(old) if old.id == new.id => lines.push(format!("{}, in another build", new.id)),
            Some(old) => lines.push(format!("{} => {}", old.id, new.id)),
            None => lines.push(format!("{}, which is new", new.id)),
        }
    }
    match dependencies {
        0 => {}
        1 => lines.push("1 dependency".to_owned()),
        _ => lines.push(format!("{dependencies} dependencies")),
    }
    if lines.is_empty() {
        return "nothing moves: no higher versions fit together".to_owned();
    }
    format!("the upgrade moves\n  {}", lines.join("\n  "))
}
