//! Commands on the loaded modules do no more than five times the work for five times the modules.
//!
//! The work is counted in instructions, which are the same in every run.

use crate::support::{RMOD, Site, program};

const FEW: usize = 30;
const FACTOR: usize = 5;
/// Longer names and lookups in ordered lists may add this much, in percent.
const ALLOWANCE: usize = 10;

/// A command, and the commands that make the shell for it. `$ALL` names every module in order,
/// `$REVERSED` names them backwards, and `$TOP` is the one that needs all the others.
struct Work {
    before: &'static str,
    command: &'static str,
}

const SWAP: Work = Work {
    before: "run load $TOP",
    command: "swap gcc/2",
};
const UNLOAD_DEPENDENCIES: Work = Work {
    before: "run load $TOP",
    command: "unload $ALL",
};

#[test]
fn a_swap_over_dependencies_is_linear() {
    assert_linear("yaml", &SWAP);
    assert_linear("lua", &SWAP);
}

#[test]
fn unloading_dependencies_by_name_is_linear() {
    assert_linear("yaml", &UNLOAD_DEPENDENCIES);
}

#[test]
fn unloading_with_automatic_handling_is_linear() {
    let work = Work {
        before: "export RMOD_DIALECT=modules; run load $ALL",
        command: "unload $REVERSED",
    };
    assert_linear("tcl", &work);
}

#[test]
fn loading_what_is_loaded_is_linear() {
    let work = Work {
        before: "export RMOD_DIALECT=modules; run load $ALL",
        command: "load $ALL",
    };
    assert_linear("tcl", &work);
}

#[test]
fn explaining_a_dependency_is_linear() {
    let work = Work {
        before: "run load $TOP",
        command: "why m0",
    };
    assert_linear("yaml", &work);
}

#[track_caller]
fn assert_linear(language: &str, work: &Work) {
    if program("valgrind").is_none() {
        return;
    }
    let [few, many] = [FEW, FEW * FACTOR].map(|modules| count(language, work, modules));
    let allowed = few * FACTOR * (100 + ALLOWANCE) / 100;
    assert!(
        many < allowed,
        "{language}: {few} instructions, then {many}"
    );
}

fn count(language: &str, Work { before, command }: &Work, modules: usize) -> usize {
    let mut names: Vec<_> = (0..modules).map(|number| format!("m{number}")).collect();
    let all = names.join(" ");
    names.reverse();
    let (top, reversed) = (&names[0], names.join(" "));
    let printed = hierarchy(language, modules).bash(&format!(
        r#"set -e
        export MODULEPATH=$TREE/../core RMOD_READ_AHEAD=0
        ALL='{all}' REVERSED='{reversed}' TOP={top}
        run() {{ code=$('{RMOD}' "$@"); eval "$code"; }}
        run load gcc/1
        {before}
        valgrind -q --tool=cachegrind --cache-sim=no --cachegrind-out-file=counts \
            '{RMOD}' {command} >output
        sed -n 's/^summary: //p' counts"#
    ));
    printed.trim().parse().expect("a command failed")
}

/// Two compilers with the same modules behind each. Each module needs a few earlier ones.
fn hierarchy(language: &str, modules: usize) -> Site {
    let site = Site::new(&[]);
    for version in [1, 2] {
        let tree = format!("gcc{version}");
        let opener = format!("modulepath: {}\n", site.path(&tree).display());
        site.write(&format!("core/gcc/{version}.yaml"), opener);
        for number in 0..modules {
            let (extension, text) = modulefile(language, number);
            site.write(&format!("{tree}/m{number}/1{extension}"), text);
        }
    }
    site
}

/// The extension and the text of a module's file.
fn modulefile(language: &str, number: usize) -> (&'static str, String) {
    let needs = number.checked_sub(1).map(|last| [last, last / 2]);
    let lines =
        |line: fn(usize) -> String| -> String { needs.into_iter().flatten().map(line).collect() };
    match language {
        "yaml" if number == 0 => (".yaml", "env:\n  set:\n    M0: x\n".to_owned()),
        "yaml" => {
            let depends = lines(|needed| format!("- m{needed}/1\n"));
            (".yaml", format!("depends:\n{depends}"))
        }
        "lua" => {
            let depends = lines(|needed| format!("depends_on('m{needed}/1')\n"));
            (".lua", format!("conflict('m{number}')\n{depends}"))
        }
        _ => {
            let depends = lines(|needed| format!("module load m{needed}/1\n"));
            let edits = format!("setenv M{number} x\nprepend-path LIST /opt/m{number}\n");
            (
                "",
                format!("#%Module\nconflict m{number}\n{depends}{edits}"),
            )
        }
    }
}
