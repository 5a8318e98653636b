# Runs modulefiles for rmod, each in a child interpreter. One file may start while another waits.

# The state in which every file starts.
set new_file {
    catches 0
    lines_before 0
    is_ahead 0
    is_spoiled 0
    in_env 0
    in_help 0
    has_package_path 0
    has_written 0
    procs {}
    noted {}
    undo {}
}

# Runs one file. Besides its `child` and its `purpose`, ::file holds:
#   catches           how many of the file's own `catch` and `try` commands are in progress
#   lines_before      how many lines come before the piece of it that is running
#   is_ahead          it has run past a command that may load other modules
#   is_spoiled        its interpreter cannot be used again
#   in_env, in_help   the helper is filling its `env`, or running its ModulesHelp
#   has_package_path  TCLLIBPATH has been added to its auto_path
#   has_written       it has written to a channel of its own
#   procs, noted      the commands that it has defined, and the effects that rmod has been told
#   undo              commands that take back its changes to this process
proc run {purpose path text} {
    set outer [array get ::file]
    array set ::file $::new_file
    set child [take_child]
    array set ::file $::new_file
    array set ::file [list child $child purpose $purpose]

    if {[catch {run_in $child $purpose $path $text} ending]} {
        set ::file(is_spoiled) 1
        set ending [list {} error $ending]
    }
    # What is still in a channel's buffer must be on disk before rmod goes on.
    if {$::file(has_written)} {
        put_away $child
        report_end $ending
    } else {
        report_end $ending
        put_away $child
    }
    array set ::file $outer
}

proc report_end {ending} {
    send [linsert $ending 0 done]
    flush $::out
}

# Gives the line, the outcome and the message with which the file ended.
proc run_in {child purpose path text} {
    add_site_extras $child $purpose
    $child eval [list set ::ModulesCurrentModulefile $path]
    $child eval [list info script $path]
    set code [run_text $child $text]
    # The file may have redefined any of its own commands, so this is the helper's `list`.
    set result [$child eval {::tcl::rmod::call list $::tcl::rmod::message $::tcl::rmod::options}]
    lassign $result message options

    set outcome [outcome $code $message $options]
    if {$outcome ne "error"} {
        set ::file(catches) 0
        finish $child $purpose
    }
    set line {}
    if {$code == 1} {
        set line [expr {$::file(lines_before) + [dict get $options -errorline]}]
    }
    return [list $line $outcome $message]
}

# Tcl searches a whole script to find the line of a command, so a long file is run in pieces.
proc run_text {child text} {
    set start 0
    while 1 {
        set piece [piece_of $text $start]
        set code [$child eval [list ::tcl::rmod::catch $piece ::tcl::rmod::message ::tcl::rmod::options]]
        incr start [string length $piece]
        if {$code != 0 || $start >= [string length $text]} {
            return $code
        }
        incr ::file(lines_before) [expr {[llength [split $piece \n]] - 1}]
    }
}

# Some whole commands from the start, which end with a line or with the text.
proc piece_of {text start} {
    for {set size 16384} {$start + $size < [string length $text]} {incr size $size} {
        set most [string range $text $start [expr {$start + $size}]]
        set piece [string range $most 0 [string last \n $most]]
        if {$piece ne "" && [info complete $piece]} {
            return $piece
        }
    }
    return [string range $text $start end]
}

# One of ok, break, refused (by rmod) and error.
proc outcome {code message options} {
    if {$code == 2 && [dict get $options -code] != 0} {
        set code [dict get $options -code]
    }
    if {$code == 3 || $code == 1 && $message eq {invoked "break" outside of a loop}} {
        return break
    }
    if {$code != 1 || $message eq {invoked "continue" outside of a loop}} {
        return ok
    }
    if {[dict exists $options -errorcode] && [dict get $options -errorcode] eq "RMOD"} {
        return refused
    }
    return error
}

# Does what the purpose asks for once the file has run.
proc finish {child purpose} {
    switch -- $purpose {
        help - index {
            set ::file(in_help) 1
            call_if_defined $child ModulesHelp
        }
        show {
            call_if_defined $child ModulesDisplay
        }
        test {
            run_test $child
        }
        rules {
            foreach name {ModuleVersion ModulesVersion} {
                if {[$child eval [list info exists $name]]} {
                    send [list tell {} set $name [$child eval [list set $name]]]
                }
            }
        }
    }
}

# The test has passed if its procedure gives 1.
proc run_test {child} {
    if {[$child eval [list ::tcl::info::procs ModulesTest]] eq ""} return
    if {[catch {$child eval ModulesTest} result] == 1} {
        send [list tell {} reportWarning "ModulesTest: $result"]
        set result 0
    }
    send [list tell {} tested [expr {$result eq "1"}]]
}

proc call_if_defined {child procedure} {
    if {[$child eval [list ::tcl::info::procs $procedure]] eq ""} return
    if {[catch {$child eval $procedure} why] == 1} {
        send [list tell {} reportWarning "$procedure: $why"]
    }
}

# `commands` pairs each modulefile command with the procedure that sends it. `identity` pairs the
# variables that name the module tool with their values.
proc main {commands identity} {
    set ::commands $commands
    set ::identity $identity
    set ::idle {}
    # Each file that waits for a dependency is several calls deep.
    interp recursionlimit {} 100000
    encoding system iso8859-1
    # The standard channels are put out of the way, so that no file can get into the conversation.
    set ::in [open /dev/fd/0 rb]
    set ::out [open /dev/fd/1 wb]
    fconfigure $::out -buffering full
    close stdin
    open /dev/null r
    close stdout
    open /dev/null w
    send ready
    await
}
