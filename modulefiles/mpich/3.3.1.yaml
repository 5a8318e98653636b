# Part of rmod's example site: no software comes with it.
description: MPICH, an implementation of the Message Passing Interface
homepage: https://www.mpich.org
root: ${env:RMOD_SOFTWARE:-/opt/software}/${name}/${version}
family: mpi
env:
  set:
    MPI_HOME: ${root}
  prepend:
    PATH: ${root}/bin
    LD_LIBRARY_PATH: ${root}/lib
    MANPATH: ${root}/share/man
