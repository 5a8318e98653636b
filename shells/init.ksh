# shellcheck shell=ksh
# Defines `module` and `ml` for ksh. Each runs rmod, and evaluates the code that it prints.
#
# `$-` tells rmod whether the shell is interactive. It is read before the `$(…)`, inside which ksh
# drops its `i`. A failure prints no code, so its status is returned. Every command ends in `;`, so
# that the code also works with its newlines lost.

module() {
  set -- "$-" "$@";
  eval "$(@RMOD@ __module ksh "$@" || echo "return $?")";
};

ml() {
  set -- "$-" "$@";
  eval "$(@RMOD@ __ml ksh "$@" || echo "return $?")";
};
