//! Reads a plain Lua file, and works out its values.
//!
//! Every function here gives `None` at the first thing that it does not fully understand, faults
//! included. The interpreter then runs the whole file.

use bstr::ByteSlice;

use super::statement::{Action, Call, Guard, Statement, Text, function_names};
use crate::lang::lua::tokens::{after_blanks, split_long_string, split_name, split_quoted_string};
use crate::lang::script::paths;

/// A file that is this large, or whose values make it so, is left to Lua and its limits.
const SIZE_LIMIT: usize = 256 << 10;
/// Lua limits the variables of a file, and the operands of one statement. These are well below that.
const VARIABLE_LIMIT: usize = 100;
const OPERAND_LIMIT: usize = 50;

/// No variable can have one of these names, or else the name has a meaning of its own.
#[rustfmt::skip]
const RESERVED: [&str; 23] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in",
    "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while", "_ENV",
];

/// The statements of a whole file, or `None` if it is not plain.
pub fn read(source: &[u8]) -> Option<Vec<Statement<'_>>> {
    // Lua also counts a carriage return as a line, and changes it in a long string.
    if source.len() > SIZE_LIMIT || source.find_byte(b'\r').is_some() {
        return None;
    }
    let mut reader = Reader {
        rest: after_blanks(source)?,
        counted_from: source,
        line: 1,
        variables: Vec::new(),
        operands: 0,
        size: 0,
    };
    let mut statements = Vec::new();
    while !reader.rest.is_empty() {
        if reader.skip_word("local") {
            reader.assignment()?;
        } else if reader.skip_word("if") {
            statements.extend(reader.conditional()?);
        } else {
            let calls = reader.calls()?;
            statements.push(Statement { guard: None, calls });
        }
    }
    Some(statements)
}

struct Reader<'a> {
    /// The text that is still to be read. It never starts with a blank or a comment.
    rest: &'a [u8],
    /// The text from the last place whose line is known.
    counted_from: &'a [u8],
    /// The line of that place.
    line: u32,
    variables: Vec<(&'a [u8], Text<'a>)>,
    /// How many operands the present call or assignment has had.
    operands: usize,
    /// The length of all the operands so far.
    size: usize,
}

impl<'a> Reader<'a> {
    /// Reads what follows `local`.
    fn assignment(&mut self) -> Option<()> {
        let name = self.name()?;
        let mut taken_names = RESERVED.into_iter().chain(function_names());
        let is_taken = taken_names.any(|taken| taken.as_bytes() == name);
        if is_taken || self.variables.len() == VARIABLE_LIMIT {
            return None;
        }
        self.expect(&["="])?;
        self.operands = 0;
        let value = self.expression()?;
        self.variables.push((name, value));
        Some(())
    }

    /// Reads what follows `if`. It gives no statement for one that does nothing either way.
    fn conditional(&mut self) -> Option<Option<Statement<'a>>> {
        self.operands = 0;
        let guard = if self.skip_word("convertToCanonical") {
            // EasyBuild tests Lmod's version before it names a module's extensions.
            self.expect(&[
                "(",
                "LmodVersion",
                "(",
                ")",
                ")",
                ">=",
                "convertToCanonical",
            ])?;
            self.only_argument()?;
            None
        } else {
            Some(self.guard()?)
        };
        self.skip_word("then").then_some(())?;
        let calls = self.calls()?;
        self.skip_word("end").then_some(())?;
        match guard {
            Some(_) => Some(Some(Statement { guard, calls })),
            None => calls.is_empty().then_some(None),
        }
    }

    fn guard(&mut self) -> Option<Guard<'a>> {
        let is_waived_at_unload = self.skip_word("mode");
        if is_waived_at_unload {
            self.expect(&["(", ")", "==", "\"unload\""])?;
            self.skip_word("or").then_some(())?;
        }
        self.skip_word("not").then_some(())?;
        let is_in_brackets = self.skip("(");
        self.expect(&["isloaded"])?;
        let module = self.only_argument()?;
        if is_in_brackets {
            self.expect(&[")"])?;
        }
        Some(Guard {
            module,
            is_waived_at_unload,
        })
    }

    /// Reads one call or more, and gives those that do something.
    fn calls(&mut self) -> Option<Vec<Call<'a>>> {
        let length = self.rest.len();
        let mut calls = Vec::new();
        while let Some((name, rest)) = split_name(self.rest)
            && let Some(action) = Action::named(name)
        {
            let call = self.call(action, rest)?;
            if action != Action::Describe {
                calls.push(call);
            }
        }
        (self.rest.len() < length).then_some(calls)
    }

    /// Reads a call. `rest` is what follows the function's name.
    fn call(&mut self, action: Action, rest: &'a [u8]) -> Option<Call<'a>> {
        let line = self.line();
        // The bracket must come straight away, so that the call is on the line of the name.
        self.rest = rest.strip_prefix(b" ").unwrap_or(rest);
        self.operands = 0;
        let arguments = self.arguments()?;
        action.arity().contains(&arguments.len()).then_some(Call {
            action,
            arguments,
            line,
        })
    }

    fn only_argument(&mut self) -> Option<Text<'a>> {
        let [only] = self.arguments()?.try_into().ok()?;
        Some(only)
    }

    fn arguments(&mut self) -> Option<Vec<Text<'a>>> {
        self.expect(&["("])?;
        let mut arguments = Vec::with_capacity(2);
        while !self.skip(")") {
            if !arguments.is_empty() {
                self.expect(&[","])?;
            }
            arguments.push(self.expression()?);
        }
        Some(arguments)
    }

    fn expression(&mut self) -> Option<Text<'a>> {
        let mut value = self.operand()?;
        while self.skip("..") {
            value.to_mut().extend_from_slice(&self.operand()?);
        }
        Some(value)
    }

    fn operand(&mut self) -> Option<Text<'a>> {
        self.operands += 1;
        if self.operands > OPERAND_LIMIT {
            return None;
        }
        let string = split_quoted_string(self.rest).or_else(|| split_long_string(self.rest));
        let value = if let Some((value, rest)) = string {
            self.rest = after_blanks(rest)?;
            value.into()
        } else if self.skip_word("pathJoin") {
            let joined = paths::joined(self.arguments()?.iter().map(|part| &**part));
            // A home directory is for the interpreter to put in.
            joined.find_byte(b'~').is_none().then_some(())?;
            paths::tidy_joined(&joined, None).into()
        } else {
            let name = self.name()?;
            let (_, value) = self.variables.iter().rfind(|(known, _)| *known == name)?;
            value.clone()
        };
        self.size += value.len();
        (self.size <= SIZE_LIMIT).then_some(value)
    }

    fn name(&mut self) -> Option<&'a [u8]> {
        let (name, rest) = split_name(self.rest)?;
        self.rest = after_blanks(rest)?;
        Some(name)
    }

    /// Moves past a name or a keyword if it comes next, and says whether it did.
    fn skip_word(&mut self, word: &str) -> bool {
        let is_whole = || split_name(self.rest).is_some_and(|(name, _)| name.len() == word.len());
        self.rest.starts_with(word.as_bytes()) && is_whole() && self.skip(word)
    }

    /// Moves past some text if it comes next, and says whether it did.
    fn skip(&mut self, text: &str) -> bool {
        let after = self.rest.strip_prefix(text.as_bytes());
        let Some(rest) = after.and_then(after_blanks) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn expect(&mut self, texts: &[&str]) -> Option<()> {
        texts.iter().all(|text| self.skip(text)).then_some(())
    }

    fn line(&mut self) -> u32 {
        let passed = &self.counted_from[..self.counted_from.len() - self.rest.len()];
        self.line += passed.iter().filter(|byte| **byte == b'\n').count() as u32;
        self.counted_from = self.rest;
        self.line
    }
}
