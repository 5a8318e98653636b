# Sets rmod up in tcsh. It is sourced by its path, and needs no variable.

# A shell that starts with no PATH has a private one, which the first module would replace.
if ( ! $?PATH ) setenv PATH /usr/bin:/bin

set __rmod_file = @FILE@
if ( x$__rmod_file:q == x ) then
    # A release can be unpacked anywhere, so its files hold no path. tcsh cannot name the file that
    # it is reading, but it holds the file open.
    set __rmod_file = "`/usr/bin/find /proc/$$/fd -lname '*/'@HOME@'/init/*' -printf '%l' -quit`"
endif
$__rmod_file:h:q/../libexec/lmod init tcsh --from @FROM@ | source /dev/stdin
unset __rmod_file
