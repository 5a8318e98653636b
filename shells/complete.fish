function __rmod_complete
    set -l word (commandline -ct)
    @RMOD@ __complete -- (commandline -opc) "$word" 2>/dev/null | string match -r '.+'; or __fish_complete_path "$word"
end

for program in rmod module ml
    complete -e -c $program
    complete -c $program -f -a '(__rmod_complete)'
end
