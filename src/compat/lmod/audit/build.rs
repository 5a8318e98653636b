//! The audit of what the site fixed when it built Lmod, which only that Lmod can tell.

use std::path::Path;
use std::process::{Command, Stdio};

use super::settings::{is_incidental, judge};
use crate::compat::lmod::lmodrc::Lmodrc;
use crate::compat::lmod::settings::build::{BUILT_IN_PACKAGE, Report};
use crate::config::directories;
use crate::diagnostic::{Diagnostic, Result};
use crate::ops::audit::{AuditRequest, Findings, Item, Kind, Verdict};
use crate::ops::compare::{find_other_program, other_program};
use crate::ops::context::Context;

/// Lmod needs these to run. Any other variable could pass for a setting of the build.
const VARIABLES_TO_KEEP: [&str; 2] = ["HOME", "PATH"];

/// Lmod marks a loaded module through this property, which no site defines.
const LOADED_PROPERTY: &str = "status";

/// Adds an item for each setting of the build that rmod has not been told of.
pub(super) fn examine(cx: &Context, request: &AuditRequest, findings: &mut Findings) -> Result<()> {
    let program = match &request.program {
        Some(named) => Some(other_program(cx, Some(named))?),
        None => find_other_program(cx, "LMOD_CMD"),
    };
    let Some(program) = program else {
        if cx.settings().lmod_build.is_none() {
            let remark = "The settings that were fixed when Lmod was built. \
                          Name its libexec/lmod with --with.";
            findings.not_examined.push(remark.to_owned());
        }
        return Ok(());
    };
    match ask(cx, &program) {
        Ok(report) => findings.items.extend(untold(cx, &report, &program)),
        Err(fault) => findings.items.push(Item::fault(&fault)),
    }
    Ok(())
}

fn ask(cx: &Context, program: &Path) -> Result<Report> {
    let env = directories::without_foreign_home(cx.env());
    let mut command = Command::new(program);
    command.args(["bash", "--config-json"]).stdin(Stdio::null());
    command.env_clear();
    for name in VARIABLES_TO_KEEP {
        command.envs(env.get(name).map(|value| (name, value.as_path())));
    }
    let output = command.output();
    let output = output.map_err(|error| Diagnostic::io("run", program, error))?;
    Report::parse(&String::from_utf8_lossy(&output.stderr), program)
}

fn untold(cx: &Context, report: &Report, program: &Path) -> Vec<Item> {
    let advice = format!(
        "it is built into Lmod; save the build's settings, and name the file in RMOD_LMOD_BUILD:\n\
         env -i PATH=\"$PATH\" {} bash --config-json 2> /etc/rmod/lmod-build.json",
        program.display()
    );
    let mut items = Vec::new();
    for (name, made) in report.settings(program).iter() {
        let is_known_to_rmod = cx.settings().older.get(name).is_some();
        if is_known_to_rmod {
            continue;
        }
        if name == BUILT_IN_PACKAGE && cx.settings().site_code.package.is_none() {
            items.push(Item::file("site code", Path::new(&made.value.to_string())));
        } else if !is_incidental(cx, name, &made.value, &made.origin) {
            items.push(judge(name, &made.value).at(program, None));
        }
    }
    items.extend(untold_properties(cx, report).map(|item| item.at(program, None)));

    let with_advice = |item: Item| match item.verdict {
        Verdict::Honoured => item.not_honoured(&advice),
        _ => item,
    };
    items.into_iter().map(with_advice).collect()
}

/// A site may have added properties to the lmodrc.lua that came with Lmod.
fn untold_properties(cx: &Context, report: &Report) -> impl Iterator<Item = Item> {
    let known = Lmodrc::read(cx).map(|lmodrc| lmodrc.properties);
    let is_untold = move |&(name, value): &(&str, &str)| {
        let Ok(known) = &known else {
            return false;
        };
        name != LOADED_PROPERTY
            && !known
                .get(name)
                .is_some_and(|marks| marks.contains_key(value))
    };
    let untold = report.properties().filter(is_untold);
    untold.map(|(name, value)| Item::new(Kind::Setting, format!("the property {name}:{value}")))
}
