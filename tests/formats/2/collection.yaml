format: 2
modulepath:
- /srv/mine
- /srv/old/.compiler
- /srv/old
trees:
  site:
  - /srv/old
  - /srv/unwanted
  used:
  - /srv/mine
  opened:
  - /srv/old/.compiler
  unused:
  - /srv/unwanted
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
copy: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08
# details: {"starts":[],"changes":{"PATH":["tool/3","compiler/1"]},"files":{}}
