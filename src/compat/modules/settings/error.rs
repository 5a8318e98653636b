//! The ways in which `module config` and siteconfig.tcl can misuse an option.

use super::known::{Kind, OPTIONS};
use crate::diagnostic::{Cause, nearest};

/// An option cannot be read or set as asked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no option {name}")]
    NoSuchOption { name: String },

    #[error("the option {name} cannot be {value:?}")]
    WrongValue {
        name: &'static str,
        value: String,
        kind: Kind,
    },

    #[error("only siteconfig.tcl can set the option {name}")]
    NoVariable { name: &'static str },

    #[error("the site has locked the option {name}")]
    Locked { name: &'static str },
}

impl Cause for Error {
    fn hint(&self) -> Option<String> {
        match self {
            Error::NoSuchOption { name } => {
                let names = OPTIONS.iter().map(|option| option.name);
                Some(format!("did you mean {}?", nearest(name, names)?))
            }
            Error::WrongValue { kind, .. } => match kind {
                Kind::Switch => Some("write 0 or 1".to_owned()),
                Kind::OneOf(choices) => Some(format!("write one of: {}", choices.join(", "))),
                Kind::SomeOf(choices) => Some(format!("write some of: {}", choices.join(":"))),
                Kind::Number(least, most) => Some(format!("write a number from {least} to {most}")),
                Kind::List | Kind::Text => None,
            },
            _ => None,
        }
    }
}
