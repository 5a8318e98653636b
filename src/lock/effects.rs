//! Turns a recording of what modules did into a lock's `effects`, and back.

use std::os::unix::ffi::OsStrExt;
use std::rc::Rc;

use serde_saphyr::FlowSeq;

use super::format::{Lock, LockedContainer, StepGroup};
use super::step::{self, CONTAINER_COMMANDS};
use super::words::{MOMENTS, text};
use crate::container::commands;
use crate::diagnostic::Result;
use crate::env::{End, Entries, Environment, Key, Op};
use crate::modulefile::Container;
use crate::name::ModuleId;
use crate::state::Recording;

/// What to do about the scripts that run the commands of a lock's containers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContainerCommands {
    /// Write them, if this user does not have them yet. A frozen restore needs that.
    Install,
    /// Only work out where they would be. This is for a dry run or a comparison.
    Locate,
}

impl Lock {
    /// Adds what the modules did. The recording must be the one that the lock was made from.
    pub fn add_effects(&mut self, recording: &Recording) -> Result<()> {
        for (module, (loaded, _)) in self.modules.iter_mut().zip(&recording.modules) {
            module.add_record(loaded);
        }

        let mut groups = Vec::new();
        for run in recording
            .steps
            .chunk_by(|(one, ..), (next, ..)| one == next)
        {
            let (module, ..) = run[0];
            let mut steps = Vec::new();
            for (_, key, op) in run {
                steps.push(FlowSeq(step::to_words(key, op)?));
            }
            let by = Some(self.modules[module].module.clone());
            groups.push(StepGroup { by, steps });
        }

        let steps = lasting_steps(recording)?;
        if !steps.is_empty() {
            groups.push(StepGroup { by: None, steps });
        }
        self.effects = Some(groups);
        Ok(())
    }

    /// The lock's modules, with their effects if it has them.
    pub fn to_recording(
        &self,
        env: &Environment,
        commands: ContainerCommands,
    ) -> Result<Recording> {
        let mut recording = Recording::default();
        for module in &self.modules {
            let container = module.container.as_ref().map(LockedContainer::to_container);
            let container = container.transpose()?;
            let loaded = module.to_loaded(&self.modules)?;
            recording.modules.push((Rc::new(loaded), container));
        }

        for group in self.effects.iter().flatten() {
            let module = group.by.as_deref().and_then(|name| self.index_of(name));
            for FlowSeq(words) in &group.steps {
                match module {
                    Some(module) => add_step(&mut recording, module, words, env, commands)?,
                    None => add_lasting_step(&mut recording, words)?,
                }
            }
        }
        Ok(recording)
    }

    /// The index of the module that has this full name.
    pub(super) fn index_of(&self, name: &str) -> Option<usize> {
        self.modules.iter().position(|locked| locked.module == name)
    }
}

/// The steps that belong to no module: changes that outlast an unload, and code for the shell.
fn lasting_steps(recording: &Recording) -> Result<Vec<FlowSeq<Vec<String>>>> {
    let mut steps = Vec::new();
    for (key, op) in &recording.lasting {
        steps.push(FlowSeq(step::to_words(key, op)?));
    }
    for (moment, code) in &recording.code {
        let verb = MOMENTS.word(*moment).to_owned();
        steps.push(FlowSeq(vec![verb, text(code)?]));
    }
    Ok(steps)
}

fn add_lasting_step(recording: &mut Recording, words: &[String]) -> Result<()> {
    if let [verb, code] = words
        && let Ok(moment) = MOMENTS.meaning(verb)
    {
        recording.code.push((moment, code.clone().into_bytes()));
    } else {
        recording.lasting.push(step::from_words(words)?);
    }
    Ok(())
}

/// Adds a step of the module whose index is `module`.
fn add_step(
    recording: &mut Recording,
    module: usize,
    words: &[String],
    env: &Environment,
    commands: ContainerCommands,
) -> Result<()> {
    let (key, op) = match &recording.modules[module] {
        (loaded, Some(container)) if words == [CONTAINER_COMMANDS] => {
            let op = commands.add_to_path(env, &loaded.id, container)?;
            (Key::own("PATH"), op)
        }
        _ => step::from_words(words)?,
    };
    recording.steps.push((module, key, op));
    Ok(())
}

impl ContainerCommands {
    fn add_to_path(self, env: &Environment, id: &ModuleId, container: &Container) -> Result<Op> {
        let directory = match self {
            ContainerCommands::Install => commands::install(env, id, container)?,
            ContainerCommands::Locate => commands::directory(env, id, container)?,
        };
        let entries = Entries::colon_separated(directory.as_os_str().as_bytes());
        Ok(Op::add(entries, End::Front))
    }
}
