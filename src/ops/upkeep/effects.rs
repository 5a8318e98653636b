//! What each module of a site does to a shell, in a form that two sites can be compared by.

use std::path::PathBuf;

use super::graph::{Graph, SiteTree};
use crate::catalog::{Catalog, Programs, Recorder};
use crate::env::{Environment, Kind, Op, Value};
use crate::index::{Entry, Index};
use crate::modulefile::{Ban, Directive, Mode, ModuleFile};
use crate::name::ModuleId;
use crate::ops::context::Context;
use crate::ops::show::calls::{self, Call};

/// What one modulefile does.
pub struct Effects {
    pub file: PathBuf,
    /// Its calls as `show` writes them. Those on one variable stand together, in their order.
    pub calls: Vec<String>,
    /// Why it stopped early.
    pub fault: Option<String>,
    variables: Vec<(String, Vec<u8>)>,
    tests_its_mode: bool,
}

/// A modulefile as plain data that another thread can read.
struct Job<'a> {
    path: PathBuf,
    full_name: &'a str,
    name_length: usize,
}

/// Evaluates every module, with the variables that the modules on the way to it have set.
pub fn of_all(cx: &Context, index: &Index, graph: &Graph, bare: &Environment) -> Vec<Effects> {
    let mut all: Vec<Effects> = Vec::new();
    let mut envs: Vec<Environment> = Vec::new();
    for (number, tree) in graph.trees.iter().enumerate() {
        let mut env = bare.clone();
        if let Some(&opener) = tree.openers.iter().find(|&&opener| opener < all.len()) {
            env = envs[graph.entries[opener].tree_index()].clone();
            for (name, value) in &all[opener].variables {
                env.set(name, Some(Value::from(value)));
            }
        }
        let modulepath = graph.modulepath(&graph.trees_in_reach(number));
        env.set("MODULEPATH", Some(modulepath));
        all.extend(of_tree(cx, index, graph, tree, &env));
        envs.push(env);
    }
    for (effects, entry) in all.iter_mut().zip(&graph.entries) {
        effects.note_rules(entry);
    }
    all
}

fn of_tree(
    cx: &Context,
    index: &Index,
    graph: &Graph,
    tree: &SiteTree,
    env: &Environment,
) -> Vec<Effects> {
    let mut jobs = Vec::new();
    for entry in &graph.entries[tree.modules.clone()] {
        jobs.push(Job {
            path: index.path(entry),
            full_name: entry.full(),
            name_length: entry.name().len(),
        });
    }
    let progress = cx.progress("comparing");
    let describe = |catalog: &Catalog, job: &Job| job.run(catalog, Mode::Spider);
    let mut all = cx.catalog().map_files(env, &jobs, &progress, describe);

    // A script that tests its mode may do more in a load. It may run no program then, nor write.
    let mut again: Vec<usize> = (0..jobs.len()).collect();
    again.retain(|&job| all[job].tests_its_mode);
    let load = |catalog: &Catalog, &job: &usize| jobs[job].run(catalog, Mode::Load);
    let catalog = cx.catalog();
    let loaded = catalog.map_files_with(Programs::Forbidden, env, &again, &progress, load);
    for (job, effects) in again.into_iter().zip(loaded) {
        if effects.fault.is_none() {
            all[job] = effects;
        }
    }
    all
}

impl Job<'_> {
    fn run(&self, catalog: &Catalog, mode: Mode) -> Effects {
        let id = ModuleId::split_at(self.full_name, self.name_length);
        let file = ModuleFile::new(id, self.path.clone());
        let mut recorder = Recorder::new(catalog, mode);
        let evaluation = catalog.languages().observe(&file, &mut recorder);

        let mut calls = Vec::new();
        let mut variables = Vec::new();
        for directive in &recorder.directives {
            let variable = match directive {
                Directive::Whatis(_) | Directive::Help(_) => continue,
                Directive::Edit(key, _) | Directive::Lasting(key, _) => key.name(),
                _ => "",
            };
            let texts = calls::for_directive(directive).into_iter().map(as_text);
            calls.extend(texts.map(|text| (variable, text)));
            if let Directive::Edit(key, Op::Set(value)) = directive
                && key.kind() == Kind::Variable
            {
                variables.push((variable.to_owned(), value.to_vec()));
            }
        }
        calls.sort_by_key(|(variable, _)| *variable);
        Effects {
            file: self.path.clone(),
            calls: calls.into_iter().map(|(_, text)| text).collect(),
            tests_its_mode: evaluation.effects.has_unload_code(),
            fault: evaluation.outcome.err().map(|error| error.message.clone()),
            variables,
        }
    }
}

impl Effects {
    fn note_rules(&mut self, entry: &Entry) {
        if entry.is_hidden() {
            self.calls.push("hidden".to_owned());
        }
        if is_forbidden(entry) {
            self.calls.push("forbidden".to_owned());
        }
    }
}

/// Whether a rule refuses the module today.
pub fn is_forbidden(entry: &Entry) -> bool {
    entry.standing().ban == Some(Ban::InForce)
}

fn as_text(call: Call) -> String {
    format!("{}(\"{}\")", call.function, call.arguments.join("\", \""))
}
