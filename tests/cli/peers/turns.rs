//! During a trial, rmod and the real older tool take turns at random in one shell.
//!
//! After each command the shell must be the one that the older tool alone would have made.

use std::cell::Cell;

use proptest::collection::vec;
use proptest::prelude::*;

use super::tree::{self, Language};
use super::{LEAST_COMPARED, commands, compare, play};
use crate::random;
use crate::support::{Peer, program};

#[test]
fn rmod_and_lmod_take_turns_with_lua_trees() {
    assert_turns_change_nothing(Peer::Lmod, Language::Lua);
}

#[test]
fn rmod_and_lmod_take_turns_with_tcl_trees() {
    assert_turns_change_nothing(Peer::Lmod, Language::Tcl);
}

#[test]
fn rmod_and_environment_modules_take_turns() {
    assert_turns_change_nothing(Peer::Modules, Language::Tcl);
}

fn assert_turns_change_nothing(peer: Peer, language: Language) {
    let Some(older) = program(peer.program()) else {
        return;
    };
    let older = format!(r#"eval "$('{}' bash "$@")""#, older.display());
    let older_alone = format!("export PUSHED=mine; module() {{ {older}; }}");
    let cases = random::cases("PEER_SEEDS", 6);
    let compared = Cell::new(0);
    let sequences = (commands::sequence(peer), vec(any::<bool>(), 13));
    random::check(
        language as u64,
        cases,
        sequences,
        |(mut commands, turns)| {
            commands.push("purge".to_owned());
            let site = tree::site(language);
            let expected = play(&site, &older_alone, &commands);
            let found = play(&site, &taking_turns(peer, &older, &turns), &commands);
            compared.set(compared.get() + compare(&commands, &expected, &found)?);

            // The tools give different values on the way, if the pushes are undone out of order.
            let last = found.last().unwrap();
            prop_assert_eq!(last.pushed.as_deref(), Some("mine"));
            Ok(())
        },
    );
    assert!(compared.get() > cases * LEAST_COMPARED);
}

/// Defines a `module` that is the older tool's or rmod's, as the next of the repeating `turns` says.
fn taking_turns(peer: Peer, older: &str, turns: &[bool]) -> String {
    let dialect = peer.dialect();
    let turns: Vec<_> = turns.iter().map(ToString::to_string).collect();
    format!(
        r#"rm -rf ~/.config ~/.lmod.d ~/.module
        export RMOD_TRIAL=1 RMOD_DIALECT={dialect} PUSHED=mine
        eval "rmods_$(declare -f module)"
        unset -f module
        turns=({}) turn=0
        module() {{
          if "${{turns[turn++ % ${{#turns[@]}}]}}"; then {older}; else rmods_module "$@"; fi
        }}"#,
        turns.join(" ")
    )
}
