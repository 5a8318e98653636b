//! Code for a variable that a shell keeps to itself, and for printing text.
//!
//! Such a variable is not in the environment, so programs see no change.

use super::{Shell, ShellCode};

/// So many lines are printed by one command, which keeps it within the system's limit.
const LINES_PER_COMMAND: usize = 200;

/// The words around a variable's name in one shell's commands.
struct Words {
    /// What stands before the name, and between the name and the value.
    set: [&'static str; 2],
    /// What stands before and after the name.
    unset: [&'static str; 2],
    value: [&'static str; 2],
}

impl Shell {
    fn local_words(self) -> Option<Words> {
        match self {
            Shell::Sh | Shell::Bash | Shell::Zsh | Shell::Ksh => Some(Words {
                set: ["", "="],
                unset: ["unset -v ", ";\n"],
                value: ["\"${", "-}\""],
            }),
            Shell::Fish => Some(Words {
                set: ["set -gu ", " "],
                unset: ["set -e ", ";\n"],
                value: ["\"$", "\""],
            }),
            Shell::Tcsh => Some(Words {
                set: ["set ", " = "],
                unset: ["unset ", ";\n"],
                value: ["$", ":q"],
            }),
            _ => None,
        }
    }

    /// Whether the functions of this file can write code for the shell.
    pub fn has_local_variables(self) -> bool {
        self.local_words().is_some()
    }

    /// Code that sets such a variable.
    pub fn set_local(self, name: &str, value: &[u8]) -> ShellCode {
        let mut code = ShellCode::default();
        if let Some(Words { set, .. }) = self.local_words() {
            let syntax = self.syntax();
            syntax.prepare_to_quote(&mut code, &mut [value].into_iter());
            code.put(&[set[0], name, set[1]]);
            syntax.quote(&mut code, value);
            code.put(&[";\n"]);
        }
        code
    }

    /// Code that unsets such a variable, whether or not it is set.
    pub fn unset_local(self, name: &str) -> ShellCode {
        let mut code = ShellCode::default();
        if let Some(Words { unset, .. }) = self.local_words() {
            code.put(&[unset[0], name, unset[1]]);
        }
        code
    }

    /// Code that runs a program with such a variable as its last argument, and then empties it.
    pub fn command_with_local(self, words: &[&[u8]], name: &str) -> ShellCode {
        let mut code = ShellCode::default();
        if self == Shell::Tcsh {
            code.put(&["if ( ! $?", name, " ) set ", name, ";\n"]);
        }
        let command = self.command(words.iter().copied());
        code.append(command.as_bytes().trim_ascii_end());
        if let Some(Words { value, .. }) = self.local_words() {
            code.put(&[" ", value[0], name, value[1], ";\n"]);
        }
        code.append(self.set_local(name, b"").as_bytes());
        code
    }

    /// Code that prints the text on the shell's own stdout.
    pub fn print(self, text: &str) -> ShellCode {
        let mut code = ShellCode::default();
        let lines: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
        for group in lines.chunks(LINES_PER_COMMAND) {
            let start: [&[u8]; 2] = [b"printf", b"%s\\n"];
            let command = self.command(start.into_iter().chain(group.iter().copied()));
            code.append(command.as_bytes().trim_ascii_end());
            code.put(&[";\n"]);
        }
        code
    }
}
