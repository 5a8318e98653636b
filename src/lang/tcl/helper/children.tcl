# The child interpreters in which files run, and how one file is kept from changing another.
#
# A new interpreter costs twenty times as much as a used one. So a child is used again, but only
# if its file did nothing to it that `reset` cannot take back. Any other child is spoiled.

# Runs in a new child, and sets the traces. rmod's own names there are all in ::tcl::rmod.
set setup {{handlers variables identity} {
    foreach {name value} $identity {
        set ::$name $value
    }
    set ::ModulesCurrentModulefile {}
    unset ::env
    array set ::env {}
    trace add variable ::env {read write unset array} {::tcl::rmod::call child_env}
    trace add variable ::ModulesCurrentModulefile read {::tcl::rmod::call read_location}
    trace add variable ::ModulesCurrentModulefile unset {::tcl::rmod::call spoil}
    trace add variable ::tcl_precision {write unset} {::tcl::rmod::call reserve}
    foreach name $variables {
        trace add variable $name {write unset} {::tcl::rmod::call spoil}
        trace add variable $name read {::tcl::rmod::call read_fact}
    }

    # Removes a file's variables and procedures, and gives what would show anything left behind.
    proc ::tcl::rmod::reset {globals procs namespaces} {
        foreach name [info globals] {
            if {$name ni $globals} {
                unset -nocomplain ::$name
            }
        }
        foreach name $procs {
            rename ::$name {}
        }
        array unset ::env *
        set left [lsort [chan names]]
        foreach pattern $namespaces {
            lappend left [llength [info vars $pattern]]
        }
        return $left
    }

    # An older Tcl lacks some of the commands.
    foreach {command handler} $handlers {
        catch {trace add execution $command enter "::tcl::rmod::call $handler"}
    }
    foreach command {catch try} {
        catch {trace add execution $command leave {::tcl::rmod::call leave_catch}}
    }
}}

# What a trace in a child calls.
proc call {args} {
    {*}$args
}

proc new_child {} {
    set child [interp create]
    set is_first [expr {![info exists ::handlers]}]
    if {$is_first} {
        study $child
    }
    interp alias $child ::tcl::rmod::call {} call
    foreach {name sender} $::commands {
        interp alias $child $name {} $sender $name
    }
    foreach name {puts exec open package} {
        $child hide $name
        interp alias $child $name {} child_$name
    }
    interp alias $child ::tcl::chan::puts {} child_puts
    $child eval [list apply $::setup $::handlers $::own_variables $::identity]
    if {$is_first} {
        set ::globals [$child eval {info globals}]
        set ::as_new [reset $child]
    }
    return $child
}

# Learns what a new interpreter holds. TclOO's objects have other names in each.
proc study {child} {
    set ::handlers [find_handlers $child]
    set ::namespaces {::*}
    set pending [$child eval {namespace children}]
    while {[llength $pending]} {
        set pending [lassign $pending namespace]
        lappend ::namespaces ${namespace}::*
        if {$namespace ne "::oo"} {
            lappend pending {*}[$child eval [list namespace children $namespace]]
        }
    }
    foreach {name value} $::identity {
        lappend ::own_variables ::$name
    }
    foreach pattern $::namespaces {
        lappend ::own_variables {*}[$child eval [list info vars $pattern]]
    }
    set ::own_variables [lsearch -all -inline -not -exact $::own_variables ::env]
}

proc reset {child} {
    set ::file(in_env) 1
    set left [$child eval [list ::tcl::rmod::reset $::globals $::file(procs) $::namespaces]]
    set ::file(in_env) 0
    return $left
}

proc take_child {} {
    if {![llength $::idle]} {
        return [new_child]
    }
    set ::idle [lassign $::idle child]
    return $child
}

# Takes back all that the file did to its interpreter and to this process.
proc put_away {child} {
    set ::file(is_ahead) 0
    if {!$::file(is_spoiled) && ![catch {reset $child} left] && $left eq $::as_new} {
        lappend ::idle $child
    } else {
        interp delete $child
    }
    foreach step $::file(undo) {
        catch $step
    }
}

proc spoil {args} {
    catch_up
    set ::file(is_spoiled) 1
}

# The file is about to change something that all interpreters share, such as the working directory
# or the event loop. rmod sends this process no other file until this one has ended and been undone.
proc reserve {args} {
    spoil
    if {$::file(undo) ne ""} return
    note reserve
    set ::file(undo) [list \
        [list encoding system [encoding system]] \
        [list encoding dirs [encoding dirs]] \
        [list replace_environment [array get ::env]] \
        [list set ::tcl_precision 0]]
    catch {lappend ::file(undo) [list cd [pwd]]}
    foreach channel {stdin stdout stderr} {
        catch {lappend ::file(undo) [list fconfigure $channel {*}[fconfigure $channel]]}
    }
}
