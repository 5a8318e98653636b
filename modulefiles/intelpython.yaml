# Part of rmod's example site: no software comes with it.
description: Intel's distribution of Python, with NumPy and SciPy on MKL
root: ${env:RMOD_SOFTWARE:-/opt/software}/${name}
family: python
provides: [numpy, scipy]
env:
  prepend:
    PATH: ${root}/bin
