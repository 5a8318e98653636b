# shellcheck shell=bash
function __rmod_complete {
  local IFS=$'\n' word; COMPREPLY=();
  while read -r word; do
    printf -v word %q "$word"; COMPREPLY+=("$word");
  done <<<"$(@RMOD@ __complete -- "${COMP_WORDS[@]:0:COMP_CWORD}" "${COMP_WORDS[COMP_CWORD]-}" 2>/dev/null)";
  [[ ${COMPREPLY[0]} != "''" ]] || COMPREPLY=();
};
complete -o default -F __rmod_complete rmod module ml;
