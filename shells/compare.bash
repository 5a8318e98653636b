# shellcheck shell=bash
# Usage: compare.bash TOOL [MODULE…]
#
# Loads the modules with TOOL, and unloads the last one again. It prints a snapshot of the shell
# before that module is loaded, after it is loaded, and after it is unloaded. With no modules, it
# lists all that there are. Its own names start with `__`, to keep clear of the modules' names.

__tool=$1
shift

module() {
  local __code __status
  __code=$("$__tool" bash "$@")
  __status=$?
  eval "$__code" >&2 && return $__status
}

# Prints the given exit status, the variables, the aliases and the functions, each ended by a NUL.
__snapshot() {
  printf '\0__SNAPSHOT__\0the status=%s\0' "$1"
  /usr/bin/env -0
  for __name in "${!BASH_ALIASES[@]}"; do
    printf 'the alias %s=%s\0' "$__name" "${BASH_ALIASES[$__name]}"
  done
  for __name in $(compgen -A function); do
    printf 'the function %s=%s\0' "$__name" "$(declare -f "$__name")"
  done
}

if (($# == 0)); then
  module -t avail 2>&1
  exit
fi

__last=${!#}
for __name in "${@:1:$#-1}"; do
  module load "$__name"
done
__snapshot 0
module load "$__last"
__snapshot $?
module unload "$__last"
__snapshot $?
