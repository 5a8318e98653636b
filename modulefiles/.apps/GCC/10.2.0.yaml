# Part of rmod's example site: no software comes with it.
description: The GNU compilers for C, C++ and Fortran
homepage: https://gcc.gnu.org
depends:
  - GCCcore/10.2.0
family: compiler
env:
  set:
    CC: gcc
    CXX: g++
    FC: gfortran
