# Part of rmod's example site: no software comes with it.
description: A toolchain of GCC, CUDA, Open MPI, OpenBLAS, FFTW and ScaLAPACK
depends:
  - GCC/10.2.0
  - CUDA/11.1.1
  - OpenMPI/4.0.5
  - OpenBLAS/0.3.12
  - FFTW/3.3.8
  - ScaLAPACK/2.1.0
