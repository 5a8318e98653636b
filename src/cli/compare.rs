//! `compare`: each module loaded and unloaded in a real bash, under the site's present tool and under rmod.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;

use super::Context;
use super::act::Compare;
use super::layout::{PLAIN, STRONG};
use super::search::{Patterns, with_survey};
use crate::config::folders::own_path;
use crate::diagnostic::{Diagnostic, Result};
use crate::index::Effort;
use crate::machine::SYSTEM_PATH;

const SCRIPT: &str = include_str!("../../shells/compare.bash");
const SECONDS_LIMIT: &str = "600";
/// Each tool's record of its own work.
#[rustfmt::skip]
const BOOKKEEPING: [&str; 10] = [
    "__RMOD_", "_ModuleTable", "__LMOD_", "__MODULES_", "MODULES_LM", "__Init_Default", "LMOD_DEFAULT_MODULEPATH", "_=", "SHLVL=", "BASH_FUNC_",
];

/// Variables, aliases, functions and the last status, by name.
type Snapshot = BTreeMap<String, String>;

#[derive(Serialize)]
struct Difference {
    /// `load` or `unload`.
    after: &'static str,
    name: String,
    theirs: Option<String>,
    rmod: Option<String>,
    /// It is one of those that the migration guide lists.
    on_purpose: bool,
}

struct Tool {
    program: PathBuf,
    env: Vec<(OsString, OsString)>,
}

impl Tool {
    fn bash(&self, arguments: &[String]) -> String {
        let program = |name: &str| {
            which::which_in(name, Some(SYSTEM_PATH), "/").unwrap_or_else(|_| name.into())
        };
        let mut command = Command::new(program("timeout"));
        command
            .arg(SECONDS_LIMIT)
            .arg(program("bash"))
            .args(["--norc", "-c", SCRIPT, "compare"])
            .arg(&self.program)
            .args(arguments);
        let output = command
            .env_clear()
            .envs(self.env.iter().cloned())
            .stdin(Stdio::null())
            .stderr(Stdio::null())
            .output();
        output
            .map(|output| String::from_utf8_lossy(&output.stdout).into())
            .unwrap_or_default()
    }

    /// At the start, after the load, and after the unload. One that was never reached is empty.
    fn snapshots(&self, modules: &[String]) -> [Snapshot; 3] {
        let mut all: [Snapshot; 3] = Default::default();
        for (snapshot, text) in all
            .iter_mut()
            .zip(self.bash(modules).split("\0__SNAPSHOT__\0").skip(1))
        {
            let records = text
                .split('\0')
                .filter(|record| !BOOKKEEPING.iter().any(|own| record.starts_with(own)));
            let pairs = records
                .filter_map(|record| record.split_once('='))
                .filter(|(name, _)| !name.ends_with("_modshare"));
            snapshot.extend(pairs.map(|(name, value)| (name.to_owned(), value.to_owned())));
            snapshot.retain(|name, value| {
                !(value.is_empty() && ["LOADEDMODULES", "_LMFILES_"].contains(&name.as_str()))
            });
        }
        all
    }
}

fn entries(list: Option<&String>) -> Vec<&str> {
    let mut seen = BTreeSet::new();
    list.iter()
        .flat_map(|list| list.split(':'))
        .map(|entry| entry.trim_end_matches('/'))
        .filter(|entry| !entry.is_empty() && seen.insert(*entry))
        .collect()
}

fn differences(theirs: &[Snapshot; 3], ours: &[Snapshot; 3]) -> Vec<Difference> {
    let mut found = Vec::new();
    for (step, after) in [(1, "load"), (2, "unload")] {
        let names: BTreeSet<_> = theirs[step].keys().chain(ours[step].keys()).collect();
        for name in names
            .into_iter()
            .filter(|name| theirs[step].get(*name) != ours[step].get(*name))
        {
            let (other, own) = (theirs[step].get(name), ours[step].get(name));
            // rmod leaves a list's other entries alone, and an unload gives back what there was.
            let on_purpose = name.ends_with("PATH") && entries(other) == entries(own)
                || step == 2 && own == ours[0].get(name);
            found.push(Difference {
                after,
                name: name.clone(),
                theirs: other.cloned(),
                rmod: own.cloned(),
                on_purpose,
            });
        }
    }
    found
}

fn present_tool(cx: &Context, named: Option<PathBuf>) -> Result<PathBuf> {
    let is_other = |path: &PathBuf| {
        path.canonicalize()
            .is_ok_and(|real| std::env::current_exe().is_ok_and(|own| own != real))
    };
    let known = ["LMOD_CMD", "MODULES_CMD"]
        .iter()
        .filter_map(|name| cx.catalog.env().path(name))
        .map(Path::to_owned)
        .find(is_other);
    let hint =
        "name Lmod's libexec/lmod, or Environment Modules' modulecmd.tcl, with --with".to_owned();
    match named.or(known) {
        Some(path) if path.is_file() && is_other(&path) => Ok(crate::catalog::normal(&path)),
        Some(path) => Err(Diagnostic::fault(format!(
            "{} is not another module tool",
            path.display()
        ))
        .hint(hint)),
        None => Err(
            Diagnostic::fault("there is no other module tool in LMOD_CMD or MODULES_CMD")
                .hint(hint),
        ),
    }
}

pub fn run(cx: &Context, compare: Compare) -> Result<bool> {
    let (program, patterns) = (
        present_tool(cx, compare.with)?,
        Patterns::new(cx, &compare.patterns)?,
    );
    let mut env = cx.without_modules()?;
    env.set("BASH_ENV", None);
    let is_modules = program.to_string_lossy().contains("modulecmd");
    env.set(
        "RMOD_DIALECT",
        Some(if is_modules { "modules" } else { "lmod" }.into()),
    );
    cx.catalog.set_modulepath(env.get("MODULEPATH").cloned());
    let variables = env
        .iter()
        .filter(|(name, _)| !name.starts_with("BASH_FUNC_"));
    let env: Vec<_> = variables
        .map(|(name, value)| (name.into(), value.as_path().into()))
        .collect();
    let tools = [
        Tool {
            program,
            env: env.clone(),
        },
        Tool {
            program: own_path()?,
            env,
        },
    ];

    // Each case is the modules to load, the one under test last.
    let mut cases: BTreeSet<Vec<String>> = with_survey(cx, Effort::Everything, |survey| {
        let found = survey.entries(cx.options.show_hidden, |full, _| {
            patterns.matches_module(full)
        });
        let case = |entry| {
            survey
                .routes(entry)
                .first()
                .into_iter()
                .flatten()
                .map(ToString::to_string)
                .chain([entry.full().to_owned()])
                .collect()
        };
        found.iter().map(case).collect()
    });
    let listing = tools[0].bash(&[]);
    let listed = listing
        .lines()
        .filter(|line| !line.contains("(@") && !line.ends_with([':', '/']))
        .filter_map(|line| line.split(['(', ' ']).next());
    cases.extend(
        listed
            .filter(|name| !name.is_empty() && patterns.matches_module(name))
            .map(|name| vec![name.to_owned()]),
    );
    let mut cases: Vec<_> = cases.into_iter().collect();
    if cases.is_empty() {
        return Err(Diagnostic::fault("there are no modules to compare")
            .hint("set MODULEPATH to your trees".to_owned()));
    }
    if let Some(size) = compare.sample {
        cases.sort_by_cached_key(|case| crate::digest::of_bytes(case.concat().as_bytes()));
        cases.truncate(size.get());
        cases.sort();
    }

    let (next, progress) = (AtomicUsize::new(0), cx.progress("comparing"));
    let mut results: Vec<_> = std::thread::scope(|scope| {
        let (sender, results) = std::sync::mpsc::channel();
        for _ in 0..compare
            .jobs
            .map_or_else(|| crate::catalog::thread_count(cases.len(), 1), usize::from)
        {
            let (sender, next, cases, tools) = (sender.clone(), &next, &cases, &tools);
            scope.spawn(move || {
                while let Some(case) = cases.get(next.fetch_add(1, Ordering::Relaxed)) {
                    let [theirs, ours] = [0, 1].map(|side| tools[side].snapshots(case));
                    let loads = |snapshots: &[Snapshot; 3]| {
                        snapshots[1]
                            .get("the status")
                            .is_some_and(|status| status == "0")
                    };
                    let found = match (loads(&theirs), loads(&ours)) {
                        (true, true) => Some(differences(&theirs, &ours)),
                        (false, false) => None,
                        (other, own) => {
                            let [theirs, rmod] = [other, own].map(|loads| {
                                Some(if loads { "loads" } else { "fails" }.to_owned())
                            });
                            Some(vec![Difference {
                                after: "load",
                                name: "the module".into(),
                                theirs,
                                rmod,
                                on_purpose: false,
                            }])
                        }
                    };
                    let _ = sender.send((case.join(" "), found));
                }
            });
        }
        drop(sender);
        results
            .into_iter()
            .zip(1..)
            .inspect(|(_, done)| progress(*done, cases.len()))
            .map(|(result, _)| result)
            .collect()
    });
    results.sort_by(|a, b| a.0.cmp(&b.0));
    report(cx, &tools[0].program, &results)
}

fn report(
    cx: &Context,
    tool: &Path,
    results: &[(String, Option<Vec<Difference>>)],
) -> Result<bool> {
    let failing: Vec<_> = results
        .iter()
        .filter(|(_, found)| found.is_none())
        .map(|(case, _)| case)
        .collect();
    let differing = results
        .iter()
        .filter(|(_, found)| found.iter().flatten().any(|one| !one.on_purpose))
        .count();
    let agreeing = results.len() - failing.len() - differing;
    let is_well = differing == 0 && agreeing > 0;
    let shown = results.iter().filter_map(|(case, found)| {
        Some((case, found.as_ref().filter(|found| !found.is_empty())?))
    });
    if cx.options.json {
        let modules: Vec<_> = shown
            .map(|(case, found)| serde_json::json!({ "load": case, "differences": found }))
            .collect();
        let whole = serde_json::json!({ "ok": is_well, "agree": agreeing, "differ": differing, "fail_under_both": failing, "modules": modules });
        return cx.console.json(&whole).map(|_| is_well);
    }
    let (mut page, name) = (
        cx.console.page(),
        tool.file_stem().unwrap_or_default().display(),
    );
    let mut on_purpose: BTreeMap<_, usize> = BTreeMap::new();
    for (case, found) in shown {
        found
            .iter()
            .filter(|one| one.on_purpose)
            .for_each(|one| *on_purpose.entry((one.after, &one.name)).or_default() += 1);
        for (index, one) in found.iter().filter(|one| !one.on_purpose).enumerate() {
            if index == 0 {
                page.gap().line(STRONG, case);
            }
            let [theirs, ours] =
                [&one.theirs, &one.rmod].map(|value| value.as_deref().unwrap_or("(unset)"));
            page.line(
                PLAIN,
                &format!(
                    "  after {}, {}:\n    {name}: {theirs}\n    rmod: {ours}",
                    one.after, one.name
                ),
            );
        }
    }
    if !on_purpose.is_empty() {
        page.gap()
            .line(STRONG, "Different on purpose (--json has each):");
        on_purpose.iter().for_each(|((after, name), count)| {
            _ = page.line(PLAIN, &format!("  after {after}, {name}: modules: {count}"))
        });
    }
    if !failing.is_empty() {
        page.gap().line(STRONG, "Loaded by neither:");
        failing
            .iter()
            .for_each(|case| _ = page.line(PLAIN, &format!("  {case}")));
    }
    page.gap().line(
        PLAIN,
        &format!(
            "Agree: {agreeing}. Differ: {differing}. Loaded by neither: {}.",
            failing.len()
        ),
    );
    cx.console.show(page).map(|_| is_well)
}
