//! Has a helper run the site's siteconfig.tcl, and takes over the options that the file sets.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::{BString, ByteSlice};

use super::helper::{Helper, Watch};
use crate::config::{OlderValue, Origin};
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::lang::Languages;
use crate::lang::error::Error;

/// The words in which Tcl says that a procedure does not exist.
const SIGNS_OF_A_MISSING_PROCEDURE: [&str; 3] = [
    "invalid command name",
    "unknown command",
    "command doesn't exist",
];

/// siteconfig.tcl has failed, in these words of Tcl's.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct SiteConfigFailed(String);

impl Cause for SiteConfigFailed {
    fn hint(&self) -> Option<String> {
        let is_missing = SIGNS_OF_A_MISSING_PROCEDURE
            .iter()
            .any(|sign| self.0.contains(sign));
        let hint = "rmod has none of Environment Modules' inner procedures; \
                    to log loads, use the setting `usage_log`";
        is_missing.then(|| hint.to_owned())
    }
}

/// Runs the site's files in a new helper, if the site has any. It gives the names of the commands
/// and variables that they have for other files.
pub(super) fn start(helper: &Helper, languages: &Languages) -> Result<Vec<BString>> {
    let settings = &languages.settings;
    let (Some(files), Some(table)) = (&settings.site_code.tcl, settings.option_table()) else {
        return Ok(Vec::new());
    };
    let options = table.values(&settings.older);
    let option_words: Vec<&[u8]> = options
        .iter()
        .flat_map(|(name, value)| [name.as_bytes(), value.as_bytes()])
        .collect();
    let count = option_words.len().to_string();
    let mut message = vec![
        b"site",
        bytes_of(&files.main),
        bytes_of(&files.extra),
        count.as_bytes(),
    ];
    message.extend(option_words);
    message.extend(
        languages
            .env
            .iter()
            .flat_map(|(name, value)| [name.as_bytes(), value]),
    );
    helper.send(&message);

    let answer = helper.receive(&mut Watch::start())?;
    let (names, assignments) = match &answer[..] {
        [kind, file, line, words] if kind == "error" => {
            let failure = Diagnostic::from(SiteConfigFailed(words.to_string()));
            return Err(helper.stop_for(failure.at(path_of(file), line_of(line))));
        }
        [kind, names, assignments @ ..] if kind == "ok" => (names, assignments),
        _ => return Err(helper.stop_for(Error::TclGarbled)),
    };
    for [name, value, file, line] in assignments.as_chunks().0 {
        let (file, line) = (path_of(file), line_of(line));
        let variable = table.variable_of(&name.to_str_lossy());
        let variable = variable.map_err(|error| error.at(file, line))?;
        let value = OlderValue::Text(OsStr::from_bytes(value).into());
        let file = file.to_owned();
        let mut assigned = languages.assigned.borrow_mut();
        assigned.set(variable, value, Origin::Code { file, line });
    }
    Ok(names.lines().map(BString::from).collect())
}

fn bytes_of(path: &Option<PathBuf>) -> &[u8] {
    path.as_ref()
        .map_or(&[], |path| path.as_os_str().as_bytes())
}

fn path_of(word: &BString) -> &Path {
    Path::new(OsStr::from_bytes(word))
}

fn line_of(word: &BString) -> Option<u32> {
    word.to_str().ok()?.parse().ok()
}
