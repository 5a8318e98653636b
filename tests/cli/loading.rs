//! What a YAML modulefile does to a shell, and how it is undone.

use crate::support::Site;

const FULL: &str = r#"
root: ${env:TREE}
x-common: &common {FROM_ANCHOR: yes}
env:
  append: {LIST: [/y, /z], LUA_PATH: "${root}/?.lua", MANPATH: /man}
  prepend:
    LIST: [/new, /two, "${env:ABSENT:-}"]
  remove: {LIST: /three}
  set:
    <<: *common
    NUMBER: 1.10
    OCTAL: 010
    EMPTY:
    TILDE: ~
    NOTHING: null
    WHERE: ${name} ${version} ${dir} $${root} $x ${env:ABSENT:-${env:ALSO:-${name}}}
  unset: [OLD, NUMBER]
  separators: {LUA_PATH: ";"}
aliases: {ll: "ls ${root}"}
message: Hello from ${name}.
depends:
"#;

#[test]
fn every_operation_applies_in_order_and_unloads_exactly() {
    for text in [
        FULL.to_owned(),
        format!("\u{feff}{}", FULL.replace('\n', "  \r\n")),
    ] {
        Site::new(&[("all/1.0.yml", &text)]).check(
            r#"
            $ export OLD=x LIST=/one/::/two:/three:/one/ LUA_PATH=';;'; before=$(snapshot)
            $ module load all 2>&1
            Hello from all.
            $ show NUMBER OCTAL EMPTY TILDE NOTHING FROM_ANCHOR WHERE OLD LIST LUA_PATH MANPATH _LMFILES_; alias
            NUMBER=1.10
            OCTAL=010
            EMPTY=
            TILDE=~
            NOTHING=null
            FROM_ANCHOR=yes
            WHERE=all 1.0 ~/tree/all ${root} $x all
            OLD=<unset>
            LIST=/new:/two:/one/::/one/:/y:/z
            LUA_PATH=;;;~/tree/?.lua
            MANPATH=:/man
            _LMFILES_=~/tree/all/1.0.yml
            alias ll='ls ~/tree'
            $ rm -r $TREE/all; module unload all; diff <(echo "$before") <(snapshot)
            "#,
        );
    }
}

#[test]
fn the_users_edits_outlive_any_unload_order() {
    Site::new(&[
        (
            "a/1.yaml",
            "env: {set: {CC: a}, prepend: {LIST: /a, MANPATH: /a}}",
        ),
        (
            "b/1.yaml",
            "env: {set: {CC: b}, prepend: {LIST: [/b, /a]}, remove: {LIST: /base}}",
        ),
    ])
    .check(
        r#"
        $ export CC=gcc LIST=/base:/usr; module load a b; module unload a; show CC LIST
        CC=b
        LIST=/b:/a:/usr
        $ module load a; LIST=/mine:$LIST:/last MANPATH=/mine:$MANPATH CC=mine
        $ module unload b a; show CC LIST MANPATH; env | grep -c ^__RMOD
        CC=mine
        LIST=/mine:/base:/usr:/last
        MANPATH=/mine:
        0
        "#,
    );
}

#[test]
fn dependencies_stay_while_anything_needs_them() {
    Site::new(&[
        ("lib/1.yaml", "env: {set: {LIB: /lib}}"),
        (
            "a/1.yaml",
            "depends: lib\nenv: {set: {A: \"${env:LIB}/a\"}}",
        ),
        ("b/1.yaml", "depends: [lib, loop]"),
        ("loop/1.yaml", "depends: [b]"),
    ])
    .check(
        r#"
        $ module load a b; loaded; show A
        [lib/1:a/1:loop/1:b/1]
        A=/lib/a
        $ module unload a; loaded; module unload b; loaded
        [lib/1:loop/1:b/1]
        []
        $ module load a; module load lib; module unload a; loaded
        [lib/1]
        $ module load a; module unload lib a; loaded
        []
        "#,
    );
}

#[test]
fn sticky_modules_stay_unless_forced() {
    Site::new(&[
        ("site/1.yaml", "sticky: true\ndepends: [base]"),
        ("base/1.yaml", ""),
        ("a/1.yaml", ""),
    ])
    .check(
        r#"
        $ module load site a; module purge 2>&1; loaded
        note: sticky modules stay: site/1 (`module --force purge` unloads them)
        [base/1:site/1]
        $ module unload site; echo $?; RMOD_DIALECT=modules module unload site; echo $?; loaded
        0
        1
        [base/1:site/1]
        $ fails module swap site a | head -1
        error: site/1 is sticky, and stays loaded
        $ module unload --force site; loaded; module load site; module --force purge; loaded
        []
        []
        "#,
    );
}

#[test]
fn needs_refuse_for_a_group_and_warn_for_a_gpu() {
    let site = Site::new(&[
        (
            "licensed/1.yaml",
            "needs: {group: no-such-group, hint: Sign the licence.}",
        ),
        ("free/1.yaml", ""),
        ("app/1.yaml", "depends: [licensed | free]"),
        ("gpu/1.yaml", "needs: {gpu: amd}\nroot: /nowhere"),
    ]);
    site.check(
        r#"
        $ fails module load licensed
        error: licensed/1 is for members of the group no-such-group, and you are not one
        hint: Sign the licence.
        $ module try-load absent licensed free; echo $?; loaded; module purge
        0
        [free/1]
        $ module load app; loaded; module purge; module load-any absent licensed free; loaded
        [free/1:app/1]
        [free/1]
        $ echo "needs: {group: $(id -gn)}" >$TREE/ours.yaml; module load ours; echo $?
        0
        "#,
    );
    let said = site.bash("module load gpu 2>&1; loaded");
    assert!(
        said.ends_with("warning: gpu/1: its root, /nowhere, does not exist\n[gpu/1]\n"),
        "{said}"
    );
    assert_eq!(
        said.contains("needs an AMD GPU"),
        !std::path::Path::new("/dev/kfd").exists()
    );
}

#[test]
fn refresh_and_a_second_load_put_back_what_a_profile_wiped() {
    Site::new(&[
        ("lib/1.yaml", "env: {prepend: {LIST: /lib}, set: {CC: lib}}\naliases: {x: y}"),
        ("app/1.yaml", "depends: [lib]\nenv: {prepend: {LIST: /app}}"),
    ])
    .check(
        r#"
        $ export LIST=/old; module load lib app; LIST=/profile CC=mine; unalias x
        $ module refresh; show LIST CC; alias
        LIST=/app:/lib:/profile
        CC=mine
        alias x='y'
        $ for d in lmod modules; do LIST=/profile; RMOD_DIALECT=$d module load app; show LIST; done
        LIST=/app:/lib:/profile
        LIST=/app:/lib:/profile
        $ echo 'env: {set: {NEW: 1}}' >$TREE/lib/1.yaml; module update; show NEW LIST; module purge; show LIST
        NEW=1
        LIST=/app:/profile
        LIST=/profile
        "#,
    );
}

#[test]
fn reset_goes_back_to_the_logins_trees_and_modules() {
    let site = Site::new(&[("base/1.yaml", ""), ("a/1.yaml", "")]);
    site.write("home/.config/rmod/config.yaml", "default_modules: [base]\n");
    site.check(
        r#"
        $ module use $HOME; module load a; module reset; loaded; show MODULEPATH
        [base/1]
        MODULEPATH=~/tree
        $ RMOD_DEFAULT_MODULES=a,base module reset; loaded
        [a/1:base/1]
        "#,
    );
}

#[test]
fn a_dry_run_and_help_print_nothing_to_evaluate() {
    Site::new(&[
        ("lib/1.yaml", "env: {prepend: {PATH: /lib}}"),
        ("a/1.yaml", "depends: [lib]\nenv: {set: {A: 1}}"),
    ])
    .check(
        r#"
        $ module load --dry-run a 2>&1; loaded
        would load lib/1
        would load a/1
          PATH + /lib
          A = 1
        []
        $ rmod load --help 2>/dev/null; rmod load --help 2>&1 | grep -c Usage
        1
        "#,
    );
}
