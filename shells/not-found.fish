# Names the modules that have a command which fish has not found.
#
# If no module has it, the handler that the shell had before gets its turn.

if functions -q fish_command_not_found; and not functions fish_command_not_found | string match -q '*__rmod_*'
    functions -e __rmod_earlier_handler
    functions -c fish_command_not_found __rmod_earlier_handler
end

function fish_command_not_found
    @RMOD@ provides --quiet --not-found -- $argv[1] </dev/null; and return
    if functions -q __rmod_earlier_handler
        __rmod_earlier_handler $argv
    else
        printf 'fish: Unknown command: %s\n' $argv[1] >&2
    end
end
