//! Values that are hard to quote arrive byte for byte, in every shell and in Python and JSON.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use bstr::{BStr, ByteSlice};

use super::{shells, variables};
use crate::support::{RMOD, Site, program};

const HARD_TEXTS: &[&str] = &[
    "",
    " ",
    "  two  spaces  ",
    "'",
    "''",
    "it's",
    "\"",
    "\\",
    "\\\\",
    "ends in \\",
    "\\n",
    "\\'",
    "$HOME ${HOME}",
    "$(touch ran) `touch ran`",
    "!",
    "!! !$ a!b \\!",
    "^a^b",
    "\n",
    "a\n\nb\n",
    "\\\n",
    "\t\r",
    "=ls",
    "~",
    "~root",
    "* ? [a] {a,b}",
    "# x",
    "a;b&c|d>e<f",
    "-n",
    "%self",
    "größe 日本",
    "; }",
];

/// The hard texts, bytes that are not UTF-8, and one value of about 100 kB.
fn hard_values() -> Vec<Vec<u8>> {
    let mut values: Vec<Vec<u8>> = HARD_TEXTS.iter().copied().map(Vec::from).collect();
    values.extend([
        b"caf\xe9".to_vec(),
        b"\xc3'\xff\\".to_vec(),
        (1..=255).collect(),
        b"a'!\"$ \\x\n".repeat(11_200),
    ]);
    values
}

/// The hard values as the variables `IN_0`, `IN_1` and so on. They reach rmod through no shell code.
fn inputs() -> impl Iterator<Item = (String, OsString)> {
    let numbered = hard_values().into_iter().enumerate();
    numbered.map(|(number, value)| (format!("IN_{number}"), OsString::from_vec(value)))
}

/// A site whose module `copy` copies each `IN_n` to `OUT_n`.
fn copying_site() -> Site {
    let mut modulefile = String::from("env:\n  set:\n");
    for number in 0..hard_values().len() {
        modulefile += &format!("    OUT_{number}: ${{env:IN_{number}}}\n");
    }
    Site::new(&[("copy.yaml", &modulefile)])
}

/// A copying site whose file `code` holds what rmod printed for these arguments.
fn site_with_code(arguments: &[&str]) -> Site {
    let site = copying_site();
    let mut rmod = site.command(RMOD);
    let output = rmod.args(arguments).envs(inputs()).output().unwrap();
    site.write("home/code", output.stdout);
    site
}

/// Checks each `OUT_n` in the output of `env -0`.
#[track_caller]
fn assert_arrived(listing: &[u8], reader: &str) {
    let found = variables(listing);
    for (number, value) in hard_values().iter().enumerate() {
        let arrived = found.get(format!("OUT_{number}").as_bytes());
        assert!(
            arrived.is_some_and(|arrived| arrived == value),
            "{reader}: {:?} became {:?}",
            start_of(value),
            arrived.map(|arrived| start_of(arrived))
        );
    }
}

fn start_of(value: &[u8]) -> &BStr {
    value[..value.len().min(300)].as_bstr()
}

#[test]
fn every_value_arrives_byte_for_byte() {
    for shell in shells() {
        let read_code = match shell.name {
            "fish" | "tcsh" => "source code",
            "zsh" => r#"setopt rc_quotes; eval "$(cat code)""#,
            _ => r#"eval "$(cat code)""#,
        };
        for locale in ["C", "C.UTF-8"] {
            let site = site_with_code(&["--shell", shell.name, "load", "copy"]);
            let mut script = site.script(&shell.path, &format!("{read_code}\nenv -0\n"));
            let output = script.env("LANG", locale).output().unwrap();

            let reader = format!("{} in {locale}: {}", shell.name, output.stderr.as_bstr());
            assert_arrived(&output.stdout, &reader);
            assert!(!site.path("home/ran").exists(), "{reader}: a value ran");
        }
    }
}

#[test]
fn module_carries_hard_values_and_unload_takes_them_back() {
    for shell in shells() {
        let site = copying_site();
        let script = shell.with_init(&[
            "env -0 > before",
            "module load copy",
            "env -0 > during",
            "module unload copy",
            "env -0",
        ]);
        let mut script = site.script(&shell.path, &script);
        let after = script.envs(inputs()).output().unwrap().stdout;

        let before = std::fs::read(site.path("home/before")).unwrap();
        let during = std::fs::read(site.path("home/during")).unwrap();
        assert_arrived(&during, shell.name);
        // `assert_eq!` would print the long value.
        assert!(variables(&before) == variables(&after), "{}", shell.name);
    }
}

#[test]
fn python_and_json_carry_the_same_values() {
    let Some(python) = program("python3") else {
        return;
    };
    for format in ["python", "json"] {
        let site = site_with_code(&["load", "copy", "--shell", format]);
        let mut script = site.script(&python, include_str!("read_code.py"));
        let output = script.arg(format).output().unwrap();
        assert_arrived(&output.stdout, format);
    }
}
