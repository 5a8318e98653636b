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
