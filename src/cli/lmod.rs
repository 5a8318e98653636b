//! What other tools expect of an Lmod installation: its folder, its version line, and `spider -o spider-json`.

use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::{Map, Value, json};

use super::Context;
use super::search::{Shown, find_fresh, with_survey};
use crate::config::{LMOD_VERSION, folders};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest;
use crate::env::Environment;
use crate::index::{Effort, Entry, Survey};
use crate::name::{ModuleId, canonical};

/// None of them holds a path or depends on the release, so a folder that has been written stays right.
const INIT_FILES: [(&[&str], &str); 4] = [
    (&["job.bash"], include_str!("../../shells/lmod/job.bash")),
    (
        &["bash", "zsh", "ksh", "sh", "profile"],
        include_str!("../../shells/lmod/init.sh"),
    ),
    (&["tcsh", "csh"], include_str!("../../shells/lmod/init.csh")),
    (
        &["env_modules_python.py"],
        include_str!("../../shells/lmod/env_modules_python.py"),
    ),
];

/// EasyBuild wants a line that starts so, and ReFrame takes what follows the last "Version" on it.
pub fn version() -> String {
    let own = env!("CARGO_PKG_VERSION");
    format!(
        "rmod {own}\nModules based on Lua: Version {LMOD_VERSION} is the interface that rmod offers. This is not Lmod.\n"
    )
}

/// The folder for MODULESHOME. There is one for each binary: clusters that share a home may keep rmod in different places.
pub fn home(env: &Environment, rmod: &Path) -> Option<PathBuf> {
    let name = digest::file_name("lmod", rmod.as_os_str().as_bytes());
    let install = |folder: &Path| folders::make_once(folder, |new| lay_out(new, rmod));
    folders::packaged("lmod").or_else(|| folders::shared_file(env, &name, install).ok())
}

pub fn lay_out(folder: &Path, rmod: &Path) -> io::Result<()> {
    ["init", "libexec"]
        .iter()
        .try_for_each(|name| fs::create_dir_all(folder.join(name)))?;
    for (names, text) in INIT_FILES {
        names
            .iter()
            .try_for_each(|name| fs::write(folder.join("init").join(name), text))?;
    }
    folders::LINK_NAMES
        .iter()
        .try_for_each(|name| std::os::unix::fs::symlink(rmod, folder.join("libexec").join(name)))
}

/// Lmod's `spider` program. With no trees, those of MODULEPATH.
pub fn spider(cx: &Context, format: &str, trees: &[String]) -> Result<bool> {
    if !["spider-json", "list"].contains(&format) {
        let hint = "there are `spider-json` and `list`; rmod needs no cache to be made".to_owned();
        return Err(
            Diagnostic::fault(format!("rmod's spider has no output `{format}`")).hint(hint),
        );
    }
    if !trees.is_empty() {
        cx.catalog.set_modulepath(Some(trees.join(":").into()));
    }
    with_survey(cx, Effort::Everything, |survey| {
        let found = find_fresh(cx, survey, Shown::All, |survey| {
            survey.entries(format != "list", |_, _| true)
        });
        if format == "list" {
            return cx.console.text(
                &found
                    .iter()
                    .map(|entry| format!("{}\n", survey.path(entry).display()))
                    .collect::<String>(),
            );
        }
        let mut names: BTreeMap<&str, Map<String, Value>> = BTreeMap::new();
        for entry in &found {
            names.entry(entry.name()).or_default().insert(
                survey.path(entry).to_string_lossy().into(),
                described(survey, entry),
            );
        }
        cx.console.text(&format!("{}\n", json!(names)))
    })
}

fn described(survey: &Survey, entry: &Entry) -> Value {
    let (details, routes, order) = (
        survey.details(entry),
        survey.routes(entry),
        entry.version().map(canonical),
    );
    let mut module = json!({
        "fullName": entry.full(), "Version": entry.version(), "hidden": entry.hidden, "pV": order, "wV": order,
        "mpath": survey.tree(entry).to_string_lossy(), "help": details.help, "whatis": details.whatis,
        "provides": details.provides, "Description": details.description(),
        "parentAA": routes.iter().filter(|route| !route.is_empty()).map(|route| route.iter().map(ModuleId::full).collect()).collect::<Vec<Vec<_>>>(),
        "pathA": details.paths.iter().map(|path| (String::from_utf8_lossy(path).into(), json!(1))).collect::<Map<_, _>>(),
    });
    for (title, text) in details
        .whatis
        .iter()
        .filter_map(|line| line.split_once(':'))
    {
        if ["Category", "URL"].contains(&title) {
            module[title] = text.trim().into();
        }
    }
    // Lmod leaves out what is empty.
    let is_empty = |value: &Value| [json!(null), json!(""), json!([]), json!({})].contains(value);
    module
        .as_object_mut()
        .into_iter()
        .for_each(|keys| keys.retain(|_, value| !is_empty(value)));
    module
}
