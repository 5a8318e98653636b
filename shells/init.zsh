# Defines `module` and `ml` for zsh. Each runs rmod, and evaluates the code that it prints.
#
# `$-` tells rmod whether the shell is interactive. A failure prints no code, so its status is
# returned. Every command ends in `;`, so that the code also works with its newlines lost.

unalias module ml 2>/dev/null || :;

function module {
  eval "$(@RMOD@ __module zsh "$-" "$@" || echo "return $?")";
};

function ml {
  eval "$(@RMOD@ __ml zsh "$-" "$@" || echo "return $?")";
};
