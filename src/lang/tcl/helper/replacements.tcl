# What a modulefile gets in place of Tcl's own `puts`, `exec`, `open`, `package`, `proc` and `env`.

# Text for the standard channels goes to rmod.
proc child_puts {args} {
    set words $args
    set ending \n
    if {[llength $words] > 1 && [lindex $words 0] eq "-nonewline"} {
        set ending {}
        set words [lrange $words 1 end]
    }
    if {[llength $words] == 1} {
        set words [linsert $words 0 stdout]
    }
    lassign $words channel text
    if {[llength $words] != 2 || $channel ni {stdout stderr prestdout log}} {
        catch_up
        set ::file(has_written) 1
        return [$::file(child) invokehidden puts {*}$args]
    }
    if {$::file(in_help)} {
        set channel help
    }
    tell puts $channel $text$ending
}

# Output that is sent to stdout is code for the shell, as it is with `puts`.
proc child_exec {args} {
    set joined [string map {\0>@stdout\0 \0 \0>@\0stdout\0 \0} [join $args \0]\0]
    set kept [lrange [split $joined \0] 0 end-1]
    if {$::file(purpose) eq "index"} {
        set ::file(command) $kept
        set outcome [ask exec-once {*}$kept]
    } else {
        set outcome [outcome_in [ask_list start-program] exec $kept]
    }
    set output [result_of $outcome]
    if {[llength $kept] == [llength $args]} {
        return $output
    }
    child_puts stdout $output
}

proc child_open {args} {
    lassign $args path access
    if {[string index $path 0] eq "|"} {
        return [result_of [outcome_in [ask_list start-program] open $args]]
    }
    if {[regexp {^[wa]|\+|WRONLY|RDWR|CREAT|TRUNC} $access]} {
        ask_list write [resolved $path]
    }
    if {![regexp {^[wa]b?$|WRONLY} $access]} {
        use_path read $path
    }
    $::file(child) invokehidden open {*}$args
}

# Runs a hidden command with the environment in progress. This process keeps a clean one.
proc outcome_in {environment command arguments} {
    set clean [array get ::env]
    replace_environment $environment
    catch {$::file(child) invokehidden $command {*}$arguments} result options
    # Tcl searches the environment from its start for each name, so this order is the quickest.
    foreach {name value} $environment {
        unset -nocomplain ::env($name)
    }
    replace_environment $clean
    return [list $options $result]
}

# Gives the result in an outcome, or raises its error.
proc result_of {outcome} {
    return -options {*}$outcome
}

proc replace_environment {variables} {
    foreach name [array names ::env] {
        unset ::env($name)
    }
    array set ::env $variables
}

# Packages are looked for in the TCLLIBPATH of the environment in progress.
proc child_package {args} {
    spoil
    set child $::file(child)
    if {[lindex $args 0] eq "require" && !$::file(has_package_path)} {
        set ::file(has_package_path) 1
        set directories [ask variable TCLLIBPATH]
        set built_in [$child eval {set ::auto_path}]
        $child eval [list set ::auto_path [concat $directories $built_in]]
    }
    $child invokehidden package {*}$args
}

proc child_proc {args} {
    if {[llength $args] == 3} {
        define_command [lindex $args 0]
    }
    $::file(child) invokehidden proc {*}$args
}

# The trace on `env`. The array is filled when it is read, so it shows what a dependency has set.
proc child_env {array name operation} {
    if {$::file(in_env)} return
    set ::file(in_env) 1
    set failed [catch {env_$operation $::file(child) $name} message]
    set ::file(in_env) 0
    if {$failed} {
        error $message
    }
}

proc env_read {child name} {
    set found [exchange [list ask {} variable $name]]
    if {[llength $found]} {
        $child eval [list set ::env($name) [lindex $found 0]]
    } else {
        $child eval [list unset -nocomplain ::env($name)]
    }
}

proc env_array {child name} {
    set variables [ask_list environment]
    $child eval {array unset ::env *}
    $child eval [list array set ::env $variables]
}

proc env_write {child name} {
    tell private $name [$child eval [list set ::env($name)]]
}

proc env_unset {child name} {
    if {$name eq ""} {
        spoil
    } else {
        tell private $name
    }
}
