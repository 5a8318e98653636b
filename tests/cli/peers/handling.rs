//! rmod beside Environment Modules on what that tool does by itself: `switch`, bundles, optional
//! requirements, alternatives, sticky modules and variants.

use std::cell::Cell;
use std::process::Command;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{compare, play};
use crate::random;
use crate::support::{Peer, Site, program};

/// A test that compares fewer commands than this in an average sequence has shown too little.
const LEAST_COMPARED: u32 = 4;

/// Each module, and what its file has between its conflict with itself and its variables.
#[rustfmt::skip]
const MODULES: &[(&str, &str)] = &[
    ("gcc/11", ""),
    ("gcc/12", ""),
    ("mpi/open/4", "prereq gcc"),
    ("mpi/ch/3", "prereq gcc"),
    ("blas/1", ""),
    ("blas/2", ""),
    ("mkl/1", ""),
    ("gpu/1", ""),
    ("git/1", ""),
    ("fft/1", "prereq mpi"),
    ("solver/1", "prereq blas mkl"),
    ("legacy/1", "prereq gcc/11"),
    ("serial/1", "conflict mpi"),
    ("site/1", "module load git gcc/11"),
    ("suite/1", "module load blas; module load fft"),
    ("viewer/1", "module try-load nowhere git"),
    ("app/1", "prereq --optional gpu; setenv GPU_FROM [is-loaded gpu]"),
    ("helper/1", "module load --not-req mkl"),
    ("hdf/1", "variant --boolean --default off par; setenv PAR_FROM [getvariant par]"),
    ("cdf/1", "prereq hdf +par"),
    ("licence/1", ""),
    ("licence/2", ""),
];

const RULES: &str = "#%Module\nmodule-tag sticky licence\n";

/// What can be loaded. The first word up to a slash is the name by which it is unloaded.
#[rustfmt::skip]
const REQUESTS: &[&str] = &[
    "gcc/11", "gcc/12", "mpi/open", "mpi/ch", "blas/1", "blas/2", "mkl", "gpu", "git", "fft",
    "solver", "legacy", "serial", "site", "suite", "viewer", "app", "helper", "hdf +par",
    "hdf ~par", "cdf", "licence/1",
];

#[rustfmt::skip]
const SWITCHES: &[&str] = &[
    "gcc/11", "gcc/12", "gcc gcc/12", "mpi/ch/3", "mpi mpi/open", "blas/1", "blas/2", "blas mkl",
    "mkl blas", "hdf +par", "hdf ~par", "licence/2", "site suite", "gpu git",
];

/// What the comparison with an older release leaves out.
#[rustfmt::skip]
const CHANGED_SINCE_OLDER: &[&str] = &[
    "site", "suite", "legacy", "cdf", "fft", "solver", "app", "viewer", "mpi/ch/3", "mpi mpi",
];

#[test]
fn dependencies_are_handled_as_in_environment_modules() {
    let Some(program) = program(Peer::Modules.program()) else {
        return;
    };
    let version = Command::new(&program).args(["sh", "--version"]).output();
    let version = String::from_utf8(version.unwrap().stderr).unwrap();
    let use_peer = format!(
        r#"module() {{ eval "$('{}' bash "$@")"; }}"#,
        program.display()
    );
    let site = site();
    let cases = random::cases("PEER_SEEDS", 6);
    let compared = Cell::new(0);
    let seed = random::cases("PEER_FIRST_SEED", 0).into();
    random::check(seed, cases, sequence(Release::of(&version)), |commands| {
        let theirs = play(&site, &use_peer, &commands);
        let ours = play(&site, "export RMOD_DIALECT=modules", &commands);
        let count = compare(&commands, &theirs, &ours)?;
        for step in 1..=count as usize {
            let so_far = commands[..=step].join("; ");
            prop_assert_eq!(ours[step].succeeded, theirs[step].succeeded, "{}", so_far);
        }
        compared.set(compared.get() + count);
        Ok(())
    });
    let compared = compared.get();
    assert!(compared > cases * LEAST_COMPARED);
}

/// rmod follows release 5.6. Earlier ones bring back other dependents, or have no `--optional`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Release {
    Older,
    Current,
}

impl Release {
    fn of(version_line: &str) -> Self {
        let number = version_line.split_whitespace().nth(2).unwrap();
        let parts = number.split('.').map_while(|part| part.parse::<u32>().ok());
        if parts.lt([5, 6]) {
            Release::Older
        } else {
            Release::Current
        }
    }

    /// Whether this release does with a module what the current one does.
    fn agrees_on(self, words: &str) -> bool {
        let mut changed = CHANGED_SINCE_OLDER.iter();
        self == Release::Current || !changed.any(|name| words.contains(name))
    }
}

fn site() -> Site {
    let site = Site::new(&[]);
    site.write("tree/core/.modulerc", RULES);
    for (module, lines) in MODULES {
        let name = name_of(module);
        let variables = format!("setenv {name}_FROM {module}\nprepend-path LIST /{module}");
        let text = format!("#%Module\nconflict {name}\n{lines}\n{variables}\n");
        site.write(&format!("tree/core/{module}"), text);
    }
    site
}

/// A few loads fill the shell, and any commands follow. The first command is never compared.
fn sequence(release: Release) -> impl Strategy<Value = Vec<String>> {
    let one_of = |choices: &[&'static str]| {
        let choices = choices.iter().copied();
        select(Vec::from_iter(choices.filter(|one| release.agrees_on(one))))
    };
    let load = || one_of(REQUESTS).prop_map(|request| format!("load {request}"));
    let command = prop_oneof![
        6 => load(),
        6 => one_of(REQUESTS).prop_map(|request| format!("unload {}", name_of(request))),
        8 => one_of(SWITCHES).prop_map(|words| format!("switch {words}")),
        1 => Just("purge".to_owned()),
    ];
    (vec(load(), 3..7), vec(command, 0..10)).prop_map(|(loads, others)| [loads, others].concat())
}

fn name_of(request: &str) -> &str {
    request.split(['/', ' ']).next().unwrap()
}
