//! Turns the errors of the YAML parser into rmod's own.

use std::path::Path;

use serde_saphyr::granit_parser::ErrorKind;
use serde_saphyr::{DefaultMessageFormatter, ExternalMessageSource, MessageFormatter};

use super::error::{Error, YamlMistake};
use crate::diagnostic::Diagnostic;

/// The parser's message about the file at `path`, with the line that it is about.
pub fn yaml_fault(error: &serde_saphyr::Error, path: &Path) -> Diagnostic {
    let location = error.location();
    let line = location.and_then(|location| u32::try_from(location.line()).ok());
    let message = DefaultMessageFormatter.format_message(error.original_error());
    let message = message.into_owned();
    Diagnostic::from(Error::Yaml { message }).at(path, line)
}

/// The common mistake that lies behind an error, if it is one.
pub fn mistake_behind(error: &serde_saphyr::Error) -> Option<YamlMistake> {
    use serde_saphyr::Error::{ExternalMessage, InvalidScalar, Unexpected};

    match error.original_error() {
        InvalidScalar { ty: "boolean", .. } => Some(YamlMistake::NotABoolean),
        Unexpected {
            expected: "sequence start",
            ..
        } => Some(YamlMistake::NotAList),
        ExternalMessage { source, .. } => match &**source {
            ExternalMessageSource::Parser(error) if is_about_indentation(error.kind()) => {
                Some(YamlMistake::Indentation)
            }
            _ => None,
        },
        _ => None,
    }
}

fn is_about_indentation(kind: &ErrorKind) -> bool {
    matches!(
        kind,
        ErrorKind::InvalidIndentation
            | ErrorKind::InvalidBlockScalarIndent
            | ErrorKind::InvalidFlowScalarIndent
            | ErrorKind::InvalidQuotedScalarIndent
            | ErrorKind::TabAtBlockScalarStart
            | ErrorKind::TabInBlockIndentation
            | ErrorKind::TabInIndentation
    )
}
