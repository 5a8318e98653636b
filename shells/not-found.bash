# shellcheck shell=bash
# Names the modules that have a command which bash has not found.
#
# If no module has it, the handler that the shell had before gets its turn.

if [[ $(declare -f command_not_found_handle) = ?* && $(declare -f command_not_found_handle) != *__rmod_* ]]; then
  eval "__rmod_earlier_$(declare -f command_not_found_handle)";
fi;

function command_not_found_handle {
  if @RMOD@ provides --quiet --not-found -- "$1" </dev/null; then
    return 127;
  elif declare -F __rmod_earlier_command_not_found_handle >/dev/null; then
    __rmod_earlier_command_not_found_handle "$@";
  else
    printf 'bash: %s: command not found\n' "$1" >&2;
    return 127;
  fi;
};
