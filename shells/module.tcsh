# Sourced by rmod's `module` and `ml` aliases.
$__rmod:q $argv[1] tcsh $?prompt $argv[2-]:q | source /dev/stdin
# tcsh does not wait for that pipe's writer, and would print its prompt again on noticing that it has ended.
eval "(exit $status)"
