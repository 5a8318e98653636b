//! Stores bytes in variables that survive every shell and scheduler.
//!
//! The bytes come in parts. Each is compressed with zlib, whose checksum notices damage, and written
//! as base64url in short chunks, which are `__RMOD_STATE_1` onwards. `__RMOD_STATE` holds the number
//! of the format, and then `.CHUNKS.BYTES` for each part. Format 1 has one part, and 2 has more.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use libdeflater::{CompressionLvl, Compressor, Crc, Decompressor};

use super::Error;
use crate::env::{Change, Environment, Key, Value};

/// Starts the names of rmod's own variables. No module may set one of them.
pub const PREFIX: &str = "__RMOD_";

const HEADER: &str = "__RMOD_STATE";
const LATEST_FORMAT: usize = 2;

/// Old csh and some schedulers cut values off near 4 kB.
const CHUNK_SIZE: usize = 4000;

/// Below this size, the bytes fit in one chunk without being compressed.
const SMALL: usize = CHUNK_SIZE * 2 / 3;

/// The greatest factor by which zlib can expand its input.
const EXPANSION_LIMIT: usize = 1032;

/// Some bytes, as the values of the variables that hold them.
#[derive(Clone)]
pub struct Part {
    chunks: Vec<Value>,
    /// The number of bytes once they are unpacked.
    size: usize,
}

impl Part {
    pub fn pack(bytes: &[u8]) -> Self {
        let packed = if bytes.len() < SMALL {
            frame(bytes)
        } else {
            compress(bytes)
        };
        let text = BASE64.encode(packed);
        let chunks = text.as_bytes().chunks(CHUNK_SIZE);
        Part {
            chunks: chunks.map(Value::from).collect(),
            size: bytes.len(),
        }
    }

    /// The bytes, or `None` if they are damaged.
    pub fn unpack(&self) -> Option<Vec<u8>> {
        let chunks: Vec<&[u8]> = self.chunks.iter().map(|chunk| &**chunk).collect();
        let packed = BASE64.decode(chunks.concat()).ok()?;
        // A damaged header must not make rmod ask for any amount of memory.
        if self.size > packed.len() * EXPANSION_LIMIT {
            return None;
        }
        let mut bytes = vec![0; self.size];
        let filled = Decompressor::new()
            .zlib_decompress(&packed, &mut bytes)
            .ok()?;
        (filled == self.size).then_some(bytes)
    }

    /// How much room the part takes in the environment.
    pub fn length(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.len()).sum()
    }

    /// A checksum of all that [`Part::unpack`] goes by.
    pub fn checksum(&self) -> u32 {
        let mut crc = Crc::new();
        crc.update(&(self.size as u64).to_le_bytes());
        for chunk in &self.chunks {
            crc.update(chunk);
        }
        crc.sum()
    }
}

/// Gives the parts that the variables hold. There are none if there are no such variables.
pub fn open(env: &Environment) -> Result<Vec<Part>, Error> {
    let Some(header) = env.get(HEADER) else {
        if env.get(&chunk_name(1)).is_some() {
            return Err(Error::Damaged);
        }
        return Ok(Vec::new());
    };
    let header = header.to_string();
    let mut fields = header.split('.').map(|field| field.parse().ok());
    let format = fields.next().flatten().ok_or(Error::Damaged)?;
    if format > LATEST_FORMAT {
        return Err(Error::NewerFormat { format });
    }
    let numbers: Option<Vec<usize>> = fields.collect();
    let parts = numbers.and_then(|numbers| find_parts(env, &numbers));
    let is_whole = |parts: &Vec<Part>| !parts.is_empty() && format_of(parts) == format;
    parts.filter(is_whole).ok_or(Error::Damaged)
}

/// `numbers` has the count of chunks and the size of each part in turn.
fn find_parts(env: &Environment, numbers: &[usize]) -> Option<Vec<Part>> {
    let mut values = (1..).map(|number| env.get(&chunk_name(number)).cloned());
    let mut parts = Vec::new();
    for pair in numbers.chunks(2) {
        let &[chunk_count, size] = pair else {
            return None;
        };
        let chunks = values.by_ref().take(chunk_count).collect::<Option<_>>()?;
        parts.push(Part { chunks, size });
    }
    Some(parts)
}

/// The changes that leave `parts` in place of whatever `env` holds. No parts leave no variable.
pub fn seal(parts: &[Part], env: &Environment) -> Vec<Change> {
    let mut wanted = Vec::new();
    if !parts.is_empty() {
        wanted.push((HEADER.to_owned(), header(parts)));
    }
    for (chunk, number) in parts.iter().flat_map(|part| &part.chunks).zip(1..) {
        wanted.push((chunk_name(number), chunk.clone()));
    }
    let is_wanted = |name: &str| {
        let number = chunk_number(name).unwrap_or(0);
        wanted.get(number).is_some_and(|(own, _)| own == name)
    };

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

fn header(parts: &[Part]) -> Value {
    let mut header = format_of(parts).to_string();
    for part in parts {
        header += &format!(".{}.{}", part.chunks.len(), part.size);
    }
    header.into()
}

fn format_of(parts: &[Part]) -> usize {
    if parts.len() == 1 { 1 } else { 2 }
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

fn chunk_number(name: &str) -> Option<usize> {
    name.strip_prefix(HEADER)?.strip_prefix('_')?.parse().ok()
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
