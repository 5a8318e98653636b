# Sets rmod up in fish. It is sourced by its path, and needs no variable.

# A shell that starts with no PATH has a private one, which the first module would replace.
set -gx PATH $PATH

set -l file (status filename)
if test -L $file
    set file (builtin realpath $file)
end
set -l program (string replace -r '[^/]*$' ../libexec/lmod $file)
$program init fish --from @FROM@ | source
