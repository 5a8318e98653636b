# Part of rmod's example site: no software comes with it.
description: Optimised BLAS and LAPACK routines
homepage: https://www.openblas.net
root: ${env:RMOD_SOFTWARE:-/opt/software}/${name}/${version}
depends:
  - GCC/10.2.0
env:
  prepend:
    LD_LIBRARY_PATH: ${root}/lib
    LIBRARY_PATH: ${root}/lib
    CPATH: ${root}/include
