# shellcheck shell=sh
# `$-` tells rmod whether the shell is interactive. A failure prints no code, so its status is returned.
module() { eval "$(@RMOD@ __module sh "$-" "$@" || echo "return $?")"; };
ml() { eval "$(@RMOD@ __ml sh "$-" "$@" || echo "return $?")"; };
