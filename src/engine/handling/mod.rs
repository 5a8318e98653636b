//! Handles dependencies as Environment Modules does, in a dialect that has such handling.
//!
//! Each step of a command, such as the load of one module that the user has named, has three parts:
//!
//! 1. `arrival` and `departure` take out the modules that the step concerns, dependents first.
//! 2. The module itself is loaded or unloaded.
//! 3. `aftermath` unloads the dependencies that are left over, and loads the dependents again.
//!
//! `links` says which module needs which. YAML modules hold on to what they need, but are never
//! taken out for another's sake: `finish` refuses a command that breaks one.

mod aftermath;
mod arrival;
mod departure;
mod error;
mod links;
mod matching;
mod openers;
mod sticky;
mod switch;
mod terms;
mod withdrawal;

pub use aftermath::Aftermath;
pub use departure::Departure;
