# shellcheck shell=bash
# Tab completion for bash. rmod is given the words up to the cursor, and prints one candidate a line.

function __rmod_complete {
  local IFS=$'\n' word;
  COMPREPLY=();
  while read -r word; do
    printf -v word %q "$word";
    COMPREPLY+=("$word");
  done <<<"$(@RMOD@ __complete -- "${COMP_WORDS[@]:0:COMP_CWORD}" "${COMP_WORDS[COMP_CWORD]-}" 2>/dev/null)";
  # With no candidates the loop has read one empty line. An empty reply lets bash offer files.
  [[ ${COMPREPLY[0]} != "''" ]] || COMPREPLY=();
  # bash cuts the word down to what the candidates share, which is less than was typed if they
  # differ in case. A blank candidate makes it leave the word alone.
  local typed=${COMP_WORDS[COMP_CWORD]-};
  for word in ${COMPREPLY[@]+"${COMPREPLY[@]}"}; do
    if [[ ${word:0:${#typed}} != "${COMPREPLY[0]:0:${#typed}}" ]]; then
      COMPREPLY+=(' ');
      break;
    fi;
  done;
};

complete -o default -F __rmod_complete rmod module ml;
