//! Choosing versions, and saying why none will do.

use crate::support::Site;

fn gpu_site() -> Site {
    Site::new(&[
        ("cuda/9.2.yaml", "env: {set: {CUDA: nine}}"),
        ("cuda/11.1.yaml", "env: {set: {CUDA: eleven}}"),
        ("blas/1-cuda9.yaml", "depends: [cuda/9]"),
        ("blas/2-cuda11.yaml", "depends: [cuda/11]"),
        ("old/1.yaml", "depends:\n  - blas@1:\n  - cuda@:10"),
        ("new/1.yaml", "depends: [blas/2]"),
        (
            "any/1.yaml",
            "depends: [cuda]\nenv: {set: {SEEN: \"${env:CUDA}\"}}",
        ),
        ("torn/1.yaml", "depends:\n  - blas/1\n  - cuda/11"),
        ("loner/1.yaml", "conflicts: [cuda/11]"),
        ("needy/1.yaml", "depends: [gone/2]"),
    ])
}

#[test]
fn a_choice_gives_way_to_a_later_requirement_and_to_what_is_loaded() {
    gpu_site().check(
        r#"
        $ module load old; loaded; module purge
        [cuda/9.2:blas/1-cuda9:old/1]
        $ module load blas any cuda/9.2; loaded; module update; loaded; module purge
        [blas/1-cuda9:any/1:cuda/9.2]
        [cuda/9.2:blas/1-cuda9:any/1]
        $ module load cuda/9.2; module load blas; loaded; module purge
        [cuda/9.2:blas/1-cuda9]
        $ module load loner blas; loaded; module purge
        [loner/1:cuda/9.2:blas/1-cuda9]
        $ module load blas/1; module load blas/2 2>&1; loaded
        note: replaced: cuda/9.2 => cuda/11.1, blas/1-cuda9 => blas/2-cuda11
        [cuda/11.1:blas/2-cuda11]
        "#,
    );
}

#[test]
fn a_module_follows_the_dependency_whose_variable_it_read() {
    gpu_site().check(
        r#"
        $ module load any; show SEEN; module load old; show SEEN
        SEEN=eleven
        SEEN=nine
        $ module unload old; module swap cuda/11.1; show SEEN
        SEEN=eleven
        "#,
    );
}

#[test]
fn a_clash_is_refused_with_the_chain_on_both_sides() {
    gpu_site().check(
        r#"
        $ fails module load torn
        error: cannot load torn/1: it needs both cuda/9.2 and cuda/11.1
          torn/1 needs blas/1   (~/tree/torn/1.yaml:2)
          blas/1-cuda9 needs cuda/9   (~/tree/blas/1-cuda9.yaml:1)
          torn/1 needs cuda/11   (~/tree/torn/1.yaml:3)
        hint: these files disagree, so tell whoever keeps them; `--force` loads it all the same
        $ fails module load cuda/9.2 new
        error: cannot load new/1 beside cuda/9.2
          new/1 needs blas/2   (~/tree/new/1.yaml:1)
          blas/2-cuda11 needs cuda/11   (~/tree/blas/2-cuda11.yaml:1)
          you asked for cuda/9.2
        hint: leave out cuda/9.2
        $ fails module load needy
        error: no module gone/2 on MODULEPATH
          needy/1 needs gone/2   (~/tree/needy/1.yaml:1)
        hint: `module spider gone` also looks behind other modules
        $ module load new; fails module load cuda/9.2
        error: cannot load cuda/9.2 beside new/1
          new/1 needs blas/2   (~/tree/new/1.yaml:1)
          blas/2-cuda11 needs cuda/11   (~/tree/blas/2-cuda11.yaml:1)
          you asked for cuda/9.2
        hint: module unload new
        $ fails module unload blas
        error: cannot unload blas/2-cuda11: new/1 needs it
          new/1 needs blas/2   (~/tree/new/1.yaml:1)
        hint: module unload new blas
        $ module --force load cuda/9.2; module load loner; loaded; module purge
        [blas/2-cuda11:new/1:cuda/9.2:loner/1]
        $ module --force load torn; loaded
        [blas/1-cuda9:cuda/11.1:torn/1]
        "#,
    );
}

#[test]
fn a_conflict_holds_in_both_directions() {
    gpu_site().check(
        r#"
        $ module load loner; fails module load cuda/11.1
        error: cannot load cuda/11.1 beside loner/1
          loner/1 conflicts with cuda/11   (~/tree/loner/1.yaml:1)
        hint: module unload loner
        $ module swap loner new; fails module load loner
        error: cannot load loner/1 beside cuda/11.1
          new/1 needs blas/2   (~/tree/new/1.yaml:1)
          blas/2-cuda11 needs cuda/11   (~/tree/blas/2-cuda11.yaml:1)
          loner/1 conflicts with cuda/11   (~/tree/loner/1.yaml:1)
        hint: module unload new
        "#,
    );
}

#[test]
fn any_of_takes_a_loaded_one_and_a_family_has_one_member_in_both_dialects() {
    let site = Site::new(&[
        ("openmpi/4.yaml", "family: mpi"),
        ("mpich/3.yaml", "family: mpi"),
        ("app/1.yaml", "depends: [absent | openmpi | mpich]"),
    ]);
    for dialect in ["lmod", "modules"] {
        site.check(&format!(
            r#"
            $ export RMOD_DIALECT={dialect}; module load app; loaded
            [openmpi/4:app/1]
            $ module load mpich; loaded; show LMOD_FAMILY_MPI LMOD_FAMILY_MPI_VERSION
            [app/1:mpich/3]
            LMOD_FAMILY_MPI=mpich
            LMOD_FAMILY_MPI_VERSION=3
            $ module unload app; module load app; loaded; module purge; module load mpich openmpi; loaded
            [mpich/3:app/1]
            [openmpi/4]
            "#
        ));
    }
}

#[test]
fn a_long_chain_does_not_overflow_the_stack() {
    let site = Site::new(&[("m3000/1.yaml", "")]);
    (0..3000).for_each(|n| {
        site.write(
            &format!("tree/m{n}/1.yaml"),
            format!("depends: m{}/1", n + 1),
        )
    });
    site.check(
        r#"
        $ rmod tree -t m0 | wc -l
        3001
        "#,
    );
}
