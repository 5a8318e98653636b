# Part of rmod's example site: no software comes with it.
description: NVIDIA CUDA toolkit
homepage: https://developer.nvidia.com/cuda-toolkit
root: ${env:RMOD_SOFTWARE:-/opt/software}/${name}/${version}
family: cuda
env:
  set:
    CUDA_HOME: ${root}
  prepend:
    PATH: ${root}/bin
    LD_LIBRARY_PATH: ${root}/lib64
    CPATH: ${root}/include
