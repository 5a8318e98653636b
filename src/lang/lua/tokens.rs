//! Finds where Lua's comments, names and strings end, for the code that reads Lua without running it.

use bstr::ByteSlice;

/// What follows any white space and comments, or `None` if a comment is never closed.
pub fn after_blanks(text: &[u8]) -> Option<&[u8]> {
    let mut rest = text.trim_ascii_start();
    while let Some(comment) = rest.strip_prefix(b"--") {
        let after = if bracket_level(comment).is_some() {
            split_long_string(comment)?.1
        } else {
            &comment[comment.find_byteset("\r\n").unwrap_or(comment.len())..]
        };
        rest = after.trim_ascii_start();
    }
    Some(rest)
}

/// The name or keyword that the text starts with, and the rest.
pub fn split_name(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let ends_name = |byte: &u8| !byte.is_ascii_alphanumeric() && *byte != b'_';
    let (name, rest) = text.split_at(text.iter().position(ends_name).unwrap_or(text.len()));
    (!name.first()?.is_ascii_digit()).then_some((name, rest))
}

/// The value of the quoted string that the text starts with, and the rest. It must have no escape.
pub fn split_quoted_string(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let [quote @ (b'"' | b'\''), inside @ ..] = text else {
        return None;
    };
    let end = inside.find_byteset([*quote, b'\\', b'\n'])?;
    (inside[end] == *quote).then(|| (&inside[..end], &inside[end + 1..]))
}

/// The value of the long string, such as `[==[…]==]`, that the text starts with, and the rest.
pub fn split_long_string(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let level = bracket_level(text)?;
    let inside = &text[level + 2..];
    // Lua drops a newline that comes straight after the bracket.
    let inside = inside.strip_prefix(b"\n").unwrap_or(inside);
    let mut rest = inside;
    loop {
        rest = &rest[rest.find_byte(b']')? + 1..];
        let signs = rest.iter().take_while(|byte| **byte == b'=').count();
        if signs == level && rest.get(level) == Some(&b']') {
            let length = inside.len() - rest.len() - 1;
            return Some((&inside[..length], &rest[level + 1..]));
        }
    }
}

/// The number of `=` in an opening long bracket such as `[==[`.
fn bracket_level(text: &[u8]) -> Option<usize> {
    let inside = text.strip_prefix(b"[")?;
    let level = inside.iter().position(|byte| *byte != b'=')?;
    (inside[level] == b'[').then_some(level)
}
