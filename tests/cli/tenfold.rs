//! Holds searches and checks to a number of instructions that grows no faster than their input.
//!
//! Each test counts at three sizes, of which each is three times the one before. In linear work the
//! second step costs three times the first, and in quadratic work nine times.

use crate::support::{RMOD, Site, program};

const LARGEST_RATIO: f64 = 4.0;

/// These runs are so short that valgrind spends most of its time on translating the program.
const QUICK_START: &str = "--vex-iropt-level=0 --vex-guest-chase=no --demangle=no";

/// `write` makes the input of a size, and `command` has to succeed on it.
#[track_caller]
fn assert_linear(smallest: usize, command: &str, write: impl Fn(&Site, usize)) {
    if program("valgrind").is_none() {
        return;
    }
    let counts = [1, 3, 9].map(|factor| {
        let site = Site::new(&[("m/1.yaml", "")]);
        write(&site, smallest * factor);
        let printed = site.bash(&format!(
            "export RMOD_READ_AHEAD=0
             valgrind -q --tool=cachegrind --cache-sim=no --cachegrind-out-file=counts \
               {QUICK_START} '{RMOD}' {command} >output 2>&1 || cat output
             sed -n 's/^summary: //p' counts"
        ));
        printed.trim().parse::<f64>().expect(&printed)
    });
    let ratio = (counts[2] - counts[1]) / (counts[1] - counts[0]);
    assert!(ratio < LARGEST_RATIO, "{command}: {counts:?}");
}

fn repeat(count: usize, line: &str) -> String {
    let numbered = |number: usize| line.replace('@', &number.to_string()) + "\n";
    (0..count).map(numbered).collect()
}

#[test]
fn check_is_linear_in_conditions_whose_variables_stay_in_use() {
    assert_linear(10, "check job", |site, size| {
        let conditions = repeat(size, "if [ -s f@ ]; then A@=1; export B@=1; fi");
        let uses = repeat(size, "x=$A@");
        site.write("home/job", conditions + &uses);
    });
}

#[test]
fn avail_is_linear_in_rules() {
    assert_linear(40, "avail", |site, size| {
        for name in 0..size {
            site.write(&format!("tree/m{name}/1.yaml"), "");
        }
        let rules = repeat(size, "- m@/2\n- m@/3");
        site.write("tree/.modulerc.yaml", format!("hide:\n{rules}"));
    });
}

#[test]
fn avail_is_linear_in_faulty_rule_files() {
    assert_linear(20, "avail", |site, size| {
        for name in 0..size {
            site.write(&format!("tree/m{name}/1.yaml"), "");
            site.write(&format!("tree/m{name}/.modulerc.lua"), "oops(");
        }
    });
}

#[test]
fn avail_fits_is_linear_in_the_versions_of_a_dependency() {
    assert_linear(300, "avail --fits", |site, size| {
        for version in 0..size {
            site.write(&format!("tree/m/{version}.yaml"), "");
        }
        site.write("tree/app/1.yaml", "depends: [m]");
    });
}

#[test]
fn lint_is_linear_in_aliases_from_other_directories() {
    assert_linear(10, "lint", |site, size| {
        for name in 0..size {
            let rule = format!("module_alias('a{name}', 'm/1')");
            site.write(
                &format!("tree/m{name}/1.yaml"),
                format!("depends: [a{name}]"),
            );
            site.write(&format!("tree/m{name}/.modulerc.lua"), rule);
        }
    });
}

#[test]
fn lint_is_linear_in_the_trees_of_a_hierarchy() {
    assert_linear(10, "lint", |site, size| {
        for version in 0..size {
            let tree = site.path(&format!("gcc{version}"));
            let opener = format!("modulepath: {}", tree.display());
            site.write(&format!("tree/gcc/{version}.yaml"), opener);
            site.write(&format!("gcc{version}/a/1.yaml"), "depends: [m/1]");
        }
    });
}

#[test]
fn a_script_past_the_limit_is_refused() {
    Site::new(&[]).check(
        "
         $ yes : | head -c 9M >job; rmod check -q job 2>&1 | head -1
         job: error: a script of more than 8 MiB cannot be checked",
    );
}
