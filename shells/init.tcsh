# Defines `module` and `ml` for tcsh. Each is an alias that sources module.tcsh, which runs rmod.
#
# `$?prompt` tells rmod whether the shell is interactive.

set __rmod = @RMOD@
set __rmod_body = @BODY@

if ( "$__rmod_body" != "" ) then
    alias module 'source $__rmod_body:q __module \!*'
    alias ml 'source $__rmod_body:q __ml \!*'
else
    # With nowhere to keep the body, `module` works but its output cannot be redirected.
    alias module '$__rmod:q __module tcsh $?prompt \!* | source /dev/stdin'
    alias ml '$__rmod:q __ml tcsh $?prompt \!* | source /dev/stdin'
endif
