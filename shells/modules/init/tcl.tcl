# Defines `module` and `ml` for Tcl. `source` this file by its path.
#
# `module load gcc` changes ::env. It returns whether the command succeeded, or else its answer.
namespace eval ::rmod {
    variable file @FILE@
    if {$file eq ""} {
        # The last part of a path is resolved only if something follows it.
        set file [file dirname [file normalize [file join [info script] -]]]
    }
    variable program [file join [file dirname $file] .. bin modulecmd]
}

proc ::module {args} {
    set reply [open |[list $::rmod::program tcl {*}$args 2>@stderr] r]
    set code [read $reply]
    set _mlstatus [expr {![catch {close $reply}]}]
    eval $code
    return $_mlstatus
}

proc ::ml {args} {
    module ml {*}$args
}
