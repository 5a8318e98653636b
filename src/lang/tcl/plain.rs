//! Tcl with nothing in it but modulefile commands and plain variables, as EasyBuild and most people write it. Starting
//! `tclsh` takes several times as long as loading such files, so they are read here. Any other file is left to it whole.

use bstr::{BString, ByteSlice};

/// A file that is this large, or whose variables make it so, is for Tcl and its limits.
const SIZE_LIMIT: usize = 256 << 10;
/// Tcl gives these a meaning.
const SPECIAL_VARIABLES: [&str; 5] = [
    "env",
    "auto_path",
    "errorInfo",
    "errorCode",
    "ModulesCurrentModulefile",
];

pub struct Command {
    pub line: u32,
    pub words: Vec<BString>,
}

/// The commands other than `set NAME VALUE`, with the variables put in; and what each `set` gave.
pub type Plain = (Vec<Command>, Vec<(BString, BString)>);

pub fn commands(text: &[u8]) -> Option<Plain> {
    let mut reader = Reader {
        rest: text,
        line: 1,
        variables: Vec::new(),
        size: text.len(),
    };
    let mut commands = Vec::with_capacity(32);
    while let Some(command) = reader.command()? {
        match &command.words[..] {
            [set, name, value] if set == "set" && name_length(name) == name.len() => {
                if name.is_empty()
                    || name.starts_with(b"tcl_")
                    || SPECIAL_VARIABLES.iter().any(|special| name == special)
                {
                    return None;
                }
                reader.variables.push((name.clone(), value.clone()));
            }
            _ => commands.push(command),
        }
    }
    Some((commands, reader.variables))
}

fn name_length(text: &[u8]) -> usize {
    text.iter()
        .position(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_')
        .unwrap_or(text.len())
}

struct Reader<'a> {
    rest: &'a [u8],
    line: u32,
    variables: Vec<(BString, BString)>,
    size: usize,
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.iter().filter(|byte| **byte == b'\n').count() as u32;
        self.rest = rest;
        taken
    }

    fn skip(&mut self, blanks: &[u8]) {
        self.take(
            self.rest
                .iter()
                .position(|byte| !blanks.contains(byte))
                .unwrap_or(self.rest.len()),
        );
    }

    /// `Some(None)` at the end.
    fn command(&mut self) -> Option<Option<Command>> {
        loop {
            self.skip(b" \t\n");
            match self.rest.first() {
                None => return Some(None),
                Some(b'#')
                    if self
                        .take(self.rest.find_byte(b'\n').unwrap_or(self.rest.len()))
                        .ends_with(b"\\") =>
                {
                    return None;
                }
                Some(b'#') => {}
                Some(_) => break,
            }
        }
        let (line, mut words) = (self.line, Vec::with_capacity(3));
        while self.rest.first().is_some_and(|next| *next != b'\n') {
            self.size = Some(self.size + size_of::<BString>()).filter(|size| *size < SIZE_LIMIT)?;
            words.push(self.word()?);
            self.rest
                .first()
                .is_none_or(|next| b" \t\n".contains(next))
                .then(|| self.skip(b" \t"))?;
        }
        Some(Some(Command { line, words }))
    }

    fn word(&mut self) -> Option<BString> {
        match self.rest[0] {
            b'{' => {
                let (mut depth, mut at) = (0, 0);
                loop {
                    at += self.rest.get(at..)?.find_byteset(b"{}\\")?;
                    match self.rest[at] {
                        b'\\' => at += Some(1).filter(|_| self.rest.get(at + 1) != Some(&b'\n'))?,
                        b'{' => depth += 1,
                        _ if depth == 1 => return Some(self.take(at + 1)[1..at].into()),
                        _ => depth -= 1,
                    }
                    at += 1;
                }
            }
            b'"' => {
                let length = self.rest[1..].find_byte(b'"')?;
                let inside = &self.take(length + 2)[1..=length];
                self.substituted(inside)
            }
            _ => {
                let word = self.take(
                    self.rest
                        .iter()
                        .position(|byte| *byte <= b' ')
                        .unwrap_or(self.rest.len()),
                );
                self.substituted(
                    Some(word).filter(|word| !word.is_empty() && !word.contains(&b';'))?,
                )
            }
        }
    }

    fn substituted(&mut self, mut text: &[u8]) -> Option<BString> {
        let mut word = Vec::with_capacity(text.len());
        while let Some(at) = text.iter().position(|byte| b"$[\\".contains(byte)) {
            word.extend_from_slice(&text[..at]);
            let after = text[at..].strip_prefix(b"$")?;
            let (name, rest) = match after.strip_prefix(b"{") {
                Some(inside) => inside.split_once_str("}")?,
                // Not an array's element, a namespace, or a name that goes on in another alphabet.
                None => Some(after.split_at(name_length(after))).filter(|(_, rest)| {
                    !rest.starts_with(b"(")
                        && !rest.starts_with(b"::")
                        && rest.first().is_none_or(u8::is_ascii)
                })?,
            };
            let (_, value) = self.variables.iter().rfind(|(known, _)| known == name)?;
            self.size = Some(self.size + value.len() + self.variables.len())
                .filter(|size| *size < SIZE_LIMIT)?;
            word.extend_from_slice(value);
            text = rest;
        }
        word.extend_from_slice(text);
        Some(word.into())
    }
}

/// Here `tclsh` prints each command's words, and what `set` has done by then.
#[test]
#[allow(clippy::disallowed_methods, clippy::print_stderr)]
fn fuzz_agrees_with_tclsh() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};
    const ECHO: &str = "fconfigure stdin -translation binary; fconfigure stdout -translation binary -buffering line
        proc note args { append ::said [join [lmap word $args { binary encode hex $word }] ,] {;} }
        set child [interp create -safe]
        foreach name [$child eval {info commands}] { $child hide $name }
        $child expose set; $child alias unknown note
        while {[gets stdin text] >= 0} { set said {}; catch {$child eval [binary decode hex $text]}; puts $said }\n";
    let script = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&script, ECHO).unwrap();
    let Ok(mut tcl) = Command::new("tclsh")
        .arg(script.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
    else {
        assert!(std::env::var_os("CI").is_none(), "tclsh is missing");
        return writeln!(
            std::io::stderr(),
            "SKIPPED fuzz_agrees_with_tclsh: tclsh is missing"
        )
        .unwrap();
    };
    let (mut input, mut output) = (
        tcl.stdin.take().unwrap(),
        BufReader::new(tcl.stdout.take().unwrap()).lines(),
    );
    let hex = |bytes: &[u8]| {
        bytes
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>()
    };
    let sample = b"#%Module\nset root /a\nset b {x {y} \\} $z}\n\n  # c\nsetenv\tA \"$root/b c${b}\"\nprepend-path P $root/bin:${root}x {}\n";
    crate::fuzz::run(&[sample, b"a \"b\nc\" d\"e {f\n}"], 10_000, |text| {
        let is_passed_on = |command: &self::Command| {
            command.words[0]
                .iter()
                .all(|byte| byte.is_ascii_alphabetic() || *byte == b'-')
                && command.words[0] != "set"
        };
        let Some((ours, _)) = commands(text).filter(|(all, _)| all.iter().all(is_passed_on)) else {
            return false;
        };
        writeln!(input, "{}", hex(text)).unwrap();
        let ours: String = ours
            .iter()
            .map(|command| {
                command
                    .words
                    .iter()
                    .map(|word| hex(word))
                    .collect::<Vec<_>>()
                    .join(",")
                    + ";"
            })
            .collect();
        assert_eq!(ours, output.next().unwrap().unwrap());
        true
    });
    drop(input);
    tcl.wait().unwrap();
}
