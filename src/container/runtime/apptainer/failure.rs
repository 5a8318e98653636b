//! Recognises why a build or a pull failed. A runtime says so only in words, so words are matched.

use std::ffi::OsString;

use crate::container::error::Obstacle;

/// A full disk is reported by whichever helper meets it, so these count anywhere in the output.
const SIGNS_OF_A_FULL_DISK: [&str; 4] = [
    "no space left",
    "disk quota",
    "out of space",
    "file too large",
];

/// Each obstacle, with the phrases that show it in the runtime's last message. The first one wins.
const SIGNS: [(Obstacle, &[&str]); 9] = [
    (Obstacle::NoTls, &["http response to https"]),
    (
        Obstacle::RateLimit,
        &["toomanyrequests", "too many requests"],
    ),
    (
        Obstacle::AccessDenied,
        &[
            "unauthorized",
            "authentication required",
            "access to the resource is denied",
            "denied:",
            "forbidden",
            "invalid username",
        ],
    ),
    (
        Obstacle::NoSuchImage,
        &["manifest unknown", "name unknown", "404 not found"],
    ),
    (
        Obstacle::Unreachable,
        &[
            "connection refused",
            "no such host",
            "network is unreachable",
            "i/o timeout",
            "dial tcp",
        ],
    ),
    (
        Obstacle::NoSquashfsTools,
        &["squashfs\": executable file not found"],
    ),
    (Obstacle::NeedsRoot, &["must be the root user"]),
    (
        Obstacle::NoFakeroot,
        &[
            "newuidmap",
            "newgidmap",
            "subuid",
            "subgid",
            "mapping entry",
        ],
    ),
    (
        Obstacle::NoPrivilege,
        &["requesting capability set", "user namespace", "fakeroot"],
    ),
];

/// Finds the obstacle in the end of the output of the command line `words`.
pub fn diagnose(words: &[OsString], output: &str) -> Option<Obstacle> {
    let output = evidence(words, output);
    let shows = |text: &str, signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    if shows(&output, &SIGNS_OF_A_FULL_DISK) {
        return Some(Obstacle::DiskFull);
    }
    // Before the last message come the progress, and the output of a definition file's scripts.
    let last_message = &output[output.rfind("fatal:").unwrap_or(0)..];
    let mut rows = SIGNS.into_iter();
    let (obstacle, _) = rows.find(|(_, signs)| shows(last_message, signs))?;
    Some(obstacle)
}

/// The output in lower case, without the parts that could be mistaken for a sign.
fn evidence(words: &[OsString], output: &str) -> String {
    let mut output = output.to_owned();
    // The line ends with the output's path and the source, in which the user may have put any word.
    for name in words.iter().rev().take(2) {
        output = output.replace(&*name.to_string_lossy(), "");
    }
    let output = output.to_lowercase().replace('_', " ");
    // This is a file's refusal, not a registry's.
    output.replace("permission denied", "")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diagnose_build(source: &str, output: &str) -> Option<Obstacle> {
        let words = ["apptainer", "build", "/data/image", source].map(OsString::from);
        diagnose(&words, output)
    }

    #[test]
    fn a_word_in_the_name_of_the_source_is_no_sign() {
        let source = "docker://site/forbidden-planet";
        let output = format!("FATAL: while fetching {source}: MANIFEST_UNKNOWN");
        assert_eq!(diagnose_build(source, &output), Some(Obstacle::NoSuchImage));
    }

    #[test]
    fn a_file_that_cannot_be_read_is_not_blamed_on_the_registry() {
        let from_file = "FATAL: open /data/key: permission denied: exit status 1";
        assert_eq!(diagnose_build("/data/a.def", from_file), None);
        let from_registry = "FATAL: reading manifest: DENIED: no such project";
        assert_eq!(
            diagnose_build("/data/a.def", from_registry),
            Some(Obstacle::AccessDenied)
        );
    }
}
