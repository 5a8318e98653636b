//! Random sequences of `module` commands, for the modules of `tree.rs`.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::Peer;

/// A sequence has half as many steps on average. It may have none, so that shrinking can drop any.
const MOST_STEPS: usize = 32;

const REQUESTS: &[&str] = &[
    "gcc",
    "gcc/9",
    "icc",
    "mpi",
    "mpi/1",
    "fft",
    "hdf",
    "tiff",
    "png",
    "viewer",
    "editor",
    "editor/1.9",
    "editor/1",
    "plugin",
    "rival",
    "bundle",
    "tool",
];

/// Lmod's `restore` can leave the old modules' values behind, so a purge comes first.
const RESTORE: &[&str] = &["purge", "restore kept"];

/// The arguments of each command. A sequence starts by saving a collection and loading a compiler.
pub fn sequence(peer: Peer) -> impl Strategy<Value = Vec<String>> {
    let step = prop_oneof![
        27 => command().prop_map(|command| vec![command]),
        2 => Just(owned(RESTORE)),
        1 => Just(owned(save(peer))),
    ];
    vec(step, 0..MOST_STEPS).prop_map(move |steps| {
        let mut commands = owned(save(peer));
        commands.push("load gcc".to_owned());
        commands.extend(steps.concat());
        commands
    })
}

/// The commands that save the collection `kept`.
fn save(peer: Peer) -> &'static [&'static str] {
    match peer {
        Peer::Lmod => &["load part", "save kept"],
        // Its `restore` leaves trees on MODULEPATH for good, so its collection opens none.
        Peer::Modules => &["purge", "load tiff editor", "save kept"],
    }
}

fn command() -> impl Strategy<Value = String> {
    let request = || select(REQUESTS);
    let compilers = select(&["gcc icc", "icc gcc/9", "gcc gcc/10"]);
    let use_or_unuse = select(&["use", "use -a", "unuse"]);
    prop_oneof![
        10 => request().prop_map(|request| format!("load {request}")),
        3 => request().prop_map(|request| format!("unload {}", name_of(request))),
        1 => request().prop_map(|request| format!("swap {} {request}", name_of(request))),
        1 => compilers.prop_map(|pair| format!("swap {pair}")),
        1 => Just("purge".to_owned()),
        1 => use_or_unuse.prop_map(|verb| format!("{verb} $TREE/extra")),
    ]
}

fn name_of(request: &str) -> &str {
    request.split('/').next().unwrap()
}

fn owned(commands: &[&str]) -> Vec<String> {
    commands.iter().map(ToString::to_string).collect()
}
