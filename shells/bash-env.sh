# shellcheck shell=sh
# Points BASH_ENV to rmod's file, unless it names a file of the user's own. An older tool's file
# would bring that tool back in every bash script. MODULESHOME is still that tool's here.
case ${BASH_ENV-} in
  '' | @OLD@ | "${MODULESHOME-}/init/bash") export BASH_ENV=@BASH_ENV@ ;;
esac;
