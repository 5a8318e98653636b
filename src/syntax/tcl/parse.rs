//! Parses Tcl scripts, lists and expressions, by the rules of the Tcl(n) manual page.
//!
//! Each function takes the text's `origin`: its offset in the file, where it has one.

use bstr::ByteSlice;

use super::scanner::{Scanner, is_name_byte};
use super::tree::{Command, Expression, Part, Quoting, Span, Word};
use crate::syntax::DEPTH_LIMIT;

/// The text breaks Tcl's rules.
#[derive(Debug)]
pub struct SyntaxError;

/// The command of a script that breaks Tcl's rules.
#[derive(Debug)]
pub struct BadCommand {
    /// Where it starts in the file.
    pub offset: Option<usize>,
}

type Parsed<T> = Result<T, SyntaxError>;

/// The commands of a script, up to any error. Tcl would run those before it met the error.
pub fn script(text: &[u8], origin: Option<usize>) -> (Vec<Command>, Result<(), BadCommand>) {
    let mut commands = Vec::new();
    let mut parser = Parser::new(text, origin);
    let outcome = parser.commands(Context::Script, &mut commands);
    let offset = origin.map(|origin| origin + parser.command_start);
    (commands, outcome.map_err(|_| BadCommand { offset }))
}

/// The elements of a list.
pub fn list(text: &[u8], origin: Option<usize>) -> Parsed<Vec<Word>> {
    let mut parser = Parser::new(text, origin);
    let mut elements = Vec::new();
    loop {
        parser.scanner.skip_white_space();
        if parser.scanner.peek().is_none() {
            return Ok(elements);
        }
        elements.push(parser.word(Context::List)?);
    }
}

/// The substitutions and function calls in an expression.
pub fn expression(text: &[u8], origin: Option<usize>) -> Parsed<Expression> {
    let mut parser = Parser::new(text, origin);
    let mut expression = Expression::default();
    while let Some(byte) = parser.scanner.peek() {
        match byte {
            b'$' => expression.operands.extend(parser.variable()?),
            b'[' => expression.operands.push(parser.bracketed()?),
            b'"' => expression.operands.extend(parser.quoted(Context::Script)?),
            b'{' => expression.operands.extend(parser.braced()?),
            b'(' | b')' | b'\\' => parser.scanner.advance(),
            _ if byte.is_ascii_whitespace() => parser.scanner.advance(),
            _ if is_name_byte(byte) => {
                expression.has_operators = true;
                let name = parser.scanner.take_name();
                parser.scanner.skip_white_space();
                if parser.scanner.peek() == Some(b'(') {
                    expression.functions.push(name.into());
                }
            }
            _ => {
                expression.has_operators = true;
                parser.scanner.advance();
            }
        }
    }
    Ok(expression)
}

/// What is being parsed, which decides where a word ends and whether it has substitutions.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Script,
    /// A script between square brackets.
    Brackets,
    List,
}

impl Context {
    fn ends_command(self, byte: u8) -> bool {
        match byte {
            b'\n' | b'\r' => true,
            b';' => self != Context::List,
            b']' => self == Context::Brackets,
            _ => false,
        }
    }

    fn is_word_end(self, scanner: &Scanner) -> bool {
        scanner.is_at_blank() || scanner.peek().is_none_or(|byte| self.ends_command(byte))
    }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    origin: Option<usize>,
    depth: usize,
    /// Where the latest command outside all brackets starts.
    command_start: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a [u8], origin: Option<usize>) -> Self {
        Parser {
            scanner: Scanner::new(text),
            origin,
            depth: 0,
            command_start: 0,
        }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        self.origin.map(|origin| origin + start..origin + end)
    }

    fn expect(&mut self, wanted: &str) -> Parsed<()> {
        self.scanner.take(wanted).then_some(()).ok_or(SyntaxError)
    }

    /// Reads up to the end of the text, or to the bracket that closes it.
    fn commands(&mut self, context: Context, commands: &mut Vec<Command>) -> Parsed<()> {
        loop {
            self.scanner.skip_white_space();
            match self.scanner.peek() {
                None => return Ok(()),
                Some(b']') if context == Context::Brackets => return Ok(()),
                Some(b';') => self.scanner.advance(),
                Some(b'#') => self.scanner.skip_comment(),
                Some(_) => commands.push(self.command(context)?),
            }
        }
    }

    fn command(&mut self, context: Context) -> Parsed<Command> {
        let start = self.scanner.position();
        if context == Context::Script {
            self.command_start = start;
        }
        let mut words = Vec::new();
        while !context.is_word_end(&self.scanner) {
            words.push(self.word(context)?);
            self.scanner.skip_blanks();
        }
        let span = self.span(start, self.scanner.position());
        Ok(Command { words, span })
    }

    fn word(&mut self, context: Context) -> Parsed<Word> {
        let is_expanded = context != Context::List && self.take_expansion(context);
        let start = self.scanner.position();
        let (quoting, parts) = match self.scanner.peek() {
            Some(b'{') => (Quoting::Braces, self.braced()?),
            Some(b'"') => (Quoting::Quotes, self.quoted(context)?),
            _ => {
                let is_end = |scanner: &Scanner| context.is_word_end(scanner);
                (Quoting::None, self.parts(context, &is_end)?)
            }
        };
        if !context.is_word_end(&self.scanner) {
            return Err(SyntaxError);
        }
        let margin = usize::from(quoting != Quoting::None);
        Ok(Word {
            parts,
            quoting,
            is_expanded,
            content: self.span(start + margin, self.scanner.position() - margin),
        })
    }

    /// `{*}` expands the word that it touches. Alone, it is the word `*`.
    fn take_expansion(&mut self, context: Context) -> bool {
        let mut ahead = self.scanner;
        let is_expansion = ahead.take("{*}") && !context.is_word_end(&ahead);
        if is_expansion {
            self.scanner = ahead;
        }
        is_expansion
    }

    fn braced(&mut self) -> Parsed<Vec<Part>> {
        let text = self.scanner.take_braced().ok_or(SyntaxError)?;
        Ok(vec![Part::Text(text.into())])
    }

    fn quoted(&mut self, context: Context) -> Parsed<Vec<Part>> {
        self.expect("\"")?;
        let parts = self.parts(context, &|scanner| scanner.peek() == Some(b'"'))?;
        self.expect("\"")?;
        Ok(parts)
    }

    /// Reads text and substitutions, up to the end of the text or a place where `is_end` holds.
    fn parts(&mut self, context: Context, is_end: &dyn Fn(&Scanner) -> bool) -> Parsed<Vec<Part>> {
        self.depth += 1;
        if self.depth > DEPTH_LIMIT {
            return Err(SyntaxError);
        }
        let substitutes = context != Context::List;
        let mut parts = Vec::new();
        while let Some(byte) = self.scanner.peek()
            && !is_end(&self.scanner)
        {
            match byte {
                b'[' if substitutes => parts.push(self.bracketed()?),
                b'$' if substitutes => match self.variable()? {
                    Some(variable) => parts.push(variable),
                    None => push_text(&mut parts, b"$"),
                },
                b'\\' => push_text(&mut parts, &self.scanner.take_escape()),
                _ => {
                    push_text(&mut parts, &[byte]);
                    self.scanner.advance();
                }
            }
        }
        self.depth -= 1;
        Ok(parts)
    }

    fn bracketed(&mut self) -> Parsed<Part> {
        self.expect("[")?;
        let mut commands = Vec::new();
        self.commands(Context::Brackets, &mut commands)?;
        self.expect("]")?;
        Ok(Part::Script(commands))
    }

    /// Reads a `$` and what follows it. Gives `None` if that is no variable.
    fn variable(&mut self) -> Parsed<Option<Part>> {
        self.expect("$")?;
        if self.scanner.take("{") {
            let name = self.scanner.take_while(|byte| byte != b'}').into();
            self.expect("}")?;
            return Ok(Some(Part::Variable { name, index: None }));
        }
        let name = self.scanner.take_name().as_bstr().to_owned();
        let mut index = None;
        if self.scanner.take("(") {
            let is_end = |scanner: &Scanner| scanner.peek() == Some(b')');
            index = Some(self.parts(Context::Script, &is_end)?);
            self.expect(")")?;
        } else if name.is_empty() {
            return Ok(None);
        }
        Ok(Some(Part::Variable { name, index }))
    }
}

fn push_text(parts: &mut Vec<Part>, text: &[u8]) {
    match parts.last_mut() {
        Some(Part::Text(earlier)) => earlier.extend_from_slice(text),
        _ => parts.push(Part::Text(text.into())),
    }
}
