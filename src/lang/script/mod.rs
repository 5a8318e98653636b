//! What Lua and Tcl modulefiles have in common: the verbs, as the dialect's tool means them.

mod child;
pub mod paths;
pub mod rules;
mod source;

use bstr::ByteSlice;

use super::{Languages, TEXT_LIMIT, too_much_text};
use crate::config::Dialect;
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::env::{End, Entries, Environment, IfPresent, Key, Kind, Op, Value};
use crate::modulefile::{
    Bond, Directive, Effect, Effects, Evaluation, Host, Mode, ModuleFile, Moment, Requirement,
};
use crate::name::Request;
pub use child::{CommandMemo, Finished, WAIT_LIMIT};

/// Stops a loop that spends its time in rmod rather than in the interpreter.
const CALL_LIMIT: usize = 100_000;

pub struct Script<'a> {
    pub languages: &'a Languages,
    pub file: &'a ModuleFile,
    pub host: &'a mut dyn Host,
    pub effects: Effects,
    /// How many private variables are other files', and so outlive this one.
    inherited: usize,
    calls: usize,
    text: usize,
}

pub enum Private {
    Is(String, Option<Value>),
    /// The file has since set it for the user.
    NoLonger(String),
}

impl Private {
    fn name(&self) -> &str {
        let (Private::Is(name, _) | Private::NoLonger(name)) = self;
        name
    }
}

impl Drop for Script<'_> {
    fn drop(&mut self) {
        self.languages.private.borrow_mut().truncate(self.inherited);
    }
}

/// When a verb acts. Lmod lets a call name the modes in which it acts once and for all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// At load, and undone at unload.
    Usual,
    Only {
        load: bool,
        unload: bool,
    },
}

pub struct PathEdit<'a> {
    /// `None` removes.
    pub end: Option<End>,
    pub value: &'a [u8],
    pub separator: &'a [u8],
    pub priority: i32,
    pub duplicates: bool,
}

impl<'a> Script<'a> {
    pub fn new(languages: &'a Languages, file: &'a ModuleFile, host: &'a mut dyn Host) -> Self {
        Script {
            languages,
            file,
            host,
            effects: Effects::default(),
            inherited: languages.private.borrow().len(),
            calls: 0,
            text: 0,
        }
    }

    pub fn finish<T>(mut self, outcome: Result<T>) -> Evaluation<T> {
        let effects = std::mem::take(&mut self.effects);
        Evaluation { outcome, effects }
    }

    pub fn dialect(&self) -> &'a Dialect {
        &self.languages.settings.dialect
    }

    /// `size` is that of the call's arguments.
    pub fn count_call(&mut self, size: usize) -> Result<()> {
        (self.calls, self.text) = (self.calls + 1, self.text + size);
        if self.text > TEXT_LIMIT {
            return Err(too_much_text());
        }
        match self.calls > CALL_LIMIT {
            true => Err(Diagnostic::fault(format!(
                "stopped after {CALL_LIMIT} calls: is this an endless loop?"
            ))),
            false => Ok(()),
        }
    }

    /// `words` are those with which its language can write a file unseen by rmod.
    pub fn note_means_to_write(&self, text: &[u8], words: &[&str]) {
        if words.iter().any(|word| text.contains_str(word)) {
            self.languages.may_have_written.set(true);
        }
    }

    /// A file that asks may have code for its unload.
    pub fn ask_mode(&mut self) -> Result<Mode> {
        self.effects.note(Effect::Mode);
        self.host.perform(Directive::HasUnloadCode)?;
        Ok(self.host.mode())
    }

    pub fn variable(&mut self, name: &str) -> Option<Value> {
        self.effects.note_variable(name);
        if let Some(Private::Is(_, value)) = self
            .languages
            .private
            .borrow()
            .iter()
            .rfind(|private| private.name() == name)
        {
            return value.clone();
        }
        let identity = self
            .dialect()
            .identity
            .iter()
            .find(|(variable, _)| *variable == name);
        identity
            .map(|(_, value)| (*value).into())
            .or_else(|| self.host.variable(name))
    }

    pub fn set_private(&mut self, name: &str, value: Option<Value>) {
        self.languages
            .private
            .borrow_mut()
            .push(Private::Is(name.to_owned(), value));
    }

    /// SitePackage.lua sets them for all files.
    pub fn share_private_variables(&mut self) {
        self.inherited = usize::MAX;
    }

    pub fn inherit_private_variables(&mut self) {
        self.inherited = self.languages.private.borrow().len();
    }

    /// What a child of the file is given.
    pub fn environment(&mut self) -> Environment {
        let mut env = self.host.environment();
        let private: Vec<_> = self
            .languages
            .private
            .borrow()
            .iter()
            .map(|private| private.name().to_owned())
            .collect();
        let names = self
            .dialect()
            .identity
            .iter()
            .map(|(name, _)| *name)
            .chain(private.iter().map(String::as_str));
        names.for_each(|name| env.set(name, self.variable(name)));
        env
    }

    pub fn edit(&mut self, kind: Kind, name: &str, op: Op, timing: Timing) -> Result<()> {
        let key = Key::new(kind, name.trim()).map_err(Diagnostic::fault)?;
        if self
            .languages
            .private
            .borrow()
            .iter()
            .any(|private| key.is_variable(private.name()))
        {
            self.languages
                .private
                .borrow_mut()
                .push(Private::NoLonger(key.to_string()));
        }
        match timing {
            Timing::Usual => self.host.perform(Directive::Edit(key, op)),
            _ if self.is_time(timing)? => self.host.perform(Directive::Lasting(key, op)),
            _ => Ok(()),
        }
    }

    /// Outside a load or unload, as in `show`, what a load would do is what counts.
    pub fn is_time(&mut self, timing: Timing) -> Result<bool> {
        let Timing::Only { load, unload } = timing else {
            return Ok(true);
        };
        let mode = if unload {
            self.ask_mode()?
        } else {
            self.host.mode()
        };
        Ok(if mode == Mode::Unload { unload } else { load })
    }

    pub fn edit_path(&mut self, name: &str, edit: PathEdit, timing: Timing) -> Result<()> {
        let (name, dialect) = (name.trim(), self.dialect());
        let joined = match dialect.tidies_paths {
            true => paths::tidy_list(
                name,
                edit.value,
                edit.separator,
                self.languages.env.get("HOME"),
            ),
            false => Some(self.with_home(edit.value)),
        };
        let Some(mut joined) = joined else {
            return Ok(());
        };
        // Lmod writes an empty entry at a list's end twice, which is how LUA_PATH keeps its `;;`.
        let ends_empty = dialect.tidies_paths
            && joined.ends_with(edit.separator)
            && !edit.separator.is_empty()
            && name != "MANPATH";
        let ends_list = ends_empty
            && (edit.end == Some(End::Back) || edit.end.is_some() && self.variable(name).is_none());
        if ends_list {
            joined = [&joined, edit.separator].concat().into();
        }
        let entries = Entries {
            joined,
            separator: edit.separator.into(),
        };
        let if_present = match dialect.if_present {
            IfPresent::Repeat if name == "MODULEPATH" || edit.priority != 0 => IfPresent::Move,
            _ if edit.duplicates || ends_list => IfPresent::Repeat,
            usual => usual,
        };
        let op = match edit.end {
            Some(end) => Op::Add {
                entries,
                end,
                if_present,
                priority: edit.priority,
            },
            None => Op::Remove(entries),
        };
        self.edit(Kind::Variable, name, op, timing)
    }

    /// Environment Modules leaves `~` for the shell to expand, at the start of a value or after a colon.
    pub fn with_home(&self, value: &[u8]) -> Value {
        let Some(home) = self
            .languages
            .env
            .get("HOME")
            .filter(|_| value.contains(&b'~'))
        else {
            return value.into();
        };
        let expanded = |entry: &[u8]| match entry {
            [b'~', rest @ ..] if rest.is_empty() || rest.starts_with(b"/") => [home, rest].concat(),
            _ => entry.to_vec(),
        };
        bstr::join(":", value.split_str(":").map(expanded)).into()
    }

    /// `None` removes. The body for csh becomes an alias there.
    pub fn define_function(&mut self, name: &str, bodies: Option<(&[u8], &[u8])>) -> Result<()> {
        let op = |body: Option<&[u8]>| {
            body.map_or(Op::Unset, |body| {
                Op::Set(without_last_semicolon(body).into())
            })
        };
        self.edit(
            Kind::Function,
            name,
            op(bodies.map(|(sh, _)| sh)),
            Timing::Usual,
        )?;
        match bodies {
            Some((_, [])) => Ok(()),
            _ => self.edit(
                Kind::CshFunction,
                name,
                op(bodies.map(|(_, csh)| csh)),
                Timing::Usual,
            ),
        }
    }

    /// The older tools pass over a shell that has no such thing, and so does rmod.
    pub fn define_completion(
        &mut self,
        shell: &str,
        name: &str,
        words: Option<&[u8]>,
    ) -> Result<()> {
        let kind = match shell.trim().to_lowercase().as_str() {
            "bash" => Kind::BashCompletion,
            "tcsh" => Kind::TcshCompletion,
            "fish" => Kind::FishCompletion,
            _ => return Ok(()),
        };
        self.edit(
            kind,
            name,
            words.map_or(Op::Unset, |words| Op::Set(words.into())),
            Timing::Usual,
        )
    }

    pub fn add_property(&mut self, name: &str, values: &str) -> Result<()> {
        self.host.perform(if is_sticky(values) {
            Directive::Sticky(true)
        } else {
            Directive::Property(name.into(), values.into())
        })
    }

    /// No other property has any effect to take back.
    pub fn remove_property(&mut self, values: &str) -> Result<()> {
        if is_sticky(values) {
            self.host.perform(Directive::Sticky(false))
        } else {
            Ok(())
        }
    }

    pub fn extensions(&mut self, lists: impl IntoIterator<Item = String>) -> Result<()> {
        if self.host.mode().acts() {
            return Ok(());
        }
        let names = |list: String| {
            list.split([',', ' ', '\n'])
                .filter(|name| !name.is_empty())
                .map(String::from)
                .collect::<Vec<_>>()
        };
        self.host.perform(Directive::Provides(
            lists.into_iter().flat_map(names).collect(),
        ))
    }

    pub fn request(&self, text: &str) -> Result<Request> {
        text.parse()
            .map_err(|why| Diagnostic::new(Category::Missing, why))
    }

    /// Any one of the modules.
    pub fn require(
        &mut self,
        any_of: &[String],
        bond: Bond,
        optional: bool,
        line: Option<u32>,
    ) -> Result<()> {
        let any_of = any_of
            .iter()
            .map(|text| self.request(text))
            .collect::<Result<_>>();
        match any_of.map(|any_of| Requirement { any_of, line }) {
            Ok(requirement) if requirement.any_of.is_empty() => {
                Err(Diagnostic::fault("no module is named"))
            }
            Ok(requirement) if optional => self.host.perform(Directive::Try(requirement, bond)),
            Ok(requirement) => self.host.perform(Directive::Require(requirement, bond)),
            Err(_) if optional => Ok(()),
            Err(error) => Err(error),
        }
    }

    pub fn require_each(
        &mut self,
        modules: &[String],
        bond: Bond,
        optional: bool,
        line: Option<u32>,
    ) -> Result<()> {
        modules
            .chunks(1)
            .try_for_each(|module| self.require(module, bond, optional, line))
    }

    /// What is not a name cannot be loaded, so there is nothing to conflict with or to unload.
    pub fn conflict(&mut self, modules: &[String], line: Option<u32>) -> Result<()> {
        let any_of = modules
            .iter()
            .filter_map(|text| text.parse().ok())
            .collect();
        self.host
            .perform(Directive::Conflict(Requirement { any_of, line }))
    }

    pub fn unload(&mut self, modules: &[String]) -> Result<()> {
        let mut requests = modules.iter().filter_map(|text| text.parse().ok());
        requests.try_for_each(|request| self.host.perform(Directive::Unload(request)))
    }

    pub fn is_loaded(&mut self, module: &str) -> bool {
        module
            .parse()
            .is_ok_and(|request| self.host.loaded(&request).is_some())
    }

    pub fn is_available(&mut self, module: &str) -> bool {
        module
            .parse()
            .is_ok_and(|request| self.host.available(&request).is_some())
    }

    pub fn require_full_name(&mut self) -> Result<()> {
        let (id, asked) = (&self.file.id, self.host.asked());
        let is_short = asked.is_some_and(|asked| {
            asked.path() != id.full()
                && id
                    .full()
                    .starts_with(asked.path().trim_end_matches("/default"))
        });
        match is_short && self.host.mode() == Mode::Load {
            true => Err(Diagnostic::refused(format!(
                "{} must be loaded with its version",
                id.name()
            ))
            .hint(format!("module load {id}"))),
            false => Ok(()),
        }
    }

    /// Text for the shell to run, with its own newline.
    pub fn code(&mut self, moment: Moment, code: &[u8]) -> Result<()> {
        self.effects.note(Effect::ShellCode);
        self.host.perform(Directive::HasUnloadCode)?;
        self.host.perform(Directive::Code(moment, code.to_vec()))
    }

    pub fn say(&mut self, text: &[u8]) -> Result<()> {
        self.host
            .perform(Directive::Say(text.to_str_lossy().into_owned()))
    }

    pub fn warn(&mut self, text: &str, line: Option<u32>) -> Result<()> {
        self.host.perform(Directive::Warn(
            Diagnostic::refused(text.trim()).at(&self.file.path, line),
        ))
    }

    /// The file stops itself, as with `break`.
    pub fn decline(&self) -> Diagnostic {
        Diagnostic::new(
            Category::Declined,
            format!("{} declines to load", self.file.id),
        )
    }
}

fn is_sticky(values: &str) -> bool {
    values
        .split(':')
        .any(|value| matches!(value.trim(), "sticky" | "super-sticky"))
}

pub fn without_last_semicolon(body: &[u8]) -> &[u8] {
    match body.trim_ascii_end().strip_suffix(b";") {
        Some(rest) if !rest.ends_with(b"\\") && !rest.ends_with(b";") => rest,
        _ => body,
    }
}
