//! What administrators have: `lint`, `compare`, `config`, rules with conditions, labels, usage records and the profile.

use crate::support::{Site, checkout, program};

#[test]
fn lint_finds_each_kind_of_fault_in_each_language() {
    let site = Site::new(&[
        ("lib/1.yaml", ""),
        ("lib/2.lua", ""),
        ("lib/.modulerc.yaml", "default: 3\naliases: {stable: 4}"),
        ("one/1", "#%Module\ndepends-on lib/1"),
        ("two/1.lua", "depends_on('lib/2')"),
        ("clash/1.lua", "depends_on('one/1')\ndepends_on('two/1')"),
        ("solvable/1.yaml", "depends: [lib, one]"),
        ("unsolvable/1.yaml", "depends: ['lib@2:', rival]"),
        ("rival/1.yaml", "conflicts: [lib]"),
        ("typo/1.yaml", "description: a\ndepend: [lib]"),
        ("torn/1.lua", "\nsetenv('A'"),
        ("torn/2", "#%Module\nsetenv A {b"),
        (
            "needy/1",
            "#%Module\n\nif {[module-info mode load]} { module load lob/1 }",
        ),
        ("never/1.lua", "conflict('lib')\nprereq('lib/1')"),
        ("rootless/1.yaml", "root: /absent/software"),
        (
            "gcc/1.lua",
            "setenv('GCC', '/gcc'); prepend_path('MODULEPATH', os.getenv('TREE') .. '/.gcc')",
        ),
        (
            ".gcc/mpi/1.lua",
            "setenv('MPI', os.getenv('GCC') .. '/mpi'); depends_on('ucx', 'lib/1')",
        ),
        (".gcc/ucx/1.lua", "prereq('absent')"),
    ]);
    site.check(
        r#"
        $ chmod o+w "$TREE/one/1"; ln -s 9 "$TREE/torn/default"; rmod lint "$TREE" | sed 's|^/.*/tree/||'; echo ${PIPESTATUS[0]}
        .gcc/mpi/1.lua:1: warning: no module absent on MODULEPATH
          mpi/1 needs ucx   (~/tree/.gcc/mpi/1.lua:1)
          ucx/1 needs absent   (~/tree/.gcc/ucx/1.lua:1)
          fix: `module spider absent` also looks behind other modules
        rootless/1.yaml:1: warning: its root, /absent/software, does not exist
        .gcc/ucx/1.lua:1: error: it needs absent, which does not exist
        clash/1.lua:2: error: clash/1 needs both lib/1 and lib/2
          clash/1 -> one/1 -> lib/1
          clash/1 -> two/1 -> lib/2
        lib/.modulerc.yaml:1: error: the default, lib/3, does not exist
        lib/.modulerc.yaml:2: error: lib/4, of which lib/stable is an alias, does not exist
        needy/1:3: error: it needs lob/1, which does not exist
          fix: did you mean lib/1?
        never/1.lua:2: error: it needs lib/1, and conflicts with it
        one/1:1: error: anyone can write to it, and so run code as whoever loads a module
          fix: chmod o-w ~/tree/one/1
        torn/1.lua:2: error: ')' expected near <eof>
        torn/2:2: error: missing close-brace
        torn/default:1: error: the default, torn/9, does not exist
        typo/1.yaml:2: error: unknown key `depend` in a modulefile
          fix: did you mean `depends`?
        unsolvable/1.yaml:1: error: cannot load rival/1 beside lib/2
          unsolvable/1 needs rival   (~/tree/unsolvable/1.yaml:1)
          unsolvable/1 needs lib@2:   (~/tree/unsolvable/1.yaml:1)
          rival/1 conflicts with lib   (~/tree/rival/1.yaml:1)
          fix: load them one at a time, with `module purge` in between

        Modules: 17. Errors: 12. Warnings: 2.
        1
        $ mkdir good; cp -r "$TREE"/{lib,rootless,solvable,one} good; rm good/lib/.modulerc.yaml; chmod -R o-w good
        $ rmod -q lint good; echo $?; rmod -t lint --strict good | wc -l; echo ${PIPESTATUS[0]}
        Modules: 5. Errors: 0. Warnings: 1.
        0
        1
        1
        "#,
    );
    assert_eq!(
        site.json_at("rmod lint --json good", "/findings/0/check"),
        "root"
    );
}

#[test]
fn compare_reports_what_differs_under_both_real_tools() {
    for peer in [
        "lmod/lmod/lmod/libexec/lmod",
        "modules/libexec/modulecmd.tcl",
    ] {
        let Some(peer) = program(checkout("target/peers").join(peer)) else {
            continue;
        };
        let site = Site::new(&[
            (
                "lib/1",
                "#%Module\nprepend-path PATH /lib\nset-alias hi {echo hi}",
            ),
            ("app/1", "#%Module\nmodule load lib\nsetenv LANG C"),
            ("torn/1", "#%Module\nsetenv A {b"),
            ("other/1", "#%Module\nsetenv WHO theirs"),
            ("other/1.yaml", "env: {set: {WHO: ours}}"),
        ]);
        site.with_prelude(&format!("peer='{}'\n", peer.display())).check(
            r#"
            $ rmod compare --with "$peer" | sed 's/^    \(lmod\|modulecmd\):/    peer:/' | grep -v 'tree/other'; echo ${PIPESTATUS[0]}
            other/1
              after load, WHO:
                peer: theirs
                rmod: ours
              after load, _LMFILES_:

            Different on purpose (--json has each):
              after unload, LANG: modules: 1

            Loaded by neither:
              torn/1

            Agree: 2. Differ: 1. Loaded by neither: 1.
            1
            $ LMOD_CMD=$peer rmod compare lib; echo $?; fails rmod compare | head -1
            Agree: 1. Differ: 0. Loaded by neither: 0.
            0
            error: there is no other module tool in LMOD_CMD or MODULES_CMD
            "#,
        );
    }
}

#[test]
fn config_gives_origins_and_survives_a_wrong_setting() {
    Site::new(&[("a/1.yaml", "")]).check(
        r#"
        $ mkdir -p .config/rmod; write() { printf "$1" >.config/rmod/config.yaml; }; write "strict: true\nlabels: {$TREE/: Site software}"
        $ RMOD_DIALECT=modules rmod config | grep -A1 '^dialect\|^strict'; rmod avail
        dialect           modules
          from RMOD_DIALECT
        --
        strict            true
          from ~/home/.config/rmod/config.yaml
        Site software:
          a/1
        $ for text in 'quiet: true\ndialect: lmdo' 'strict: maybe' '\nstrickt: true' 'default_modules: [a, "@"]'; do write "$text"; fails module load a | sed s/,.*//; done
        error: ~/home/.config/rmod/config.yaml:2: unknown variant `lmdo`
        error: ~/home/.config/rmod/config.yaml:1: invalid boolean
        hint: write true or false
        error: ~/home/.config/rmod/config.yaml:2: unknown field `strickt`
        error: ~/home/.config/rmod/config.yaml:1: "@" is not a module name: the name is empty
        $ RMOD_QUIET=loud rmod config 2>errors | grep ^dialect; echo ${PIPESTATUS[0]}; grep -c ^error errors
        dialect           lmod
        1
        2
        "#,
    );
}

#[test]
fn yaml_rules_hold_by_date_and_group() {
    let rules = "hide:\n- old: {after: 2001-01-01}\n- soon: {after: 2999-01-01}\nforbid:\n  gone: {reason: Retired., after: 2001-01-01}\n  \
                 ours: {except_groups: [GROUP]}\n  theirs: {except_groups: [absent]}\ndeprecate:\n  soon: {reason: Until 2999., before: 2999-01-01}";
    let files = ["old", "soon", "gone", "ours", "theirs"].map(|name| format!("{name}/1.yaml"));
    let site = Site::new(&files.each_ref().map(|name| (&**name, "")));
    site.write("tree/.modulerc.yaml", rules);
    site.check(
        r#"
        $ sed -i "s/GROUP/$(id -gn)/" "$TREE/.modulerc.yaml"; rmod -t avail | grep 1$ | xargs
        gone/1 ours/1 soon/1 theirs/1
        $ module load ours soon 2>&1; fails module load gone; fails module load theirs
        warning: soon/1 is deprecated: Until 2999.
        error: ~/tree/.modulerc.yaml: gone/1 is forbidden: Retired.
        error: ~/tree/.modulerc.yaml: theirs/1 is forbidden
        $ echo 'forbid: {ours: {after: May}}' >"$TREE/ours/.modulerc.yaml"; fails module load ours/1 | grep ^error
        error: ~/tree/ours/.modulerc.yaml:1: `May` is not a date: write YYYY-MM-DD or YYYY-MM-DDTHH:MM
        "#,
    );
}

#[test]
fn usage_is_recorded_and_a_bad_log_holds_nothing_up() {
    let site = Site::new(&[("lib/1.yaml", ""), ("app/1.yaml", "depends: [lib]")]);
    site.check(
        r#"
        $ export RMOD_USAGE_LOG=~/log; module -n load app; SLURM_JOB_ID=7 module load app; until [ -s log ]; do sleep 0.02; done
        $ sed 's/"host":"[^"]*",//; s/,"time":"20[-0-9]*T[:0-9]*Z"//' log | sed "s/\"$(id -un)\"/USER/"
        {"asked":false,"file":"~/tree/lib/1.yaml","job":"7","module":"lib/1","user":USER}
        {"asked":true,"file":"~/tree/app/1.yaml","job":"7","module":"app/1","user":USER}
        $ mkfifo unread; for RMOD_USAGE_LOG in ~/unread /dev/full /absent/log; do module purge; module load app 2>&1; loaded; done | uniq
        [lib/1:app/1]
        "#,
    );
    let syslog = std::os::unix::net::UnixDatagram::bind(site.path("syslog")).unwrap();
    syslog
        .set_read_timeout(Some(std::time::Duration::from_secs(60)))
        .unwrap();
    site.bash("RMOD_USAGE_LOG=$TREE/../syslog rmod run lib -- true");
    let mut message = [0; 1000];
    let size = syslog.recv(&mut message).unwrap();
    assert!(message[..size].starts_with(b"<14>rmod: {\"asked\":true,"));
}

#[test]
fn the_profile_files_give_a_login_its_default_modules() {
    if ["zsh", "tcsh", "fish", "ksh"]
        .iter()
        .any(|name| program(name).is_none())
    {
        return;
    }
    let site = Site::new(&[
        ("base/1.yaml", "env: {prepend: {PATH: /base}}"),
        ("mine/1.yaml", ""),
    ]);
    for (kind, file) in [
        ("sh", "profile"),
        ("csh", ".cshrc"),
        ("fish", ".config/fish/config.fish"),
    ] {
        let text = std::fs::read_to_string(checkout(&format!("packaging/rmod.{kind}"))).unwrap();
        site.write(
            &format!("home/{file}"),
            text.replace("@RMOD@", site.path("bin/rmod").to_str().unwrap()),
        );
    }
    site.check(
        r#"
        $ export RMOD_DEFAULT_MODULES=base; login() { $1 -euc '. ./profile; echo $LOADEDMODULES ${PATH%%:*}'; }
        $ for shell in bash zsh ksh dash; do login $shell; done | uniq; echo printenv LOADEDMODULES | tcsh -l | grep base; fish -lc 'echo $LOADEDMODULES'
        base/1 /base
        base/1
        base/1
        $ (module load base mine; module save; PATH=/usr/bin; login bash); login bash
        base/1:mine/1 /base
        base/1:mine/1 /base
        $ rm -r "$TREE/mine"; bash -ec '. ./profile; echo logged in'
        logged in
        "#,
    );
}
