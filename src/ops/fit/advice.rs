//! After a plain load whose versions clash: one summary, and what `--fit` would load instead.
//!
//! The search runs on another thread with its own catalog, so it cannot change the load's result.

use std::time::Duration;

use super::error::Advice;
use super::is_refusal;
use super::lessons::Lessons;
use super::order::{Aim, Order, command_line};
use super::plan::find_plan;
use super::shell::Shell;
use crate::catalog::Catalog;
use crate::diagnostic::Diagnostic;
use crate::engine::{self, Force, Notice, Outcome, Session, Writing};
use crate::env::Environment;
use crate::index::{Depth, Index};
use crate::name::Request;
use crate::ops::context::Context;
use crate::solve::Universe;
use crate::state::State;

/// How long a user is kept waiting for advice.
const PATIENCE: Duration = Duration::from_millis(500);

/// What `--fit` would do.
enum Forecast {
    Loads(Vec<String>),
    /// It would refuse, with this message.
    Refuses(String),
}

/// Puts one warning in the place of all those about broken requirements.
pub fn summarise(cx: &Context, requests: &[Request], outcome: &mut Outcome) {
    let is_loss = |notice: &Notice| matches!(notice, Notice::LostRequirement(_));
    let Some(place) = outcome.notices.iter().position(is_loss) else {
        return;
    };
    let losses: Vec<_> = outcome
        .notices
        .extract_if(.., |notice| is_loss(notice))
        .collect();
    let Some(Notice::LostRequirement(first)) = losses.first() else {
        return;
    };
    let command = fitting_command(requests);
    let env = cx.env().with(&outcome.difference.changes);
    let hint = match forecast(cx, &env, requests) {
        Some(Forecast::Loads(modules)) => what_it_loads(requests, &modules),
        Some(Forecast::Refuses(reason)) => format!("{reason}; `{command}` says why"),
        None => format!("`{command}` looks for versions that fit together"),
    };
    let others = losses.len() - 1;
    let summary = first.clone().also(Advice { others, hint });
    outcome
        .notices
        .insert(place, Notice::LostRequirement(summary));
}

/// Adds to a load's refusal of two scripts that other versions of them would fit, if that is so.
pub fn advise(cx: &Context, requests: &[Request], refusal: Diagnostic) -> Diagnostic {
    use engine::Error::{Incompatible, SameFamily, SecondVersion};
    let is_clash = matches!(
        refusal.cause(),
        Some(Incompatible { .. } | SameFamily { .. } | SecondVersion { .. })
    );
    // The versions of YAML modules have been chosen to fit already.
    let is_script = |request| {
        let file = cx.catalog().best(request).ok();
        file.is_none_or(|file| cx.catalog().manifest(&file).is_none())
    };
    if !is_clash || !requests.iter().any(is_script) {
        return refusal;
    }
    let Some(Forecast::Loads(modules)) = forecast(cx, cx.env(), requests) else {
        return refusal;
    };
    if requests
        .iter()
        .map(Request::text)
        .eq(modules.iter().map(String::as_str))
    {
        return refusal;
    }
    let hint = what_it_loads(requests, &modules);
    refusal.also(Advice { others: 0, hint })
}

fn fitting_command(requests: &[Request]) -> String {
    command_line(Aim::Default, requests.iter().map(ToString::to_string))
}

fn what_it_loads(requests: &[Request], modules: &[String]) -> String {
    format!(
        "`{}` loads {}",
        fitting_command(requests),
        modules.join(" ")
    )
}

fn forecast(cx: &Context, env: &Environment, requests: &[Request]) -> Option<Forecast> {
    if cx.settings().quiet {
        return None;
    }
    let typed: Vec<_> = requests.iter().map(ToString::to_string).collect();
    let work = move |catalog: &Catalog| search(catalog, &typed);
    cx.catalog().within(PATIENCE, env, work)?
}

fn search(catalog: &Catalog, typed: &[String]) -> Option<Forecast> {
    let state = State::read(catalog.env()).ok()?;
    let shell = Shell::of(&mut Session::new(
        catalog,
        state,
        Force::Off,
        Writing::Never,
    ));
    let order = Order {
        requests: typed.iter().filter_map(|word| word.parse().ok()).collect(),
        aim: Aim::Default,
    };
    // No index is built for advice. Without one, only the files that the search comes to are read.
    let mut index = Index::open(catalog, Depth::Routes, &|_, _| {}, &Vec::new);
    let plan = find_plan(catalog, &mut index, &shell, &order, &mut Lessons::default());
    std::mem::forget(index);
    match plan {
        Ok(plan) => Some(Forecast::Loads(plan.answers)),
        Err(failure) if is_refusal(&failure) => Some(Forecast::Refuses(failure.message.clone())),
        Err(_) => None,
    }
}
