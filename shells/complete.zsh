# Tab completion for zsh. rmod is given the words up to the cursor, and prints one candidate a line.

function __rmod_candidates {
  reply=(${(f)"$(@RMOD@ __complete -- "$@" 2>/dev/null)"});
};

# For the completion system that compinit sets up.
function __rmod_complete {
  local reply;
  __rmod_candidates "${(@)words[1,CURRENT]}";
  compadd -M 'm:{a-zA-Z}={A-Za-z}' -a reply || _files;
};

# For zsh's older completion, which needs no compinit.
function __rmod_compctl {
  local words count;
  read -Ac words;
  read -cn count;
  __rmod_candidates "${(@)words[1,count]}";
};

if (( ${+functions[compdef]} )); then
  compdef __rmod_complete rmod module ml;
elif [[ -o interactive ]]; then
  compctl -M 'm:{a-zA-Z}={A-Za-z}' -K __rmod_compctl + -f rmod module ml;

  # A compinit later in the start-up files would give `module` to zsh's own completer. So this runs
  # once, before the first prompt, and takes it back.
  function __rmod_after_start {
    emulate -L zsh;
    precmd_functions=(${precmd_functions:#__rmod_after_start});
    (( ! ${+functions[compdef]} )) || compdef __rmod_complete rmod module ml;
  };
  precmd_functions+=(__rmod_after_start);
fi;
