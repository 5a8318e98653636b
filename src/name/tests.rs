//! Tests of requests and of the orders of versions.

use std::cmp::Ordering;

use super::error::Reason;
use super::*;

#[test]
fn requests_fit_modules() {
    let cases = [
        ("cuda", "cuda/10.0", Fit::Sure),
        ("cuda/", "cuda/10.0", Fit::Sure),
        ("cuda@10.0", "cuda/10.0", Fit::Sure),
        ("cud", "cuda/10.0", Fit::No),
        ("cuda", "cuda-samples/1", Fit::No),
        ("cuda", "cuda-samples", Fit::No),
        ("cuda/10.0", "cuda/10.0.130", Fit::Leading),
        ("cuda/1", "cuda/10.0", Fit::No),
        ("compilers", "compilers/gnu/4.9", Fit::Category),
        ("cudnn@7.4:7.6", "cudnn/7.6.4-cuda10.0", Fit::Sure),
        ("cudnn@7.4:7.6", "cudnn/7.4-cuda10.0", Fit::Sure),
        ("cudnn@7.4:7.6", "cudnn/7.60", Fit::No),
        ("cudnn@7.4:", "cudnn/7.3.9", Fit::No),
        ("cudnn@:7.4", "cudnn/7.3.9", Fit::Sure),
        ("cudnn@7.1,7.3", "cudnn/7.2", Fit::No),
        ("cudnn@7.1,7.3", "cudnn/7.3.1", Fit::Sure),
        ("cudnn@7:<8", "cudnn/8.0", Fit::No),
        ("/home/u@a,b/x", "/home/u@a,b/x", Fit::Sure),
        ("/home/u@a/x", "/home/u/a/x", Fit::No),
    ];
    for (text, module, expected) in cases {
        let request: Request = text.parse().unwrap();
        let fit = request.fit(&ModuleId::from_full(module), VersionOrder::Lmod);
        assert_eq!(fit, expected, "{text} and {module}");
    }
}

#[test]
fn malformed_requests_are_refused() {
    let cases = [
        ("", Reason::Empty),
        ("/", Reason::Empty),
        ("@1", Reason::Empty),
        ("../x", Reason::BadPart),
        ("a//b", Reason::BadPart),
        ("a@", Reason::BadPart),
        ("a@../../x", Reason::BadPart),
        ("/a/../x", Reason::BadPart),
        ("a/1:2", Reason::ColonInName),
        ("/a@1:2", Reason::ColonInPath),
        ("a@:", Reason::BadRange),
        ("a@1:2:3", Reason::BadRange),
        ("a\u{1b}b", Reason::ControlCharacter),
    ];
    for (text, expected) in cases {
        let error = text.parse::<Request>().unwrap_err();
        assert_eq!(error.reason, expected, "{text:?}");
    }
}

#[test]
fn a_blank_before_a_last_slash_is_no_part_of_a_request() {
    assert_eq!("a /".parse::<Request>(), "a".parse());
}

fn assert_ascending(order: VersionOrder, versions: &str) {
    let expected: Vec<_> = versions.split(' ').collect();
    let mut sorted: Vec<_> = expected.iter().rev().copied().collect();
    sorted.sort_by_key(|version| order.key(version));
    assert_eq!(sorted, expected);
}

#[test]
fn lmod_puts_words_and_suffixes_below_releases() {
    assert_ascending(
        VersionOrder::Lmod,
        "live test 1.9 1.10 2.0dev1 2.0a1 2.0rc1 2.0 2.0-1 2.4.1-gpu 2.4.1 2020b",
    );
    assert_eq!(VersionOrder::Lmod.compare("2.4", "2.4.0"), Ordering::Equal);
}

#[test]
fn the_dictionary_puts_them_above() {
    assert_ascending(
        VersionOrder::Dictionary,
        "1.9 1.09 1.10 2.0 2.0rc1 2.4.1 2.4.1-gpu Live live test",
    );
}

#[test]
fn a_leading_part_ends_at_a_separator() {
    for version in ["3.1", "3.1.4", "3.1-gpu"] {
        assert!(leads("3.1", version), "{version}");
    }
    for version in ["3.10", "3.1a"] {
        assert!(!leads("3.1", version), "{version}");
    }
}

#[test]
fn fuzz_requests() {
    let samples: [&[u8]; 4] = [b"cuda/10.0", b"cudnn@7.4:7.6,8:", b"/a/b.lua", b"a/b/c@:2"];
    crate::fuzz::run(&samples, 20_000, |input| {
        let text = String::from_utf8_lossy(input);
        let Ok(request) = text.parse::<Request>() else {
            return false;
        };
        assert_eq!(request.to_string().parse(), Ok(request.clone()));
        request.fit(&ModuleId::from_full("cudnn/7.5"), VersionOrder::Dictionary);
        request.fit(&ModuleId::from_full(&text), VersionOrder::Lmod);
        true
    });
}

#[test]
fn fuzz_versions() {
    let samples: [&[u8]; 3] = [
        b"2.0rc1 2.0 2.0-p1",
        b"1.10 1.9a 01.10",
        b"2020b-GCC_9 live 2020A",
    ];
    crate::fuzz::run(&samples, 20_000, |input| {
        let text = String::from_utf8_lossy(input);
        let [a, b, c, ..] = text.split(' ').collect::<Vec<_>>()[..] else {
            return false;
        };
        for order in [VersionOrder::Lmod, VersionOrder::Dictionary] {
            let first_step = order.compare(a, b);
            assert_eq!(first_step, order.compare(b, a).reverse());
            if first_step == order.compare(b, c) {
                assert_eq!(first_step, order.compare(a, c));
            }
        }
        true
    });
}
