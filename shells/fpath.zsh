# ksh finds `module` through an exported FPATH. A zsh that inherits only that has lost its own
# functions, so it asks a new zsh where they are.
if [[ ${FPATH-} == */ksh_funcs && $FPATH != *:* ]]; then
  FPATH=$(unset FPATH; command zsh -fc 'print -r -- $FPATH'):$FPATH;
fi;
