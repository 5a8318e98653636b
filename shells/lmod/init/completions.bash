# shellcheck shell=bash
# Tab completion for `module` and `ml` in bash.
eval "$("$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../libexec/lmod" completions bash)"
