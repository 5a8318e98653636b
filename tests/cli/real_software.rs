//! A real Open MPI, put within reach by a module and taken away again.

use crate::support::{Site, program};

const PROGRAM: &str = r#"
#include <mpi.h>
#include <stdio.h>
int main(void) {
    int rank, sum, size;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) printf("%d ranks, sum %d\n", size, sum);
    return MPI_Finalize();
}
"#;

/// Without the module, Open MPI would refuse root and the shell has no `mpicc` at all.
const MODULEFILE: &str = "
root: ${env:MPI_PREFIX}
family: mpi
env:
  set:
    OMPI_ALLOW_RUN_AS_ROOT: 1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: 1
    OMPI_MCA_rmaps_base_oversubscribe: 1
    OMPI_MCA_btl: self,vader
  prepend:
    PATH: ${root}/bin
";

#[test]
fn open_mpi_compiles_and_runs_two_ranks() {
    let (Some(mpicc), Some(_)) = (program("mpicc"), program("mpirun")) else {
        return;
    };
    let site = Site::new(&[("openmpi/system.yaml", MODULEFILE)]);
    site.write("home/ranks.c", PROGRAM);
    site.check(&format!(
        r#"
        $ export MPI_PREFIX={} PATH=$HOME; command -v mpicc || echo absent
        absent
        $ module load openmpi; mpicc ranks.c -o ranks && mpirun -n 2 ./ranks
        2 ranks, sum 1
        $ module unload openmpi; command -v mpicc || echo absent
        absent
        "#,
        mpicc.parent().unwrap().parent().unwrap().display()
    ));
}
