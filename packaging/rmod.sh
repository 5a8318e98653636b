# shellcheck shell=sh
# For /etc/profile.d: defines `module` and `ml`, and gives a login its modules.
# The user's `default` collection comes before the site's `default_modules`. No failure here stops a login.
case ${BASH_VERSION:+bash}${ZSH_VERSION:+zsh}${KSH_VERSION:+ksh} in
  bash) eval "$('@RMOD@' init bash --from login)" ;;
  zsh) eval "$('@RMOD@' init zsh --from login)" ;;
  ksh) eval "$('@RMOD@' init ksh --from login)" ;;
  *) eval "$('@RMOD@' init sh --from login)" ;;
esac
if [ -n "${LOADEDMODULES-}" ]; then
  # A login shell within a job or another shell: the system's profile has just reset PATH.
  export __RMOD_LOGIN=1
  module refresh || :
elif [ -n "${__RMOD_LOGIN-}${__Init_Default_Modules-}" ]; then
  # An outer shell has had its modules, from rmod or from Lmod, and the user has unloaded them all.
  :
elif [ -n "${MODULEPATH-}" ] || [ -e /etc/rmod/config.yaml ]; then
  export __RMOD_LOGIN=1
  module --initial-load restore || :
fi
