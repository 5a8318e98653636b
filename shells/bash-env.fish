# Points BASH_ENV to rmod's file, unless it names a file of the user's own.
if contains -- "$BASH_ENV" '' @OLD@ "$MODULESHOME/init/bash"
    set -gx BASH_ENV @BASH_ENV@
end
