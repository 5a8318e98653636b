# For scripts that source $MODULESHOME/init/tcsh.
$LMOD_CMD:q init tcsh | source /dev/stdin
