//! Saves a load from compiling the descriptions that open a file.
//!
//! EasyBuild's files start with `help([==[…]==])` and `whatis([==[…]==])`. A load ignores those
//! calls, and they are most of the text. They are parsed here, statement by statement from the
//! start of the file, and the first thing that is not such a call ends the skipping.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::tokens::{after_blanks, split_long_string};

/// The file without its opening descriptions. The other lines keep their numbers.
pub fn without_opening_prose(source: &[u8]) -> Cow<'_, [u8]> {
    let mut rest = source;
    while let Some(after) = after_description(rest) {
        rest = after;
    }
    let skipped = &source[..source.len() - rest.len()];
    // Lua also counts a carriage return as a line.
    if skipped.is_empty() || skipped.contains(&b'\r') {
        return Cow::Borrowed(source);
    }
    let mut shortened = vec![b'\n'; skipped.find_iter("\n").count()];
    shortened.extend_from_slice(rest);
    Cow::Owned(shortened)
}

/// What follows the first statement, if that is `help` or `whatis` of one long string.
fn after_description(text: &[u8]) -> Option<&[u8]> {
    let text = after_blanks(text)?;
    let text = text
        .strip_prefix(b"help")
        .or_else(|| text.strip_prefix(b"whatis"))?;
    let text = after_blanks(text)?.strip_prefix(b"(")?;
    let (_, text) = split_long_string(after_blanks(text)?)?;
    let rest = after_blanks(text)?.strip_prefix(b")")?;
    // Anything but a name could go on with the same statement, as `(…)` or `.field` would.
    match after_blanks(rest)?.first() {
        Some(next) if !next.is_ascii_alphabetic() => None,
        _ => Some(rest),
    }
}

#[cfg(test)]
mod tests {
    use super::without_opening_prose;

    /// The lines on which a chunk calls `f`, or `None` if it fails.
    fn calls(lua: &mlua::Lua, source: &[u8]) -> Option<Vec<usize>> {
        let globals = lua.create_table().unwrap();
        let lines = std::cell::RefCell::new(Vec::new());
        let outcome = lua.scope(|scope| {
            let ignore = scope.create_function(|_, ()| Ok(()))?;
            globals.set("help", &ignore)?;
            globals.set("whatis", &ignore)?;
            let record = scope.create_function(|lua, ()| {
                let line = lua.inspect_stack(1, |frame| frame.current_line());
                lines.borrow_mut().extend(line.flatten());
                Ok(())
            })?;
            globals.set("f", record)?;
            lua.load(source).set_environment(globals).exec()
        });
        outcome.ok().map(|()| lines.into_inner())
    }

    #[test]
    fn fuzz_skipping_prose_changes_nothing() {
        let lua = mlua::Lua::new();
        let samples: [&[u8]; 2] = [
            b"help([==[\na ]] ]=] b\n]==])\n\nwhatis([==[c]==])\nf()\nf()",
            b"-- a\nwhatis ( [[b]] ) --[[ c\n]] help([=[d]=]) -- e\n(f)()\nf()",
        ];
        crate::fuzz::run(&samples, 5000, |source| {
            let shortened = without_opening_prose(source);
            assert_eq!(calls(&lua, &shortened), calls(&lua, source));
            shortened.len() < source.len()
        });
    }
}
