//! Long seeded sequences of commands, of the user's own edits and of changes to the files, in three languages and real shells.
//! A command that fails changes nothing, and a purge gives back the start with the user's edits. MODEL_SEEDS sets how many.

use std::collections::BTreeMap;

use bstr::{BString, ByteSlice};

use crate::shells::{Shell, shells, variables};
use crate::support::Site;

const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const STEPS: usize = 60;

/// One random module, in one of the languages: its file's ending, and its text.
fn module(random: &mut fastrand::Rng, name: &str, version: u8) -> (&'static str, String) {
    let (list, scalar) = (
        ["ONE_PATH", "TWO_PATH"][random.usize(..2)],
        ["X", "Y"][random.usize(..2)],
    );
    let entry = [
        "/start".to_owned(),
        "/shared".to_owned(),
        format!("/{name}/{version}"),
    ][random.usize(..3)]
    .clone();
    let needed =
        NAMES[random.usize(..NAMES.len())].to_owned() + ["", "/1", "/2"][random.usize(..3)];
    let (end, has_need, is_broken) = (
        ["prepend", "append", "remove"][random.usize(..3)],
        random.bool(),
        random.u8(..10) == 0,
    );
    let has_family = random.u8(..5) == 0;
    let lines = |all: [(bool, String); 4]| {
        all.into_iter()
            .filter(|(is_in, _)| *is_in)
            .map(|(_, line)| line + "\n")
            .collect::<String>()
    };
    match random.u8(..3) {
        0 => (
            ".yaml",
            lines([
                (has_need, format!("depends: [{needed}]")),
                (has_family, "family: one".into()),
                (
                    true,
                    format!("env:\n  set: {{{scalar}: {name}}}\n  {end}: {{{list}: {entry}}}"),
                ),
                (is_broken, "message: ${env:ABSENT}".into()),
            ]),
        ),
        1 => (
            ".lua",
            lines([
                (
                    true,
                    format!("setenv('{scalar}', '{name}'); {end}_path('{list}', '{entry}')"),
                ),
                (has_need, format!("depends_on('{needed}')")),
                (has_family, "family('one')".into()),
                (is_broken, "LmodError('no')".into()),
            ]),
        ),
        _ => (
            "",
            lines([
                (
                    true,
                    format!("#%Module\nunsetenv {scalar}\n{end}-path {list} {entry}"),
                ),
                (has_need, format!("module load {needed}")),
                (has_family, "family one".into()),
                (is_broken, "break".into()),
            ]),
        ),
    }
}

/// Gives the numbers of commands that failed, and of those that left something loaded.
fn run(shell: &Shell, seed: u64) -> (usize, usize) {
    let (mut random, site) = (fastrand::Rng::with_seed(seed), Site::new(&[]));
    let name = |random: &mut fastrand::Rng| NAMES[random.usize(..NAMES.len())];
    for (name, version) in NAMES.iter().flat_map(|name| [(name, 1), (name, 2)]) {
        let (ending, text) = module(&mut random, name, version);
        site.write(&format!("tree/{name}/{version}{ending}"), text);
    }
    let set = |name: &str, value: &str| match shell.name {
        "fish" => format!("set -gx {name} \"{value}\""),
        "tcsh" => format!("setenv {name} \"{value}\""),
        _ => format!("export {name}=\"{value}\""),
    };
    let mut wanted: BTreeMap<_, _> = [("ONE_PATH", "/start:/other"), ("X", "start")]
        .map(|(name, value)| (name, value.to_owned()))
        .into();
    // Each step with, for a purge, what it must give.
    let mut steps = Vec::new();
    for step in 0..STEPS {
        let request = |random: &mut fastrand::Rng| {
            name(random).to_owned() + ["", "/1", "/2", "/3"][random.usize(..4)]
        };
        let line = match random.u8(..14) {
            _ if step + 1 == STEPS => "module purge".to_owned(),
            0..4 => format!("module load {} {}", request(&mut random), name(&mut random)),
            4 | 5 => format!("module unload {}", name(&mut random)),
            6 => format!("module swap {} {}", name(&mut random), request(&mut random)),
            7 => format!(
                "module {}",
                ["update", "refresh", "purge"][random.usize(..3)]
            ),
            8 => format!("module try-load {}", request(&mut random)),
            9 => {
                let (name, value) = (["X", "Y"][random.usize(..2)], format!("mine{step}"));
                wanted.insert(name, value.clone());
                set(name, &value)
            }
            10 => {
                wanted
                    .entry("ONE_PATH")
                    .and_modify(|list| list.insert_str(0, &format!("/mine{step}:")));
                set("ONE_PATH", &format!("/mine{step}:$ONE_PATH"))
            }
            change => {
                let (name, version) = (name(&mut random), random.u8(1..4));
                let (ending, text) = module(&mut random, name, version);
                site.write(&format!("home/{step}"), text);
                let copy = if change > 11 {
                    format!("; cp {step} ../tree/{name}/{version}{ending}")
                } else {
                    String::new()
                };
                format!(
                    "rm -f ../tree/{name}/{version} ../tree/{name}/{version}.lua ../tree/{name}/{version}.yaml{copy}"
                )
            }
        };
        steps.push((
            line.clone(),
            (line == "module purge").then(|| wanted.clone()),
        ));
    }
    let dump = format!("echo STATUS={}; env -0; printf 'END\\0'", shell.status);
    let script = format!(
        "{}\n{dump}\n{}",
        shell.init,
        steps
            .iter()
            .map(|(line, _)| format!("{line}\n{dump}\n"))
            .collect::<String>()
    );
    let dialect = ["lmod", "modules"][random.usize(..2)];
    let mut command = site.script(&shell.path, &script);
    let output = command
        .env("ONE_PATH", "/start:/other")
        .env("X", "start")
        .env("RMOD_DIALECT", dialect)
        .output()
        .unwrap();
    assert!(
        !output.stderr.contains_str("panicked"),
        "{}",
        output.stderr.as_bstr()
    );
    let dumps: Vec<_> = output
        .stdout
        .split_str("END\0")
        .filter_map(|dump| dump.split_once_str("\n"))
        .map(|(status, env)| (status == b"STATUS=0", variables(env)))
        .collect();
    assert_eq!(dumps.len(), STEPS + 1);
    for (index, (line, wanted)) in steps.iter().enumerate() {
        let ((is_good, after), before) = (&dumps[index + 1], &dumps[index].1);
        let story = || {
            format!(
                "seed {seed} in {}, {dialect}: {:#?}",
                shell.name,
                steps[..=index]
                    .iter()
                    .map(|step| &step.0)
                    .collect::<Vec<_>>()
            )
        };
        assert!(
            *is_good || after == before,
            "{line} failed and changed the shell; {}",
            story()
        );
        if let Some(wanted) = wanted {
            let mut expected = dumps[0].1.clone();
            expected.extend(
                wanted
                    .iter()
                    .map(|(name, value)| (BString::from(*name), BString::from(&**value))),
            );
            assert_eq!(*after, expected, "{}", story());
        }
    }
    let loaded = dumps
        .iter()
        .filter(|(_, env)| env.contains_key(b"LOADEDMODULES".as_bstr()))
        .count();
    (dumps.iter().filter(|(is_good, _)| !is_good).count(), loaded)
}

#[test]
fn a_failure_changes_nothing_and_a_purge_gives_back_the_users_own() {
    let seeds = std::env::var("MODEL_SEEDS").map_or(3, |text| text.parse().unwrap());
    for (shell, number) in shells().iter().zip(0..) {
        let (failed, loaded): (Vec<_>, Vec<_>) = (0..seeds)
            .map(|seed| run(shell, seed * 10 + number))
            .unzip();
        assert!(
            failed.iter().sum::<usize>() > 0 && loaded.iter().sum::<usize>() > 0,
            "{} tried too little",
            shell.name
        );
    }
}
