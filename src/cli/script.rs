//! Reads a script's `module` lines for `check` and `new`, exactly as the real command would.

use std::rc::Rc;

use super::call::Call;
use super::error::Error;
use super::parse::parse;
use crate::env::Environment;
use crate::ops::script::{Grammar, ScriptCommand};

/// rmod's whole command line, with the older tools' spellings.
pub struct RmodGrammar(pub Rc<Environment>);

impl Grammar for RmodGrammar {
    fn read(&self, words: &[String]) -> ScriptCommand {
        let call = match Call::from_script(words, &self.0) {
            Ok(call) => call,
            Err(error) => return ScriptCommand::Invalid(error),
        };
        match parse(&call.words) {
            Ok(parsed) => parsed.in_script(),
            Err(misuse) if misuse.error.use_stderr() => {
                ScriptCommand::Invalid(wrong_usage(&misuse.error).into())
            }
            Err(_) => ScriptCommand::Help,
        }
    }
}

/// clap's message is the complaint, then perhaps a tip, and then the usage, as paragraphs.
fn wrong_usage(error: &clap::Error) -> Error {
    let text = error.to_string();
    let lines = || text.trim_start_matches("error: ").lines().map(str::trim);
    let complaint: Vec<&str> = lines().take_while(|line| !line.is_empty()).collect();
    Error::WrongUsage {
        complaint: complaint.join(" "),
        tip: lines()
            .find_map(|line| line.strip_prefix("tip: "))
            .map(String::from),
    }
}
