# The traces that watch a modulefile. A trace is on the command itself, so no spelling gets past it.
#
# Each command is harmless, or has a handler here, or else spoils its interpreter.

# These see nothing outside the interpreter, and leave nothing in it but variables. The ensembles
# among them are watched through their subcommands, and the last line is replaced, not traced.
set harmless {
    array binary break case chan concat continue dict error eval expr for foreach format
    global if incr info join lappend lassign lindex linsert list llength lmap lrange lrepeat
    lreplace lreverse lsearch lset lsort namespace regexp regsub return scan set split string
    subst switch tailcall throw uplevel variable while tcl::prefix
    tcl::namespace::children tcl::namespace::current tcl::namespace::exists tcl::namespace::origin
    tcl::namespace::parent tcl::namespace::qualifiers tcl::namespace::tail tcl::namespace::which
    exec exit open package proc puts tcl::chan::puts tcl::chan::names
}

# A command in one of these that is not harmless and has no handler spoils the interpreter.
set watched_namespaces {{} ::oo ::tcl ::tcl::chan ::tcl::namespace ::tcl::unsupported}

# Each handler, and then the prefix and the names of the commands that it watches.
set watched_commands {
    enter_catch {} {catch try}
    append_to_variable {} append
    unset_variables {} unset
    link_variables {} upvar
    link_from_namespace tcl::namespace:: upvar
    catch_up {} {close eof fblocked fcopy flush gets read seek tell}
    catch_up tcl::chan:: {blocked close copy eof flush gets pending read seek tell truncate}
    configure_channel {} {fconfigure tcl::chan::configure}
    reserve {} {encoding fileevent tcl::chan::event tcl::chan::push}
    reserve tcl::encoding:: {dirs system}
    spoil {} {tcl::array::startsearch tcl::mathfunc::srand}
    {reserve_for unlisted} {} cd
    use_events {} {after update vwait}
    {reserve_for program} {} {load socket}
    use_interp {} interp
    {observe unlisted} {} {glob pwd tcl::file::volumes}
    {observe clock} {} {clock time}
    {observe clock} tcl::clock:: {clicks microseconds milliseconds seconds}
    {observe random} {} {pid tcl::mathfunc::rand tcl::info::cmdcount}
    {observe machine} tcl::info:: {
        hostname library loaded nameofexecutable patchlevel sharedlibextension tclversion
    }
    ask_script tcl::info:: script
    include_file {} source
    expand_home tcl::file:: {dirname nativename tail}
    test_file tcl::file:: {
        executable exists isdirectory isfile lstat normalize owned readable readlink size stat
        system type writable
    }
    {test_or_change_file 1} tcl::file:: {atime link mtime}
    {test_or_change_file 2} tcl::file:: attributes
    change_files tcl::file:: {copy delete mkdir rename tempfile}
}

# Works out, from a new interpreter, the handler of each command that needs one.
proc find_handlers {child} {
    set handlers {}
    foreach namespace $::watched_namespaces {
        foreach command [$child eval [list info commands ${namespace}::*]] {
            dict set handlers [string range $command 2 end] spoil
        }
    }
    set handlers [dict remove $handlers file {*}$::harmless]
    foreach {handler prefix names} $::watched_commands {
        foreach name $names {
            dict set handlers $prefix$name $handler
        }
    }
    if {[info commands ::tcl::file::exists] eq ""} {
        dict set handlers file use_file
    }
    return $handlers
}

# The rest are the handlers. Tcl gives each the whole command, and the word `enter`.

proc enter_catch {args} {
    incr ::file(catches)
}

proc leave_catch {args} {
    incr ::file(catches) -1
}

proc observe {effect args} {
    catch_up
    note $effect
}

proc reserve_for {effect args} {
    reserve
    if {$effect eq "program"} {
        ask_list start-program
    } else {
        note $effect
    }
}

proc use_events {args} {
    reserve
    ask_list wait
}

# These commands use an element of an array without reading it, and `env` is filled by reading.
proc append_to_variable {command operation} {
    fill_element [lindex $command 1]
}

proc unset_variables {command operation} {
    foreach name [lrange $command 1 end] {
        fill_element $name
    }
}

proc link_variables {command operation} {
    set pairs [lrange $command 1 end]
    set level 1
    if {[llength $pairs] % 2} {
        set pairs [lassign $pairs level]
    }
    foreach {name link} $pairs {
        fill_element $name $level
    }
}

proc link_from_namespace {command operation} {
    spoil
    foreach word $command {
        if {[string match env(*) $word]} {
            fill_element ::$word
        }
    }
}

# `upvar` can give `env` any name, so an element of any array is read.
proc fill_element {name {level 0}} {
    if {!$::file(in_env) && [string match *(*) $name]} {
        catch {$::file(child) eval [list uplevel $level [list ::tcl::info::exists $name]]}
    }
}

proc configure_channel {command operation} {
    catch_up
    if {[lindex $command 1] in {stdin stdout stderr}} reserve
}

# Nothing watches an interpreter that the file makes, so it counts as another program.
proc use_interp {command operation} {
    spoil
    if {[string match c* [lindex $command 1]]} {
        reserve_for program
    }
}

proc ask_script {command operation} {
    if {[llength $command] == 1 || [lindex $command end] eq "script"} {
        note location
    }
}

proc include_file {command operation} {
    use_path include [lindex $command end]
}

proc expand_home {command operation} {
    if {[string index [lindex $command 1] 0] eq "~"} {
        note user
    }
}

proc test_file {command operation} {
    use_path test [lindex $command 1]
}

# With more than `count` arguments, these set what they otherwise tell.
proc test_or_change_file {count command operation} {
    if {[llength $command] - 1 > $count} {
        change_files $command $operation
    } else {
        test_file $command $operation
    }
}

proc change_files {command operation} {
    set paths {}
    foreach word [lrange $command 1 end] {
        if {[string index $word 0] ne "-"} {
            lappend paths [resolved $word]
        }
    }
    ask_list write {*}$paths
}

# In Tcl 8.5 the subcommands of `file` are not commands of their own.
proc use_file {command operation} {
    set name tcl::file::[lindex $command 1]
    if {[dict exists $::handlers $name]} {
        {*}[dict get $::handlers $name] [lrange $command 1 end] $operation
    }
}

# The trace on reading one of Tcl's own variables.
proc read_fact {array name operation} {
    if {$name eq "user"} {
        note user
    } else {
        note machine
    }
}

proc read_location {args} {
    note location
}

proc use_path {access path} {
    catch_up
    note $access [resolved $path]
}

# The path as rmod must spell it, since `~` and `cd` mean nothing there.
proc resolved {path} {
    if {[string index $path 0] eq "~"} {
        note user
        catch {set path [file nativename $path]}
    }
    if {$::file(undo) ne ""} {
        catch {set path [file join [pwd] $path]}
    }
    return $path
}
