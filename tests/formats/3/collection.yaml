format: 3
modulepath:
- /srv/tree
trees:
  site:
  - /srv/tree
modules:
- module: hdf5/1 cc=intel
  asked: hdf5 cc=intel
  automatic: false
