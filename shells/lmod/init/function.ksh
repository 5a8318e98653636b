# shellcheck shell=ksh disable=SC1091
# ksh reads this file, through FPATH, when a script first calls the function of the same name. It does
# not tell such a file its path. MODULESHOME is exported together with FPATH.
. "$MODULESHOME/init/ksh"
