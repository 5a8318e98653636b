//! Has the linker put the code that a load runs in one place. This is a part of the build script.
//!
//! That code is a small part of the program, but is otherwise spread over all of it. The kernel then
//! spends longer on mapping pages than a small load takes. A list that is out of date only costs speed.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

const LIST: &str = "link/load-order.txt";

pub fn keep_load_together(out: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed={LIST}");
    if !takes_scripts(out)? {
        println!(
            "cargo::warning=this linker cannot order functions, so rmod will start more slowly"
        );
        return Ok(());
    }
    let list = fs::read_to_string(LIST)?;
    let patterns = list.lines().filter(|line| !line.starts_with('#'));
    let file = out.join("load-order.ld");
    fs::write(&file, script(patterns))?;
    println!("cargo::rustc-link-arg-bins=-T{}", file.display());
    Ok(())
}

/// A linker script that puts these functions first, and leaves all else as it was.
fn script<'a>(patterns: impl Iterator<Item = &'a str>) -> String {
    // The compiler takes growing a list for unlikely, but every load does it.
    let line = |name| format!("*(.text.{name} .text.unlikely.{name})\n");
    let lines: String = patterns.map(line).collect();
    format!("SECTIONS {{ .text.load : {{\n{lines}}} }} INSERT BEFORE .text;\n")
}

/// Links an empty program as Cargo would. GNU ld and lld take such a script, but gold and mold do not.
fn takes_scripts(out: &Path) -> io::Result<bool> {
    fs::write(out.join("probe.rs"), "fn main() {}")?;
    fs::write(out.join("probe.ld"), script(["main"].into_iter()))?;
    let setting = |name| env::var(name).unwrap_or_default();
    let mut rustc = Command::new(setting("RUSTC"));
    rustc.arg(out.join("probe.rs")).arg("--out-dir").arg(out);
    rustc.args(["--target", &setting("TARGET")]);
    rustc.arg(format!("-Clink-arg=-T{}", out.join("probe.ld").display()));
    rustc.args(setting("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    Ok(rustc.output()?.status.success())
}
