# shellcheck shell=ksh
# Defines `module` and `ml` for ksh. Each runs rmod, and evaluates the code that it prints.
#
# `$-` tells rmod whether the shell is interactive. It is read before the `$(…)`, inside which ksh
# drops its `i`. A failure prints no code, so its status is returned. Every command ends in `;`, so
# that the code also works with its newlines lost.
#
# Under `set -x`, a function calls itself with that switched off, unless LMOD_SH_DBG_ON is set. That
# keeps a module's assignments out of a job's log.

module() {
  case ${LMOD_SH_DBG_ON+set:}$- in
    set:*) ;;
    *x*) set +x; module "$@" || { set -x -- "$?"; return "$1"; }; set -x; return 0 ;;
  esac;
  set -- "$-" "$@";
  eval "$(@RMOD@ __module ksh "$@" || echo "return $?")";
};

ml() {
  case ${LMOD_SH_DBG_ON+set:}$- in
    set:*) ;;
    *x*) set +x; ml "$@" || { set -x -- "$?"; return "$1"; }; set -x; return 0 ;;
  esac;
  set -- "$-" "$@";
  eval "$(@RMOD@ __ml ksh "$@" || echo "return $?")";
};
