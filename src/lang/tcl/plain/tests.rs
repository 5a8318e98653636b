//! Holds the plain reader to the results of the real `tclsh`.

#![allow(clippy::disallowed_methods, clippy::print_stderr)]

use std::io::{BufRead, BufReader, Write};
use std::process::{self, Stdio};

use super::{Command, parse};

/// For each script on stdin, prints the words of every command but `set`. All is in hexadecimal.
const ECHO: &str = "
    fconfigure stdin -translation binary
    fconfigure stdout -translation binary -buffering line
    proc note args { append ::said [join [lmap word $args { binary encode hex $word }] ,] {;} }
    set child [interp create -safe]
    foreach name [$child eval {info commands}] { $child hide $name }
    $child expose set
    $child alias unknown note
    while {[gets stdin text] >= 0} {
        set said {}
        catch {$child eval [binary decode hex $text]}
        puts $said
    }
";

const SAMPLES: [&[u8]; 2] = [
    b"#%Module\nset root /a\nset b {x {y} \\} $z}\n\n  # c\nsetenv\tA \"$root/b c${b}\"\n\
      prepend-path P $root/bin:${root}x {}\n",
    b"a \"b\nc\" d\"e {f\n}",
];

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn as_echoed(command: &Command) -> String {
    let words: Vec<_> = command.words.iter().map(|word| hex(word)).collect();
    words.join(",") + ";"
}

/// Whether `ECHO` would take the command for one that it does not know.
fn is_echoed(command: &Command) -> bool {
    let name = &command.words[0];
    let is_plain = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b'-';
    name != "set" && name.iter().all(is_plain)
}

#[test]
fn fuzz_agrees_with_tclsh() {
    let script = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&script, ECHO).unwrap();
    let started = process::Command::new("tclsh")
        .arg(script.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn();
    let Ok(mut tclsh) = started else {
        assert!(std::env::var_os("CI").is_none(), "tclsh is missing");
        // `eprintln!` would be captured, and the skip would go unseen.
        let notice = "SKIPPED fuzz_agrees_with_tclsh: tclsh is missing";
        writeln!(std::io::stderr(), "{notice}").unwrap();
        return;
    };
    let mut input = tclsh.stdin.take().unwrap();
    let mut output = BufReader::new(tclsh.stdout.take().unwrap()).lines();
    crate::fuzz::run(&SAMPLES, 10_000, |text| {
        let Some(parsed) = parse(text) else {
            return false;
        };
        if !parsed.commands.iter().all(is_echoed) {
            return false;
        }
        writeln!(input, "{}", hex(text)).unwrap();
        let ours: String = parsed.commands.iter().map(as_echoed).collect();
        assert_eq!(ours, output.next().unwrap().unwrap());
        true
    });
    drop(input);
    tclsh.wait().unwrap();
}
