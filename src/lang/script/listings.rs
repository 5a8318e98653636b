//! Reads what `alias` and `complete` print in the shells that have no way to give one value bare.

use std::borrow::Cow;

use bstr::ByteSlice;

use crate::env::{Key, Kind};

type Definition<'a> = ((Kind, &'a str), Cow<'a, [u8]>);

/// The definitions in a listing, whose title says which command of which shell printed it.
pub fn read<'a>(title: &str, text: &'a [u8]) -> Vec<Definition<'a>> {
    let mut definitions = match title {
        "aliases sh" => bourne_aliases(text),
        "aliases csh" => csh_lines(Kind::Alias, text),
        _ => csh_lines(Kind::TcshCompletion, text),
    };
    definitions.retain(|((kind, name), _)| Key::new(*kind, name).is_ok());
    definitions
}

/// Each line is a name, a tab and a body. An alias of several words is in brackets.
fn csh_lines(kind: Kind, text: &[u8]) -> Vec<Definition<'_>> {
    let definitions = text.lines().filter_map(|line| {
        let (name, body) = line.split_once_str("\t")?;
        let inside = body
            .strip_prefix(b"(")
            .and_then(|rest| rest.strip_suffix(b")"));
        Some(((kind, name.to_str().ok()?), inside.unwrap_or(body).into()))
    });
    definitions.collect()
}

/// Each alias is `NAME=WORD` and a newline. The word is quoted, and may hold newlines itself.
fn bourne_aliases(mut text: &[u8]) -> Vec<Definition<'_>> {
    let mut definitions = Vec::new();
    while let Some((name, rest)) = text.split_once_str("=") {
        let mut bytes = rest.iter();
        let body = unquote(&mut bytes);
        text = bytes.as_slice();
        if let Ok(name) = name.to_str() {
            definitions.push(((Kind::Alias, name), body.into()));
        }
    }
    definitions
}

/// Takes one word and the newline after it. ksh writes `$'…'` around a body with a quote in it.
fn unquote(bytes: &mut std::slice::Iter<u8>) -> Vec<u8> {
    let mut word = Vec::new();
    while let Some(&byte) = bytes.next() {
        match byte {
            b'\n' => break,
            b'\'' | b'"' => word.extend(bytes.by_ref().take_while(|next| **next != byte)),
            b'\\' => word.extend(bytes.next()),
            b'$' if bytes.as_slice().starts_with(b"'") => {
                bytes.next();
                unescape(bytes, &mut word);
            }
            _ => word.push(byte),
        }
    }
    word
}

/// Takes the inside of `$'…'`, and its closing quote.
fn unescape(bytes: &mut std::slice::Iter<u8>, word: &mut Vec<u8>) {
    while let Some(&byte) = bytes.next() {
        match byte {
            b'\'' => return,
            b'\\' => word.extend(bytes.next().map(|&escaped| match escaped {
                b'n' => b'\n',
                b't' => b'\t',
                b'E' => 0x1b,
                other => other,
            })),
            _ => word.push(byte),
        }
    }
}
