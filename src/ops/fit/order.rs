//! What a user can ask of the search for versions.

use crate::name::Request;

/// What the user wants to have.
pub struct Order {
    pub requests: Vec<Request>,
    pub aim: Aim,
}

/// Which versions are preferred.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// The loaded one, and then the default.
    Default,
    /// The highest, for the requests.
    Latest,
    /// The highest, for the loaded modules too.
    Upgrade,
}

/// The command that asks for some modules, as a user can type it.
pub fn command_line(aim: Aim, words: impl IntoIterator<Item = String>) -> String {
    let mut line = String::from(match aim {
        Aim::Default => "module load --fit",
        Aim::Latest => "module load --fit --latest",
        Aim::Upgrade => "module upgrade",
    });
    for word in words {
        if word.contains(['*', '?', '<', '>', '(', ')']) {
            line.push_str(&format!(" '{word}'"));
        } else {
            line.push_str(&format!(" {word}"));
        }
    }
    line
}
