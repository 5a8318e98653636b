# shellcheck shell=bash
# `$-` tells rmod whether the shell is interactive. A failure prints no code, so its status is returned.
unalias module ml 2>/dev/null || :;
# EasyBuild looks for the word LMOD_CMD in the function.
function module { : LMOD_CMD; eval "$(@RMOD@ __module bash "$-" "$@" || echo "return $?")"; };
function ml { eval "$(@RMOD@ __ml bash "$-" "$@" || echo "return $?")"; };
export -f module ml;
