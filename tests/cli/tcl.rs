//! What only Tcl has: the real interpreter's packages and channels, and Environment Modules' own commands.

use crate::support::{Site, program};

fn check(files: &[(&str, &str)], transcript: &str) {
    if program("tclsh").is_some() {
        let site = Site::new(&[]);
        files.iter().for_each(|(name, text)| {
            site.write(&format!("tree/{name}"), format!("#%Module\n{text}"))
        });
        site.check(transcript);
    }
}

#[test]
fn packages_namespaces_and_channels_work_and_no_file_sees_anothers() {
    check(
        &[
            (
                "../lib/pkgIndex.tcl",
                "package ifneeded site 1 [list source $dir/site.tcl]",
            ),
            (
                "../lib/site.tcl",
                "package provide site 1; namespace eval site { proc mark {} { setenv MARK [module-info name] } }",
            ),
            (
                "a/1",
                "package require site; site::mark; set f [open notes w]; puts $f kept; close $f; setenv SELF [file tail [info script]]; continue; setenv NEVER 1",
            ),
            (
                "b/1",
                "set mine 1; proc helper {} {}; set env(PRIVATE) x; setenv CHILD [exec printenv PRIVATE]; exec echo {echo code} >@stdout; chan puts {echo more}",
            ),
            (
                "c/1",
                "setenv CLEAN [list [info exists mine] [info procs helper] [info exists env(PRIVATE)] [namespace exists site] [exec cat]]",
            ),
            ("d/1", "proc setenv {args} {}; rename getenv {}"),
            ("f/1", "conflict e; file mkdir made"),
            (
                "e/1",
                "if {[catch {module load absent}]} { setenv CAUGHT [getenv ABSENT yes] }",
            ),
        ],
        r#"
        $ fails module load a | tail -1
        hint: add its folder to TCLLIBPATH
        $ export TCLLIBPATH=$TREE/../lib; module load a b c d e; show MARK SELF NEVER CHILD CLEAN CAUGHT; cat notes
        code
        more
        MARK=a/1
        SELF=1
        NEVER=<unset>
        CHILD=x
        CLEAN=0 {} 0 0 {}
        CAUGHT=yes
        kept
        $ fails module load f | head -1; ls
        error: cannot load f/1 beside e/1
        notes
        "#,
    );
}

#[test]
fn environment_modules_commands_and_options_act() {
    check(
        &[
            (
                "a/1",
                "remove-path --index LIST 0; remove-path --glob LIST /old*; append-path --duplicates LIST /b; setenv --set-if-undef KEPT no; setenv OWN ~/a:~/b~\nunsetenv GONE later; chdir /; module use -a /more\nsetenv FACTS [list [uname sysname] [versioncmp 1.9 1.10] [module-info specified] [is-avail a] [is-used /more] $ModuleTool]",
            ),
            ("b/1", "module unload a; x-resource x"),
            ("c/1", "variant debug"),
        ],
        r#"
        $ export RMOD_DIALECT=modules LIST=/a:/b:/old1 KEPT=yes GONE=1; module load a; show OWN LIST KEPT GONE FACTS; pwd
        OWN=~/home/a:~/home/b~
        LIST=/b:/b
        KEPT=yes
        GONE=<unset>
        FACTS=Linux -1 a 1 1 Modules
        /
        $ module load b 2>&1; show GONE; fails module load a | head -1; fails module load c
        warning: ~/tree/b/1:2: `x-resource` has no effect here in rmod
        GONE=later
        error: cannot load a/1 beside b/1
        error: ~/tree/c/1:2: `variant`: rmod has no variants
        "#,
    );
}

#[test]
fn rule_files_hide_forbid_tag_and_make_up_modules() {
    check(
        &[
            ("a/1", ""),
            ("a/2", ""),
            ("a/3", ""),
            ("a/4", ""),
            ("tools/b/1", ""),
            ("tools/b/2", ""),
            (
                "a/.modulerc",
                "module-hide --hard a/4\nmodule-hide --soft /3\nmodule-forbid --before 2999-01-01 --message Wait. a/2\nmodule-tag sticky a/1\nmodule-forbid --not-user [module-info username] a/1",
            ),
            ("tools/b/.version", "set v 1\nset ModulesVersion $v"),
            (".template", "setenv MADE [module-info name]"),
            (
                ".modulerc",
                "foreach v {1 2} { module-virtual made/$v .template }",
            ),
            ("../home/.modulerc", "module-alias mine tools/b/2"),
            ("broken/1", ""),
            ("broken/.modulerc", "nonsense"),
        ],
        r#"
        $ export RMOD_DIALECT=modules; pick() { local n; for n; do (module load $n; loaded); done | xargs; }
        $ pick a a/4 a/2 tools mine made broken broken/1
        [a/3] [] [] [tools/b/1] [tools/b/2] [made/2] [] [broken/1]
        $ module load a/1 made/1; show MADE; module purge; loaded; rmod -t avail a/ made | xargs
        MADE=made/1
        [a/1]
        ~/tree: a/ a/1 a/2 made/ made/1 made/2
        "#,
    );
}

#[test]
fn a_helper_that_dies_is_an_error_and_a_modules_libraries_do_not_reach_it() {
    check(
        &[
            ("dies/1", "setenv A 1; exec kill -9 [pid]"),
            ("fine/1", "setenv FINE yes"),
        ],
        r#"
        $ fails module load dies
        error: ~/tree/dies/1: tclsh ended in the middle of this file
        $ echo junk >libtcl8.6.so; LD_LIBRARY_PATH=$HOME TCL_LIBRARY=/absent PATH=/absent module load fine; show FINE
        FINE=yes
        "#,
    );
}
