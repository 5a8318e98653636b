//! Modules that lie behind others, and changes to MODULEPATH.

use crate::support::Site;

fn site() -> Site {
    Site::new(&[
        ("core/gcc/9.yaml", "family: compiler\nmodulepath: ../../gcc"),
        (
            "core/icc/19.yaml",
            "family: compiler\nmodulepath: [\"${dir}/../../icc\"]",
        ),
        ("core/suite/1.yaml", "depends: [gcc, mpi, hdf]"),
        ("gcc/mpi/1.yaml", "modulepath: ../../gcc-mpi"),
        ("icc/mpi/2.yaml", "modulepath: ../../icc-mpi"),
        (
            "gcc-mpi/hdf/1.yaml",
            "depends: [gcc]\nenv: {set: {HDF: gcc}}",
        ),
        (
            "icc-mpi/hdf/1.yaml",
            "depends: [icc]\nenv: {set: {HDF: icc}}",
        ),
        ("gcc/only/1.yaml", "sticky: no\nenv: {set: {ONLY: 1}}"),
    ])
}

#[test]
fn modules_follow_a_swap_go_inactive_and_come_back() {
    site().check(
        r#"
        $ export MODULEPATH=$TREE/core; module load gcc mpi hdf only; module load icc 2>&1; loaded; show HDF ONLY
        note: replaced: gcc/9 => icc/19, mpi/1 => mpi/2
        note: reloaded from another tree: hdf/1
        note: inactive until MODULEPATH reaches them again: only/1
        [icc/19:mpi/2:hdf/1]
        HDF=icc
        ONLY=<unset>
        $ module unload icc; rmod list; show MODULEPATH
        No modules loaded

        Inactive Modules:
          1) mpi/2
          2) hdf/1
          3) only/1
        MODULEPATH=~/tree/core
        $ module unload only; module load gcc; loaded; show HDF
        [gcc/9:mpi/1:hdf/1]
        HDF=gcc
        $ module unload gcc; module purge; env | grep -c ^__RMOD
        0
        "#,
    );
}

#[test]
fn dependencies_are_found_behind_earlier_ones() {
    site().check(
        r#"
        $ export MODULEPATH=$TREE/core; module load suite; loaded
        [gcc/9:mpi/1:hdf/1:suite/1]
        $ fails module swap gcc icc >/dev/null; fails module swap gcc icc | head -1
        error: cannot load icc/19 beside suite/1
        $ module unload suite; loaded; env | grep -c ^__RMOD
        []
        0
        $ rmod spider hdf/1
        hdf/1

        To load it:
          module load gcc/9 mpi/1 hdf/1
          module load icc/19 mpi/2 hdf/1
        "#,
    );
}

#[test]
fn use_and_unuse_edit_modulepath() {
    site().check(
        r#"
        $ export MODULEPATH=$TREE/core/; before=$(snapshot); cd $TREE
        $ module use --priority 10 gcc; module use icc/; module use -a core/../gcc-mpi; show MODULEPATH
        MODULEPATH=~/tree/gcc:~/tree/icc:~/tree/core/:~/tree/gcc-mpi
        $ module load only; module unuse gcc $TREE/core; loaded; show MODULEPATH
        []
        MODULEPATH=~/tree/icc:~/tree/gcc-mpi
        $ module use gcc; loaded; module unuse gcc icc gcc-mpi; show MODULEPATH
        [only/1]
        MODULEPATH=
        $ module reset; cd; unset OLDPWD; diff <(echo "$before" | grep -v OLDPWD) <(snapshot)
        "#,
    );
}

#[test]
fn a_module_waits_for_its_openers_successor_and_is_not_lost_on_the_way() {
    Site::new(&[
        ("core/gcc/1.yaml", "family: cc\nmodulepath: ../../one"),
        ("core/gcc/2.yaml", "family: cc\nmodulepath: ../../two"),
        ("core/icc/1.yaml", "family: cc"),
        ("core/lib/0.yaml", "depends: [gcc]"),
        ("one/lib/1.yaml", ""),
        ("one/lib/2.yaml", ""),
        ("two/lib/2.yaml", ""),
        ("two/odd/1.yaml", "depends: [icc]"),
    ])
    .check(
        r#"
        $ export MODULEPATH=$TREE/core; module load gcc/2 lib; module load gcc/1; loaded; module swap gcc gcc/2; loaded
        [gcc/1:lib/2]
        [gcc/2:lib/2]
        $ module unload gcc; loaded; module purge; module load gcc/2; fails module load odd | head -1; module purge
        []
        error: cannot load odd/1: the same command takes its tree off MODULEPATH
        $ module load gcc/1 lib/1; module load lib; module load gcc/1; module update; loaded
        [gcc/1:lib/1]
        $ module use $HOME; module save work; module reset; module restore work; loaded; module unload gcc; show MODULEPATH
        [gcc/1:lib/1]
        MODULEPATH=~/home:~/tree/core
        "#,
    );
}
