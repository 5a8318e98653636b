# Part of rmod's example site. It is the one module whose program comes with the site.
description: Describes the machine that it runs on
root: ${dir}/../.software/${name}
env:
  prepend:
    PATH: ${root}/bin
