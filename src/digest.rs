//! SHA-256 digests, as the hexadecimal text that `sha256sum` prints, and file names made from them.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

/// How much of a file is read at once. An image can be larger than the memory.
const CHUNK_SIZE: usize = 1 << 20;

/// The most characters of a label that go into a file name.
const LABEL_LENGTH: usize = 60;

/// How many digits of a digest go into a file name.
const DIGITS_IN_NAME: usize = 32;

/// The digest of some bytes.
pub fn of_bytes(bytes: &[u8]) -> String {
    hexadecimal(&Sha256::digest(bytes))
}

/// The digest of a file's content.
pub fn of_file(path: &Path) -> io::Result<String> {
    let mut file = File::open(path)?;
    let mut hasher = Sha256::new();
    let mut chunk = vec![0; CHUNK_SIZE];
    loop {
        let size = file.read(&mut chunk)?;
        if size == 0 {
            return Ok(hexadecimal(&hasher.finalize()));
        }
        hasher.update(&chunk[..size]);
    }
}

/// A file name that no other `identity` gets. It starts with `label`, for people to recognise.
pub fn file_name(label: &str, identity: &[u8]) -> String {
    let label: String = label.chars().take(LABEL_LENGTH).map(portable).collect();
    // The name must be neither hidden nor mistaken for an option.
    let label = label.trim_start_matches(['.', '-']);
    let digits = &of_bytes(identity)[..DIGITS_IN_NAME];
    format!("{label}-{digits}")
}

/// Whether a name has the form that [`file_name`] gives.
pub fn is_file_name(name: &OsStr) -> bool {
    let Some((_label, digits)) = name.to_str().and_then(|name| name.rsplit_once('-')) else {
        return false;
    };
    digits.len() == DIGITS_IN_NAME && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn portable(character: char) -> char {
    if character.is_ascii_alphanumeric() || character == '.' {
        character
    } else {
        '-'
    }
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
