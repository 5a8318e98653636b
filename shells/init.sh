# shellcheck shell=sh
# `$-` tells rmod whether the shell is interactive; a ksh that serves as sh drops its `i` inside `$(…)`.
# A failure prints no code, so its status is returned.
module() { set -- "$-" "$@"; eval "$(@RMOD@ __module sh "$@" || echo "return $?")"; };
ml() { set -- "$-" "$@"; eval "$(@RMOD@ __ml sh "$@" || echo "return $?")"; };
