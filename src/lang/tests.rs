//! Holds what is observed of a script to what the script does, however it spells its calls.

use std::io::Write;
use std::path::Path;

use super::test_host::{TestHost, languages};
use super::{Languages, UnsetVariable};
use crate::modulefile::Effect::{self, *};
use crate::modulefile::{Access, Evaluation, Mode, ModuleFile};
use crate::name::ModuleId;

/// Runs a text as the file with the given name.
fn observe(languages: &Languages, name: &str, text: &str) -> Evaluation {
    let source = Ok(text.as_bytes().into());
    let file = ModuleFile::already_read(ModuleId::from_full("a/1"), name.into(), source);
    languages.observe(&file, &mut TestHost::new(Mode::Load))
}

/// Whether Tcl can be run here. If not, it says that a test is skipped.
#[allow(clippy::disallowed_methods)]
pub(super) fn has_tclsh() -> bool {
    if which::which("tclsh").is_ok() {
        return true;
    }
    assert!(std::env::var_os("CI").is_none(), "tclsh is missing");
    // `eprintln!` would be captured, and the skip would go unseen.
    writeln!(std::io::stderr(), "SKIPPED a test of Tcl: tclsh is missing").unwrap();
    false
}

/// The file names, for Lua and for Tcl, of the languages that can be run here.
fn file_names() -> &'static [&'static str] {
    if has_tclsh() {
        &["1.lua", "1"]
    } else {
        &["1.lua"]
    }
}

/// The same deed in Lua and in Tcl, and exactly the effects that it has.
#[rustfmt::skip]
const DEEDS: &[([&str; 2], &[Effect])] = &[
    (["setenv('A', ('io.open'):upper())", "if 1 {setenv A [file join exec clock]}"], &[]),
    (["os.getenv('A')", "info exists env(A)"], &[ReadsVariable]),
    (["local o = os; o['ti' .. 'me']()", "catch \"clock sec\" now"], &[Clock]),
    (["require('math').random()", "expr {rand()}"], &[Randomness]),
    (["io.open('/absent')", "set f file; $f isdir /absent"], &[ReadsFiles]),
    (["pcall(dofile, '/absent')", "catch {::source /absent}"], &[IncludesCode]),
    (["os.remove('/absent')", "tcl::file::delete /absent"], &[WritesFiles]),
    (["io.popen('true'):close()", "close [open |true]"], &[RunsProgram]),
    (["io.input()", "glob -nocomplain /absent/*"], &[ReadsUnlistedFiles]),
    (["posix.getuid()", "set tcl_platform(user)"], &[User]),
    (["posix.uname()", "info hostname"], &[Machine]),
    (["myShellType()", "module-info shell"], &[Effect::Shell]),
    (["myModuleUsrName()", "module-info specified"], &[Command]),
    (["isloaded('b')", "is-loaded b"], &[LoadedModules]),
    (["isAvail('b')", "is-avail b"], &[AvailableModules]),
    (["myFileName()", "set ModulesCurrentModulefile"], &[OwnLocation]),
    (["hierarchyA('a/1', 0)", "info script"], &[OwnLocation]),
    (["is_spider()", "module-info mode"], &[Effect::Mode]),
    (["print('true')", "chan puts true"], &[ShellCode]),
    (["haveDynamicMPATH()", "haveDynamicMPATH"], &[DynamicModulepath]),
];

#[test]
fn each_deed_has_its_own_effect_and_no_other() {
    let languages = languages(Path::new("/absent"));
    for (language, name) in file_names().iter().enumerate() {
        for (texts, expected) in DEEDS {
            let text = texts[language];
            let evaluation = observe(&languages, name, text);
            assert_eq!(evaluation.outcome, Ok(()), "{text}");
            let effects: Vec<_> = evaluation.effects.iter().collect();
            assert_eq!(effects, *expected, "{text}");
        }
    }
}

#[test]
fn a_file_that_fails_still_has_its_variables_and_paths() {
    let languages = languages(Path::new("/absent"));
    let texts = [
        "os.getenv('A'); isDir('/a'); broken()",
        "getenv A; cd /; file exists a; error broken",
    ];
    for (name, text) in file_names().iter().zip(texts) {
        let evaluation = observe(&languages, name, text);
        assert!(evaluation.outcome.is_err());
        assert_eq!(evaluation.effects.variables(), ["A"]);
        let [used] = evaluation.effects.paths() else {
            panic!("{text} used one path");
        };
        assert_eq!(used.path, Path::new("/a"));
        assert_eq!(used.access, Access::Test);
    }
}

#[test]
fn code_that_runs_once_counts_for_every_file_that_uses_it() {
    let site = tempfile::tempdir().unwrap();
    let site_package = "local now = os.time(); function started() return now end";
    std::fs::write(site.path().join("SitePackage.lua"), site_package).unwrap();
    std::fs::write(site.path().join("lucky.lua"), "return math.random(9)").unwrap();
    let languages = languages(site.path());
    let effects = |text| {
        let evaluation = observe(&languages, "1.lua", text);
        evaluation.effects.iter().collect::<Vec<_>>()
    };
    for _ in 0..2 {
        assert_eq!(effects("setenv('A', 'b')"), []);
        assert_eq!(effects("started()"), [IncludesCode, Clock]);
        assert_eq!(effects("require('lucky')"), [IncludesCode, Randomness]);
    }
}

#[test]
fn nothing_is_run_or_written_where_that_is_forbidden() {
    let directory = tempfile::tempdir().unwrap();
    let made = directory.path().join("made");
    let mut languages = languages(Path::new("/absent"));
    languages.forbid_programs();
    let deeds = [
        ["capture('touch MADE')", "exec touch MADE"],
        ["io.open('MADE', 'w')", "open MADE w"],
        ["lfs.mkdir('MADE')", "file mkdir MADE"],
    ];
    for (language, name) in file_names().iter().enumerate() {
        for texts in deeds {
            let text = texts[language].replace("MADE", made.to_str().unwrap());
            let evaluation = observe(&languages, name, &text);
            assert!(evaluation.outcome.is_err(), "{text}");
            assert!(evaluation.effects.has_any(&[RunsProgram, WritesFiles]));
            assert!(!made.exists(), "{text}");
        }
    }
}

#[test]
fn only_a_failure_for_want_of_a_variable_names_it() {
    let languages = languages(Path::new("/absent"));
    let failures = [
        (
            ["setenv('B', os.getenv('A'))", "setenv B $env(A)"],
            Some("A"),
        ),
        (
            [
                "a = os.getenv('A')\nb = a .. '/b'",
                "upvar 0 env e; set b $e(A)/b",
            ],
            Some("A"),
        ),
        (
            ["os.getenv('A')\nsetnev('B', 'b')", "getenv A; setnev B b"],
            None,
        ),
        (
            [
                "os.getenv('A')\nsetenv('B', rooot)",
                "getenv A; setenv B $rooot",
            ],
            None,
        ),
        (
            [
                "os.getenv('A')\nb = rooot .. '/b'",
                "getenv A; set b $table(B)",
            ],
            None,
        ),
        (
            ["os.getenv('A')\nerror('broken')", "getenv A; error broken"],
            None,
        ),
    ];
    for (language, name) in file_names().iter().enumerate() {
        for (texts, expected) in failures {
            let text = texts[language];
            let failure = observe(&languages, name, text).outcome.unwrap_err();
            let unset = failure.cause::<UnsetVariable>();
            assert_eq!(unset.map(|unset| &*unset.name), expected, "{text}");
        }
    }
}
