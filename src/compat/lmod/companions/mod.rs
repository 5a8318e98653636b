//! The programs that stand beside `lmod` in `$LMOD_DIR`.

pub mod addto;
pub mod cache_update;
pub mod clear;
pub mod error;
pub mod script_calls;
pub mod sh_to_modulefile;
pub mod spider;
pub mod tree_syntax;
