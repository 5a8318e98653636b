//! Makes text from a modulefile or a file name safe to print: a terminal obeys nothing in it.

use std::borrow::Cow;

/// What starts a terminal's control sequence.
const CONTROL_SEQUENCE: &str = "\x1b[";

/// Whether output may be in colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    On,
    Off,
}

/// The text with each control character written as an escape, apart from newlines and tabs.
pub fn printable(text: &str) -> Cow<'_, str> {
    // Every control character has one of these bytes, and looking for them is much quicker.
    let may_be_unsafe = text
        .bytes()
        .any(|byte| byte < 0x20 || byte == 0x7f || byte == 0xc2);
    if !may_be_unsafe || !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::new();
    for character in text.replace("\r\n", "\n").chars() {
        if is_unsafe(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    Cow::Owned(safe)
}

/// Like [`printable`], for what a modulefile prints. Its colour codes are harmless, so they are
/// kept where there is colour, and dropped where there is none.
pub fn printable_with_colours(text: &str, colour: Colour) -> String {
    let mut pieces = text.split(CONTROL_SEQUENCE);
    let mut safe = printable(pieces.next().unwrap_or_default()).into_owned();
    for piece in pieces {
        match piece.split_once('m') {
            Some((code, rest)) if is_colour_code(code) => {
                if colour == Colour::On {
                    safe.push_str(&format!("{CONTROL_SEQUENCE}{code}m"));
                }
                safe.push_str(&printable(rest));
            }
            _ => safe.push_str(&printable(&format!("{CONTROL_SEQUENCE}{piece}"))),
        }
    }
    safe
}

fn is_unsafe(character: char) -> bool {
    character.is_control() && character != '\n' && character != '\t'
}

fn is_colour_code(code: &str) -> bool {
    code.bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b';')
}
