//! A script's changes to variables, lists, aliases, functions and completions.

use super::{Script, paths};
use crate::diagnostic::Result;
use crate::env::{End, Entries, IfPresent, Key, Kind, Op, Value};
use crate::modulefile::{Directive, Host, Mode};

/// When a verb acts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// It acts at load, and is undone at unload.
    Usual,
    /// The call names the modes in which it acts, and it is never undone.
    Only { load: bool, unload: bool },
}

impl Timing {
    /// The verb acts at unload, and not at load.
    pub const AT_UNLOAD: Timing = Timing::Only {
        load: false,
        unload: true,
    };
}

/// What is done to a list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathAction {
    Add(End),
    Remove,
}

/// One change to a list such as PATH.
pub struct PathEdit<'a> {
    pub action: PathAction,
    /// One entry, or several with the separator between them.
    pub value: &'a [u8],
    pub separator: &'a [u8],
    pub priority: i32,
    /// An entry is added even if the list has it already.
    pub allows_duplicates: bool,
}

impl<'a> PathEdit<'a> {
    /// A change with no priority, which leaves duplicates to the dialect.
    pub fn new(action: PathAction, value: &'a [u8], separator: &'a [u8]) -> Self {
        PathEdit {
            action,
            value,
            separator,
            priority: 0,
            allows_duplicates: false,
        }
    }
}

impl Script<'_> {
    /// Changes a variable, an alias, a function or a completion.
    pub fn edit(&mut self, kind: Kind, name: &str, op: Op, timing: Timing) -> Result<()> {
        let key = Key::new(kind, name.trim())?;
        if kind == Kind::Variable && !self.dialect().variable_rules.is_empty() {
            return self.edit_under_rules(&key, &op, timing);
        }
        self.edit_key(key, op, timing)
    }

    pub(super) fn edit_key(&mut self, key: Key, op: Op, timing: Timing) -> Result<()> {
        if key.kind() == Kind::Variable && matches!(op, Op::Unset | Op::Remove(_)) {
            self.reduced_variables.push(key.name().to_owned());
        }
        self.languages.private_variables.make_public(&key);
        // The host passes over such a change, but the file goes on as if it had been made.
        if self.dialect().is_quarantined(&key, &op) {
            match &op {
                Op::Set(value) => self.set_private(key.name(), Some(value.clone())),
                _ => self.set_private(key.name(), None),
            }
        }
        if timing == Timing::Usual {
            return self.host.perform(Directive::Edit(key, op));
        }
        if self.is_time(timing) {
            self.host.perform(Directive::Lasting(key, op))?;
        }
        Ok(())
    }

    /// Whether a verb acts now. Outside a load or unload, as in `show`, what a load would do counts.
    pub fn is_time(&mut self, timing: Timing) -> bool {
        let Timing::Only { load, unload } = timing else {
            return true;
        };
        let mode = if unload {
            self.ask_mode()
        } else {
            self.host.mode()
        };
        if mode == Mode::Unload { unload } else { load }
    }

    /// Adds entries to a list, or removes them.
    pub fn edit_path(&mut self, name: &str, edit: PathEdit, timing: Timing) -> Result<()> {
        let name = name.trim();
        let Some(joined) = self.as_dialect_spells(name, &edit) else {
            return Ok(());
        };
        let separator = edit.separator.into();
        let mut entries = Entries { joined, separator };
        let PathAction::Add(end) = edit.action else {
            return self.edit(Kind::Variable, name, Op::Remove(entries), timing);
        };

        if end == End::Front && self.dialect().prepends_in_reverse {
            let mut reversed: Vec<_> = entries.iter().collect();
            reversed.reverse();
            entries.joined = reversed.join(edit.separator).into();
        }
        let doubles_last = self.ends_list_with_empty_entry(name, &entries, end);
        if doubles_last {
            entries.joined = [&entries.joined, edit.separator].concat().into();
        }
        let if_present = match self.dialect().if_present {
            IfPresent::Repeat if name == "MODULEPATH" || edit.priority != 0 => IfPresent::Move,
            _ if edit.allows_duplicates || doubles_last => IfPresent::Repeat,
            usual => usual,
        };
        let op = Op::Add {
            entries,
            end,
            if_present,
            priority: edit.priority,
        };
        self.edit(Kind::Variable, name, op, timing)
    }

    /// The entries as the dialect's tool would write them, or `None` if it would drop them all.
    fn as_dialect_spells(&mut self, name: &str, edit: &PathEdit) -> Option<Value> {
        if !self.dialect().tidies_paths {
            return Some(self.with_home(edit.value));
        }
        let home = self.home_for(edit.value);
        paths::tidy_list(name, edit.value, edit.separator, home)
    }

    /// Lmod writes an empty entry at a list's end twice, which is how LUA_PATH keeps its `;;`.
    fn ends_list_with_empty_entry(&mut self, name: &str, entries: &Entries, end: End) -> bool {
        let ends_empty =
            !entries.separator.is_empty() && entries.joined.ends_with(&entries.separator);
        if !ends_empty || !self.dialect().tidies_paths || name == "MANPATH" {
            return false;
        }
        end == End::Back || self.variable(name).is_none()
    }

    /// Defines a shell function. The body for csh, if it is not empty, becomes an alias there.
    pub fn set_function(&mut self, name: &str, sh_body: &[u8], csh_body: &[u8]) -> Result<()> {
        let set = |body| Op::Set(without_last_semicolon(body).into());
        self.edit(Kind::Function, name, set(sh_body), Timing::Usual)?;
        if !csh_body.is_empty() {
            self.edit(Kind::CshFunction, name, set(csh_body), Timing::Usual)?;
        }
        Ok(())
    }

    /// Removes a shell function.
    pub fn unset_function(&mut self, name: &str) -> Result<()> {
        self.edit(Kind::Function, name, Op::Unset, Timing::Usual)?;
        self.edit(Kind::CshFunction, name, Op::Unset, Timing::Usual)
    }

    /// Passes a shell function on to child shells.
    pub fn export_function(&mut self, name: &str) -> Result<()> {
        let op = Op::Set("".into());
        self.edit(Kind::FunctionExport, name, op, Timing::Usual)
    }

    /// Sets or unsets a command's completion. Like the older tools, it passes over other shells.
    pub fn edit_completion(&mut self, shell: &str, name: &str, op: Op) -> Result<()> {
        let kind = match shell.trim().to_lowercase().as_str() {
            "bash" => Kind::BashCompletion,
            "tcsh" => Kind::TcshCompletion,
            "fish" => Kind::FishCompletion,
            _ => return Ok(()),
        };
        self.edit(kind, name, op, Timing::Usual)
    }
}

/// Drops a body's closing `;`, as Lmod does. An escaped or doubled one stays.
pub fn without_last_semicolon(body: &[u8]) -> &[u8] {
    match body.trim_ascii_end().strip_suffix(b";") {
        Some(rest) if !rest.ends_with(b"\\") && !rest.ends_with(b";") => rest,
        _ => body,
    }
}
