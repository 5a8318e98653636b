# Part of rmod's example site: no software comes with it.
description: Fast Fourier transforms
homepage: https://www.fftw.org
root: ${env:RMOD_SOFTWARE:-/opt/software}/${name}/${version}
depends:
  - OpenMPI/4.0.5
env:
  prepend:
    LD_LIBRARY_PATH: ${root}/lib
    LIBRARY_PATH: ${root}/lib
    CPATH: ${root}/include
