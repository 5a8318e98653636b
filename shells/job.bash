# shellcheck shell=bash
# Read, through BASH_ENV, by every bash script. It serves where an exported function has been lost, as in passing through dash.
declare -F module >/dev/null || function module { eval "$(@RMOD@ __module bash "$-" "$@" || echo "return $?")"; };
declare -F ml >/dev/null || function ml { eval "$(@RMOD@ __ml bash "$-" "$@" || echo "return $?")"; };
