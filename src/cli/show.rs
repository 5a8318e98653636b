//! `show`, `help` and `whatis`: one file evaluated, and nothing loaded.

use std::rc::Rc;

use serde_json::json;

use super::Context;
use super::args::{Cli, requests};
use super::layout::{HEADING, PLAIN, Page, STRONG};
use crate::catalog::Recorder;
use crate::diagnostic::Result;
use crate::env::{End, Kind, Op};
use crate::modulefile::{Bond, ContainerGpu, Directive, Mode, ModuleFile, Requirement};
use crate::name::Request;

/// With no module of that name, `help load` is about the command.
pub fn help(cx: &Context, modules: &[String]) -> Result<bool> {
    let mut cli = Cli::whole();
    cli.build();
    let is_module = || {
        requests(modules)
            .is_ok_and(|all| all.iter().all(|request| cx.catalog.best(request).is_ok()))
    };
    let text = match modules {
        [] => Some(cli.render_help()),
        [word] => cli
            .find_subcommand_mut(word)
            .filter(|_| !is_module())
            .map(clap::Command::render_help),
        _ => None,
    };
    text.map_or_else(
        || run(cx, modules, Mode::Help),
        |text| {
            cx.console.usage(&text, false);
            Ok(true)
        },
    )
}

pub fn run(cx: &Context, modules: &[String], mode: Mode) -> Result<bool> {
    let (mut page, mut described) = (cx.console.page(), Vec::new());
    for request in requests(modules)? {
        let file = file_for(cx, &request)?;
        let mut recorder = Recorder::new(cx.catalog, mode);
        if cx.options.raw || cx.options.location || cx.options.terse && mode == Mode::Show {
            let text = if cx.options.raw {
                String::from_utf8_lossy(file.source()?)
            } else {
                file.path.to_string_lossy()
            };
            page.line(PLAIN, text.trim_end());
            continue;
        }
        cx.catalog.languages().evaluate(&file, &mut recorder)?;
        let (mut whatis, mut help) = (Vec::new(), String::new());
        for directive in &recorder.directives {
            match directive {
                Directive::Whatis(line) => whatis.push(line.as_str()),
                Directive::Help(text) => help.push_str(text),
                Directive::Say(text) if mode == Mode::Help => help.push_str(text),
                Directive::Warn(warning) => cx.console.warning(warning),
                _ => {}
            }
        }
        let calls: Vec<_> = recorder.directives.iter().flat_map(as_calls).collect();
        match mode {
            _ if cx.options.json => {
                let calls = calls.iter().map(
                    |(function, arguments)| json!({ "call": function, "arguments": arguments }),
                );
                described.push(json!({
                    "module": file.id.full(),
                    "file": file.path.to_string_lossy(),
                    "whatis": whatis,
                    "help": help,
                    "calls": calls.collect::<Vec<_>>(),
                }));
            }
            Mode::Show => print_calls(&mut page, &file, &calls),
            Mode::Help if help.trim().is_empty() && whatis.is_empty() => {
                _ = page.gap().line(PLAIN, &format!("{} has no help", file.id))
            }
            Mode::Help if help.trim().is_empty() => {
                _ = page
                    .gap()
                    .line(HEADING, file.id.full())
                    .line(PLAIN, &whatis.join("\n"))
            }
            Mode::Help => {
                _ = page
                    .gap()
                    .line(HEADING, file.id.full())
                    .line(PLAIN, help.trim_matches('\n'))
            }
            _ => whatis.iter().for_each(|line| {
                _ = page
                    .put(STRONG, file.id.full())
                    .put(PLAIN, ": ")
                    .line(PLAIN, line)
            }),
        }
    }
    if cx.options.json {
        cx.console.json(&json!({ "modules": described }))
    } else {
        cx.console.show(page)
    }
}

/// A loaded module's own file, else the one that `load` would take.
fn file_for(cx: &Context, request: &Request) -> Result<Rc<ModuleFile>> {
    match cx
        .session()
        .ok()
        .as_ref()
        .and_then(|session| session.loaded(request))
    {
        Some(module) => Ok(Rc::new(module.modulefile())),
        None => cx.catalog.best(request),
    }
}

/// In Lmod's notation, which other tools parse, whatever the file's language.
fn print_calls(page: &mut Page, file: &ModuleFile, calls: &[Call]) {
    page.gap()
        .line(HEADING, &format!("{}:", file.path.display()));
    for (function, arguments) in calls {
        let quoted = |text: &String| match function {
            &"help" if !text.contains("]]") => format!("[[{text}]]"),
            _ => format!(
                "\"{}\"",
                text.replace('\\', "\\\\")
                    .replace('"', "\\\"")
                    .replace('\n', "\\n")
            ),
        };
        page.put(STRONG, function).line(
            PLAIN,
            &format!(
                "({})",
                arguments.iter().map(quoted).collect::<Vec<_>>().join(",")
            ),
        );
    }
}

type Call = (&'static str, Vec<String>);

fn as_calls(directive: &Directive) -> Vec<Call> {
    let specs =
        |requirement: &Requirement| requirement.any_of.iter().map(ToString::to_string).collect();
    let one = |function, argument: &dyn ToString| (function, vec![argument.to_string()]);
    vec![match directive {
        Directive::Edit(key, op) | Directive::Lasting(key, op) => {
            return edit_as_calls(key.kind(), key.name(), op);
        }
        Directive::Require(needed, bond) => {
            let [single, any] = match bond {
                Bond::Firm | Bond::Depends => ["depends_on", "depends_on_any"],
                Bond::Load | Bond::Lasting => ["load", "load_any"],
                Bond::Prereq => ["prereq", "prereq_any"],
                Bond::Always => ["always_load"; 2],
            };
            (
                if needed.any_of.len() > 1 { any } else { single },
                specs(needed),
            )
        }
        Directive::Try(needed, _) => ("try_load", specs(needed)),
        Directive::Unload(request) => one("unload", request),
        Directive::Purge { .. } => ("purge", Vec::new()),
        Directive::Code(_, code) => one("execute", &String::from_utf8_lossy(code).trim_end()),
        Directive::Property(name, values) => ("add_property", vec![name.clone(), values.clone()]),
        Directive::HasUnloadCode | Directive::Warn(_) => return Vec::new(),
        Directive::Conflict(conflict) => ("conflict", specs(conflict)),
        Directive::Family(family) => one("family", family),
        Directive::Sticky(sticky) => (
            if *sticky {
                "add_property"
            } else {
                "remove_property"
            },
            vec!["lmod".into(), "sticky".into()],
        ),
        Directive::Needs(needs) => {
            let group = needs.group.iter().map(|group| one("needs_group", group));
            return group
                .chain(needs.gpu.map(|gpu| one("needs_gpu", &gpu.vendor())))
                .collect();
        }
        Directive::Root(root) => one("root", root),
        Directive::Container(container) => {
            let gpu = match container.gpu {
                ContainerGpu::Auto => "auto",
                ContainerGpu::Vendor(gpu) => gpu.vendor(),
                ContainerGpu::None => "none",
            };
            let head = [
                one("container", &container.image),
                ("container_commands", container.commands.clone()),
            ];
            let binds = container
                .binds
                .iter()
                .map(|bind| one("container_bind", bind));
            let env = container
                .env
                .iter()
                .map(|(key, value)| ("container_env", vec![key.to_string(), value.to_string()]));
            return head
                .into_iter()
                .chain([one("container_gpu", &gpu)])
                .chain(binds)
                .chain(env)
                .collect();
        }
        Directive::Message(text) | Directive::Say(text) => one("LmodMessage", &text.trim_end()),
        Directive::Whatis(line) => one("whatis", line),
        Directive::Help(text) => one("help", text),
        Directive::Provides(names) => one("extensions", &names.join(",")),
    }]
}

fn edit_as_calls(kind: Kind, name: &str, op: &Op) -> Vec<Call> {
    let function = match (kind, op) {
        (Kind::Variable, Op::Set(_)) => "setenv",
        (Kind::Variable, Op::Unset) => "unsetenv",
        (Kind::Alias, Op::Set(_)) => "set_alias",
        (Kind::Alias, Op::Unset) => "unset_alias",
        (Kind::Function, Op::Set(_)) => "set_shell_function",
        (Kind::Function, Op::Unset) => "unset_shell_function",
        (Kind::FunctionExport | Kind::CshFunction, _) => return Vec::new(),
        (_, Op::Set(_)) => "complete",
        (_, Op::Unset) => "uncomplete",
        (
            _,
            Op::Add {
                end: End::Front, ..
            },
        ) => "prepend_path",
        (_, Op::Add { end: End::Back, .. }) => "append_path",
        (_, Op::Remove(_)) => "remove_path",
        (_, Op::Seed { .. }) => return Vec::new(),
    };
    let mut arguments = vec![name.to_owned()];
    if let Op::Set(value) = op {
        arguments.push(value.to_string());
    }
    if let Some(entries) = op.entries() {
        arguments.push(entries.joined.to_string());
        arguments.extend(Some(entries.separator.to_string()).filter(|separator| separator != ":"));
    }
    vec![(function, arguments)]
}
