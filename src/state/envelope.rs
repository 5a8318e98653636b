//! Bytes as variables that survive every shell and scheduler: zlib, whose checksum notices damage, then
//! base64url in short chunks.
//!
//! `__RMOD_STATE` is `FORMAT.CHUNKS.BYTES`, and the chunks are `__RMOD_STATE_1` onwards.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use zlib_rs::{DeflateConfig, InflateConfig, ReturnCode};

use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Change, Environment, Key, Value};

/// No module may set a variable that starts with this.
pub const PREFIX: &str = "__RMOD_";
const HEADER: &str = "__RMOD_STATE";
const FORMAT: usize = 1;
/// Old csh and some schedulers cut values near 4 kB.
const CHUNK_SIZE: usize = 4000;
/// The most that zlib can expand.
const EXPANSION_LIMIT: usize = 1032;

const RECOVERY: &str = "`module purge --force` starts afresh, and so does a new login";

pub fn damaged() -> Diagnostic {
    Diagnostic::fault(format!(
        "the record of loaded modules, in {HEADER}*, is damaged"
    ))
    .hint(RECOVERY.to_owned())
}

pub fn open(env: &Environment) -> Result<Option<Vec<u8>>> {
    let Some(header) = env.get(HEADER) else {
        return if env.get(&chunk_name(1)).is_some() {
            Err(damaged())
        } else {
            Ok(None)
        };
    };
    let numbers: Vec<_> = header
        .to_string()
        .split('.')
        .map(|field| field.parse::<usize>().ok())
        .collect();
    match numbers[..] {
        [Some(FORMAT), Some(chunks), Some(size)] => {
            unpack(env, chunks, size).map(Some).ok_or_else(damaged)
        }
        [Some(format), ..] if format > FORMAT => {
            let message =
                format!("the loaded modules were recorded by a newer rmod, in format {format}");
            Err(Diagnostic::fault(message).hint(format!("use that rmod; or {RECOVERY}")))
        }
        _ => Err(damaged()),
    }
}

fn unpack(env: &Environment, chunks: usize, size: usize) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    for index in 1..=chunks {
        text.extend_from_slice(env.get(&chunk_name(index))?);
    }
    let packed = BASE64
        .decode(text)
        .ok()
        .filter(|packed| size <= packed.len() * EXPANSION_LIMIT)?;
    let mut bytes = vec![0; size];
    let (filled, status) = zlib_rs::decompress_slice(&mut bytes, &packed, InflateConfig::default());
    (status == ReturnCode::Ok && filled.len() == size).then_some(bytes)
}

/// The changes that leave `bytes` in place of whatever `env` holds.
pub fn seal(bytes: Option<&[u8]>, env: &Environment) -> Vec<Change> {
    let mut wanted: Vec<(String, Value)> = Vec::new();
    if let Some(bytes) = bytes {
        let text = BASE64.encode(pack(bytes));
        let chunks = text.as_bytes().chunks(CHUNK_SIZE);
        wanted.push((
            HEADER.into(),
            format!("{FORMAT}.{}.{}", chunks.len(), bytes.len()).into(),
        ));
        wanted.extend(
            chunks
                .zip(1..)
                .map(|(chunk, index)| (chunk_name(index), chunk.into())),
        );
    }
    let is_chunk = |name: &str| {
        name.strip_prefix(HEADER)
            .is_some_and(|rest| rest.bytes().all(is_chunk_suffix))
    };
    let stale = env
        .iter()
        .filter(|(name, _)| is_chunk(name) && wanted.iter().all(|(kept, _)| kept != name));
    let mut changes: Vec<_> = stale
        .map(|(name, _)| Change {
            key: Key::own(name),
            value: None,
        })
        .collect();
    let fresh = wanted
        .into_iter()
        .filter(|(name, value)| env.get(name) != Some(value));
    changes.extend(fresh.map(|(name, value)| Change {
        key: Key::own(&name),
        value: Some(value),
    }));
    changes
}

fn pack(bytes: &[u8]) -> Vec<u8> {
    // Setting zlib up takes longer than loading a module, so what fits one chunk anyway is only framed:
    // a header, one stored block with its length and the complement, and the checksum.
    if bytes.len() < CHUNK_SIZE * 2 / 3 {
        let (length, checksum) = (bytes.len() as u16, zlib_rs::adler32::adler32(1, bytes));
        return [
            &[0x78, 0x01, 0x01][..],
            &length.to_le_bytes(),
            &(!length).to_le_bytes(),
            bytes,
            &checksum.to_be_bytes(),
        ]
        .concat();
    }
    let mut buffer = vec![0; 2 * bytes.len()];
    let (packed, status) = zlib_rs::compress_slice(
        &mut buffer,
        bytes,
        DeflateConfig {
            mem_level: 6,
            ..DeflateConfig::new(2)
        },
    );
    assert_eq!(status, ReturnCode::Ok, "nothing grows to twice its size");
    packed.to_vec()
}

fn chunk_name(index: usize) -> String {
    format!("{HEADER}_{index}")
}

fn is_chunk_suffix(byte: u8) -> bool {
    byte == b'_' || byte.is_ascii_digit()
}
