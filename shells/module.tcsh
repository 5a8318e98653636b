# Sourced by rmod's `module` and `ml` aliases.
$__rmod:q $argv[1] tcsh $?prompt $argv[2-]:q | source /dev/stdin
