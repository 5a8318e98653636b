//! The ways in which Lmod's settings can be wrong.

use crate::diagnostic::Cause;

/// A fault in one of Lmod's settings.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this is not what Lmod prints for --config-json: {0}")]
    NotABuildReport(serde_json::Error),

    #[error("{name} cannot be {value:?}")]
    BadValue {
        name: &'static str,
        value: String,
        /// How a value is written.
        form: &'static str,
    },
}

impl Cause for Error {
    fn hint(&self) -> Option<String> {
        let hint = match self {
            Error::NotABuildReport(_) => {
                "Lmod prints it on stderr: env -i PATH=\"$PATH\" LMOD bash --config-json 2> FILE"
            }
            Error::BadValue { form, .. } => return Some(format!("write {form}")),
        };
        Some(hint.to_owned())
    }
}
