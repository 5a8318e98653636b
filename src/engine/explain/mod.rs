//! Builds refusals: their cause, the chain of requirements on each side, and what clears the way.

mod loaded;
mod solver;
