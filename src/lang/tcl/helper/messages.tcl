# The messages between this helper and rmod, which alone knows what a modulefile command means.
#
# Every string is bytes, one to a character, so values arrive as they were written in any encoding.
# The array ::file describes the innermost file that is running. `run` says what it holds.

# Queues a message: a line of the words' lengths, and then the words.
proc send {words} {
    set bytes [join $words {}]
    if {![string is ascii $bytes]} {
        set words [as_bytes $words]
        set bytes [join $words {}]
    }
    set lengths {}
    foreach word $words {
        lappend lengths [string length $word]
    }
    puts -nonewline $::out $lengths\n$bytes
}

# A file can make wider characters with \u. They are sent as UTF-8.
proc as_bytes {words} {
    set result {}
    foreach word $words {
        if {[regexp {[^\u0000-\u00ff]} $word]} {
            set word [encoding convertto utf-8 $word]
        }
        lappend result $word
    }
    return $result
}

# Gives rmod's answer. Any files that rmod sends first are run on the way.
proc await {} {
    while 1 {
        flush $::out
        if {[gets $::in lengths] < 0} exit
        set words {}
        foreach length $lengths {
            lappend words [read $::in $length]
        }
        set words [lassign $words kind]
        switch -- $kind {
            ok { return $words }
            error { return -code error -errorcode RMOD [lindex $words 0] }
            exec { send [list [outcome_in $words exec $::file(command)]] }
            run { run {*}$words }
            site {
                set words [lassign $words main extra count]
                set options [lrange $words 0 $count-1]
                send [start_site $main $extra $options [lrange $words $count end]]
            }
        }
    }
}

# The line of the file's own command, however deep in procedures the call is.
proc line {} {
    if {[catch {dict get [$::file(child) eval [list info frame 2]] line} line]} {
        return {}
    }
    incr line $::file(lines_before)
}

# Sends a command, and waits until rmod has performed it and all before it.
proc ask_list {args} {
    exchange [linsert $args 0 ask [line]]
}

proc exchange {message} {
    send $message
    set answer [await]
    set ::file(is_ahead) 0
    return $answer
}

proc ask {args} {
    lindex [ask_list {*}$args] 0
}

# Sends the declaration of a variant, and gives the file its value, if it has one.
proc declare {args} {
    set answer [ask_list {*}$args]
    if {[llength $answer]} {
        $::file(child) eval [list array set ::ModuleVariant $answer]
    }
    return
}

# Sends a command that gives no value. The file goes on at once, unless it could catch a failure.
proc tell {args} {
    if {$::file(catches) > 0} {
        ask_list {*}$args
    } else {
        send [linsert $args 0 tell [line]]
    }
    return
}

# Sends a command that may run other files. A spoiled interpreter may have callbacks, which
# swallow failures without `catch`, so there the file always waits.
proc relate {args} {
    if {$::file(catches) > 0 || $::file(is_spoiled)} {
        ask_list {*}$args
    } else {
        send [linsert $args 0 tell [line]]
        set ::file(is_ahead) 1
    }
    return
}

# Sends a description, which a load or unload has no use for.
proc describe {args} {
    if {$::file(purpose) ne "act"} {
        tell {*}$args
    }
}

# Waits for the dependencies that the file has run past, and fails if one of them did.
# It comes before everything with which the file could see or change the world outside.
proc catch_up {args} {
    if {$::file(is_ahead)} {
        exchange {ask {} catch-up}
    }
}

# Adds to the file's record of effects.
proc note {args} {
    if {![dict exists $::file(noted) $args]} {
        dict set ::file(noted) $args 1
        send [linsert $args 0 note {}]
    }
}
