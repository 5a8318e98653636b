# Part of rmod's example site: no software comes with it.
description: Opens the tree of released applications
modulepath:
  - ${dir}/../.apps
env:
  set:
    HYPE_APPS: live
