//! Reads usage records from a log, one line at a time.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use bstr::ByteSlice;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, civil};
use serde::Deserialize;

use super::error::Error;
use crate::diagnostic::{Diagnostic, Result};
use crate::parallel::Progress;

/// No record is this long. A crash can leave a long run of zeros in a log.
const LINE_LIMIT: u64 = 1 << 16;
/// How a file starts in gzip, xz, zstd, bzip2 and the two kinds of UTF-16.
const NOT_TEXT: [&[u8]; 6] = [
    b"\x1f\x8b",
    b"\xfd7zXZ",
    b"\x28\xb5\x2f\xfd",
    b"BZh",
    b"\xff\xfe",
    b"\xfe\xff",
];

/// What the report needs of one line.
#[derive(Deserialize)]
pub struct Record<'a> {
    pub asked: bool,
    #[serde(borrow, default)]
    pub file: Cow<'a, str>,
    #[serde(borrow)]
    pub module: Cow<'a, str>,
    /// In UTC and to the second, so that times can be compared as text.
    #[serde(borrow)]
    pub time: Cow<'a, str>,
    #[serde(borrow)]
    pub user: Cow<'a, str>,
}

/// Hands each line to `take`, as `None` if it is no record. The path `-` is standard input.
pub fn read(path: &Path, progress: Progress, take: &mut dyn FnMut(Option<Record>)) -> Result<()> {
    let failure = |error: io::Error| Diagnostic::io("read", path, error);
    let (source, size): (Box<dyn Read>, u64) = if path == Path::new("-") {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path).map_err(failure)?;
        let size = file.metadata().map_err(failure)?.len();
        (Box::new(file), size)
    };
    let mut reader = BufReader::with_capacity(1 << 16, source);
    let start = reader.fill_buf().map_err(failure)?;
    if NOT_TEXT.iter().any(|magic| start.starts_with(magic)) {
        let path = path.to_owned();
        return Err(Error::NotPlainText { path }.into());
    }

    let megabytes = (size >> 20) as usize;
    let mut bytes_read = 0;
    let mut line = Vec::new();
    loop {
        line.clear();
        let mut limited = reader.by_ref().take(LINE_LIMIT);
        let length = limited.read_until(b'\n', &mut line).map_err(failure)?;
        if length == 0 {
            break;
        }
        if length as u64 == LINE_LIMIT && !line.ends_with(b"\n") {
            reader.skip_until(b'\n').map_err(failure)?;
            take(None);
        } else if !line.trim_ascii().is_empty() {
            take(parse(&line));
        }
        let done_before = bytes_read >> 20;
        bytes_read += length;
        if (done_before + 1..megabytes).contains(&(bytes_read >> 20)) {
            progress(bytes_read >> 20, megabytes);
        }
    }
    if megabytes > 0 {
        progress(megabytes, megabytes);
    }
    Ok(())
}

/// Syslog puts words of its own before the record.
fn parse(line: &[u8]) -> Option<Record<'_>> {
    let mut record: Record = serde_json::from_slice(&line[line.find_byte(b'{')?..]).ok()?;
    // This is rmod's own form, and parsing a million times would take longer than all the rest.
    let is_plain = record.time.len() == 20 && record.time.ends_with('Z');
    if !is_plain {
        record.time = as_text(record.time.parse().ok()?).into();
    }
    Some(record)
}

/// The time that a date, a time or a length of time before now stands for, as a record has it.
pub fn start_of_period(text: &str) -> Result<String> {
    let date = || {
        let moment: civil::DateTime = text.parse().ok()?;
        moment.to_zoned_datetime(TimeZone::UTC).ok()
    };
    let ago = || {
        let span: Span = text.parse().ok()?;
        let now = Timestamp::now().to_zoned_datetime(TimeZone::UTC);
        now.checked_sub(span.abs()).ok()
    };
    let exact = text.parse::<Timestamp>().ok();
    let time = exact.or_else(|| Some(date().or_else(ago)?.timestamp()));
    let text = text.to_owned();
    Ok(as_text(time.ok_or(Error::BadSince { text })?))
}

fn as_text(time: Timestamp) -> String {
    format!("{time:.0}")
}
