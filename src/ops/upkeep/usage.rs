//! `site usage`: sums up the usage records, and finds the modules that nobody needs.

use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::error::Error;
use super::graph::{Build, Graph, reach};
use super::links::with_graph;
use super::log::{self, Record};
use crate::diagnostic::Result;
use crate::index::Index;
use crate::ops::context::Context;
use crate::ops::names::path_text;

/// Which records to read.
pub struct UsageRequest {
    /// With none, the file of the `usage_log` setting is read.
    pub files: Vec<PathBuf>,
    /// A date, a time or a length of time. Older records are left out.
    pub since: Option<String>,
}

/// How much each module is used.
#[derive(Serialize)]
pub struct UsageReport {
    /// The most loaded comes first.
    pub modules: Vec<Usage>,
}

/// How much one module is used.
#[derive(Serialize)]
pub struct Usage {
    pub module: String,
    pub loads: usize,
    pub asked: usize,
    pub pulled_in: usize,
    pub users: usize,
    pub last_used: String,
}

/// The modules that nobody has loaded, and that nothing in use needs.
#[derive(Serialize)]
pub struct UnusedReport {
    pub unused: Vec<Unused>,
}

/// A module that could go.
#[derive(Serialize)]
pub struct Unused {
    #[serde(flatten)]
    pub build: Build,
    pub file: String,
}

/// The sums so far. They grow with the modules and their users, and not with the records.
#[derive(Default)]
struct Tally {
    modules: HashMap<String, Sums>,
    /// Each user has a number, which takes less room than a name.
    users: HashMap<String, u32>,
}

#[derive(Default)]
struct Sums {
    asked: usize,
    pulled_in: usize,
    users: HashSet<u32>,
    files: HashSet<String>,
    last_used: String,
}

/// Sums up the records for each module.
pub fn usage(cx: &Context, request: &UsageRequest) -> Result<UsageReport> {
    let mut modules = Vec::new();
    for (module, sums) in Tally::read(cx, request)?.modules {
        modules.push(Usage {
            module,
            loads: sums.asked + sums.pulled_in,
            asked: sums.asked,
            pulled_in: sums.pulled_in,
            users: sums.users.len(),
            last_used: sums.last_used,
        });
    }
    modules.sort_by(|one, other| (other.loads, &one.module).cmp(&(one.loads, &other.module)));
    Ok(UsageReport { modules })
}

/// Lists the modules of the site that the records do not lead to.
pub fn unused(cx: &Context, request: &UsageRequest) -> Result<UnusedReport> {
    let tally = Tally::read(cx, request)?;
    with_graph(cx, |index, graph| {
        let in_use = reach(tally.loaded(index, graph), |module| graph.needed_by(module));
        let describe = |module: usize| Unused {
            build: graph.build(module),
            file: path_text(&index.path(&graph.entries[module])),
        };
        let idle = (0..graph.entries.len()).filter(|module| !in_use.contains(module));
        let mut unused: Vec<Unused> = idle.map(describe).collect();
        unused.sort_by(|one, other| one.build.cmp(&other.build));
        UnusedReport { unused }
    })
}

impl Tally {
    fn read(cx: &Context, request: &UsageRequest) -> Result<Self> {
        let since = request.since.as_deref().map(log::start_of_period);
        let since = since.transpose()?.unwrap_or_default();
        let mut tally = Tally::default();
        let (mut whole, mut torn) = (0_usize, 0);
        for file in files(cx, request)? {
            log::read(&file, &cx.progress("reading"), &mut |line| match line {
                Some(record) => {
                    whole += 1;
                    if *record.time >= *since {
                        tally.add(&record);
                    }
                }
                None => torn += 1,
            })?;
        }
        if torn > 0 {
            cx.warn(Error::TornLines { count: torn });
            // The wrong file must not make every module look unused.
            if whole == 0 {
                return Err(Error::NoRecords.into());
            }
        }
        Ok(tally)
    }

    fn add(&mut self, record: &Record) {
        let next_user = self.users.len() as u32;
        let user = self.users.entry(record.user.to_string());
        let sums = self.modules.entry(record.module.to_string()).or_default();
        sums.users.insert(*user.or_insert(next_user));
        if record.asked {
            sums.asked += 1;
        } else {
            sums.pulled_in += 1;
        }
        if !sums.files.contains(&*record.file) {
            sums.files.insert(record.file.to_string());
        }
        if *record.time > *sums.last_used {
            sums.last_used = record.time.to_string();
        }
    }

    /// A record's file tells the builds of a module apart. If it is none of theirs, as after a
    /// tree has moved, they all count as loaded.
    fn loaded(&self, index: &Index, graph: &Graph) -> Vec<usize> {
        let mut builds: HashMap<&str, Vec<(usize, String)>> = HashMap::default();
        for (module, entry) in graph.entries.iter().enumerate() {
            let build = (module, path_text(&index.path(entry)));
            builds.entry(entry.full()).or_default().push(build);
        }
        let mut loaded = Vec::new();
        for (name, builds) in builds {
            let Some(sums) = self.modules.get(name) else {
                continue;
            };
            let is_known = |file: &String| builds.iter().any(|(_, path)| path == file);
            let are_all_known = sums.files.iter().all(is_known);
            for (module, path) in &builds {
                if !are_all_known || sums.files.contains(path) {
                    loaded.push(*module);
                }
            }
        }
        loaded
    }
}

fn files(cx: &Context, request: &UsageRequest) -> Result<Vec<PathBuf>> {
    if !request.files.is_empty() {
        return Ok(request.files.clone());
    }
    let log = cx.settings().usage_log.as_deref().ok_or(Error::NoLog)?;
    let kind = log.metadata().map(|found| found.file_type());
    if log == Path::new("syslog") || kind.is_ok_and(|kind| kind.is_socket()) {
        return Err(Error::LogIsSyslog.into());
    }
    Ok(vec![log.to_owned()])
}
