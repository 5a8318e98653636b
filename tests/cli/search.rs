//! The searches, and the index behind them.

use std::time::Duration;

use crate::support::{Site, program};

/// Each evaluation of a file with this adds a line to `~/runs`.
const COUNTED: &str =
    r#"io.open(os.getenv("HOME") .. "/runs", "a"):write(myModuleFullName(), "\n"):close()"#;

fn hierarchy() -> Site {
    Site::new(&[
        (
            "core/gcc/9.lua",
            "family('cc'); setenv('CC_TREE', 'gcc9'); prepend_path('MODULEPATH', os.getenv('TREE') .. '/gcc9')",
        ),
        (
            "core/gcc/10.yaml",
            "family: cc\nenv: {set: {CC_TREE: gcc10}}\nmodulepath: ../../gcc10",
        ),
        (
            "core/gcc-doc/1.yaml",
            "description: Manuals\nhelp: All about größe.",
        ),
        ("core/abgcc/1.yaml", ""),
        (
            "gcc9/mpi/4.yaml",
            "modulepath: ${env:TREE}/${env:CC_TREE}-mpi",
        ),
        (
            "gcc10/mpi/4.yaml",
            "modulepath: ${env:TREE}/${env:CC_TREE}-mpi",
        ),
        (
            "gcc9-mpi/HDF5/1.10.lua",
            "whatis('Description: Hierarchical data'); extensions('h5py/2.10'); help('Use h5cc.')",
        ),
        (
            "gcc10-mpi/HDF5/1.10.yaml",
            "provides: [h5py/3.1]\nenv: {prepend: {PATH: \"${env:TREE}/../bin\"}}",
        ),
        (
            "gcc10-mpi/HDF5/1.12.yaml",
            "description: Hierarchical data\ncontainer: {image: x.sif, commands: [h5dump]}",
        ),
    ])
}

#[test]
fn spider_has_three_levels_and_every_route() {
    hierarchy().check(
        r#"
        $ export MODULEPATH=$TREE/core; rmod -t spider | xargs; rmod -t spider GCC | xargs; rmod -tr spider '^g.c$' | xargs
        abgcc/ abgcc/1 gcc/ gcc/9 gcc/10 gcc-doc/ gcc-doc/1 HDF5/ HDF5/1.10 HDF5/1.12 mpi/ mpi/4
        gcc/9 gcc/10 abgcc/1 gcc-doc/1
        gcc/9 gcc/10
        $ rmod spider hdf5
        HDF5
          Hierarchical data
          HDF5/1.10 *
          HDF5/1.12 *

        *: behind other modules; `module spider NAME/VERSION` says which
        $ rmod spider hdf5/1.10
        HDF5/1.10
          Hierarchical data

        To load it:
          module load gcc/9 mpi/4 HDF5/1.10
          module load gcc/10 mpi/4 HDF5/1.10

        Provides:
          h5py/2.10

        Help:
          Use h5cc.
        $ fails rmod spider hfd5 | tail -1; fails rmod -r spider '(' | cut -c-39; rmod -t spider h5py
        hint: did you mean HDF5?
        error: `(` is not a regular expression:
        HDF5/1.10
        "#,
    );
}

#[test]
fn keyword_provides_and_overview_find_what_modules_hold() {
    let site = hierarchy();
    site.check(
        r#"
        $ export MODULEPATH=$TREE/core; rmod -t keyword GRÖßE h5cc | xargs; rmod overview gcc
        gcc-doc/1 HDF5/1.10
        ~/tree/core:
          abgcc (1)
          gcc (2)
          gcc-doc (1)
        $ rmod provides H5PY/3; rmod provides h5dump; rmod provides rmod; fails rmod provides h5pi | tail -1
        HDF5/1.10  package h5py/3.1  (after gcc/10 mpi/4)
        HDF5/1.12  container command h5dump  (after gcc/10 mpi/4)
        HDF5/1.10  command ~/tree/../bin/rmod  (after gcc/10 mpi/4)
        hint: did you mean h5py?
        "#,
    );
    for (command, pointer, expected) in [
        ("spider hdf5/1.12", "/modules/0/routes/0/1", "mpi/4"),
        ("keyword manuals", "/modules/0/description", "Manuals"),
        (
            "provides h5dump",
            "/modules/0/supplies/0/kind",
            "container command",
        ),
        ("overview", "/names/1/name", "gcc"),
        ("index status", "/trees/1/tree", "~/tree/gcc9"),
    ] {
        assert_eq!(
            site.json_at(
                &format!("MODULEPATH=$TREE/core rmod {command} --json"),
                pointer
            ),
            expected,
            "{command}"
        );
    }
}

#[test]
fn a_failed_load_gives_the_route_and_auto_takes_it() {
    let site = hierarchy();
    site.write("tree/core/slow/1.lua", COUNTED);
    site.check(
        r#"
        $ export MODULEPATH=$TREE/core; fails module load abgcc HDF5 | tail -1; fails module load gcc/9 HDF5 | tail -1
        hint: module load abgcc gcc/10 mpi/4 HDF5
        hint: module load gcc/9 mpi/4 HDF5
        $ fails module load abgc | tail -1; ls -A .cache
        hint: did you mean abgcc?
        $ module load --auto HDF5; loaded; module purge; module load gcc/9; module load --auto HDF5; loaded
        [gcc/10:mpi/4:HDF5/1.12]
        [gcc/9:mpi/4:HDF5/1.10]
        $ module load --auto HDF5/1.12; loaded; fails module load --auto absent | head -1
        [gcc/10:mpi/4:HDF5/1.12]
        error: no module absent on MODULEPATH
        "#,
    );
}

#[test]
fn changes_show_at_once_and_only_they_are_read_again() {
    let site = Site::new(&[
        ("a/1.lua", COUNTED),
        ("b/1.lua", COUNTED),
        ("c/1.lua", COUNTED),
        ("d/1.yaml", "description: old"),
    ]);
    // Until then the index does not trust the files' times, and checks their text.
    std::thread::sleep(Duration::from_secs(4));
    site.check(
        r#"
        $ all() { rmod -t spider | grep -v '/$' | xargs; sort runs | xargs; : >runs; }; all; all
        a/1 b/1 c/1 d/1
        a/1 b/1 c/1
        a/1 b/1 c/1 d/1

        $ cp $TREE/a/1.lua $TREE/a/2.lua; rm -r $TREE/b; mv $TREE/c $TREE/e; all
        a/1 a/2 d/1 e/1
        a/2 e/1
        $ echo 'description: new' >$TREE/d/1.yaml; rmod spider d | sed -n 2p
          new
        $ echo 'whatis("rare word")' >>$TREE/a/1.lua; rmod -t keyword rare; echo 'hide: [a/2]' >$TREE/.modulerc.yaml; all
        a/1
        a/1 d/1 e/1
        a/1
        $ rmod -q index build; all; rmod index status | tail -1; rmod index clear 2>&1
        a/1 d/1 e/1
        a/1 a/2 e/1
          modules: 4; still to be read: 0; failing: 0
        note: indexes removed: 1
        "#,
    );
}

#[test]
fn a_route_that_hangs_on_a_variable_follows_it() {
    Site::new(&[
        ("core/cc/1.lua", "if os.getenv('ARCH') then prepend_path('MODULEPATH', os.getenv('TREE') .. '/' .. os.getenv('ARCH')) end"),
        ("x86/fast/1.yaml", ""),
        ("arm/cool/1.yaml", ""),
    ])
    .check(
        r#"
        $ export MODULEPATH=$TREE/core; for arch in '' ARCH=x86 ARCH=arm ARCH=x86; do env $arch rmod -t spider / | xargs; done
        cc/1
        cc/1 fast/1
        cc/1 cool/1
        cc/1 fast/1
        "#,
    );
}

#[test]
fn indexing_runs_each_command_once_and_lists_a_file_that_fails() {
    let site = Site::new(&[
        (
            "loops/1.lua",
            "whatis('Description: spins'); while true do end",
        ),
        ("typo/1.yaml", "descripton: x"),
    ]);
    let has_tcl = program("tclsh").is_some();
    for n in 0..150 {
        site.write(
            &format!("tree/lua/{n}.lua"),
            "whatis(capture('echo lua >>$HOME/runs; echo gpu'))",
        );
        site.write(&format!("tree/tcl/{n}"), "#%Module\nmodule-whatis [exec sh -c {echo tcl >>$HOME/runs; echo gpu}]\nproc ModulesHelp {} {puts stderr aid}");
    }
    let said = site.bash("rmod -t keyword gpu 2>/dev/null | wc -l; sort runs | xargs; rmod -t spider loops typo 2>&1; rmod -t keyword aid | wc -l");
    assert!(
        said.starts_with(if has_tcl {
            "300\nlua tcl\n"
        } else {
            "150\nlua\n"
        }),
        "{said}"
    );
    let ending = if has_tcl {
        "loops/1\ntypo/1\n150\n"
    } else {
        "0\n"
    };
    assert!(
        said.contains("endless loop") && said.contains("typo/1.yaml:1") && said.ends_with(ending),
        "{said}"
    );
}

#[test]
fn nothing_that_is_wrong_with_an_index_changes_an_answer() {
    Site::new(&[("a/1.yaml", "description: the first"), ("b/1.yaml", "description: the second")]).check(
        r#"
        $ right=$(rmod spider); index=$(echo .cache/rmod/*.index); cp $index good; size=$(stat -c %s good); same() { [ "$(rmod spider 2>&1)" = "$right" ] || echo wrong "$@"; }
        $ for cut in 0 10 40 $((size - 5)); do head -c $cut good >$index; same cut $cut; done
        $ for at in 11 15 22 40 $((size - 12)); do cp good $index; printf X | dd of=$index bs=1 seek=$at conv=notrunc 2>/dev/null; same at $at; done
        $ echo foreign >$index; same; grep -c foreign $index; rm $index; mkfifo $index; same fifo
        0
        $ RMOD_CACHE_DIR=/dev/null/x same unwritable; (unset HOME; same homeless); RMOD_CACHE_DIR=/dev/null/x fails rmod index build | cut -c-28
        error: cannot write an index
        $ rm -r .cache; for n in $(seq 16); do same race & done; wait; ls -A .cache/rmod | wc -l
        1
        "#,
    );
}

#[test]
fn users_pick_up_a_shared_index_which_leaves_out_what_is_closed() {
    Site::new(&[("a/1.lua", COUNTED), ("licensed/1.yaml", "description: confidential")]).check(
        r#"
        $ fails rmod index build --shared | head -1; chmod -R a+rX $TREE; chmod a+x $TREE/..; chmod o= $TREE/licensed
        error: there is no place for a shared index
        $ export RMOD_SHARED_INDEX=$HOME/shared; (umask 077; rmod -q index build --shared); rm -rf .cache runs; grep -c confidential shared/*
        0
        $ stat -c %a shared shared/* | xargs
        755 644
        $ rmod -t spider / | xargs; ls
        a/1 licensed/1
        shared
        $ chmod o+rx $TREE/licensed; for mode in o+x o=; do chmod $mode $TREE/..; rmod -q index build --shared; grep -c confidential shared/*; done
        1
        0
        "#,
    );
}

#[test]
fn a_tree_that_several_modules_open_leads_on_by_the_variables_of_each() {
    Site::new(&[
        ("core/gcc/9.yaml", "env: {set: {CC_V: '9'}}\nmodulepath: ../../common"),
        ("core/gcc/10.yaml", "env: {set: {CC_V: '10'}}\nmodulepath: ../../common"),
        ("common/mpi/4.yaml", "modulepath: ${env:TREE}/mpi-${env:CC_V}"),
        ("mpi-9/old/1.yaml", ""),
        ("mpi-9/both/1.yaml", ""),
        ("mpi-10/new/1.yaml", ""),
        ("mpi-10/both/1.yaml", ""),
    ])
    .check(
        r#"
        $ export MODULEPATH=$TREE/core; for name in old new mpi; do rmod spider $name | grep 'module load'; done
          module load gcc/9 mpi/4 old/1
          module load gcc/10 mpi/4 new/1
          module load gcc/9 mpi/4
          module load gcc/10 mpi/4
        $ fails module load both old | tail -1; fails module load --auto gcc/10 old
        hint: module load gcc/9 mpi/4 both old
        error: old lies behind other modules than gcc/10
        hint: module load gcc/9 mpi/4 old
        $ module load --auto both old; loaded
        [gcc/9:mpi/4:both/1:old/1]
        "#,
    );
}

#[test]
fn what_changes_outside_the_tree_shows_too() {
    let site = Site::new(&[
        (
            "core/tool/1.yaml",
            "env: {prepend: {PATH: '${env:ROOT:-/none}/bin'}}",
        ),
        (
            "core/cc/1.lua",
            "assert(io.open(os.getenv('HOME') .. '/conf')); prepend_path('MODULEPATH', os.getenv('TREE') .. '/cc')",
        ),
        ("cc/lib/1.yaml", ""),
    ]);
    site.bash("ln -s $HOME/late.yaml $TREE/core/tool/2.yaml");
    std::thread::sleep(Duration::from_secs(4));
    site.check(
        r#"
        $ export MODULEPATH=$TREE/core; all() { rmod -qt spider / | xargs; }; all; touch late.yaml conf; all
        cc/1 tool/1
        cc/1 lib/1 tool/1 tool/2
        $ ROOT=$TREE/.. rmod -t provides rmod; ROOT=/other fails rmod provides rmod | head -1
        tool/1
        error: no module provides a package or a command rmod
        "#,
    );
}

#[test]
fn packages_are_found_by_version_and_by_expression_and_modules_by_alias() {
    Site::new(&[
        ("py/2.yaml", "provides: [numpy/1.10]"),
        ("py/3.yaml", "provides: [numpy/1.17.2]\ndescription: \"a\\u009b2J\""),
        (".modulerc.lua", "module_alias('snek', 'py/3')"),
    ])
    .check(
        r#"
        $ rmod -t spider numpy/1.17; fails rmod spider numpy/9 | head -1; rmod -tr spider '^num' | xargs; rmod -tr provides 'py/1.10'
        py/3
        error: no module matches numpy/9
        py/2 py/3
        py/2
        $ rmod spider snek | head -1; rmod --json spider snek | grep -o '"a.*J"'
        py/3
        "a\u009b2J"
        "#,
    );
}
