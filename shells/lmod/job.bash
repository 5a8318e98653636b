# shellcheck shell=bash
# Read, through BASH_ENV, by every bash script. It serves where an exported function has been lost, as in passing through dash.
declare -F module >/dev/null || function module {
  eval "$("${BASH_SOURCE[0]%/*}/../libexec/lmod" __module bash "$-" "$@" || echo "return $?")"
}
declare -F ml >/dev/null || function ml {
  eval "$("${BASH_SOURCE[0]%/*}/../libexec/lmod" __ml bash "$-" "$@" || echo "return $?")"
}
