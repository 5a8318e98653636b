# shellcheck shell=bash
# Defines `module` and `ml` for bash. Each runs rmod, and evaluates the code that it prints.
#
# `$-` tells rmod whether the shell is interactive. A failure prints no code, so its status is
# returned. Every command ends in `;`, so that the code also works with its newlines lost.

unalias module ml 2>/dev/null || :;

function module {
  # EasyBuild looks for this word in the function.
  : LMOD_CMD;
  eval "$(@RMOD@ __module bash "$-" "$@" || echo "return $?")";
};

function ml {
  eval "$(@RMOD@ __ml bash "$-" "$@" || echo "return $?")";
};

export -f module ml;
