//! The audit of what the site fixed when it built Environment Modules, which only that tool can tell.

use std::path::Path;
use std::process::{Command, Stdio};

use super::options::judge;
use crate::compat::modules::settings::files::{etc_directory, initrc, modulespath};
use crate::compat::modules::settings::known;
use crate::diagnostic::{Diagnostic, Result};
use crate::ops::audit::{AuditRequest, Findings, Item, Verdict};
use crate::ops::compare::{find_other_program, other_program};
use crate::ops::context::Context;

/// The options whose default depends on the machine, or has grown from release to release.
const VARYING: [&str; 14] = [
    "avail_output",
    "avail_terse_output",
    "color",
    "colors",
    "domainname",
    "editor",
    "home",
    "ignored_dirs",
    "list_output",
    "logger",
    "pager",
    "siteconfig",
    "tag_abbrev",
    "tcl_linter",
];

/// Adds an item for each option of the build that rmod has not been told of.
pub(super) fn examine(cx: &Context, request: &AuditRequest, findings: &mut Findings) -> Result<()> {
    let program = match &request.program {
        Some(named) => Some(other_program(cx, Some(named))?),
        None => find_other_program(cx, "MODULES_CMD"),
    };
    let Some(program) = program else {
        let remark = "The options that were fixed when Environment Modules was built. \
                      Name its modulecmd.tcl with --with.";
        findings.not_examined.push(remark.to_owned());
        return Ok(());
    };
    let listing = ask(cx, &program)?;
    for line in listing.lines() {
        let (name, value) = line.split_once(' ').unwrap_or((line, ""));
        let value = value.trim().trim_end_matches(" (locked)");
        if name == "siteconfig" {
            findings
                .items
                .extend(untold_directory(cx, Path::new(value)));
        }
        findings
            .items
            .extend(untold_option(cx, name, value).map(|item| item.at(&program, None)));
    }
    Ok(())
}

/// What `module config` lists where no variable is set.
fn ask(cx: &Context, program: &Path) -> Result<String> {
    let mut command = Command::new(program);
    command
        .args(["sh", "config"])
        .stdin(Stdio::null())
        .env_clear();
    command.envs(cx.env().get("PATH").map(|path| ("PATH", path.as_path())));
    let output = command.output();
    let output = output.map_err(|error| Diagnostic::io("run", program, error))?;
    Ok(String::from_utf8_lossy(&output.stderr).into_owned())
}

fn untold_option(cx: &Context, name: &str, value: &str) -> Option<Item> {
    let option = known::named(name).filter(|_| !VARYING.contains(&name))?;
    if value == option.default || cx.settings().older.get(option.variable).is_some() {
        return None;
    }
    let item = judge(option, name, value.to_owned());
    if item.verdict != Verdict::Honoured {
        return Some(item);
    }
    let advice =
        format!("it is built into the tool; add `setConf {name} {{{value}}}` to siteconfig.tcl");
    Some(item.not_honoured(advice))
}

/// The tool's own directory of settings, if rmod looks in another.
fn untold_directory(cx: &Context, siteconfig: &Path) -> Option<Item> {
    let theirs = siteconfig.parent()?;
    let ours = etc_directory(cx.env(), cx.settings());
    let is_same = theirs.canonicalize().ok() == ours.canonicalize().ok();
    let has_files = initrc(theirs).or_else(|| modulespath(theirs)).is_some() || siteconfig.exists();
    let advice = format!(
        "set `modules_etc: {}` in /etc/rmod/config.yaml",
        theirs.display()
    );
    (has_files && !is_same).then(|| Item::file("the tool's settings", theirs).not_honoured(advice))
}
