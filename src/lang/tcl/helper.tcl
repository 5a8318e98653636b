# Runs modulefiles for rmod, each in a child interpreter, and passes their commands on; rmod knows what they mean.
# Every string here is bytes, one to a character, so values arrive as they were written in any encoding.

proc send {words} {
    set lengths {}
    set bytes {}
    foreach word $words {
        if {![string is ascii $word] && [regexp {[^\u0000-\u00ff]} $word]} { set word [encoding convertto utf-8 $word] }
        lappend lengths [string length $word]
        append bytes $word
    }
    puts -nonewline $::out $lengths\n$bytes
}

# Gives rmod's answer, running whatever files it sends first.
proc await {} {
    while 1 {
        flush $::out
        if {[gets $::in lengths] < 0} { exit }
        set words {}
        foreach length $lengths { lappend words [read $::in $length] }
        switch -- [lindex $words 0] {
            ok { return [lrange $words 1 end] }
            error { return -code error -errorcode RMOD [lindex $words 1] }
            exec { send [list [outcome_in [lrange $words 1 end] exec $::command]] }
            run { run {*}[lrange $words 1 end] }
        }
    }
}

# The line of the file's own command, however deep in procedures the call is.
proc line {} {
    if {[catch {dict get [$::child eval {info frame 2}] line} line]} { return {} }
    return $line
}

proc ask_list {args} { send [linsert $args 0 ask [line]]; await }
proc ask {args} { send [linsert $args 0 ask [line]]; lindex [await] 0 }
proc tell {args} { send [linsert $args 0 tell [line]]; return }
proc relate {args} { if {$::may_catch} { ask {*}$args } else { tell {*}$args } }
proc catch_up {args} { ask catch-up }
proc slow_down {args} { set ::may_catch 1 }
proc describe {args} { if {$::purpose ne "act"} { tell {*}$args } }
proc spoil {args} { set ::spoiled($::child) 1 }

proc child_puts {args} {
    set words $args
    set ending \n
    if {[llength $words] > 1 && [lindex $words 0] eq "-nonewline"} { set ending {}; set words [lrange $words 1 end] }
    if {[llength $words] == 1} { set words [linsert $words 0 stdout] }
    if {[llength $words] != 2 || [lindex $words 0] ni {stdout stderr prestdout log}} {
        return [$::child invokehidden puts {*}$args]
    }
    tell puts [expr {$::in_help ? "help" : [lindex $words 0]}] [lindex $words 1]$ending
}

# Programs get the environment in progress; this process keeps a clean one.
proc outcome_in {environment command arguments} {
    set clean [array get ::env]
    foreach name [array names ::env] { unset ::env($name) }
    array set ::env $environment
    catch {$::child invokehidden $command {*}$arguments} result options
    foreach name [array names ::env] { unset ::env($name) }
    array set ::env $clean
    return [list $options $result]
}

proc with_environment {command arguments} {
    if {$command eq "exec" && $::purpose eq "index"} {
        set ::command $arguments
        set outcome [ask exec-once {*}$arguments]
    } else {
        set outcome [outcome_in [ask_list environment] $command $arguments]
    }
    return -options {*}$outcome
}

proc child_exec {args} {
    set kept [string map {\0>@stdout\0 \0 \0>@\0stdout\0 \0} [join $args \0]\0]
    set kept [lrange [split $kept \0] 0 end-1]
    set output [with_environment exec $kept]
    if {[llength $kept] == [llength $args]} { return $output }
    child_puts stdout $output
}

proc child_open {args} {
    if {[string index [lindex $args 0] 0] eq "|"} { return [with_environment open $args] }
    catch_up
    $::child invokehidden open {*}$args
}

# The child's `env` is filled when it is read, so it shows at once what a nested load has set.
proc child_env {array name operation} {
    if {$::syncing} return
    set ::syncing 1
    set failed [catch {
        switch -- $operation {
            read {
                set value [ask_list variable $name]
                $::child eval [expr {[llength $value] ? [list set ::env($name) [lindex $value 0]] : [list unset -nocomplain ::env($name)]}]
            }
            array { $::child eval [list array set ::env [ask_list environment]] }
            write { tell private $name [$::child eval [list set ::env($name)]] }
            unset { if {$name eq ""} spoil else { tell private $name } }
        }
    } message]
    set ::syncing 0
    set ::env_touched($::child) 1
    if {$failed} { error $message }
}

proc child_package {args} {
    spoil
    slow_down
    if {[lindex $args 0] eq "require" && ![info exists ::searches($::child)]} {
        set ::searches($::child) 1
        set folders [lindex [ask_list variable TCLLIBPATH] 0]
        $::child eval [list set ::auto_path [concat $folders [$::child eval {set ::auto_path}]]]
    }
    $::child invokehidden package {*}$args
}

proc new_child {} {
    set child [interp create]
    foreach name $::waited_for { interp alias $child $name {} ask $name }
    foreach name $::fallible { interp alias $child $name {} relate $name }
    foreach name $::queued { interp alias $child $name {} tell $name }
    foreach name {module-whatis module-help extensions provide} { interp alias $child $name {} describe $name }
    foreach name {puts exec open package} {
        $child hide $name
        interp alias $child $name {} child_$name
    }
    interp alias $child ::tcl::chan::puts {} child_puts
    interp alias $child ::tcl::rmod_env {} child_env
    foreach name {spoil catch_up slow_down} { interp alias $child ::tcl::rmod_$name {} $name }
    $child eval [list foreach {name value} $::identity {set ::$name $value}]
    $child eval {
        trace add execution source enter ::tcl::rmod_slow_down
        foreach name {attributes copy delete link mkdir rename} {
            catch { trace add execution ::tcl::file::$name enter ::tcl::rmod_catch_up }
        }
        unset -nocomplain env name value
        array set env {}
        trace add variable env {read write unset array} ::tcl::rmod_env
        trace add variable auto_path write ::tcl::rmod_spoil
        trace add variable tcl_platform write ::tcl::rmod_spoil
        trace add execution rename enter ::tcl::rmod_spoil
    }
    if {![info exists ::pristine]} {
        set ::pristine [$child eval {list [info globals] [info procs] [info commands] [namespace children] [chan names]}]
    }
    return $child
}

# A new interpreter takes twenty times as long as a used one, so one is used again if it can be made as new.
proc put_away {child} {
    lassign $::pristine globals procs commands namespaces channels
    lassign [$child eval {list [info globals] [info procs] [namespace children] [chan names]}] now_globals now_procs now_namespaces now_channels
    set reusable [expr {![info exists ::spoiled($child)] && $now_namespaces eq $namespaces && $now_channels eq $channels}]
    set cleaning [list unset -nocomplain --]
    foreach name $now_globals { if {$name ni $globals} { lappend cleaning $name } }
    foreach name $now_procs {
        if {$name in $procs} continue
        if {$name in $commands} { set reusable 0 }
        append cleaning \n [list rename $name {}]
    }
    if {[info exists ::env_touched($child)]} { append cleaning \n {array unset ::env *} }
    set ::syncing 1
    if {$reusable && ![catch {$child eval $cleaning}]} { lappend ::idle $child } else { interp delete $child }
    set ::syncing 0
    unset -nocomplain ::spoiled($child) ::searches($child) ::env_touched($child)
}

proc run {purpose path text may_catch} {
    set outer [list $::child $::purpose $::in_help $::syncing $::may_catch]
    if {[llength $::idle]} { set ::idle [lassign $::idle child] } else { set child [new_child] }
    lassign [list $child $purpose 0 0 $may_catch] ::child ::purpose ::in_help ::syncing ::may_catch
    $child eval [list set ::ModulesCurrentModulefile $path]
    $child eval [list info script $path]
    set code [$child eval [list catch $text ::tcl::rmod_message ::tcl::rmod_options]]
    lassign [$child eval {list $::tcl::rmod_message $::tcl::rmod_options}] message options
    set line {}
    if {$code == 1} { set line [dict get $options -errorline] }
    if {$code == 2 && [dict get $options -code] != 0} { set code [dict get $options -code] }

    if {$code == 3 || $code == 1 && $message eq {invoked "break" outside of a loop}} {
        set outcome break
    } elseif {$code != 1 || $message eq {invoked "continue" outside of a loop}} {
        set outcome ok
    } elseif {[dict exists $options -errorcode] && [dict get $options -errorcode] eq "RMOD"} {
        set outcome refused
    } else {
        set outcome error
    }
    if {$outcome ne "error"} {
        set procedure [dict get {help ModulesHelp index ModulesHelp show ModulesDisplay act {} describe {} rules {}} $purpose]
        set ::in_help [expr {$procedure eq "ModulesHelp"}]
        if {$procedure ne "" && [$child eval [list info procs $procedure]] ne "" && [catch {$child eval $procedure} why] == 1} {
            send [list tell {} reportWarning "$procedure: $why"]
        }
        if {$purpose eq "rules" && [$child eval {info exists ModulesVersion}]} {
            send [list tell {} set ModulesVersion [$child eval {set ModulesVersion}]]
        }
    }
    send [list done $line $outcome $message]
    flush $::out
    put_away $child
    lassign $outer ::child ::purpose ::in_help ::syncing ::may_catch
}

proc main {args} {
    lassign $args ::waited_for ::fallible ::queued ::identity
    lassign {} ::idle ::child ::purpose ::in_help ::syncing ::may_catch
    # Each file that waits for a dependency is several calls deep.
    interp recursionlimit {} 100000
    encoding system iso8859-1
    # The standard channels are put out of the way, so that nothing a file does can get into the conversation.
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
