//! Holds the plain reader to the results of the real `tclsh`: the same calls on the same lines,
//! the same effects and the same failure.

mod scripts;

use std::collections::BTreeSet;
use std::path::Path;

use bstr::{BString, ByteSlice};

use super::{Setting, read};
use crate::diagnostic::{Diagnostic, Result};
use crate::lang::Languages;
use crate::lang::error::Error;
use crate::lang::script::Script;
use crate::lang::tcl::{Answer, Answerer, Call, Purpose, conversation, with_newlines};
use crate::lang::tcl::{nothing, word};
use crate::lang::test_host::{TestHost, languages};
use crate::lang::tests::has_tclsh;
use crate::modulefile::{Effects, Mode, ModuleFile};
use crate::name::ModuleId;

const PURPOSES: [Purpose; 4] = [Purpose::Act, Purpose::Help, Purpose::Show, Purpose::Rules];

/// Stands in for rmod, and keeps a record of what it is asked.
#[derive(Debug, Default, PartialEq)]
struct Record {
    calls: Vec<(String, Vec<BString>, Option<u32>)>,
    variables: BTreeSet<BString>,
    loaded: BTreeSet<BString>,
}

impl Record {
    fn answer(&mut self, call: &Call) -> Answer {
        let last = call.arguments.last().cloned().unwrap_or_default();
        match call.name {
            "catch-up" => return nothing(),
            "variable" => {
                self.variables.insert(last.clone());
                let mut known = scripts::ENVIRONMENT.iter();
                let found = known.find(|(name, _)| last == *name);
                return found.map_or_else(nothing, |(_, value)| word(*value));
            }
            _ => {}
        }
        let is_help = call.arguments.first().is_some_and(|first| first == "help");
        // Inside a condition, Tcl leaves the ends of lines out of its count.
        let is_question = matches!(call.name, "is-loaded" | "module-info" | "getenv");
        let line = call.line.filter(|_| !is_help && !is_question);
        let arguments = call.arguments.to_vec();
        self.calls.push((call.name.to_owned(), arguments, line));
        match call.name {
            "module" if last == "broken" => Err(Error::NoModuleNamed.into()),
            "module" => {
                self.loaded.insert(last);
                nothing()
            }
            "is-loaded" => word(if self.loaded.contains(&last) {
                "1"
            } else {
                "0"
            }),
            "module-info" if call.arguments.len() == 1 => word("load"),
            "module-info" => word(if last == "load" { "1" } else { "0" }),
            "getenv" => word(last),
            _ => nothing(),
        }
    }
}

/// All that can be seen of one run. Under `tclsh` a file runs on for a while after a failure, so
/// its effects count only if it succeeds.
fn observe(
    languages: &Languages,
    run: impl FnOnce(&mut Script, Answerer) -> Result<()>,
) -> (Record, Result<Effects>) {
    let file = ModuleFile::new(ModuleId::from_full("a/1"), "/tree/a/1".into());
    let mut record = Record::default();
    let evaluation = Script::new(languages, &file, &mut TestHost::new(Mode::Load))
        .run(|script| run(script, &mut |_, call| record.answer(call)));
    let outcome = evaluation.outcome.map_err(with_one_wording);
    (record, outcome.map(|()| evaluation.effects))
}

/// Tcl has several wordings for a test of what is no boolean. How it compiled the test decides.
fn with_one_wording(error: Diagnostic) -> Diagnostic {
    let wordings = [
        "operand of \"!\"",
        "expected boolean value",
        "Not a Number",
        "domain error",
    ];
    if !wordings.iter().any(|words| error.message.contains(words)) {
        return error;
    }
    let place = error.place.as_ref().unwrap();
    Diagnostic::from(Error::Script("no boolean".to_owned())).at(&place.file, place.line)
}

/// Whether the text is plain. If so, it must do just what it does under `tclsh`.
fn check(languages: &Languages, text: &[u8], purpose: Purpose) -> bool {
    let text = with_newlines(text);
    let setting = Setting {
        purpose,
        identity: languages.settings.dialect.identity,
        site_names: &[],
    };
    let Some(program) = read(&text, setting) else {
        return false;
    };
    let ours = observe(languages, |script, answer| program.run(script, answer));
    let theirs = observe(languages, |script, answer| {
        conversation::run(script, &text, purpose, answer).map(drop)
    });
    assert!(ours == theirs, "{}\n{ours:?}\n{theirs:?}", text.as_bstr());
    true
}

#[test]
fn what_easybuild_and_spack_write_is_plain_and_starts_no_tclsh() {
    let languages = languages(Path::new("/absent"));
    for text in scripts::GENERATED {
        let setting = Setting {
            purpose: Purpose::Index,
            identity: languages.settings.dialect.identity,
            site_names: &[],
        };
        let program = read(text.as_bytes(), setting).expect(text);
        let (_, outcome) = observe(&languages, |script, answer| program.run(script, answer));
        assert!(outcome.is_ok(), "{text}");
        assert!(languages.tcl_helpers.borrow().is_empty(), "{text}");
    }
}

#[test]
fn random_scripts_agree_with_tclsh() {
    if !has_tclsh() {
        return;
    }
    let languages = languages(Path::new("/absent"));
    let mut plain = 0;
    for seed in 0..3000 {
        let purpose = PURPOSES[seed % PURPOSES.len()];
        let text = scripts::random(seed as u64);
        plain += usize::from(check(&languages, text.as_bytes(), purpose));
    }
    assert!(plain > 1000, "only {plain} were plain");
}

#[test]
fn fuzz_agrees_with_tclsh() {
    if !has_tclsh() {
        return;
    }
    let languages = languages(Path::new("/absent"));
    let random: Vec<_> = (0..40).map(scripts::random).collect();
    let texts = random.iter().map(String::as_str).chain(scripts::GENERATED);
    let samples: Vec<_> = texts.map(str::as_bytes).collect();
    crate::fuzz::run(&samples, 10_000, |text| {
        check(&languages, text, PURPOSES[text.len() % PURPOSES.len()])
    });
}
