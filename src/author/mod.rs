//! Writes YAML modulefiles: from a script in another language, or from software as it is installed.

pub mod convert;
mod draft;
pub mod scaffold;
pub mod script;

pub use draft::Draft;
