# Part of rmod's example site: no software comes with it.
description: The Python programming language
homepage: https://www.python.org
root: ${env:RMOD_SOFTWARE:-/opt/software}/${name}/${version}
family: python
env:
  prepend:
    PATH: ${root}/bin
    LD_LIBRARY_PATH: ${root}/lib
    MANPATH: ${root}/share/man
