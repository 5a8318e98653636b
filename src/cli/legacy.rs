//! The options of Lmod and Environment Modules that rmod has no use for, or spells otherwise.
//!
//! They are dealt with before clap sees the arguments, so they cost nothing and stay out of the help.

use std::ffi::OsString;

use clap::Subcommand;

use super::args::Command;

/// In all these tables, `_` may stand for `-` in a name.
#[rustfmt::skip]
const IGNORED: &[&str] = &[
    "-D", "-DD", "-I", "-T", "-b", "-l", "-i", "-C", "-S", "-P", "-vv",
    "--ignore-cache", "--trace", "--timer", "--novice", "--regression-testing", "--brief", "--nx", "--no-extensions",
    "--terse-show-extensions", "--protected-vars", "--pin-versions", "--old-style", "--color", "--paginate",
    "--no-pager", "--verbose", "--long", "--icase", "--contains", "--starts-with", "--indepth", "--no-indepth",
];
const IGNORED_WITH_VALUE: &[&str] = &[
    "--style",
    "--spider-timeout",
    "--localvar",
    "-o",
    "--output",
];
#[rustfmt::skip]
const RENAMED: &[(&str, &[&str])] = &[
    ("-?", &["--help"]), ("-H", &["--help"]), ("--pod", &["--help"]),
    ("--expert", &["--quiet"]), ("--silent", &["--quiet"]),
    ("--checkSyntax", &["--check-syntax"]), ("--loc", &["--location"]), ("-L", &["--latest"]),
    ("--gitversion", &["--version"]), ("--dumpversion", &["--version"]), ("--dumpname", &["--version"]),
    ("--config", &["config"]), ("--miniConfig", &["config"]), ("--config-json", &["config", "--json"]),
    ("--mt", &["list", "--json"]),
];
const KEPT: [&str; 4] = [
    "--initial-load",
    "--check-syntax",
    "--show-hidden",
    "--no-redirect",
];

/// Commands that the older tools do not have. Their arguments are taken as typed, and to `ml` they are modules' names.
pub fn is_own(word: &OsString) -> bool {
    [
        "check",
        "compare",
        "container",
        "convert",
        "lint",
        "lock",
        "new",
        "run",
        "schema",
        "why",
        "__spider",
        "__record",
    ]
    .iter()
    .any(|command| word == command)
}

pub fn translate(arguments: Vec<OsString>) -> Vec<OsString> {
    let is_command = |word: &OsString| word.to_str().is_some_and(Command::has_subcommand);
    let is_option = |word: &OsString| word.as_encoded_bytes().starts_with(b"-");
    let has_operand = !arguments.iter().skip(1).all(is_option);
    if let [program, spider, option, format] = &arguments[..]
        && (spider == "spider" && option == "-o" && format == "spider-json")
    {
        return vec![
            program.clone(),
            "__spider".into(),
            option.clone(),
            format.clone(),
        ];
    }
    let mut kept = Vec::with_capacity(arguments.len());
    let mut rest = arguments.into_iter().peekable();
    while let Some(word) = rest.next() {
        let Some(typed) = word.to_str().filter(|_| is_option(&word)) else {
            let is_last = is_own(&word) && !kept.iter().skip(1).any(is_command);
            kept.push(word);
            if is_last {
                kept.extend(rest.by_ref());
            }
            continue;
        };
        let (name, value) = typed
            .split_once('=')
            .map_or((typed, None), |(name, value)| (name, Some(value)));
        let before_command = !kept.iter().skip(1).any(is_command);
        match name.replace('_', "-").as_str() {
            "--" => kept.extend([word].into_iter().chain(rest.by_ref())),
            // Lmod's version and style are Environment Modules' verbose and silent.
            "-v" if !has_operand => kept.push("--version".into()),
            "-s" if before_command
                && rest
                    .next_if(|next| !is_command(next) && !is_option(next))
                    .is_some() => {}
            "-s" => kept.push("--quiet".into()),
            "--debug" => drop(rest.next_if(|next| {
                next.to_str()
                    .is_some_and(|level| level.parse::<u8>().is_ok())
            })),
            name if name == "-v" || IGNORED.contains(&name) => {}
            name if IGNORED_WITH_VALUE.contains(&name) => drop(rest.next_if(|_| value.is_none())),
            name if KEPT.contains(&name) => kept.push(name.into()),
            name => match RENAMED.iter().find(|(old, _)| *old == name) {
                Some((_, words)) => kept.extend(words.iter().map(OsString::from)),
                None => kept.push(word),
            },
        }
    }
    kept
}
