# Defines `module` and `ml` for zsh. Each runs rmod, and evaluates the code that it prints.
#
# `$-` tells rmod whether the shell is interactive. A failure prints no code, so its status is
# returned. Every command ends in `;`, so that the code also works with its newlines lost.
#
# A module's assignments are kept out of the trace, unless LMOD_SH_DBG_ON is set. zsh switches the
# trace back on when the function returns.

unalias module ml 2>/dev/null || :;

function module {
  [[ -n ${LMOD_SH_DBG_ON+set} ]] || set +x;
  eval "$(@RMOD@ __module zsh "$-" "$@" || echo "return $?")";
};

function ml {
  [[ -n ${LMOD_SH_DBG_ON+set} ]] || set +x;
  eval "$(@RMOD@ __ml zsh "$-" "$@" || echo "return $?")";
};
