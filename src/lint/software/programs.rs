//! Finds the programs in a directory, and the interpreter that a script lacks.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

/// The kernel reads no more of a script's first line than this.
const LONGEST_FIRST_LINE: u64 = 256;

/// The executable files in a directory, in order.
pub fn programs_in(directory: &Path) -> Vec<PathBuf> {
    let entries = directory.read_dir().into_iter().flatten().flatten();
    let mut programs: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    programs.retain(|path| is_program(path));
    programs.sort();
    programs
}

/// The interpreter that a script names, if it is not to be found with these entries on PATH.
pub fn missing_interpreter(script: &Path, path: &[String]) -> Option<String> {
    let mut start = Vec::new();
    let mut file = File::open(script).ok()?.take(LONGEST_FIRST_LINE);
    file.read_to_end(&mut start).ok()?;
    // To the kernel, a carriage return is a part of the last word.
    let line = start.strip_prefix(b"#!")?.split_str("\n").next()?;
    let line = line.to_str_lossy();
    let mut words = line.split([' ', '\t']).filter(|word| !word.is_empty());

    let interpreter = words.next()?;
    if !is_program(Path::new(interpreter)) {
        return Some(interpreter.to_owned());
    }
    if !interpreter.ends_with("/env") {
        return None;
    }
    let command = words.find(|word| *word != "-S" && !word.contains('='))?;
    let has_command = |directory: &String| is_program(&Path::new(directory).join(command));
    // Any other option of `env` may change where it looks.
    let is_found = command.starts_with('-') || path.iter().any(has_command);
    (!is_found).then(|| command.to_owned())
}

fn is_program(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|found| found.is_file() && found.mode() & 0o111 != 0)
}
