# For /etc/profile.d or /etc/csh/cshrc.d: defines `module` and `ml`, and gives a login its modules.
# The shell of `ssh node command` counts as a login.
'@RMOD@' init tcsh --from login | source /dev/stdin
if ( $?LOADEDMODULES ) then
    setenv __RMOD_LOGIN 1
    if ( $?loginsh ) then
        module refresh
    endif
else if ( $?__RMOD_LOGIN || $?__Init_Default_Modules ) then
    # An outer shell has had its modules, from rmod or from Lmod, and the user has unloaded them all.
else if ( ( $?loginsh || $?SSH_CONNECTION ) && ( $?MODULEPATH || -e /etc/rmod/config.yaml ) ) then
    setenv __RMOD_LOGIN 1
    module --initial-load restore
endif
