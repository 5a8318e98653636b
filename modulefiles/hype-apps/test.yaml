# Part of rmod's example site: no software comes with it.
description: Opens the tree of applications, for trying them out
modulepath:
  - ${dir}/../.apps
message: Applications loaded through hype-apps/test may change without notice.
env:
  set:
    HYPE_APPS: test
