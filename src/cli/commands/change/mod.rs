//! The commands that change the shell.

pub mod by_hand;
pub mod load;
pub mod modulepath;
pub mod shared;
pub mod whole_shell;
