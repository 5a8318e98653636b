//! Writes modulefiles: from a script in another language, or from software as it is installed.

pub mod convert;
mod create;
mod draft;
pub mod environment;
mod error;
pub mod image;
mod placeholder;
pub mod scaffold;
pub mod script;

pub use create::{IfExists, create_modulefile, winner_over};
pub use draft::Draft;
pub use error::{Error, Note, Reason};
