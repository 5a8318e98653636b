//! Each fault gets its place and its remedy, status 1, and changes nothing.

use crate::support::Site;

#[test]
fn a_fault_in_a_modulefile_is_named_with_its_line() {
    let bomb: String = (1..12)
        .map(|n| format!("x-{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)))
        .collect();
    let cases: &[(&[u8], &[&str])] = &[
        (b"help: x\ndepend: [y]", &["m.yaml:2", "`depends`"]),
        (b"env:\n  prepnd: {A: b}", &["m.yaml:2", "`prepend`"]),
        (
            b"help: a\nroot: b\nhelp: c",
            &["m.yaml:3", "repeated", "line 1"],
        ),
        (
            b"env:\n  set:\n    MY-VAR: 1",
            &["m.yaml:3", "not a variable name"],
        ),
        (
            b"env:\n  set:\n    \"A;touch ran\": 1",
            &["m.yaml:3", "not a variable name"],
        ),
        (
            b"aliases: {\"a b\": c}",
            &["m.yaml:1", "not a command name"],
        ),
        (b"aliases: {export: c}", &["m.yaml:1", "cannot redefine"]),
        (
            b"env: {set: {A: ${root}/bin}}",
            &["m.yaml:1", "put quotes around"],
        ),
        (
            b"modulepath: [${dir}/x]",
            &["m.yaml:1", "put quotes around"],
        ),
        (b"\nroot: ${verison}", &["m.yaml:2", "`version`"]),
        (b"root: ${HOME}", &["m.yaml:1", "${env:HOME}"]),
        (b"root: ${env:ABSENT}", &["m.yaml:1", "ABSENT is not set"]),
        (b"root: ${env:A:-x", &["m.yaml:1", "never closed"]),
        (b"message: ${root}", &["m.yaml:1", "`root` key"]),
        (b"env:\n\tset: {A: 1}", &["m.yaml:2", "tabs"]),
        (b"description: a: b", &["m.yaml:1", "put quotes around"]),
        (
            b"env:\n  set:\n    A: !b c",
            &["m.yaml:3", "put quotes around"],
        ),
        (b"help: a\n# caf\xe9", &["m.yaml:2", "UTF-8"]),
        (
            b"help: a\n---\nroot: b",
            &["m.yaml:3", "second YAML document"],
        ),
        (b"- a", &["m.yaml:1", "`key: value`"]),
        (b"sticky: maybe", &["m.yaml:1", "true, false"]),
        (b"depends: [a/1:2]", &["m.yaml:1", "NAME@LOW:HIGH"]),
        (b"container: {commands: [a]}", &["m.yaml:1", "`image`"]),
        (b"env: {set: {A: \"a\\0b\"}}", &["m.yaml:1", "NUL"]),
        (
            b"env: {set: {__RMOD_STATE: x}}",
            &["m.yaml:1", "rmod keeps its record"],
        ),
        (b"env: {set: {A: 1, UID: 0}}", &["cannot change UID"]),
        (
            &[b"env: {set: {BIG: ", &[b'x'; 140_000][..], b"}}"].concat(),
            &["BIG would take"],
        ),
        (&[b"x-deep: ", &[b'['; 50_000][..]].concat(), &["m.yaml:1"]),
        (
            &[b"x-0: &a0 x\n", bomb.as_bytes()].concat(),
            &["aliases stand for"],
        ),
    ];
    for (text, mentions) in cases {
        let site = Site::new(&[("fine.yaml", "env: {set: {FINE: 1}}")]);
        site.write("tree/m.yaml", text);
        let said = site.bash("fails module load fine m");
        let is_clean = said.starts_with("error: ")
            && !said.contains("status ")
            && !said.contains("changed the shell");
        assert!(
            is_clean && mentions.iter().all(|word| said.contains(word)),
            "{mentions:?} in: {said}"
        );
    }
}

#[test]
fn a_wrong_name_gets_the_nearest_right_one() {
    Site::new(&[
        ("TensorFlow/2.4.yaml", ""),
        (
            ".modulerc.yaml",
            "aliases:\n  ping: pong\n  pong: ping\n  lost: gone/1",
        ),
    ])
    .check(
        r#"
        $ fails module load tensorflwo/2.4
        error: no module tensorflwo/2.4 on MODULEPATH
        hint: did you mean TensorFlow/2.4?
        $ fails module load TensorFlow/2.5
        error: no module TensorFlow/2.5 on MODULEPATH
        hint: there is TensorFlow/2.4
        $ fails module load ping
        error: ~/tree/.modulerc.yaml:3: aliases form a cycle: ping -> pong -> ping
        $ fails module load lost | head -1
        error: lost is an alias of gone/1, which is not on MODULEPATH
        $ fails module load ../tree/TensorFlow
        error: "../tree/TensorFlow" is not a module name: a part of it is empty, `.` or `..`
        $ module load TensorFlow; fails module swap tensorflow TensorFlow/2.4
        error: tensorflow is not loaded
        hint: did you mean TensorFlow?
        "#,
    );
}

#[test]
fn damaged_or_newer_state_names_the_way_out() {
    Site::new(&[("a/1.yaml", "env: {set: {A: 1}}")]).check(
        r#"
        $ module load a; good=$__RMOD_STATE_1
        $ for bad in "${good:0:20}" "${good:0:30}AAAA${good:34}" '%%' ''; do __RMOD_STATE_1=$bad; fails module list; done | sort -u
        error: the record of loaded modules, in __RMOD_STATE*, is damaged
        hint: `module purge --force` starts afresh, and so does a new login
        $ __RMOD_STATE=99.new; fails module load a | head -1
        error: the loaded modules were recorded by a newer rmod, in format 99
        $ module purge --force; echo $?; loaded; env | grep -c ^__RMOD
        0
        []
        0
        "#,
    );
}

#[test]
fn a_wrong_setting_is_named_and_does_not_stop_init() {
    let site = Site::new(&[]);
    site.write(
        "home/.config/rmod/config.yaml",
        "\u{feff}quiet: false\r\ndialect: tmod\r\n",
    );
    let said = site.bash(
        "fails module purge; : >.config/rmod/config.yaml; RMOD_DIALECT=module fails module purge",
    );
    for word in [
        "config.yaml:2",
        "`lmod` or `modules`",
        "RMOD_DIALECT cannot be \"module\"",
        "did you mean `modules`",
    ] {
        assert!(
            said.contains(word) && !said.contains("status "),
            "{word} in: {said}"
        );
    }
}
