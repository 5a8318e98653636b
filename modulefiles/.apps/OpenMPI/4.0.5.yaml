# Part of rmod's example site: no software comes with it.
description: Open MPI, built with CUDA support
homepage: https://www.open-mpi.org
root: ${env:RMOD_SOFTWARE:-/opt/software}/${name}/${version}
depends:
  - GCC/10.2.0
  - CUDA/11.1.1
family: mpi
env:
  set:
    MPI_HOME: ${root}
  prepend:
    PATH: ${root}/bin
    LD_LIBRARY_PATH: ${root}/lib
    MANPATH: ${root}/share/man
