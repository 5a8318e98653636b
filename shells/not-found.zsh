# Names the modules that have a command which zsh has not found.
#
# If no module has it, the handler that the shell had before gets its turn.

if [[ ${functions[command_not_found_handler]-__rmod_} != *__rmod_* ]]; then
  functions[__rmod_earlier_handler]=${functions[command_not_found_handler]};
fi;

function command_not_found_handler {
  if @RMOD@ provides --quiet --not-found -- "$1" </dev/null; then
    return 127;
  elif (( ${+functions[__rmod_earlier_handler]} )); then
    __rmod_earlier_handler "$@";
  else
    printf 'zsh: command not found: %s\n' "$1" >&2;
    return 127;
  fi;
};
