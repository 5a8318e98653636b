# shellcheck shell=sh
# For /etc/profile.d: defines `module` and `ml`, and gives a login its modules.
# The user's `default` collection comes before the site's `default_modules`. No failure here stops a login.
case ${BASH_VERSION:+bash}${ZSH_VERSION:+zsh}${KSH_VERSION:+ksh} in
  bash) eval "$('@RMOD@' init bash)" ;;
  zsh) eval "$('@RMOD@' init zsh)" ;;
  ksh) eval "$('@RMOD@' init ksh)" ;;
  *) eval "$('@RMOD@' init sh)" ;;
esac
if [ -n "${LOADEDMODULES-}" ]; then
  # A login shell within a job or another shell: the system's profile has just reset PATH.
  module refresh || :
elif [ -n "${MODULEPATH-}" ] || [ -e /etc/rmod/config.yaml ]; then
  module --initial-load restore || :
fi
