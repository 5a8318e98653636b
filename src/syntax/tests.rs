//! Each test lists scripts that must get one verdict, however they are spelled.

use super::{Analysis, Concern, Language, analyse};
use crate::modulefile::Effect;

#[track_caller]
fn assert_all(language: Language, scripts: &[&str], holds: impl Fn(&Analysis) -> bool) {
    for script in scripts {
        let analysis = analyse(language, script.as_bytes());
        assert!(holds(&analysis), "{script}\n{analysis:#?}");
    }
}

fn has_effect(analysis: &Analysis, wanted: Effect) -> bool {
    let is_it =
        |concern: &Concern| matches!(concern, Concern::Effect { effect, .. } if *effect == wanted);
    analysis.concerns.iter().any(is_it)
}

fn is_plain(analysis: &Analysis) -> bool {
    analysis.concerns.is_empty() && !analysis.has_logic && !analysis.tests_loaded_modules
}

#[test]
fn a_tcl_command_is_found_wherever_it_can_run() {
    let scripts = [
        "clock seconds",
        "catch \"clock seconds\" now",
        "catch clock\\ seconds",
        "catch \"\\x63lock seconds\"",
        "{clock} seconds",
        "::clock \\\r\n seconds",
        "setenv A \"at [ clock seconds ]\"",
        "setenv A $table([clock seconds])",
        "if {0} {} elseif {[clock seconds] > 1} {}",
        "if 0 then {} else { set a 1; clock seconds }",
        "switch -- $a { one - two { clock seconds } }",
        "switch -glob $a one {} default {clock seconds}",
        "foreach a {1 2} { while 1 { for {} {\"[clock seconds]\"} {} {} } }",
        "try {} on error {} {} finally { clock seconds }",
        "proc inner {} { clock seconds }; proc outer {} { inner }; outer",
        "# A comment that ends in two backslashes \\\\\nclock seconds",
        "# A comment\rclock seconds",
    ];
    assert_all(Language::Tcl, &scripts, |found| {
        has_effect(found, Effect::Clock)
    });
}

#[test]
fn tcl_that_is_put_together_as_it_runs_is_a_concern() {
    let scripts = [
        "$command seconds",
        "{*}{clock seconds}",
        "catch $code",
        "if 1 \"setenv A $b\"",
        "switch $a $clauses",
        "setenv A [set $name]",
        "lsort -command exec $list",
        "tcl::clock::seconds",
        "proc setenv {name value} {}",
    ];
    assert_all(Language::Tcl, &scripts, |found| {
        has_effect(found, Effect::IncludesCode)
    });
}

#[test]
fn words_that_tcl_does_not_run_are_harmless() {
    let scripts = [
        "setenv A {[exec date]}",
        "setenv A \"run\nexec date; \\[clock seconds\\]\"",
        "setenv A 1 ;# [exec date]",
        "# continued \\\nexec date",
        "module-whatis \"Reads a\nfile with rand() on tcl_platform\"",
        "proc  ModulesHelp  args  { puts stderr \"[file tail x] [see the manual]\" }",
        "if { ![ is-loaded \"a/1\" ] } { module load a/1 }",
        "if {[module-info mode] eq \"load\"} { puts stderr hello }",
    ];
    assert_all(Language::Tcl, &scripts, is_plain);
}

#[test]
fn a_lua_global_is_found_wherever_it_can_run() {
    let scripts = [
        "setenv('A', os.date())",
        "setenv('A', os --[[ gap ]] . date '%Y')",
        "setenv('A', os['time']())",
        "local now = os.time",
        "if false then elseif false then else local t = { [epoch()] = 1 } end",
        "do local os = {} end; os.time()",
        "local s = '--'; os.time()",
        "for i = 1, os.time() do end",
        "function later() return epoch() end",
    ];
    assert_all(Language::Lua, &scripts, |found| {
        has_effect(found, Effect::Clock)
    });
}

#[test]
fn words_that_lua_does_not_run_are_harmless() {
    let scripts = [
        "help([==[ os.time() ]] capture('x') ]==]) -- io.open",
        "local os, package = 'linux', 'a'; setenv('A', os .. package)",
        "tool = { io = 1, capture = 2 }; setenv('A', tool.io)",
        "setenv('A', os['getenv']('B'))",
        "help('one\\\r\ntwo') -- io\r\nsetenv('A', '1')\r\n",
        "if not ( isloaded(\"a/1\") ) then load 'a/1' end",
        "if mode() == 'load' then LmodMessage('hello') end",
    ];
    assert_all(Language::Lua, &scripts, is_plain);
}

#[test]
fn taking_a_value_apart_is_logic() {
    let has_logic = |found: &Analysis| found.concerns.is_empty() && found.has_logic;
    let lua = [
        "local a = os.getenv('A') or 'b'",
        "local a = os.getenv('A'):upper()",
        "local a = ''; local up = a.upper; up(a)",
        "local a = ''; pathJoin = a.upper",
        "repeat local done = true until done",
    ];
    assert_all(Language::Lua, &lua, has_logic);
    let tcl = [
        "if {[is-loaded a] && $env(A)} {}",
        "if $env(A) {}",
        "setenv A $table($env(A))",
        "prepend-path PATH {*}$env(A)",
        "setenv A [file tail $env(A)]",
    ];
    assert_all(Language::Tcl, &tcl, has_logic);
}

#[test]
fn only_a_test_of_the_directory_that_is_added_is_a_directory_test() {
    let is_test = |found: &Analysis| is_plain(found) && found.directory_tests.len() == 1;
    let reads_files = |found: &Analysis| has_effect(found, Effect::ReadsFiles);
    let tcl = [
        "if {[file isdirectory $a/b]} { setenv A \"${a}/b\" }",
        "if [file isdirectory /a] then {\n# why\nappend-path A {/a}; setenv B /a\n}",
    ];
    assert_all(Language::Tcl, &tcl, is_test);
    let tcl = [
        "if {![file isdirectory /a]} { setenv A /a }",
        "if {[file isdirectory /a]} { setenv A /b }",
        "if {[file isdirectory /a]} { setenv A /a } else { setenv A /b }",
    ];
    assert_all(Language::Tcl, &tcl, reads_files);
    let lua =
        ["if (isDir(pathJoin(\"a\",'b'))) then -- why\n setenv('A', pathJoin('a', 'b')); end"];
    assert_all(Language::Lua, &lua, is_test);
    let lua = [
        "if not isDir('/a') then setenv('A', '/a') end",
        "if isDir('/a') then setenv('A', '/b') end",
        "if isDir('/a') then setenv('A', '/a') else setenv('A', '/b') end",
    ];
    assert_all(Language::Lua, &lua, reads_files);
}

#[test]
fn endless_nesting_is_refused_without_exhausting_the_stack() {
    let is_unparsed = |found: &Analysis| found.concerns.contains(&Concern::Syntax);
    let nested = |open: &str, close: &str| open.repeat(2000) + "1" + &close.repeat(2000);
    let tcl = [nested("[", "]"), nested("if 1 {", "}"), nested("$a(", ")")];
    assert_all(
        Language::Tcl,
        &tcl.each_ref().map(String::as_str),
        is_unparsed,
    );
    let lua = format!("a = {}", nested("(", ")"));
    assert_all(Language::Lua, &[&lua], is_unparsed);
}

#[test]
fn fuzz_analysis() {
    let tcl: [&[u8]; 2] = [
        b"proc p {a} { return \"$a(b) ${c} \\x41 [d {*}$e]\" }\nswitch -- $a { b {p 1} }\n# c",
        b"if {[file isdirectory $a]} { setenv A $a }\ntry { expr {1 + [p]} } finally {}",
    ];
    let lua: [&[u8]; 2] = [
        b"local a <const> = {b = 1, [2] = [[c]]}\nfor i, j in ipairs(a) do a.b:c 'd' end",
        b"if isDir(a) then setenv('A', a) end\nif not isloaded('b') then load('b') end",
    ];
    for (language, samples) in [(Language::Tcl, tcl), (Language::Lua, lua)] {
        crate::fuzz::run(&samples, 1000, |input| {
            let analysis = analyse(language, input);
            for test in &analysis.directory_tests {
                assert!(test.opening.end <= test.closing.start && test.closing.end <= input.len());
            }
            !analysis.concerns.contains(&Concern::Syntax)
        });
    }
}
