//! `compare`: loads and unloads each module under the site's present tool and under rmod.

pub mod difference;
mod tool;

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::context::Context;
use super::error::Error;
use super::search::found::routes_as_text;
use super::search::fresh::with_index;
use super::search::patterns::Patterns;
use crate::catalog::normal;
use crate::config::{directories, installation::own_path};
use crate::diagnostic::Result;
use crate::digest;
use crate::index::{Depth, Hidden};
use crate::lang::CHECKING_VARIABLE;
use crate::parallel::{self, Threads};
use difference::{Difference, Verdict};
use tool::Tool;

/// The variables in which the older tools name their own programs.
const TOOL_VARIABLES: [&str; 2] = ["LMOD_CMD", "MODULES_CMD"];

/// Which modules to compare, and with which tool.
pub struct CompareRequest {
    /// The other tool's program. By default it is the one that the environment names.
    pub program: Option<PathBuf>,
    pub patterns: Patterns,
    pub hidden: Hidden,
    /// Compare only so many modules, the same ones each time.
    pub sample: Option<NonZero<usize>>,
    /// Compare so many modules at once.
    pub jobs: Option<NonZero<usize>>,
}

/// How the two tools compare.
#[derive(Serialize)]
pub struct CompareReport {
    /// Some module was loaded, and none differs except on purpose.
    pub ok: bool,
    pub agree: usize,
    pub differ: usize,
    pub fail_under_both: Vec<String>,
    /// The modules with any difference, also one that is on purpose.
    pub modules: Vec<ComparedModule>,
    /// The other tool's program.
    #[serde(skip)]
    pub program: PathBuf,
}

/// The differences for one module.
#[derive(Serialize)]
pub struct ComparedModule {
    /// The modules that were loaded, with the one under test last.
    pub load: String,
    pub differences: Vec<Difference>,
}

/// The modules to load, with the one under test last.
type Case = Vec<String>;

/// Runs both tools in a real bash for each module.
pub fn compare(cx: &Context, request: &CompareRequest) -> Result<CompareReport> {
    let program = other_program(cx, request.program.as_deref())?;
    let mut env = directories::without_foreign_home(&cx.env_without_modules()?);
    // Checking a module is not using it, so neither tool is to log these loads.
    env.set(CHECKING_VARIABLE, Some("1".into()));
    env.set("MODULES_LOGGER", Some("".into()));
    env.set("BASH_ENV", None);
    env.set("RMOD_DIALECT", Some(dialect_of(&program).into()));
    cx.catalog().set_modulepath(env.get("MODULEPATH").cloned());
    let other = Tool::new(program.clone(), &env);
    let rmod = Tool::new(own_path()?, &env);

    let cases = choose_cases(cx, request, &other)?;
    let threads = match request.jobs {
        Some(jobs) => Threads::exactly(jobs.get()),
        None => Threads::for_jobs(cases.len(), 1),
    };
    let verdicts = parallel::map(&cases, threads, &cx.progress("comparing"), |case| {
        Verdict::of(&other.load_and_unload(case), &rmod.load_and_unload(case))
    });
    Ok(summarise(program, &cases, verdicts))
}

/// The older tool's program: the one that the user has named, or else the environment's.
pub fn other_program(cx: &Context, named: Option<&Path>) -> Result<PathBuf> {
    let Some(program) = named else {
        let found = TOOL_VARIABLES
            .iter()
            .find_map(|name| find_other_program(cx, name));
        return other_program(cx, Some(&found.ok_or(Error::NoOtherTool)?));
    };
    if !program.is_file() || !is_other_than_rmod(program) {
        let path = program.to_owned();
        return Err(Error::NotAnotherTool { path }.into());
    }
    Ok(normal(program))
}

/// The program that a variable names, unless that is rmod.
pub fn find_other_program(cx: &Context, variable: &str) -> Option<PathBuf> {
    let program = cx.env().path(variable)?;
    is_other_than_rmod(program).then(|| program.to_owned())
}

fn is_other_than_rmod(program: &Path) -> bool {
    match (program.canonicalize(), std::env::current_exe()) {
        (Ok(program), Ok(rmod)) => program != rmod,
        _ => false,
    }
}

/// Environment Modules calls its program `modulecmd`, `modulecmd.tcl` or the like.
fn dialect_of(program: &Path) -> &'static str {
    let name = program.file_name().unwrap_or_default();
    if name.as_encoded_bytes().starts_with(b"modulecmd") {
        "modules"
    } else {
        "lmod"
    }
}

/// Every matching module that either tool knows, with a route to it.
fn choose_cases(cx: &Context, request: &CompareRequest, other: &Tool) -> Result<Vec<Case>> {
    let patterns = &request.patterns;
    let mut cases: BTreeSet<Case> = BTreeSet::new();
    with_index(cx, Depth::Everything, |index| {
        for entry in index.find(request.hidden, |name, _| patterns.matches_module(name)) {
            let mut case = routes_as_text(index, &entry)
                .into_iter()
                .next()
                .unwrap_or_default();
            case.push(entry.full().to_owned());
            cases.insert(case);
        }
    });
    for name in other.available_modules() {
        if patterns.matches_module(&name) {
            cases.insert(vec![name]);
        }
    }
    if cases.is_empty() {
        return Err(Error::NothingToCompare.into());
    }

    let mut cases = Vec::from_iter(cases);
    if let Some(size) = request.sample {
        cases.sort_by_cached_key(|case| digest::of_bytes(case.concat().as_bytes()));
        cases.truncate(size.get());
    }
    cases.sort_by_cached_key(|case| case.join(" "));
    Ok(cases)
}

fn summarise(program: PathBuf, cases: &[Case], verdicts: Vec<Verdict>) -> CompareReport {
    let mut report = CompareReport {
        ok: false,
        agree: 0,
        differ: 0,
        fail_under_both: Vec::new(),
        modules: Vec::new(),
        program,
    };
    for (case, verdict) in cases.iter().zip(verdicts) {
        let load = case.join(" ");
        let Verdict::Compared(differences) = verdict else {
            report.fail_under_both.push(load);
            continue;
        };
        if differences.iter().all(|difference| difference.on_purpose) {
            report.agree += 1;
        } else {
            report.differ += 1;
        }
        if !differences.is_empty() {
            report.modules.push(ComparedModule { load, differences });
        }
    }
    report.ok = report.differ == 0 && report.agree > 0;
    report
}
