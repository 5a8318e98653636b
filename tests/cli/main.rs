//! rmod as its users meet it: the real binary, in real shells.

#![allow(clippy::disallowed_methods)]

mod completion;
mod counts;
mod docs;
mod fit;
mod growth;
mod identity;
mod layers;
mod load_order;
mod model;
mod non_ascii;
mod peers;
mod random;
mod shells;
#[path = "../support/mod.rs"]
mod support;
mod syslog;
mod tenfold;
