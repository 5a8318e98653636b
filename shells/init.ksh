# shellcheck shell=ksh
# `$-` tells rmod whether the shell is interactive; ksh drops its `i` inside `$(…)`.
# A failure prints no code, so its status is returned.
module() { set -- "$-" "$@"; eval "$(@RMOD@ __module ksh "$@" || echo "return $?")"; };
ml() { set -- "$-" "$@"; eval "$(@RMOD@ __ml ksh "$@" || echo "return $?")"; };
