//! The operations of `rmod container`.

pub mod build;
pub mod doctor;
pub mod error;
pub mod inspect;
pub mod launch;
pub mod resolver;
pub mod size;
pub mod store;
