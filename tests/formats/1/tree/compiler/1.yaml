family: compiler
conflicts: [rival]
modulepath: [../.compiler]
env:
  unset: [LANG]
  set: {CC: "cc 'é'"}
  remove: {PATH: /usr/games}
  prepend: {PATH: /opt/compiler/bin}
aliases: {build: make -j}
