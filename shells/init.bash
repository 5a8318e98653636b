# shellcheck shell=bash
# Defines `module` and `ml` for bash. Each runs rmod, and evaluates the code that it prints.
#
# `$-` tells rmod whether the shell is interactive. A failure prints no code, so its status is
# returned. Every command ends in `;`, so that the code also works with its newlines lost.
#
# Under `set -x` or `set -v`, a function calls itself with those switched off, unless LMOD_SH_DBG_ON
# is set. That keeps a module's assignments out of a job's log.

unalias module ml 2>/dev/null || :;

function module {
  if [[ $- = *[vx]* && ! ${LMOD_SH_DBG_ON+set} ]]; then
    local __rmod_trace=${-//[^vx]} __rmod_status=0;
    set +vx;
    "${FUNCNAME[0]}" "$@" || __rmod_status=$?;
    set "-$__rmod_trace";
    return "$__rmod_status";
  fi;
  # EasyBuild looks for one of these words in the function.
  : LMOD_CMD modulecmd.tcl;
  eval "$(@RMOD@ __module bash "$-" "$@" || echo "return $?")";
};

function ml {
  if [[ $- = *[vx]* && ! ${LMOD_SH_DBG_ON+set} ]]; then
    local __rmod_trace=${-//[^vx]} __rmod_status=0;
    set +vx;
    "${FUNCNAME[0]}" "$@" || __rmod_status=$?;
    set "-$__rmod_trace";
    return "$__rmod_status";
  fi;
  eval "$(@RMOD@ __ml bash "$-" "$@" || echo "return $?")";
};
