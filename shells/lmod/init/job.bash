# shellcheck shell=bash
# Every bash script reads this file, through BASH_ENV. It defines `module` and `ml` if the exported
# functions have been lost, as happens when a job passes through dash.
declare -F module >/dev/null || function module {
  eval "$("${BASH_SOURCE[0]%/*}/../libexec/lmod" __module bash "$-" "$@" || echo "return $?")"
}
declare -F ml >/dev/null || function ml {
  eval "$("${BASH_SOURCE[0]%/*}/../libexec/lmod" __ml bash "$-" "$@" || echo "return $?")"
}
