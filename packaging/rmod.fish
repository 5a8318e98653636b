# For /etc/fish/conf.d: defines `module` and `ml`, and gives a login its modules.
'@RMOD@' init fish | source
if status is-login
    if set -q LOADEDMODULES
        module refresh
    else if set -q MODULEPATH; or test -e /etc/rmod/config.yaml
        module --initial-load restore
    end
end
