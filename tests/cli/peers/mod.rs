//! rmod beside the real Lmod and Environment Modules, on random sequences of commands.
//!
//! After each command both must leave the same variables. `PEER_SEEDS` sets how many sequences
//! each test plays.

mod commands;
mod handling;
mod tree;
mod turns;

use std::cell::Cell;
use std::collections::BTreeMap;

use proptest::prelude::*;

use crate::random;
use crate::support::{Peer, Site, program};
use tree::Language;

/// A test that compares fewer commands than this in an average sequence has shown too little.
const LEAST_COMPARED: u32 = 8;

/// The shell after one command.
struct Outcome {
    succeeded: bool,
    variables: BTreeMap<String, String>,
    /// The variable that modules set with `pushenv`.
    pushed: Option<String>,
}

#[test]
fn lua_trees_agree_with_lmod() {
    assert_agreement(Peer::Lmod, Language::Lua);
}

#[test]
fn tcl_trees_agree_with_lmod() {
    assert_agreement(Peer::Lmod, Language::Tcl);
}

#[test]
fn tcl_trees_agree_with_environment_modules() {
    assert_agreement(Peer::Modules, Language::Tcl);
}

fn assert_agreement(peer: Peer, language: Language) {
    let Some(program) = program(peer.program()) else {
        return;
    };
    let use_peer = format!(
        r#"module() {{ eval "$('{}' bash "$@")"; }}"#,
        program.display()
    );
    let use_rmod = format!("export RMOD_DIALECT={}", peer.dialect());
    let cases = random::cases("PEER_SEEDS", 6);
    let seed = language as u64;
    let compared = Cell::new(0);
    random::check(seed, cases, commands::sequence(peer), |commands| {
        let site = tree::site(language);
        let theirs = play(&site, &use_peer, &commands);
        let ours = play(&site, &use_rmod, &commands);
        compared.set(compared.get() + compare(&commands, &theirs, &ours)?);
        Ok(())
    });
    let compared = compared.get();
    assert!(
        compared > cases * LEAST_COMPARED,
        "only {compared} commands were compared"
    );
}

/// Runs the commands in one bash, after the code that chooses the tool.
fn play(site: &Site, choose_tool: &str, commands: &[String]) -> Vec<Outcome> {
    let mut script = String::from("export MODULEPATH=$TREE/core\n");
    script += "export LMOD_PIN_VERSIONS=yes MODULES_COLLECTION_PIN_VERSION=1\n";
    script += &format!("{choose_tool}\n");
    for command in commands {
        script += &format!("module {command} >/dev/null 2>&1; echo \"== $?\"; env\n");
    }
    let output = site.bash(&script);
    // The body of an exported function may hold the mark too, but not at the start of a line.
    let output = format!("\n{output}");
    output.split("\n== ").skip(1).map(Outcome::parse).collect()
}

/// Checks that both tools left the same variables after each command. Returns how many commands
/// it compared.
fn compare(
    commands: &[String],
    theirs: &[Outcome],
    ours: &[Outcome],
) -> Result<u32, TestCaseError> {
    prop_assert_eq!(theirs.len(), commands.len());
    prop_assert_eq!(ours.len(), commands.len());
    let mut compared = 0;
    for step in 1..commands.len() {
        let so_far = commands[..=step].join("; ");
        // A peer may carry out a part of a command, and report success for a part of a swap.
        let peer_changed_shell = theirs[step].variables != theirs[step - 1].variables;
        let peer_may_have_failed = !theirs[step].succeeded || commands[step].starts_with("swap");
        let have_parted = ours[step].variables != theirs[step].variables;
        if have_parted && !ours[step].succeeded && peer_changed_shell && peer_may_have_failed {
            // rmod changes nothing then, on purpose, and so the two shells have parted.
            let before = &ours[step - 1].variables;
            prop_assert_eq!(&ours[step].variables, before, "after: {}", so_far);
            break;
        }
        prop_assert_eq!(
            &ours[step].variables,
            &theirs[step].variables,
            "rmod (left) and the peer (right) differ after: {}",
            so_far
        );
        compared += 1;
    }
    Ok(compared)
}

impl Outcome {
    /// Reads a line with the status, and then the output of `env`.
    fn parse(text: &str) -> Self {
        let variables = text
            .lines()
            .filter_map(|line| line.split_once('='))
            .filter(|(name, value)| is_compared(name) && !value.is_empty())
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        let pushed = text.lines().find_map(|line| line.strip_prefix("PUSHED="));
        Outcome {
            pushed: pushed.map(String::from),
            succeeded: text.starts_with("0\n"),
            variables,
        }
    }
}

/// Whether a variable is one that modules set or that scripts read, and no tool's private record.
fn is_compared(name: &str) -> bool {
    ["LIST", "SHARED", "MODULEPATH", "LOADEDMODULES", "_LMFILES_"].contains(&name)
        || name.ends_with("_FROM")
        || name.contains("_FAMILY_")
}
