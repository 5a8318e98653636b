//! A path as the index stores it: without the values of the variables that it was made from.
//!
//! A value may be a secret. The variables are inputs of the file too, so for as long as a record
//! holds, putting their values back gives the same path.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use crate::env::Environment;

/// A shorter value is too common a piece of text to be masked.
pub(super) const SHORTEST_SECRET: usize = 4;

/// A path in which the values of some variables have given way to their names.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct MaskedPath(Vec<Piece>);

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Piece {
    Text(Vec<u8>),
    Variable(String),
}

impl MaskedPath {
    /// Masks the values that these variables have in `env`.
    pub fn new(path: &Path, variables: &[String], env: &Environment) -> Self {
        let mut pieces = vec![Piece::Text(path.as_os_str().as_bytes().to_vec())];
        for name in variables {
            if let Some(value) = env.get(name)
                && value.len() >= SHORTEST_SECRET
            {
                pieces = mask(pieces, name, value);
            }
        }
        MaskedPath(pieces)
    }

    /// The path, with the values that the variables have in `env`.
    pub fn resolve(&self, env: &Environment) -> PathBuf {
        let mut path = Vec::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => path.extend_from_slice(text),
                Piece::Variable(name) => {
                    path.extend_from_slice(env.get(name).map_or(&[], |value| value))
                }
            }
        }
        OsString::from_vec(path).into()
    }
}

fn mask(pieces: Vec<Piece>, name: &str, value: &[u8]) -> Vec<Piece> {
    let mut masked = Vec::new();
    for piece in pieces {
        let Piece::Text(text) = piece else {
            masked.push(piece);
            continue;
        };
        for (position, part) in text.split_str(value).enumerate() {
            if position > 0 {
                masked.push(Piece::Variable(name.to_owned()));
            }
            masked.push(Piece::Text(part.to_vec()));
        }
    }
    masked
}
