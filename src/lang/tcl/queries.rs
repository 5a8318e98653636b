//! The Tcl modulefile commands that give a value.

use std::path::Path;

use bstr::{BString, ByteSlice};

use super::options::Words;
use super::{Answer, Call};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Value;
use crate::lang::script::Script;
use crate::machine;
use crate::modulefile::Mode;
use crate::name::VersionOrder;

fn truth(answer: bool) -> BString {
    if answer { "1" } else { "0" }.into()
}

pub(super) fn call(script: &mut Script, call: &Call) -> Answer {
    let words = || Words::leading(call, "--return-value");
    let bytes = |value: Value| BString::from(&*value);
    Ok(vec![match call.name {
        "catch-up" => BString::default(),
        // These three stand behind the `env` array.
        "variable" => {
            return Ok(script
                .variable(&call.arguments.concat().to_str_lossy())
                .map(bytes)
                .into_iter()
                .collect());
        }
        "environment" => {
            return Ok(script
                .environment()
                .iter()
                .flat_map(|(name, value)| [name.into(), bytes(value.clone())])
                .collect());
        }
        "private" => {
            script.set_private(&words()?.text(0)?, words()?.bytes(1).ok().map(Value::from));
            BString::default()
        }
        "getenv" => script
            .variable(&words()?.text(0)?)
            .map_or(words()?.bytes(1).unwrap_or_default().into(), bytes),
        "is-loaded" if call.arguments.is_empty() => truth(!script.host.all_loaded().is_empty()),
        "is-loaded" => truth(
            words()?
                .modules()
                .iter()
                .any(|module| script.is_loaded(module)),
        ),
        "is-avail" => truth(
            words()?
                .modules()
                .iter()
                .any(|module| script.is_available(module)),
        ),
        "is-used" => {
            let modulepath = script.variable("MODULEPATH").unwrap_or_default();
            let is_used = |folder: &Path| {
                std::env::split_paths(modulepath.as_path()).any(|tree| tree == folder)
            };
            truth(if call.arguments.is_empty() {
                !modulepath.is_empty()
            } else {
                call.arguments
                    .iter()
                    .any(|folder| is_used(Value::from(folder).as_path()))
            })
        }
        "versioncmp" => (VersionOrder::Dictionary.compare(&words()?.text(0)?, &words()?.text(1)?)
            as i8)
            .to_string()
            .into(),
        "module-info" => module_info(
            script,
            &words()?.text(0)?,
            words()?.text(1).ok().filter(|word| !word.is_empty()),
        )?,
        "uname" => uname(&words()?.text(0)?)?,
        "lsb-release" => script
            .run_shell(
                format!("lsb_release -s --{}", words()?.text(0)?).as_bytes(),
                b"",
            )?
            .stdout
            .trim_ascii()
            .into(),
        // It runs at unload too, which is how files undo what it did.
        "system" if !script.ask_mode()?.acts() => BString::default(),
        "system" => {
            let finished = script.run_shell(&bstr::join(" ", call.arguments), b"")?;
            script.say(&finished.stdout)?;
            finished.status.to_string().into()
        }
        name => return Err(Diagnostic::fault(format!("rmod has no command `{name}`"))),
    }])
}

fn module_info(script: &mut Script, what: &str, argument: Option<String>) -> Result<BString> {
    let invocation = script.languages.invocation;
    let tell_or_compare = |names: &[&str]| {
        argument.as_ref().map_or(names[0].into(), |name| {
            truth(names.contains(&name.as_str()))
        })
    };
    let request = argument.as_ref().and_then(|text| text.parse().ok());
    Ok(match what {
        "mode" if argument.as_deref() == Some("switch") => truth(invocation.command == "switch"),
        "mode" => tell_or_compare(match script.ask_mode()? {
            Mode::Load => &["load"],
            Mode::Unload if script.dialect().tcl_like_lmod => &["remove", "unload"],
            Mode::Unload => &["unload", "remove"],
            Mode::Show | Mode::CheckSyntax => &["display"],
            Mode::Help => &["help"],
            Mode::Whatis | Mode::Spider => &["whatis"],
        }),
        "command" => script
            .ask_mode()
            .map(|_| tell_or_compare(&[invocation.command]))?,
        "name" => script.file.id.full().into(),
        "specified" => script
            .host
            .asked()
            .map_or(script.file.id.full().into(), |asked| asked.text().into()),
        "shell" => tell_or_compare(&[invocation.shell.name()]),
        "shelltype" => tell_or_compare(&[invocation.shell.family()]),
        "type" => "Tcl".into(),
        "flags" => "0".into(),
        "user" | "symbols" | "tags" => if argument.is_some() && what != "symbols" {
            "0"
        } else {
            ""
        }
        .into(),
        "username" => tell_or_compare(&[&machine::user_name()]),
        "usergroups" => argument.map_or_else(
            || machine::group_names().into(),
            |group| truth(machine::in_group(&group)),
        ),
        "loaded" => request
            .and_then(|request| script.host.loaded(&request))
            .map(|id| id.full().into())
            .unwrap_or_default(),
        "version" | "alias" => {
            let typed = argument.unwrap_or_default();
            match request.and_then(|request| script.host.available(&request)) {
                Some(id) if what == "version" || !id.full().starts_with(&typed) => id.full().into(),
                _ if what == "version" => typed.into(),
                _ => BString::default(),
            }
        }
        _ => {
            return Err(Diagnostic::fault(format!(
                "rmod has no `module-info {what}`"
            )));
        }
    })
}

fn uname(field: &str) -> Result<BString> {
    let facts = rustix::system::uname();
    let fact = match field {
        "sysname" => facts.sysname(),
        "nodename" | "node" => facts.nodename(),
        "domain" => facts.domainname(),
        "release" => facts.release(),
        "version" => facts.version(),
        "machine" => facts.machine(),
        _ => return Err(Diagnostic::fault(format!("`uname` has no field `{field}`"))),
    };
    Ok(fact.to_bytes().into())
}
