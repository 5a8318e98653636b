# Part of rmod's example site: no software comes with it.
description: NVIDIA cuDNN, primitives for deep neural networks, for CUDA 10.0
homepage: https://developer.nvidia.com/cudnn
root: ${env:RMOD_SOFTWARE:-/opt/software}/${name}/${version}
depends:
  - cuda/10.0
env:
  set:
    CUDNN_ROOT: ${root}
  prepend:
    LD_LIBRARY_PATH: ${root}/lib64
    CPATH: ${root}/include
