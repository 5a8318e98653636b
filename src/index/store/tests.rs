//! A damaged index never gives details that were not written.

use super::*;
use crate::catalog::Extension;
use crate::index::record::File;

const DETAILS: &[u8] = b"the details";

fn sample() -> Directory<'static> {
    let file = File {
        details: Some(Blob::Fresh(DETAILS.to_vec())),
        opening: Some(Box::default()),
        ..File::unread("a/1".into(), Extension::NONE)
    };
    Directory {
        path: "a".into(),
        links: "1/".into(),
        files: vec![file],
        ..Directory::default()
    }
}

/// Each mutated table gets a matching header, so that the code behind the checksum is reached.
#[test]
fn fuzz_indexes() {
    let cache = tempfile::tempdir().unwrap();
    let label = Label {
        file_name: "index".into(),
        conditions: 1,
    };
    write(cache.path(), &label, vec![sample()], None, 0o600).unwrap();
    let path = cache.path().join("index");
    let whole = fs::read(&path).unwrap();
    let sound_table = &whole[HEADER_SIZE..whole.len() - DETAILS.len()];

    crate::fuzz::run(&[sound_table], 3000, |table| {
        let header = encode_header(&label, table).unwrap();
        fs::write(&path, [&header, table, DETAILS].concat()).unwrap();
        let candidate = Candidate::open(Some(cache.path()), &label).unwrap();
        let Some((stored, table)) = candidate.read(&label) else {
            return false;
        };
        let files = table.decode().into_iter().flat_map(|record| record.files);
        for bytes in files.filter_map(|file| file.details?.bytes(Some(&stored))) {
            assert!(bytes.is_empty() || bytes == DETAILS);
        }
        true
    });
}
