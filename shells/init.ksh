# shellcheck shell=ksh
# Not `function module`, in which ksh would give the module's code its own options and traps.
module() { eval "$(@RMOD@ __module ksh "$-" "$@" || echo "return $?")"; };
ml() { eval "$(@RMOD@ __ml ksh "$-" "$@" || echo "return $?")"; };
