//! What holds for Lua and Tcl alike: each scenario is written in both, and checked once.

use crate::support::{Site, program};

/// Each module is its name, its Lua and its Tcl.
fn in_both(modules: &[(&str, &str, &str)], others: &[(&str, &str)], transcript: &str) {
    let lua = Site::new(others);
    modules
        .iter()
        .for_each(|(name, text, _)| lua.write(&format!("tree/{name}.lua"), text));
    lua.check(transcript);
    if program("tclsh").is_some() {
        let tcl = Site::new(others);
        modules.iter().for_each(|(name, _, text)| {
            tcl.write(&format!("tree/{name}"), format!("#%Module\n{text}"))
        });
        tcl.check(transcript);
    }
}

#[test]
fn every_kind_of_change_is_undone_even_with_the_file_gone() {
    let lua = r#"
        setenv("CC", "icc"); pushenv("BRUSH", "wide"); unsetenv("OLD")
        prepend_path{"LIST", "/first", priority=10}; prepend_path("LIST", "/b/:~/x"); append_path("FLAGS", "-O2", " ")
        remove_path("LIST", "/c"); prepend_path("MANPATH", "/man")
        set_alias("ll", "ls -l"); set_shell_function("my-tool", 'echo "tool $@"', "echo tool $*")
        complete("bash", "my-tool", "-W 'a b'")"#;
    let tcl = r#"
        setenv CC icc; pushenv BRUSH wide; unsetenv OLD
        prepend-path LIST /first 10; prepend-path LIST /b/ ~/x; append-path -d " " FLAGS -O2
        remove-path LIST /c; prepend-path MANPATH /man
        set-alias ll {ls -l}; set-function my-tool {echo "tool $@"}
        complete bash my-tool {-W 'a b'}"#;
    in_both(
        &[("all/1", lua, tcl)],
        &[],
        r#"
        $ export CC=gcc BRUSH=narrow OLD=1 LIST=/a//:/b:/c:/a// FLAGS=-g; before=$(snapshot)
        $ module load all; show CC BRUSH OLD LIST FLAGS MANPATH; alias; my-tool "a b"; complete -p my-tool
        CC=icc
        BRUSH=wide
        OLD=<unset>
        LIST=/first:/b:~/home/x:/a//:/a//
        FLAGS=-g -O2
        MANPATH=/man:
        alias ll='ls -l'
        tool a b
        complete -W 'a b' my-tool
        $ rm -r $TREE/all; module unload all; diff <(echo "$before") <(snapshot); complete -p | grep my-tool
        "#,
    );
}

#[test]
fn three_languages_mix_in_one_graph_and_see_each_others_variables() {
    in_both(
        &[
            (
                "app/1",
                r#"depends_on("lib"); setenv("APP", os.getenv("LIB") .. "/app" .. capture("printf %s $BASE"))"#,
                "depends-on lib; setenv APP $env(LIB)/app[exec printenv BASE]",
            ),
            (
                "base/2",
                r#"setenv("BASE", "/" .. myModuleFullName())"#,
                "setenv BASE /[module-info name]",
            ),
            ("base/3", "", ""),
        ],
        &[(
            "lib/1.yaml",
            "depends: ['base@:2']\nenv: {set: {LIB: \"${env:BASE}/lib\"}}",
        )],
        r#"
        $ module load app; loaded; show APP
        [base/2:lib/1:app/1]
        APP=/base/2/lib/app/base/2
        $ fails module load base/3 | head -1; module unload app; loaded
        error: cannot load base/3 beside app/1
        []
        "#,
    );
}

#[test]
fn a_module_that_declines_leaves_nothing_and_the_next_is_tried() {
    in_both(
        &[
            (
                "shy/1",
                r#"load("base"); setenv("HALF", "1"); LmodMessage("not here"); LmodBreak()"#,
                "module load base; setenv HALF 1; puts stderr {not here}; break",
            ),
            ("quits/1", "pcall(os.exit, 0)", "catch {exit 0}"),
            ("base/1", "", ""),
            ("other/1", "", ""),
            (
                "either/1",
                r#"try_load("absent", "shy"); depends_on_any("shy", "other")"#,
                "module try-load absent shy; depends-on-any shy other",
            ),
        ],
        &[],
        r#"
        $ fails module load other shy | sed 's| /.*: | |'; fails module load quits | grep -c declines
        not here
        error: shy/1 declines to load
        1
        $ module load other; fails module swap other shy >/dev/null; module purge; module load either; loaded; show HALF
        [other/1:either/1]
        HALF=<unset>
        "#,
    );
}

#[test]
fn what_a_bundle_loads_stays_if_the_user_or_another_module_needs_it() {
    in_both(
        &[
            ("a/1", "", ""),
            ("b/1", "", ""),
            ("c/1", "", ""),
            ("bundle/1", r#"load("a", "b", "c")"#, "module load a b c"),
            ("needs-b/1", r#"depends_on("b")"#, "depends-on b"),
            (
                "guarded/1",
                r#"if not isloaded("a") then load("a") end"#,
                "if {![is-loaded a]} { module load a }",
            ),
            ("always/1", r#"always_load("c")"#, "always-load c"),
        ],
        &[],
        r#"
        $ module load a bundle needs-b; module unload bundle; loaded; module purge
        [a/1:b/1:needs-b/1]
        $ module load guarded always; module unload guarded always; loaded
        [a/1:c/1]
        "#,
    );
}

#[test]
fn a_scripts_requirement_warns_or_under_strict_refuses() {
    in_both(
        &[
            ("lib/1", "", ""),
            ("lib/2", "", ""),
            ("app/1", "\ndepends_on(\"lib/1\")", "depends-on lib/1"),
            ("plugin/1", "\nprereq(\"app\")", "prereq app"),
        ],
        &[],
        r#"
        $ fails module load plugin | sed s/.lua//
        error: app must be loaded first
          plugin/1 needs app   (~/tree/plugin/1:2)
        hint: module load app plugin
        $ module load app; RMOD_STRICT=1 fails module load lib/2 | head -1
        error: cannot load lib/2 beside app/1
        $ module load lib/2 2>&1 | sed s/.lua//
        warning: ~/tree/app/1:2: app/1 needs lib/1, and lib/2 has replaced it
        note: replaced: lib/1 => lib/2
        $ module purge; export RMOD_DIALECT=modules; module load plugin lib/2; loaded; module unload lib/1; loaded
        [lib/1:app/1:plugin/1:lib/2]
        [lib/2]
        $ MODULES_AUTO_HANDLING=0 fails module load plugin | head -1
        error: app must be loaded first
        "#,
    );
}

#[test]
fn unload_code_runs_and_what_the_load_removed_still_comes_back() {
    in_both(
        &[(
            "env/1",
            r#"setenv("A", "1"); remove_path("LIST", "/a")
               execute{cmd="echo in $A", modeA={"load"}}; execute{cmd="echo out", modeA={"unload"}}
               if mode() == "unload" then remove_path("LIST", "/b"); LmodMessage("bye " .. os.getenv("A")) end"#,
            r#"setenv A 1; remove-path LIST /a
               if {[module-info mode load]} { puts stdout {echo in $A} }
               if {[module-info mode remove]} { puts stdout {echo out}; remove-path LIST /b; puts stderr "bye $env(A)" }"#,
        )],
        &[],
        r#"
        $ export LIST=/a:/b:/c; module load env; module unload env 2>&1; show A LIST
        in 1
        bye 1
        out
        A=<unset>
        LIST=/a:/c
        $ module load env; rm -r $TREE/env; module purge 2>said; grep -c 'unloaded all the same' said; show A
        in 1
        1
        A=<unset>
        "#,
    );
}

#[test]
fn a_sourced_script_is_undone_like_any_change() {
    in_both(
        &[(
            "vendor/1",
            r#"source_sh("bash", os.getenv("TREE") .. "/vars.sh 'an arg'")"#,
            "source-sh bash $env(TREE)/vars.sh {an arg}",
        )],
        &[(
            "vars.sh",
            "echo noise; export LIST=/v:$LIST:/w ARG=$1; unset OLD; alias va=vb; vf() { echo from vf; }",
        )],
        r#"
        $ export LIST=/a OLD=1; before=$(snapshot); module load vendor; show LIST ARG OLD; alias; vf
        LIST=/v:/a:/w
        ARG=an arg
        OLD=<unset>
        alias va='vb'
        from vf
        $ module unload vendor; diff <(echo "$before") <(snapshot)
        $ rm $TREE/vars.sh; fails module load vendor | grep -c 'could not source'
        1
        "#,
    );
}

#[test]
fn a_fault_gives_the_line_and_the_chain_and_a_runaway_is_stopped() {
    in_both(
        &[
            ("top/1", "\ndepends_on(\"typo\")", "depends-on typo"),
            (
                "typo/1",
                "\nif true then\n  setenvv(\"A\", \"b\")\nend",
                "if {1} {\n  setenvv A b\n}",
            ),
            (
                "loops/1",
                "while true do pcall(function() while true do end end) end",
                "while 1 { catch { while 1 {} } }",
            ),
            (
                "chatters/1",
                "while true do pcall(setenv, 'A', 'b') end",
                "while 1 { catch { setenv A b } }",
            ),
            (
                "grows/1",
                "local t = {} while true do t[#t + 1] = ('x'):rep(1e7) .. #t end",
                "while 1 { lappend t [string repeat x 10000000] }",
            ),
        ],
        &[],
        r#"
        $ fails module load top | sed 's/.lua//; s/function/command/'
        error: ~/tree/typo/1:3: there is no command `setenvv`
          top/1 needs typo   (~/tree/top/1:2)
        hint: did you mean `setenv`?
        $ for m in loops chatters grows; do fails module load $m; done | grep -o 'endless loop\|of memory\|status.*\|changed.*'
        endless loop
        endless loop
        of memory
        "#,
    );
}

#[test]
fn show_help_and_whatis_run_no_load_code() {
    in_both(
        &[(
            "a/1",
            "whatis('Description: größe'); help('Use it.'); setenv('A', 'b'); if mode() == 'load' then io.open('ran', 'w') end",
            "module-whatis {Description: größe}; proc ModulesHelp {} { puts stderr {Use it.} }; setenv A b; if {[module-info mode load]} { open ran w }",
        )],
        &[],
        r#"
        $ rmod whatis a; rmod help a; rmod show a | grep setenv; rmod spider a | head -2; module --checkSyntax load a; loaded; ls
        a/1: Description: größe
        a/1
        Use it.
        setenv("A","b")
        a/1
          größe
        []
        "#,
    );
}

#[test]
fn files_as_people_save_them_load_like_clean_ones() {
    let site = Site::new(&[]);
    site.write(
        "tree/lua/1.lua",
        b"\xef\xbb\xbf-- caf\xe9\r\nsetenv('LUA', [[a\r\nb\xe9]])\r\n",
    );
    site.write(
        "tree/tcl/1",
        b"\xef\xbb\xbf#%Module\r\n# caf\xe9\r\nsetenv TCL \\\r\n  {a\r\nb\xe9}\r\nproc ModulesHelp {} { broken }",
    );
    ["lua/2.lua~", "lua/#3.lua#", "lua/.4.lua.swp", "tcl/5~"]
        .iter()
        .for_each(|backup| site.write(&format!("tree/{backup}"), "#%Module"));
    site.write("tree/tcl/README", "not a modulefile");
    if program("tclsh").is_some() {
        site.check(
            r#"
            $ module load lua tcl; loaded; [ "$LUA" = $'a\nb\xe9' ] && [ "$TCL" = "$LUA" ] && echo exact
            [lua/1:tcl/1]
            exact
            $ rmod help tcl 2>&1 | head -1; fails module load tcl/README | tail -1
            warning: ~/tree/tcl/1: ModulesHelp: invalid command name "broken"
            hint: ~/tree/tcl/README is no modulefile: one in Tcl starts with `#%Module`, and other names end in .yaml or .lua
            "#,
        );
    }
}

#[test]
fn the_settings_that_sites_rely_on_act() {
    in_both(
        &[
            (
                "a/1.5",
                "prepend_path('LIST', '/x')",
                "prepend-path LIST /x",
            ),
            ("a/2", "", ""),
            ("../more/a/3", "", ""),
            ("f/1", "family('f')", "family f"),
            ("g/1", "family('f')", "family f"),
        ],
        &[],
        r#"
        $ try() { (export "$1"; shift; module "$@" 2>/dev/null; echo $? "$(loaded)" ${LIST-}); }; MODULEPATH=$TREE:$TREE/../more
        $ try X=1 load a; try LMOD_TMOD_FIND_FIRST=yes load a; try LMOD_EXTENDED_DEFAULT=no load a/1
        0 [a/3]
        0 [a/2]
        1 []
        $ try LMOD_AUTO_SWAP=no load f g; try LMOD_DISABLE_SAME_NAME_AUTOSWAP=yes load a/2 a/3; try LMOD_SYSTEM_DEFAULT_MODULES=f:a/2 --initial_load restore
        1 []
        1 []
        0 [f/1:a/2]
        $ try LMOD_EXACT_MATCH=yes load a; try LMOD_EXACT_MATCH=yes load a/2
        1 []
        0 [a/2]
        $ export LIST=/y:/x; try X=1 load a/1; try LMOD_DUPLICATE_PATHS=yes load a/1; try RMOD_DIALECT=modules load a/1
        0 [a/1.5] /x:/y
        0 [a/1.5] /x:/y:/x
        0 [a/1.5] /y:/x
        $ LMOD_QUIET=1 module load f g 2>&1; LMOD_REDIRECT=yes module -t list; module purge
        g/1
        $ ln -s 1.5 $TREE/a/default; module --ignore_cache -D --style en_grouped --spider_timeout=3 load a; loaded; module --latest load a; loaded
        [a/1.5]
        [a/3]
        "#,
    );
}
