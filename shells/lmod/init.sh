# shellcheck shell=sh
# For scripts that source $MODULESHOME/init/bash and its kin.
case ${BASH_VERSION:+bash}${ZSH_VERSION:+zsh}${KSH_VERSION:+ksh} in
  bash) eval "$("${LMOD_CMD:-rmod}" init bash)" ;;
  zsh) eval "$("${LMOD_CMD:-rmod}" init zsh)" ;;
  *) eval "$("${LMOD_CMD:-rmod}" init sh)" ;;
esac
