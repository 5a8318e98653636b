# For /etc/fish/conf.d: defines `module` and `ml`, and gives a login its modules.
# The shell of `ssh node command` counts as a login.
'@RMOD@' init fish --from login | source
if set -q LOADEDMODULES
    set -gx __RMOD_LOGIN 1
    if status is-login
        module refresh
    end
else if set -q __RMOD_LOGIN; or set -q __Init_Default_Modules
    # An outer shell has had its modules, from rmod or from Lmod, and the user has unloaded them all.
else if status is-login; or set -q SSH_CONNECTION
    if set -q MODULEPATH; or test -e /etc/rmod/config.yaml
        set -gx __RMOD_LOGIN 1
        module --initial-load restore
    end
end
