# Defines `module` and `ml` for fish. Each runs rmod, and evaluates the code that it prints.

function __rmod_call
    set -l flags (status is-interactive; and echo i)
    # The caller's redirections reach a pipeline, but would not reach a command substitution.
    @RMOD@ $argv[1] fish "$flags" $argv[2..-1] | read -lz code
    set -l rmod_status $pipestatus[1]
    # After a failure, the code only keeps the message for `module last-error`.
    eval $code; and return $rmod_status
end

function module --description 'Load, unload and list environment modules'
    __rmod_call __module $argv
end

function ml --description 'List, load or unload environment modules'
    __rmod_call __ml $argv
end
