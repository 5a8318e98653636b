# shellcheck shell=sh
# Sets rmod up in bash, zsh, ksh or sh. It is sourced by its path, and needs no variable.

__rmod_flags=$-
[ -n "${LMOD_SH_DBG_ON+set}" ] || set +vx

# A shell that starts with no PATH has a private one, which the first module would replace.
export PATH="${PATH:-/usr/bin:/bin}"

# Prints the path of this file. A release can be unpacked anywhere, so its files hold no path.
__rmod_file() (
  file=@FILE@
  PATH=/usr/bin:/bin:$PATH
  case ${file:+known }${BASH_VERSION:+bash }${ZSH_VERSION:+zsh }${KSH_VERSION-} in
    known*) ;;
    bash*) eval 'file=${BASH_SOURCE[0]}' ;;
    zsh*) eval 'file=${functions_source[__rmod_file]:-${(%):-%x}}' ;;
    Version*) eval 'file=${.sh.file}' ;;
    # Other shells cannot name the file that they are reading, but they hold it open.
    *) file=$(readlink "/proc/$__rmod_pid/fd/"* | grep /@HOME@'/init/[a-z]*$' | tail -n 1) ;;
  esac
  while target=$(readlink "$file"); do
    case $target in
      /*) file=$target ;;
      *) file=$(dirname "$file")/$target ;;
    esac
  done
  case $file in
    /*) printf '%s\n' "$file" ;;
    *) printf '%s\n' "$PWD/$file" ;;
  esac
)

__rmod_code() (
  file=$(__rmod_file)
  # A site's profile may have set these without exporting them.
  for name in FPATH LMOD_ALLOW_ROOT_USE LMOD_MODULEPATH_INIT LMOD_ROOT LMOD_SITE_MODULEPATH \
    MODULEPATH MODULEPATH_ROOT USER_IS_ROOT; do
    eval "[ -z \"\${$name-}\" ] || export $name"
  done
  case ${BASH_VERSION:+bash}${ZSH_VERSION:+zsh}${KSH_VERSION:+ksh} in
    bash) shell="bash" ;;
    zsh) shell="zsh" ;;
    ksh) shell="ksh" ;;
    *) shell="sh" ;;
  esac
  "${file%/*}/../libexec/lmod" init "$shell" --from @FROM@
)

# In a subshell, `$$` is not the process that reads this file.
__rmod_pid=$$
[ ! -r /proc/self/stat ] || IFS=' ' read -r __rmod_pid __rmod_rest </proc/self/stat
eval "$(__rmod_code)"
unset -f __rmod_file __rmod_code
unset __rmod_pid __rmod_rest

case $__rmod_flags in
  *v*x* | *x*v*) unset __rmod_flags && set -vx ;;
  *v*) unset __rmod_flags && set -v ;;
  *x*) unset __rmod_flags && set -x ;;
  *) unset __rmod_flags ;;
esac
