//! Answers the commands and options of Lmod's for which rmod has no command of its own.

mod config;

use std::collections::BTreeMap;
use std::fmt::Write;

use super::command_line::Query;
use super::programs::version_text;
use super::table::pretty_table;
use crate::config::LMOD_VERSION;
use crate::diagnostic::Result;
use crate::ops::context::Context;
use crate::render::printable::printable;

/// The text of an answer, and where Lmod prints it.
pub enum Answer {
    /// It goes wherever listings go.
    Listing(String),
    /// It goes to stderr, whatever `LMOD_REDIRECT` says.
    Message(String),
}

/// Answers a query. `operands` holds the last error, which only the shell knows.
pub fn answer(cx: &Context, query: Query, operands: &[String]) -> Result<Answer> {
    Ok(match query {
        Query::Nothing => Answer::Message(String::new()),
        // Scripts ask for the name to learn which tool's options and formats to expect.
        Query::Name => Answer::Listing("Lmod\n".into()),
        Query::Version => Answer::Message(version_text()),
        Query::VersionNumber => Answer::Listing(format!("{LMOD_VERSION}\n")),
        Query::GitVersion => Answer::Message(format!("{LMOD_VERSION}\n")),
        Query::ActiveList => Answer::Message(active_list(cx)?),
        Query::Config => Answer::Message(config::in_full(cx)?),
        Query::MiniConfig => Answer::Message(config::in_brief(cx)),
        Query::ConfigJson => Answer::Message(config::as_json(cx)?),
        Query::ModuleTable => Answer::Message(pretty_table(cx)?),
        Query::LastError => Answer::Message(operands.concat()),
    })
}

/// The version of each loaded module, as a Lua table.
fn active_list(cx: &Context) -> Result<String> {
    let state = cx.state()?;
    let mut versions = BTreeMap::new();
    for module in &state.active {
        versions.insert(module.id.name(), module.id.version().unwrap_or_default());
    }
    let mut text = String::from("activeList = {\n");
    for (name, version) in versions {
        let _ = writeln!(text, "  {} = {version:?},", lua_key(name));
    }
    text.push_str("}\n\n");
    Ok(printable(&text).into_owned())
}

fn lua_key(name: &str) -> String {
    if crate::env::is_variable_name(name) {
        name.to_owned()
    } else {
        format!("[{name:?}]")
    }
}
