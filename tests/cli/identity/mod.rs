//! Over unchanged files, `update`, `save` then `restore`, and `lock` then `restore --lock` each give
//! the shell that there was: the same modules in the same order, and the same variables.
//!
//! The sites and the commands are random, but are the same in every run. `IDENTITY_CASES` sets how
//! many are tried in each dialect, and `IDENTITY_SEED` picks others.

mod site;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

use crate::support::{Site, program};
use site::{File, any_files, any_request};

const DEFAULT_CASES: u32 = 16;

/// `shell` prints all that must stay the same. A collection says which modules are automatic.
const HELPERS: &str = r#"
shell() {
  rmod --force save probe 2>/dev/null
  grep -v '^#' .config/rmod/collections/probe.yaml
  env | grep -v '^__RMOD_\|^_=' | sort
  alias
}
same() {
  "$@" 2>said || { echo "$* failed:"; cat said; exit 1; }
  shell >after
  cmp -s before after || { echo "$* changed the shell:"; diff before after; exit 1; }
}
"#;

/// Runs after the commands. The restores start from that shell, from a purged one and a new one.
const CHECKS: &str = r#"
shell >before
rmod --force save saved 2>/dev/null
[ -n "$LOADEDMODULES" ] && same rmod lock
(same module update)
(same module restore saved; same module update)
(module --force purge 2>/dev/null; same module restore saved; [ -e rmod.lock ] && same rmod lock -o again)
[ -e rmod.lock ] && (same module restore --lock rmod.lock; same module update)
"#;
const CHECKS_IN_A_NEW_SHELL: &str = r#"
(same module restore saved)
[ -e rmod.lock ] && (same module restore --lock rmod.lock)
[ -e rmod.lock ] && (same module restore --lock rmod.lock --frozen; same module update)
"#;

fn any_command() -> impl Strategy<Value = String> {
    let requests = vec(any_request(), 1..3).prop_map(|requests| requests.join(" "));
    let verb = select(&["use", "use --append", "unuse"][..]);
    let tree = select(&["extra", "extra", "one"][..]);
    prop_oneof![
        8 => requests.prop_map(|requests| format!("module load {requests}")),
        2 => any_request().prop_map(|request| format!("module unload {request}")),
        2 => any_request().prop_map(|request| format!("module --force load {request}")),
        2 => any_request().prop_map(|request| format!("module --force unload {request}")),
        2 => (any_request(), any_request()).prop_map(|(old, new)| format!("module swap {old} {new}")),
        2 => (verb, tree).prop_map(|(verb, tree)| format!("module {verb} $TREE/{tree}")),
    ]
}

fn check(dialect: &str, files: &[File], commands: &[String]) -> Result<(), TestCaseError> {
    let site = Site::new(&[]).with_prelude(HELPERS);
    let mut listing = String::new();
    for file in files {
        let text = file.text(&site.path("tree"));
        listing += &format!("--- {}\n{text}", file.path());
        site.write(&format!("tree/{}", file.path()), text);
    }
    // Some commands are refused, and leave the shell as it was.
    let commands = commands.join("\n");
    let script = format!(
        "export RMOD_DIALECT={dialect} MODULEPATH=$TREE/core P=/user\n\
         ( {{ {commands}\n}} 2>/dev/null\n{CHECKS})\n{CHECKS_IN_A_NEW_SHELL}"
    );
    let faults = site.bash(&script);
    prop_assert!(
        faults.is_empty(),
        "\n{listing}--- commands\n{commands}\n--- faults\n{faults}"
    );
    Ok(())
}

fn number_from(variable: &str) -> Option<u32> {
    Some(std::env::var(variable).ok()?.parse().unwrap())
}

fn check_random_shells(dialect: &str) {
    if program("tclsh").is_none() {
        return;
    }
    let mut runner = TestRunner::new(Config {
        cases: number_from("IDENTITY_CASES").unwrap_or(DEFAULT_CASES),
        rng_seed: RngSeed::Fixed(number_from("IDENTITY_SEED").unwrap_or(1).into()),
        max_shrink_iters: 80,
        failure_persistence: None,
        ..Config::default()
    });
    let cases = (any_files(), vec(any_command(), 1..9));
    match runner.run(&cases, |(files, commands)| {
        check(dialect, &files, &commands)
    }) {
        Ok(()) => {}
        Err(TestError::Fail(reason, _) | TestError::Abort(reason)) => panic!("{reason}"),
    }
}

#[test]
fn in_the_lmod_dialect() {
    check_random_shells("lmod");
}

#[test]
fn in_the_modules_dialect() {
    check_random_shells("modules");
}
