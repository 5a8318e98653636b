# Tab completion for fish. rmod is given the words up to the cursor, and prints one candidate a line.

function __rmod_complete
    set -l word (commandline -ct)
    @RMOD@ __complete -- (commandline -opc) "$word" 2>/dev/null | string match -r '.+'; and return
    # With no candidates, offer directories or files to the commands that take them.
    if __fish_seen_subcommand_from use
        __fish_complete_directories "$word"
    else if __fish_seen_subcommand_from check compare container convert lint lock new restore run; or string match -q -- '*/*' "$word"
        __fish_complete_path "$word"
    end
end

for program in rmod module ml
    complete -e -c $program
    complete -c $program -f -a '(__rmod_complete)'
end
