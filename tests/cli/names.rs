//! What a name means: order, defaults, aliases and `.modulerc.yaml`.

use crate::support::Site;

const PICK: &str = r#"$ pick() { local n; for n; do (module load $n; loaded); done; }"#;

#[test]
fn versions_are_ordered_and_shortened_as_the_dialect_has_it() {
    let files = [
        "a/2.0rc1",
        "a/2.0",
        "a/1.10",
        "a/1.9",
        "a/1.1",
        "a/1.1.1q",
        "a/.3",
        "tools/x/1",
        "bare",
        "../more/a/2.5",
    ];
    let site = Site::new(&[("a/9.yaml~", ""), ("a/README", "")]);
    files
        .iter()
        .for_each(|name| site.write(&format!("tree/{name}.yaml"), ""));
    site.check(&format!(
        r#"
        {PICK}
        $ pick a a/1 a/1.1 a@1.1 a@:1.9 a/.3 a/latest tools/x tools bare $TREE/a/1.9.yaml | xargs
        [a/2.0] [a/1.10] [a/1.1] [a/1.1] [a/1.9] [a/.3] [a/2.0] [tools/x/1] [] [bare] [a/1.9]
        $ MODULEPATH=$TREE:$TREE/../more; pick a; export RMOD_DIALECT=modules; pick a a/2.5 tools | xargs
        [a/2.5]
        [a/2.0rc1] [a/2.5] [tools/x/1]
        "#
    ));
}

#[test]
fn rules_give_defaults_and_aliases_and_keep_versions_back() {
    let site = Site::new(&[
        (
            "a/.modulerc.yaml",
            "default: 1.10\naliases: {stable: 1.9, short: a/1.9}\nforbid: {0.1: It loses data.}",
        ),
        (
            ".modulerc.yaml",
            "aliases: {old: a/stable}\nhide: [b/3]\nforbid: {b/2: ''}\ndeprecate:\n  a@:1.9: Use 1.10.\n",
        ),
    ]);
    for name in [
        "a/0.1", "a/1.9", "a/1.10", "a/2", "b/1", "b/2", "b/3", "c/1", "c/2",
    ] {
        site.write(&format!("tree/{name}.yaml"), "");
    }
    site.check(&format!(
        r#"
        {PICK}
        $ ln -s 1.yaml $TREE/c/default; ln -s 2.yaml $TREE/a/default
        $ pick a a/default a/latest a/stable short b b/3 c | xargs
        [a/1.10] [a/1.10] [a/2] [a/1.9] [a/1.9] [] [b/3] [c/1]
        $ module load old 2>&1; module is-loaded old && module unload old; loaded
        warning: a/1.9 is deprecated: Use 1.10.
        []
        $ fails module load a/0.1
        error: ~/tree/a/.modulerc.yaml: a/0.1 is forbidden: It loses data.
        $ (module load a/1.9; module is-loaded short && echo "hied: []" >>$TREE/.modulerc.yaml); fails module load b/2 | grep -c "forbidden\|hied"
        2
        $ rmod -t avail b/ | xargs; rmod -t avail --show-hidden b/ | xargs
        ~/tree: b/ b/1 b/2
        ~/tree: b/ b/1 b/2 b/3
        "#
    ));
}

#[test]
fn one_bad_name_spoils_no_other() {
    let site = Site::new(&[
        ("good/1.yaml", ""),
        ("bad/1.yaml", ""),
        ("bad/.modulerc.yaml", "defualt: 1"),
    ]);
    site.check(
        r#"
        $ mkdir $TREE/pipe; mkfifo $TREE/pipe/1.yaml; ln -s .. $TREE/good/up; ln -s self $TREE/self
        $ rmod -t avail | xargs; module load good; loaded
        ~/tree: bad/ bad/1 good/ good/1
        [good/1]
        $ fails module load bad
        error: ~/tree/bad/.modulerc.yaml:1: unknown key `defualt` in `.modulerc.yaml`
        hint: did you mean `default`?
        $ fails module load pipe/1
        error: cannot read ~/tree/pipe/1.yaml: it is not a regular file
        "#,
    );
}
