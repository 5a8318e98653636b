format: 1
modulepath:
- /srv/tree/.compiler
- /srv/tree
modules:
- module: compiler/1
  asked: compiler
  automatic: false
- module: tool/3
  asked: tool
  automatic: true
- module: library/2
  asked: library
  automatic: false
