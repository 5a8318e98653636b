//! Holds the plain reader to the results of the interpreter.

use std::path::Path;

use super::{perform, read};
use crate::diagnostic::Result;
use crate::lang::Languages;
use crate::lang::lua::interpret;
use crate::lang::script::Script;
use crate::lang::test_host::{TestHost, languages};
use crate::modulefile::{Directive, Effects, Mode, ModuleFile};
use crate::name::ModuleId;

const SAMPLES: [&[u8]; 5] = [
    b"help([==[\na ]] b\n]==])\nlocal root = \"/a\" -- c\n\nconflict('a')\n\
      setenv(\"A\", pathJoin(root, ' b/', \"./c\") .. [[\nd]])\nprepend_path(\"P\", root)",
    b"if not ( isloaded(\"loaded/1\") ) then\n  load(\"loaded/1\")\nend\n\
      if not isloaded('b') then depends_on('b', 'c') prereq('d') end",
    b"if mode() == \"unload\" or not isloaded(\"loaded\") then\n  always_load(\"b/1\")\nend",
    b"if convertToCanonical(LmodVersion()) >= convertToCanonical(\"8.2\") then\n\
      extensions(\"x/1\")\nend\nwhatis('w')",
    b"--[[ c\n]] local a = 'x' local a = a..a\nfamily(a)\nappend_path ('L',\n a, ';')",
];

/// All that can be seen of one run of a file.
fn outcome_of(
    languages: &Languages,
    source: &[u8],
    mode: Mode,
    language: impl FnOnce(&mut Script) -> Result<()>,
) -> (Result<()>, Effects, Vec<Directive>) {
    let id = ModuleId::from_full("a/1");
    let file = ModuleFile::already_read(id, "1.lua".into(), Ok(source.into()));
    let mut host = TestHost::new(mode);
    let evaluation = Script::new(languages, &file, &mut host).run(language);
    (evaluation.outcome, evaluation.effects, host.directives)
}

#[test]
fn fuzz_agrees_with_the_interpreter() {
    for sample in SAMPLES {
        assert!(read(sample).is_some(), "{}", sample.escape_ascii());
    }
    let languages = languages(Path::new("/absent"));
    crate::fuzz::run(&SAMPLES, 20_000, |source| {
        let Some(statements) = read(source) else {
            return false;
        };
        for mode in [Mode::Load, Mode::Unload] {
            let plainly = |script: &mut Script| perform(script, &statements);
            assert_eq!(
                outcome_of(&languages, source, mode, plainly),
                outcome_of(&languages, source, mode, interpret)
            );
        }
        true
    });
}

#[test]
fn what_lua_would_refuse_as_too_large_is_left_to_it() {
    let many_variables = "local a = ''\n".repeat(201);
    let many_arguments = format!("help({}'')", "'',".repeat(300));
    let deep = format!("help({}{})", "pathJoin(".repeat(300), ")".repeat(300));
    let doubling = format!("local a = 'x'\n{}", "local a = a .. a\n".repeat(60));
    for source in [many_variables, many_arguments, deep, doubling] {
        assert!(read(source.as_bytes()).is_none(), "{source}");
    }
}
