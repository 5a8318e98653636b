//! SHA-256, as the hexadecimal text that `sha256sum` prints.

use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn of_bytes(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

pub fn of_file(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut buffer) =
        (std::fs::File::open(path)?, Sha256::new(), vec![0; 1 << 20]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex(&hasher.finalize())),
            size => hasher.update(&buffer[..size]),
        }
    }
}

/// A file name that no other `identity` gets, and that starts with something a person can recognise.
pub fn file_name(label: &str, identity: &[u8]) -> String {
    let plain = |c: char| {
        if c.is_ascii_alphanumeric() || c == '.' {
            c
        } else {
            '-'
        }
    };
    let label: String = label.chars().map(plain).take(60).collect();
    format!(
        "{}-{}",
        label.trim_start_matches(['.', '-']),
        &of_bytes(identity)[..32]
    )
}
