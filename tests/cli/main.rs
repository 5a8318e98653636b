//! rmod as its users meet it: the real binary, in real shells.

#![allow(clippy::disallowed_methods)]

mod bad_input;
mod example_site;
mod hierarchy;
mod layers;
mod listings;
mod loading;
mod names;
mod real_software;
mod shells;
mod solving;
mod support;
