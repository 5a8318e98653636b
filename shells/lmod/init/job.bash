# shellcheck shell=bash disable=SC1091
# Every bash script reads this file, through BASH_ENV. It defines `module` and `ml` if the exported
# functions have been lost, as happens when a job passes through dash.

# The shell that started this script may have gone back to Lmod, whose init files leave BASH_ENV
# alone. The script then gets Lmod too.
if [[ ${LMOD_CMD-} == "${MODULESHOME-}/libexec/lmod" && ! -e ${MODULESHOME-}/init/job.bash ]] &&
  [[ -r ${MODULESHOME-}/init/bash ]]; then
  . "${MODULESHOME-}/init/bash"
fi

declare -F module >/dev/null || function module {
  eval "$("${BASH_SOURCE[0]%/*}/../libexec/lmod" __module bash "$-" "$@" || echo "return $?")"
}
declare -F ml >/dev/null || function ml {
  eval "$("${BASH_SOURCE[0]%/*}/../libexec/lmod" __ml bash "$-" "$@" || echo "return $?")"
}
