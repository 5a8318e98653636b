# shellcheck shell=bash
# TOOL [MODULE…]: loads the modules and unloads the last, printing the shell at each stage. With none, lists them all.
__tool=$1
shift
module() {
  local __code __status
  __code=$("$__tool" bash "$@")
  __status=$?
  eval "$__code" >&2 && return $__status
}
__snapshot() {
  printf '\0__SNAPSHOT__\0the status=%s\0' "$1"
  /usr/bin/env -0
  for __name in "${!BASH_ALIASES[@]}"; do printf 'the alias %s=%s\0' "$__name" "${BASH_ALIASES[$__name]}"; done
  for __name in $(compgen -A function); do printf 'the function %s=%s\0' "$__name" "$(declare -f "$__name")"; done
}
(($#)) || { module -t avail 2>&1; exit; }
for __name in "${@:1:$#-1}"; do module load "$__name"; done
__snapshot 0
module load "${!#}"
__snapshot $?
module unload "${!#}"
__snapshot $?
