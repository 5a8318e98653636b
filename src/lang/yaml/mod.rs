//! YAML modulefiles and `.modulerc.yaml`.
//!
//! A file's text is parsed into a tree of nodes, the tree is checked and kept as a [`Document`],
//! and the document is evaluated as calls on a host.

mod document;
mod error;
mod evaluate;
mod full;
mod node;
mod plain;
mod rules;
mod schema;
mod scope;
mod sections;
mod template;

use bstr::ByteSlice;

pub use document::Document;
use error::{Error, LineResult};
use node::Node;
pub use rules::rules;
pub use schema::{json_schema, yaml_keys};

/// Parses a file with the quick reader if that can read it, and otherwise with the full parser.
fn parse(source: &[u8]) -> LineResult<Node<'_>> {
    let text = std::str::from_utf8(source).map_err(|error| {
        let lines_before = source[..error.valid_up_to()].find_iter("\n").count();
        Error::NotUtf8.at(lines_before as u32 + 1)
    })?;
    match plain::parse(text) {
        Some(root) => Ok(root),
        None => full::parse(text),
    }
}
