# Part of rmod's example site: no software comes with it.
description: The GNU compilers and their run-time libraries
homepage: https://gcc.gnu.org
root: ${env:RMOD_SOFTWARE:-/opt/software}/${name}/${version}
env:
  prepend:
    PATH: ${root}/bin
    LD_LIBRARY_PATH: ${root}/lib64
    MANPATH: ${root}/share/man
