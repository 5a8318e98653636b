# For /etc/profile.d or /etc/csh/cshrc.d: defines `module` and `ml`, and gives a login its modules.
'@RMOD@' init tcsh | source /dev/stdin
if ( $?loginsh ) then
    if ( $?LOADEDMODULES ) then
        module refresh
    else if ( $?MODULEPATH || -e /etc/rmod/config.yaml ) then
        module --initial-load restore
    endif
endif
