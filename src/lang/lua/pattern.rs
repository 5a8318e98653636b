//! A Lua pattern that a user has typed, which is what Lmod means by a regular expression.

use std::cell::OnceCell;

use mlua::{Function, Lua, LuaOptions, StdLib, Table};

/// A pattern, with a bare Lua state of its own to match it.
pub struct LuaPattern {
    pattern: String,
    find: Function,
    fault: OnceCell<String>,
    /// `find` works only while this lives.
    _lua: Lua,
}

impl LuaPattern {
    /// Prepares a pattern. The error is in Lua's words.
    pub fn new(pattern: &str) -> Result<Self, String> {
        let start = || {
            let lua = Lua::new_with(StdLib::STRING, LuaOptions::new())?;
            let find = lua.globals().get::<Table>("string")?.get("find")?;
            Ok(LuaPattern {
                pattern: pattern.to_owned(),
                find,
                fault: OnceCell::new(),
                _lua: lua,
            })
        };
        start().map_err(|error| first_line(&error))
    }

    /// Whether the pattern is found in the text.
    pub fn is_found_in(&self, text: &str) -> bool {
        match self
            .find
            .call::<Option<usize>>((text, self.pattern.as_str()))
        {
            Ok(start) => start.is_some(),
            Err(error) => {
                self.fault.get_or_init(|| first_line(&error));
                false
            }
        }
    }

    /// What is wrong with the pattern. Lua notices that only when a text leads it that far.
    pub fn fault(&self) -> Option<&str> {
        self.fault.get().map(String::as_str)
    }
}

fn first_line(error: &mlua::Error) -> String {
    let words = match error {
        mlua::Error::RuntimeError(message) => message.clone(),
        other => other.to_string(),
    };
    words.lines().next().unwrap_or_default().to_owned()
}
