# Sets rmod up in fish. It is sourced by its path, and needs no variable.

set -l file (status filename)
if test -L $file
    set file (builtin realpath $file)
end
set -l program (string replace -r '[^/]*$' ../libexec/lmod $file)
$program init fish --from @FROM@ | source
