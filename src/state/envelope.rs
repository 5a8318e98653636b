//! Stores bytes in variables that survive every shell and scheduler.
//!
//! The bytes are compressed with zlib, whose checksum notices damage, and written as base64url in
//! short chunks. `__RMOD_STATE` holds `FORMAT.CHUNKS.BYTES`, and the chunks are `__RMOD_STATE_1`
//! onwards.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use libdeflater::{CompressionLvl, Compressor, Decompressor};

use super::Error;
use crate::env::{Change, Environment, Key, Value};

/// Starts the names of rmod's own variables. No module may set one of them.
pub const PREFIX: &str = "__RMOD_";

const HEADER: &str = "__RMOD_STATE";
const FORMAT: usize = 1;

/// Old csh and some schedulers cut values off near 4 kB.
const CHUNK_SIZE: usize = 4000;

/// Below this size, the bytes fit in one chunk without being compressed.
const SMALL: usize = CHUNK_SIZE * 2 / 3;

/// The greatest factor by which zlib can expand its input.
const EXPANSION_LIMIT: usize = 1032;

/// Gives the bytes that the variables hold, or `None` if there are no such variables.
pub fn open(env: &Environment) -> Result<Option<Vec<u8>>, Error> {
    let Some(header) = env.get(HEADER) else {
        if env.get(&chunk_name(1)).is_some() {
            return Err(Error::Damaged);
        }
        return Ok(None);
    };
    let header = header.to_string();
    let fields: Vec<Option<usize>> = header.split('.').map(|field| field.parse().ok()).collect();
    match fields[..] {
        [Some(FORMAT), Some(chunk_count), Some(size)] => {
            let bytes = unpack(env, chunk_count, size).ok_or(Error::Damaged)?;
            Ok(Some(bytes))
        }
        [Some(format), ..] if format > FORMAT => Err(Error::NewerFormat { format }),
        _ => Err(Error::Damaged),
    }
}

/// The changes that leave `bytes` in place of whatever `env` holds. `None` leaves no variable.
pub fn seal(bytes: Option<&[u8]>, env: &Environment) -> Vec<Change> {
    let wanted = bytes.map(variables_for).unwrap_or_default();
    let is_wanted = |name: &str| wanted.iter().any(|(wanted, _)| wanted == name);

    let mut changes = Vec::new();
    for (name, _) in env.iter() {
        if is_part_of_state(name) && !is_wanted(name) {
            let key = Key::own(name);
            changes.push(Change { key, value: None });
        }
    }
    for (name, value) in wanted {
        if env.get(&name) != Some(&value) {
            let key = Key::own(&name);
            let value = Some(value);
            changes.push(Change { key, value });
        }
    }
    changes
}

/// The names and values of the header and the chunks.
fn variables_for(bytes: &[u8]) -> Vec<(String, Value)> {
    let packed = if bytes.len() < SMALL {
        frame(bytes)
    } else {
        compress(bytes)
    };
    let text = BASE64.encode(packed);
    let chunks = text.as_bytes().chunks(CHUNK_SIZE);
    let header = format!("{FORMAT}.{}.{}", chunks.len(), bytes.len());

    let mut variables = vec![(HEADER.to_owned(), header.into())];
    for (chunk, number) in chunks.zip(1..) {
        variables.push((chunk_name(number), chunk.into()));
    }
    variables
}

fn unpack(env: &Environment, chunk_count: usize, size: usize) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    for number in 1..=chunk_count {
        text.extend_from_slice(env.get(&chunk_name(number))?);
    }
    let packed = BASE64.decode(text).ok()?;
    // A damaged header must not make rmod ask for any amount of memory.
    if size > packed.len() * EXPANSION_LIMIT {
        return None;
    }
    let mut bytes = vec![0; size];
    let filled = Decompressor::new()
        .zlib_decompress(&packed, &mut bytes)
        .ok()?;
    (filled == size).then_some(bytes)
}

/// Makes a zlib stream of one block that is not compressed. Setting the compressor up would take
/// longer than loading a module.
fn frame(bytes: &[u8]) -> Vec<u8> {
    const ZLIB_HEADER: &[u8] = &[0x78, 0x01];
    const LAST_BLOCK_IS_STORED: &[u8] = &[0x01];
    let length = bytes.len() as u16;
    let checksum = libdeflater::adler32(bytes);
    let parts = [
        ZLIB_HEADER,
        LAST_BLOCK_IS_STORED,
        &length.to_le_bytes(),
        &(!length).to_le_bytes(),
        bytes,
        &checksum.to_be_bytes(),
    ];
    parts.concat()
}

fn compress(bytes: &[u8]) -> Vec<u8> {
    // Every command pays for this, so speed counts for more than size.
    let level = CompressionLvl::new(1).expect("1 is a level");
    let mut compressor = Compressor::new(level);
    let mut packed = vec![0; compressor.zlib_compress_bound(bytes.len())];
    let size = compressor.zlib_compress(bytes, &mut packed);
    packed.truncate(size.expect("the buffer is as large as the bound"));
    packed
}

fn chunk_name(number: usize) -> String {
    format!("{HEADER}_{number}")
}

/// Whether a variable is the header or a chunk.
fn is_part_of_state(name: &str) -> bool {
    let Some(rest) = name.strip_prefix(HEADER) else {
        return false;
    };
    match rest.strip_prefix('_') {
        Some(number) => number.bytes().all(|byte| byte.is_ascii_digit()),
        None => rest.is_empty(),
    }
}
