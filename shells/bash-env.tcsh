# Points BASH_ENV to rmod's file, unless it names a file of the user's own.
if ( ! $?BASH_ENV ) setenv BASH_ENV ''
if ( $?MODULESHOME ) then
    if ( x$BASH_ENV:q == x$MODULESHOME:q/init/bash ) setenv BASH_ENV ''
endif
if ( x$BASH_ENV:q == x || x$BASH_ENV:q == x@OLD@ ) setenv BASH_ENV @BASH_ENV@
