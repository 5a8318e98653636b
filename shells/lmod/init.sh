# shellcheck shell=sh
# For scripts that source $MODULESHOME/init/bash, or the same file for another Bourne shell.
case ${BASH_VERSION:+bash}${ZSH_VERSION:+zsh}${KSH_VERSION:+ksh} in
  bash) eval "$("${LMOD_CMD:-rmod}" init bash)" ;;
  zsh) eval "$("${LMOD_CMD:-rmod}" init zsh)" ;;
  *) eval "$("${LMOD_CMD:-rmod}" init sh)" ;;
esac
