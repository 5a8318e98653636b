function __rmod_complete
    set -l word (commandline -ct)
    @RMOD@ __complete -- (commandline -opc) "$word" 2>/dev/null
end

for program in rmod module ml
    complete -e -c $program
    complete -c $program -f -a '(__rmod_complete)'
    complete -c $program -n '__fish_seen_subcommand_from use' -a '(__fish_complete_directories)'
end
