//! `module`, `ml` and `rmod init` behave alike in every shell.

use super::{Shell, shells};
use crate::support::{RMOD, Site};

/// A module that sets `A` to `works`.
const WORKS: (&str, &str) = ("a/1.yaml", "env: {set: {A: works}}");

#[test]
fn module_and_ml_work_alike_everywhere() {
    for shell in shells() {
        let site = Site::new(&[
            (
                "a/1.yaml",
                "env: {prepend: {TOOL_PATH: /a}}\naliases: {hello: echo hello}",
            ),
            ("b/1.yaml", "env: {prepend: {TOOL_PATH: /b}}"),
            (
                "breaks/1.yaml",
                "env: {set: {PATH: /nowhere, LD_LIBRARY_PATH: '${env:HOME}'}}",
            ),
        ]);
        site.write("home/libc.so.6", "not a library");
        let expand_aliases = match shell.name {
            "bash" => "shopt -s expand_aliases",
            _ => "",
        };
        let list_to_file = match shell.name {
            "tcsh" => "module -t list >& listed",
            _ => "module -t list >listed 2>&1",
        };
        let echo_status = &*format!("echo {}", shell.status);
        // Each command, and what it prints.
        let steps = [
            (expand_aliases, ""),
            ("ml a", ""),
            (echo_status, "0\n"),
            ("eval hello", "hello\n"),
            ("ml -a b", ""),
            ("printenv TOOL_PATH", "/b\n"),
            ("module load absent", ""),
            (echo_status, "1\n"),
            ("module is-loaded b", ""),
            (echo_status, "0\n"),
            ("module is-loaded a", ""),
            (echo_status, "1\n"),
            ("module bogus", ""),
            (echo_status, "1\n"),
            (list_to_file, ""),
            ("cat listed", "b/1\n"),
            ("ml", ""),
            ("module load breaks", ""),
            ("module purge", ""),
            ("printenv TOOL_PATH", ""),
            (echo_status, "1\n"),
        ];
        let script = shell.with_init(&steps.map(|(command, _)| command));
        let expected = steps.map(|(_, output)| output).concat();
        assert_eq!(shell.run(&site, &script), expected, "{}", shell.name);
    }
}

#[test]
fn a_modules_functions_come_and_go() {
    let modulefile = r#"
        set_shell_function("greet", 'echo hello "$@"', "echo hello $*")
        set_shell_function("a-b", "true", "true")
    "#;
    for shell in shells() {
        let site = Site::new(&[("f/1.lua", modulefile)]);
        let script = shell.with_init(&[
            "module load f",
            "greet you",
            "module unload f",
            "greet again",
            "echo end",
        ]);
        let printed = shell.run(&site, &script);
        assert_eq!(printed, "hello you\nend\n", "{}", shell.name);
    }
}

#[test]
fn a_failed_command_stops_a_strict_script() {
    let failing_commands = [
        r#"eval "$(rmod load absent)""#,
        r#"eval "$(rmod lod a)""#,
        "module load absent",
    ];
    for shell in shells().into_iter().filter(Shell::is_bourne) {
        let site = Site::new(&[WORKS]);
        for failing in failing_commands {
            let script = shell.with_init(&[
                "module purge",
                "module load a",
                "echo $A",
                failing,
                "echo reached",
            ]);
            let printed = shell.run(&site, &format!("set -eu\n{script}"));
            assert_eq!(printed, "works\n", "{}: {failing}", shell.name);
        }
    }
}

#[test]
fn code_that_is_cut_short_runs_not_at_all() {
    let script = r#"(trap 'echo ${A-none}' EXIT; eval "$(rmod load a | head -n 3)")"#;
    for shell in shells().into_iter().filter(Shell::is_bourne) {
        let site = Site::new(&[("a/1.yaml", "env: {set: {A: 1, B: 2}}")]);
        assert_eq!(shell.run(&site, script), "none\n", "{}", shell.name);
    }
}

#[test]
fn init_survives_an_odd_path_and_no_home() {
    for shell in shells() {
        let site = Site::new(&[WORKS]);
        let directory = site.path("it's a $b!n");
        std::fs::create_dir(&directory).unwrap();
        std::os::unix::fs::symlink(RMOD, directory.join("rmod")).unwrap();

        let script = shell.with_init(&["module load a", "printenv A"]);
        let mut command = site.script(&shell.path, &script);
        command
            .env("PATH", format!("{}:/usr/bin:/bin", directory.display()))
            .env("HOME", "/dev/null")
            .env("TMPDIR", "/dev/null");
        let printed = site.text(command.output().unwrap());
        assert_eq!(printed, "works\n", "{}", shell.name);
    }
}

#[test]
fn tcsh_announces_no_job_however_soon_rmod_is_done() {
    let Some(tcsh) = Shell::find("tcsh") else {
        return;
    };
    let mut lines = ["module load a", "module unload a", "ml a"].repeat(20);
    lines.push("printenv A");
    let script = tcsh.with_init(&lines);
    // It is a race, which a busy machine loses more often.
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| assert_eq!(tcsh.run(&Site::new(&[WORKS]), &script), "works\n"));
        }
    });
}
