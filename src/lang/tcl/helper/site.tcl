# The interpreter of the site's siteconfig.tcl, whose procedures and variables the files may use.

# For modulefiles and for rule files: pairs of a command and the site's procedure, and pairs of a
# variable and its value.
set site_commands {modulefile {} modulerc {}}
set site_variables {modulefile {} modulerc {}}

# Runs the site's files. `options` and `environment` are pairs of names and values. The answer is
# `ok`, the names that the site gives to files and the options that it has set. Or else it is
# `error`, and the place and words of a failure.
proc start_site {main extra options environment} {
    set ::options $options
    set ::assigned {}
    array set ::file $::new_file
    array set ::file {child site purpose act}
    new_site_interpreter $environment

    set failure [source_in_site $main]
    if {[dict exists $::assigned extra_siteconfig]} {
        set extra [dict get $::assigned extra_siteconfig value]
    } elseif {"extra_siteconfig" in [get_option locked_configs]} {
        set extra {}
    }
    if {$failure eq ""} {
        set failure [source_in_site $extra]
    }
    if {$failure ne ""} {
        return [linsert $failure 0 error]
    }

    offer_to_site_procedures
    set answer [list ok [join [site_names] \n]]
    dict for {name made} $::assigned {
        lappend answer $name {*}[dict values $made]
    }
    return $answer
}

proc new_site_interpreter {environment} {
    interp create site
    site eval {unset ::env}
    site eval [list array set ::env $environment]
    foreach {name target} {
        getConf get_option setConf set_option lappendConf append_option
        report say_line reportWarning {say_line warning:} reportError {say_line error:}
        reportDebug list
    } {
        interp alias site $name {} {*}$target
    }
}

# Gives the file, the line and the words of a failure, or nothing.
proc source_in_site {path} {
    if {$path eq "" || ![file readable $path]} return
    set ::site_file $path
    set channel [open $path r]
    set text [string trimleft [read $channel] "\xef\xbb\xbf"]
    close $channel
    site eval [list info script $path]
    if {[site eval [list catch $text ::failure ::failure_options]] != 1} return
    return [list $path [site eval {dict get $::failure_options -errorline}] [site eval {set ::failure}]]
}

# From here on the site's procedures run for some file, and can use that file's commands.
proc offer_to_site_procedures {} {
    foreach {name sender} $::commands {
        if {[site eval [list info procs $name]] eq ""} {
            interp alias site $name {} $sender $name
        }
    }
    foreach kind {modulefile modulerc} {
        dict set ::site_commands $kind [site_list ${kind}_extra_cmds]
        dict set ::site_variables $kind [site_list ${kind}_extra_vars]
    }
}

proc site_names {} {
    set names {}
    foreach pairs [concat [dict values $::site_commands] [dict values $::site_variables]] {
        foreach {name meaning} $pairs {
            lappend names $name
        }
    }
    return $names
}

proc site_list {name} {
    if {[site eval [list info exists $name]]} {
        return [site eval [list set $name]]
    }
}

# Gives a file's interpreter what the site has for files of its kind.
proc add_site_extras {child purpose} {
    set kind [expr {$purpose eq "rules" ? "modulerc" : "modulefile"}]
    foreach {name procedure} [dict get $::site_commands $kind] {
        define_command $name
        interp alias $child $name site $procedure
    }
    foreach {name value} [dict get $::site_variables $kind] {
        $child eval [list set ::$name $value]
    }
}

proc get_option {name {otherwise {}}} {
    if {[dict exists $::options $name]} {
        return [dict get $::options $name]
    }
    return $otherwise
}

proc set_option {name value} {
    dict set ::options $name $value
    dict set ::assigned $name [dict create value $value file $::site_file line [line]]
    return
}

proc append_option {name args} {
    set_option $name [concat [get_option $name] $args]
}

proc say_line {args} {
    puts stderr [join $args]
}
