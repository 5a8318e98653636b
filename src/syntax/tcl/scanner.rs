//! Moves through the bytes of Tcl code: white space, comments, names, braces and escapes.
//!
//! Tcl's `source` reads a carriage return as the end of a line, and so does this.

/// A position in a piece of Tcl code.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    text: &'a [u8],
    position: usize,
}

/// Whether the byte can be in the name of a variable that is written without braces.
pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c)
}

impl<'a> Scanner<'a> {
    /// A scanner at the start of `text`.
    pub fn new(text: &'a [u8]) -> Self {
        Scanner { text, position: 0 }
    }

    /// How many bytes have been read.
    pub fn position(&self) -> usize {
        self.position
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.position..]
    }

    /// The next byte, which stays unread.
    pub fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    /// Moves past one byte, unless the text has ended.
    pub fn advance(&mut self) {
        self.position = self.text.len().min(self.position + 1);
    }

    /// Moves past `wanted` if it comes next, and says whether it did.
    pub fn take(&mut self, wanted: &str) -> bool {
        let is_next = self.rest().starts_with(wanted.as_bytes());
        if is_next {
            self.position += wanted.len();
        }
        is_next
    }

    /// Reads bytes for as long as they are wanted.
    pub fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let start = self.position;
        while self.peek().is_some_and(&is_wanted) {
            self.advance();
        }
        &self.text[start..self.position]
    }

    /// Moves past a backslash at the end of a line, and the indentation of the next line.
    fn take_continuation(&mut self) -> bool {
        let is_continued = self.take("\\\r\n") || self.take("\\\n") || self.take("\\\r");
        if is_continued {
            self.take_while(|byte| byte == b' ' || byte == b'\t');
        }
        is_continued
    }

    /// Whether what comes next separates two words of one command.
    pub fn is_at_blank(&self) -> bool {
        matches!(self.rest(), [b'\\', b'\n' | b'\r', ..]) || self.peek().is_some_and(is_blank)
    }

    /// Moves to the next word of a command, or to the command's end.
    pub fn skip_blanks(&mut self) {
        while self.is_at_blank() {
            if !self.take_continuation() {
                self.advance();
            }
        }
    }

    /// Moves past blanks and the ends of lines.
    pub fn skip_white_space(&mut self) {
        self.skip_blanks();
        while self.take("\n") || self.take("\r") {
            self.skip_blanks();
        }
    }

    /// Moves to the end of a comment, which a backslash can carry on to the next line.
    pub fn skip_comment(&mut self) {
        while let Some(byte) = self.peek() {
            match byte {
                b'\n' | b'\r' => return,
                b'\\' => {
                    self.take_escape();
                }
                _ => self.advance(),
            }
        }
    }

    /// Reads a name, which may have namespaces in it.
    pub fn take_name(&mut self) -> &'a [u8] {
        let start = self.position;
        self.take_while(is_name_byte);
        while self.take("::") {
            self.take_while(|byte| byte == b':');
            self.take_while(is_name_byte);
        }
        &self.text[start..self.position]
    }

    /// Reads from an opening brace to the one that closes it, and gives what lies between them.
    pub fn take_braced(&mut self) -> Option<&'a [u8]> {
        self.advance();
        let start = self.position;
        let mut depth = 1_usize;
        while depth > 0 {
            match self.peek()? {
                b'{' => depth += 1,
                b'}' => depth -= 1,
                b'\\' => self.advance(),
                _ => {}
            }
            self.advance();
        }
        Some(&self.text[start..self.position - 1])
    }

    /// Reads a backslash and what follows it, and gives the text that they stand for.
    pub fn take_escape(&mut self) -> Vec<u8> {
        if self.take_continuation() {
            return vec![b' '];
        }
        self.advance();
        if let Some(character) = self.take_character_code(8, 3) {
            return character;
        }
        let letter = self.peek().unwrap_or(b'\\');
        self.advance();
        let by_code = match letter {
            b'x' => self.take_character_code(16, 2),
            b'u' => self.take_character_code(16, 4),
            b'U' => self.take_character_code(16, 8),
            _ => None,
        };
        let by_letter = match letter {
            b'a' => 0x07,
            b'b' => 0x08,
            b'f' => 0x0c,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'v' => 0x0b,
            other => other,
        };
        by_code.unwrap_or_else(|| vec![by_letter])
    }

    /// Reads the digits of a character's code, and gives the character as UTF-8.
    fn take_character_code(&mut self, radix: u32, most_digits: usize) -> Option<Vec<u8>> {
        let mut code = None;
        for _ in 0..most_digits {
            let next = self.peek().map(char::from);
            let Some(digit) = next.and_then(|next| next.to_digit(radix)) else {
                break;
            };
            code = Some(code.unwrap_or(0) * radix + digit);
            self.advance();
        }
        let character = char::from_u32(code?).unwrap_or(char::REPLACEMENT_CHARACTER);
        Some(character.to_string().into_bytes())
    }
}
