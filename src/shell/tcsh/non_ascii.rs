//! Gets text that is not ASCII past a fault in the way that tcsh reads a pipe.
//!
//! tcsh reads its input in blocks of 4,096 characters. When it meets a byte that the locale cannot
//! decode, it fetches the next 15 bytes in the hope of a whole character. If that takes it past the
//! end of the block, it seeks back over the excess. A pipe cannot seek, so those bytes are lost,
//! and with them perhaps the backslash that kept a value from being run. With `LANG=C` every byte
//! beyond ASCII can do this.
//!
//! So a value never holds such a byte. Each such character is put in a shell variable at the very
//! start of the code, where its offset is known and no module has changed the locale, and values
//! name the variable. That also keeps encodings such as GBK from taking a backslash for the second
//! half of a character.

use std::collections::BTreeSet;

use crate::shell::ShellCode;

/// The number of characters that tcsh reads at a time.
const BLOCK: usize = 4096;

/// An undecodable byte is safe if it is more than this far from the end of its block.
const LOOKAHEAD: usize = 16;

/// Definitions are padded to this length, which divides a block. In a single-byte locale a
/// character is then far from the block's end, and in any other only padding can be lost.
const DEFINITION_LENGTH: usize = 64;

/// How tcsh is to hold a character of several bytes.
#[derive(Clone, Copy)]
pub enum HeldAs {
    /// Decoded if the locale can, so that it equals the same character when the user types it.
    Character,
    /// Never decoded. tcsh would encode a decoded character wrongly after a change of locale.
    Bytes,
}

/// Splits text into its UTF-8 characters. A byte that is part of none stands alone.
pub fn characters(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().split_inclusive(|_| true).map(str::as_bytes);
        valid.chain(chunk.invalid().chunks(1))
    })
}

/// The shell variable that holds a character, such as `__rmod_c3a9` for `é`.
///
/// These variables are never unset: that would lose the status of a command, and a module's code
/// may call `module` while they are still needed.
fn variable_for(character: &[u8]) -> String {
    let mut name = String::from("__rmod_");
    for byte in character {
        name.push_str(&format!("{byte:02x}"));
    }
    name
}

/// Defines a variable for each character of `values` that is not ASCII. `out` must be empty.
pub fn define(out: &mut ShellCode, values: &mut dyn Iterator<Item = &[u8]>, held_as: HeldAs) {
    let mut needed = BTreeSet::new();
    for value in values.filter(|value| !value.is_ascii()) {
        needed.extend(characters(value).filter(|character| !character.is_ascii()));
    }
    for character in needed {
        let mut line = format!("set {}=", variable_for(character)).into_bytes();
        match held_as {
            HeldAs::Character => line.extend_from_slice(character),
            HeldAs::Bytes => line.extend(bstr::join("''", character.chunks(1))),
        }
        line.resize(DEFINITION_LENGTH - 2, b' ');
        out.append(&line);
        out.put(&[";\n"]);
    }
}

/// Adds a character for which [`define`] has made a variable.
pub fn refer_to(out: &mut ShellCode, character: &[u8]) {
    out.put(&["\"$", &variable_for(character), "\""]);
}

/// Adds the spaces that keep the undecodable bytes of `code`, which comes next, from the end of a
/// block. This is for a module's own code, in which no variable can be substituted. No amount
/// of padding is safe for more than a block of dense text, which is then left where it falls.
pub fn make_room_for(out: &mut ShellCode, code: &[u8]) {
    if code.is_ascii() {
        return;
    }
    let mut is_safe_padding = vec![true; BLOCK];
    for offset in undecodable_offsets(out.as_bytes(), code) {
        let to_end_of_block = BLOCK - offset % BLOCK;
        for margin in 1..=LOOKAHEAD {
            is_safe_padding[(BLOCK + to_end_of_block - margin) % BLOCK] = false;
        }
    }
    let padding = is_safe_padding.iter().position(|is_safe| *is_safe);
    out.put(&[&" ".repeat(padding.unwrap_or(0))]);
}

/// The offsets at which tcsh would meet an undecodable byte of `code`, after reading `earlier`. It
/// counts bytes in the C locale and characters in a UTF-8 one, so both kinds of offset are given.
fn undecodable_offsets(earlier: &[u8], code: &[u8]) -> Vec<usize> {
    let mut offsets = Vec::new();
    for (index, byte) in code.iter().enumerate() {
        if !byte.is_ascii() {
            offsets.push(earlier.len() + index);
        }
    }
    let earlier_characters = characters(earlier).count();
    for (index, character) in characters(code).enumerate() {
        if str::from_utf8(character).is_err() {
            offsets.push(earlier_characters + index);
        }
    }
    offsets
}
