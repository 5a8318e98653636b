//! The commands of a new container module: checked against its image, or proposed from it.

use std::path::Path;

use super::Error;
use super::error::Note;
use crate::container::contents::Contents;

/// A module is not given more commands than this unless the user names them.
const MOST_PROPOSED: usize = 40;

/// Decides on the commands. `asked` are the user's, and `own_name` is the module's name.
///
/// `contents` is `None` if the image cannot be looked into.
pub fn commands(
    contents: Option<&Contents>,
    asked: &[String],
    own_name: &str,
) -> Result<(Vec<String>, Option<Note>), Error> {
    let mut commands = asked.to_vec();
    if asked.is_empty() {
        commands.push(own_name.to_owned());
    }
    let Some(contents) = contents else {
        return Ok((commands, None));
    };

    let on_path = contents.commands();
    let is_there = |command: &String| match command.find('/') {
        None => on_path.contains_key(command),
        Some(0) => contents.is_program(Path::new(command)),
        // It is found from the directory in which the user runs it.
        Some(_) => true,
    };
    let mut missing = commands.clone();
    missing.retain(|command| !is_there(command));
    if missing.is_empty() {
        return Ok((commands, None));
    }
    if contents.has_overlay || !contents.search_paths().is_complete {
        let is_anywhere = |command: &String| contents.has_overlay || contents.has_program(command);
        if missing.iter().all(is_anywhere) {
            return Ok((commands, Some(Note::CommandsNotOnPath { missing })));
        }
    }

    let proposed = contents.proposed_commands();
    if asked.is_empty() && (1..=MOST_PROPOSED).contains(&proposed.len()) {
        let commands = proposed.clone();
        return Ok((proposed, Some(Note::CommandsProposed { commands })));
    }
    let proposed = Some(proposed).filter(|proposed| proposed.len() <= MOST_PROPOSED);
    Err(Error::NotInImage {
        missing,
        proposed: proposed.unwrap_or_default(),
    })
}
