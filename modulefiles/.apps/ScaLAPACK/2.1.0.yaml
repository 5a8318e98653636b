# Part of rmod's example site: no software comes with it.
description: Linear algebra for distributed memory
homepage: https://www.netlib.org/scalapack
root: ${env:RMOD_SOFTWARE:-/opt/software}/${name}/${version}
depends:
  - OpenMPI/4.0.5
  - OpenBLAS/0.3.12
env:
  prepend:
    LD_LIBRARY_PATH: ${root}/lib
    LIBRARY_PATH: ${root}/lib
    CPATH: ${root}/include
