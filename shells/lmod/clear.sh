# shellcheck shell=sh
# Lmod's `clearMT` forgets which modules are loaded. Its `clearLmod` unloads them all, and then takes
# the module tool out of the shell.

clearMT() {
  eval "$(@RMOD@ __clearLMOD_cmd --shell sh --simple)";
};

clearLmod() {
  module --force purge;
  eval "$(@RMOD@ __clearLMOD_cmd --shell sh --full "$@")";
};
