# Part of rmod's example site: no software comes with it.
description: Scientific packages for Python 3.6, built with GCC
root: ${env:RMOD_SOFTWARE:-/opt/software}/${name}
depends:
  - python@3.6
provides: [Theano/1.0.4, numpy/1.17.2, scipy/1.3.1]
env:
  prepend:
    PATH: ${root}/bin
    PYTHONPATH: ${root}/lib/python3.6/site-packages
