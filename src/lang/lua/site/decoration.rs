//! The hooks that add to what a modulefile does, in any language: `decorate_module` and `load_spider`.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::SitePackage;
use crate::diagnostic::Result;
use crate::lang::Language;
use crate::lang::lua::interpreter::Interpreter;
use crate::lang::lua::startup::PACKAGE;
use crate::lang::lua::{Data, verbs};
use crate::lang::script::Script;
use crate::modulefile::{Evaluation, Host, Mode, ModuleFile};

/// The hook that adds lines to a modulefile.
pub const DECORATION_HOOK: &str = "decorate_module";
const SEARCH_HOOK: &str = "load_spider";

/// A Lua file's code, with the site's lines at its end. There they see the file's local variables.
pub fn decorated<'a>(
    interpreter: &Interpreter,
    script: &mut Script,
    source: Cow<'a, [u8]>,
) -> Result<Cow<'a, [u8]>> {
    Ok(match added_code(interpreter, script)? {
        Some(code) => Cow::Owned([&source, &b"\n"[..], code.as_bytes()].concat()),
        None => source,
    })
}

/// The Lua code that the site adds to the script's file.
fn added_code(interpreter: &Interpreter, script: &mut Script) -> Result<Option<String>> {
    if !interpreter.has_hook(DECORATION_HOOK) {
        return Ok(None);
    }
    script.use_shared_code(PACKAGE);
    let file = script.file;
    let module = Data::table([
        ("path", file.path.as_path().into()),
        ("name", file.id.name().into()),
        (
            "version",
            file.id.version().map_or(false.into(), Data::from),
        ),
        ("contents", file.source()?.to_str_lossy().as_ref().into()),
    ]);
    let answer = interpreter.ask_hook(DECORATION_HOOK, &[module], script)?;
    let lines: Vec<_> = answer
        .result()
        .items()
        .iter()
        .filter_map(Data::text)
        .collect();
    Ok(Some(lines.join("\n")))
}

impl SitePackage<'_> {
    /// Adds what the site's hooks do to the evaluation of a file, which has just ended.
    pub(in crate::lang) fn complete(
        &self,
        mut evaluation: Evaluation,
        file: &ModuleFile,
        host: &mut dyn Host,
    ) -> Evaluation {
        let wants_lines = evaluation.outcome.is_ok() && Language::of(&file.path) != Language::Lua;
        let is_search = host.mode() == Mode::Spider;
        if !wants_lines && !is_search {
            return evaluation;
        }
        let added = Script::new(self.languages, file, host).run(|script| {
            let interpreter = self.languages.lua.first()?;
            interpreter.load_site_package(script)?;
            if wants_lines && let Some(code) = added_code(&interpreter, script)? {
                interpreter.serve(script, &mut verbs::call, &mut || {
                    interpreter.run_file(&file.path, code.as_bytes())
                })?;
            }
            if is_search {
                call_search_hook(&interpreter, script)?;
            }
            Ok(())
        });
        evaluation.effects.merge(&added.effects);
        evaluation.outcome = evaluation.outcome.and(added.outcome);
        evaluation
    }
}

fn call_search_hook(interpreter: &Interpreter, script: &mut Script) -> Result<()> {
    if !interpreter.has_hook(SEARCH_HOOK) {
        return Ok(());
    }
    script.use_shared_code(PACKAGE);
    let module = Data::table([
        ("modFullName", script.file.id.full().into()),
        ("sn", script.file.id.name().into()),
        ("fn", script.file.path.as_path().into()),
    ]);
    interpreter.ask_hook(SEARCH_HOOK, &[module], script)?;
    Ok(())
}
