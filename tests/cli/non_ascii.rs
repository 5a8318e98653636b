//! Text that is not ASCII arrives whole in every shell, at any offset and in any locale.
//!
//! A shell reads its input in blocks, so each sample is long enough to cross the end of one.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use bstr::ByteSlice;

use crate::shells::{Shell, shells};
use crate::support::Site;

const LOCALES: [&str; 2] = ["C", "C.UTF-8"];

/// Valid UTF-8, Latin-1 and characters that are cut short, among text that must not be run.
fn hostile_value() -> Vec<u8> {
    let unit =
        b"Universit\xc3\xa9;>ran caf\xe9;>ran \xe6\x97\xa5\xe6\x97'\xf0\x9f\x98\x80\\\xff$(>ran)";
    unit.repeat(1500)
}

/// More different characters than fit in one block.
fn many_characters() -> Vec<u8> {
    let text: String = ('\u{4e00}'..'\u{5400}').collect();
    text.into_bytes()
}

/// Runs a script after `rmod init`, with `input` in the variable `IN`, and gives what it printed.
fn run(site: &Site, shell: &Shell, locale: &str, input: &[u8], script: &str) -> Vec<u8> {
    let mut command = site.script(&shell.path, &format!("{}\n{script}\n", shell.init));
    command.env("LANG", locale);
    command.env("IN", OsStr::from_bytes(input));
    let output = command.output().unwrap();
    assert!(
        !site.path("home/ran").exists(),
        "{} ran a value",
        shell.name
    );
    output.stdout
}

#[track_caller]
fn assert_same(got: &[u8], expected: &[u8], context: &str) {
    let got = got.strip_suffix(b"\n").unwrap_or(got);
    let agreed = got.iter().zip(expected).take_while(|(a, b)| a == b).count();
    let rest = &got[agreed..got.len().min(agreed + 40)];
    assert!(
        got == expected,
        "{context}: after {agreed} bytes came {:?}",
        rest.as_bstr()
    );
}

fn tcsh() -> Option<Shell> {
    shells().into_iter().find(|shell| shell.name == "tcsh")
}

#[test]
fn a_long_value_arrives_whole() {
    for value in [hostile_value(), many_characters()] {
        let escaped: String = value.iter().map(|byte| format!("\\{byte:03}")).collect();
        let site = Site::new(&[("long.lua", &format!("setenv('OUT', '{escaped}')"))]);
        for shell in shells() {
            for locale in LOCALES {
                let script = "module load long\n/usr/bin/printenv OUT";
                let got = run(&site, &shell, locale, b"", script);
                assert_same(&got, &value, &format!("{} in {locale}", shell.name));
            }
        }
    }
}

#[test]
fn tcsh_gets_a_value_whole_from_a_module_that_changes_the_locale() {
    let Some(tcsh) = tcsh() else { return };
    for (from, to) in [("C", "C.UTF-8"), ("C.UTF-8", "C")] {
        let file = format!("setenv('LC_ALL', '{to}')\nsetenv('OUT', os.getenv('IN'))");
        let site = Site::new(&[("copy.lua", &file)]);
        let script = "module load copy\n/usr/bin/printenv OUT";
        let got = run(&site, &tcsh, from, &hostile_value(), script);
        assert_same(&got, &hostile_value(), &format!("from {from} to {to}"));
    }
}

#[test]
fn tcsh_gets_a_value_whole_through_eval() {
    let Some(tcsh) = tcsh() else { return };
    let site = Site::new(&[("copy.yaml", "env: {set: {OUT: \"${env:IN}\"}}")]);
    for locale in LOCALES {
        let script = "eval \"`rmod --shell tcsh load copy`\"\n/usr/bin/printenv OUT";
        let got = run(&site, &tcsh, locale, &hostile_value(), script);
        assert_same(&got, &hostile_value(), locale);
    }
}

#[test]
fn tcsh_gets_a_long_alias_whole() {
    let Some(tcsh) = tcsh() else { return };
    let text = "é".repeat(5000);
    let site = Site::new(&[("a.yaml", &format!("aliases: {{say: /bin/echo {text}}}"))]);
    for locale in LOCALES {
        let got = run(&site, &tcsh, locale, b"", "module load a\nsay");
        assert_same(&got, text.as_bytes(), locale);
    }
}

#[test]
fn tcsh_runs_a_long_command_line_as_it_was_typed() {
    let Some(tcsh) = tcsh() else { return };
    let site = Site::new(&[("a.yaml", "")]);
    let word = "é;>ran ".repeat(2000);
    for locale in LOCALES {
        let script = "module run a -- /bin/echo $IN:q";
        let got = run(&site, &tcsh, locale, word.as_bytes(), script);
        assert_same(&got, word.as_bytes(), locale);
    }
}

#[test]
fn tcsh_runs_a_modules_code_whole_wherever_it_falls() {
    let Some(tcsh) = tcsh() else { return };
    let text = "é".repeat(1500);
    let file = format!(
        "setenv('OUT', os.getenv('IN'))\nexecute{{cmd = '/bin/echo {text}', modeA = {{'load'}}}}"
    );
    let site = Site::new(&[("a.lua", &file)]);
    for length in [0, 1000, 2000, 3000] {
        let got = run(&site, &tcsh, "C", &b"x".repeat(length), "module load a");
        assert_same(&got, text.as_bytes(), &format!("after {length} bytes"));
    }
}

#[test]
fn tcsh_sees_characters_and_not_bytes_in_a_utf8_locale() {
    let Some(tcsh) = tcsh() else { return };
    let site = Site::new(&[("a.yaml", "env: {set: {CITY: Liège}}")]);
    let script = "module load a\nif ( $CITY == Liège ) echo same";
    assert_same(&run(&site, &tcsh, "C.UTF-8", b"", script), b"same", "");
}
