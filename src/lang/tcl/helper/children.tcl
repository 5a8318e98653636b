# The child interpreters in which files run, and how one file is kept from changing another.
#
# A new interpreter costs twenty times as much as a used one. So a child is used again, but only
# if its file did nothing to it that `reset` cannot take back. Any other child is spoiled.

# Runs in a child. It removes a file's variables and procedures, and gives what would show anything
# that is left behind. rmod's own names in a child are all in ::tcl::rmod.
set reset_body {
    set own {}
    foreach name [info globals] {
        if {$name ni $globals} {
            lappend own ::$name
        }
    }
    unset -nocomplain {*}$own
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

# What a trace in a child calls.
proc call {args} {
    {*}$args
}

proc new_child {} {
    set child [interp create]
    set is_first [expr {![info exists ::setup]}]
    if {$is_first} {
        set ::handlers [find_handlers $child]
        set ::namespaces [find_namespaces $child]
        set ::setup [plan_setup $child]
    }
    keep_catch $child
    $child eval [list proc ::tcl::rmod::reset {globals procs namespaces} $::reset_body]
    interp alias $child ::tcl::rmod::call {} call
    dict for {name sender} $::commands {
        interp alias $child $name {} $sender $name
    }
    foreach name {puts exec open package proc} {
        $child hide $name
        interp alias $child $name {} child_$name
    }
    interp alias $child ::tcl::chan::puts {} child_puts
    # Each step is a list, which Tcl runs without compiling it. An older Tcl lacks some commands.
    foreach step $::setup {
        catch {$child eval $step}
    }
    if {$is_first} {
        set ::globals [$child eval {info globals}]
        set ::as_new [reset $child]
    }
    return $child
}

# A trace is given a copy of all the command's text. So the helper keeps an untraced `catch` in
# which to run files, and the one that they see is imported from it.
proc keep_catch {child} {
    $child eval [list rename catch ::tcl::rmod::catch]
    $child eval [list namespace eval ::tcl::rmod [list namespace export catch]]
    # An import would have this read the index of Tcl's library.
    $child hide auto_import
    $child eval [list namespace import ::tcl::rmod::catch]
    $child expose auto_import
}

# A pattern for each namespace of a new interpreter. Those below ::oo have other names in each.
proc find_namespaces {child} {
    set patterns {::*}
    set pending [$child eval {namespace children}]
    while {[llength $pending]} {
        set pending [lassign $pending namespace]
        lappend patterns ${namespace}::*
        if {$namespace ne "::oo"} {
            lappend pending {*}[$child eval [list namespace children $namespace]]
        }
    }
    return $patterns
}

# The commands that prepare a new interpreter, and set its traces.
proc plan_setup {child} {
    set steps [list \
        [list set ::ModulesCurrentModulefile {}] \
        [list unset ::env] \
        [list array set ::env {}] \
        [trace_step variable ::env {read write unset array} child_env] \
        [trace_step variable ::ModulesCurrentModulefile read read_location] \
        [trace_step variable ::ModulesCurrentModulefile unset spoil] \
        [trace_step variable ::tcl_precision {write unset} reserve]]
    set variables {}
    foreach {name value} $::identity {
        lappend steps [list set ::$name $value]
        lappend variables ::$name
    }
    foreach pattern $::namespaces {
        lappend variables {*}[$child eval [list info vars $pattern]]
    }
    foreach name $variables {
        if {$name eq "::env"} continue
        lappend steps [trace_step variable $name {write unset} spoil]
        lappend steps [trace_step variable $name read read_fact]
    }
    foreach command {catch try} {
        lappend steps [trace_step execution $command leave leave_catch]
    }
    foreach {command handler} [dict remove $::handlers trace] {
        lappend steps [trace_step execution $command enter $handler]
    }
    # This comes last, or it would fire for each of the others.
    lappend steps [trace_step execution trace enter spoil]
    return $steps
}

proc trace_step {kind name operations handler} {
    list trace add $kind $name $operations "::tcl::rmod::call $handler"
}

proc reset {child} {
    set procs [dict keys $::file(procs)]
    set ::file(in_env) 1
    set left [$child eval [list ::tcl::rmod::reset $::globals $procs $::namespaces]]
    set ::file(in_env) 0
    foreach name $procs {
        if {[dict exists $::commands $name]} {
            interp alias $child $name {} [dict get $::commands $name] $name
        }
    }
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

# The file is given a command. A new global one can be removed again, and a modulefile command can
# be put back. One of Tcl's own cannot.
proc define_command {name} {
    if {[dict exists $::file(procs) $name]} return
    set is_taken [expr {[$::file(child) eval [list ::tcl::namespace::which $name]] ne ""}]
    if {[string match *::* $name] || $is_taken && ![dict exists $::commands $name]} {
        spoil
    } else {
        dict set ::file(procs) $name 1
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
