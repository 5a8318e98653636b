# Tab completion for `module` and `ml` in fish.
set -l file (builtin realpath (status filename))
set -l program (string replace -r '[^/]*$' ../../libexec/lmod $file)
$program completions fish | source
