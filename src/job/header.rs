//! What the top of a job script tells the scheduler: the shell, the GPUs, and the environment.

mod directives;
mod others;
mod sbatch;
mod slurm;

use std::path::Path;

use super::error::BadDirective;
use directives::Directives;
pub(super) use sbatch::{Takes, long_option, short_option};

const BOURNE_SHELLS: [&str; 13] = [
    "sh", "ash", "bash", "rbash", "dash", "ksh", "ksh93", "mksh", "oksh", "pdksh", "posh", "yash",
    "zsh",
];
const C_SHELLS: [&str; 3] = ["csh", "tcsh", "bsd-csh"];

/// A batch system whose directives rmod reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheduler {
    Slurm,
    /// PBS Pro or Torque.
    Pbs,
    Lsf,
    GridEngine,
}

/// The language that a script is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Bourne,
    Csh,
    /// A language that cannot be followed, such as fish or Python.
    Other,
}

/// What a script's `#!` line and its scheduler's directives say.
#[derive(Default)]
pub struct Header {
    /// The scheduler of the first directive that counts.
    pub scheduler: Option<Scheduler>,
    /// The scheduler that the script seems to be meant for, even if no directive counts.
    pub meant_for: Option<Scheduler>,
    /// The name of the interpreter, such as `bash`.
    pub shell: Option<String>,
    /// The script runs in a login shell.
    pub is_login: bool,
    /// The job asks for at least one GPU.
    pub has_gpu: bool,
    /// The job does not inherit the modules of the shell that submits it.
    pub starts_afresh: bool,
    /// It is not given the environment of a login in their place, either.
    pub inherits_nothing: bool,
    /// The names and values of the variables that the directives give to the job.
    pub(super) variables: Vec<(String, String)>,
    /// `srun` starts its programs without the environment that the script has built.
    pub srun_drops_environment: bool,
    /// The whole script runs in a container, which has its own commands.
    pub is_in_container: bool,
    /// Unless it is told a directory, the job starts at home, and not where it was submitted.
    pub starts_at_home: bool,
    /// The directory in which the job is told to start.
    directory: Option<String>,
    /// What is wrong with the directives, and on which lines.
    pub mistakes: Vec<(u32, BadDirective)>,
}

impl Header {
    /// Reads the header of a script's text.
    pub fn of(text: &str) -> Self {
        let mut header = Header::default();
        let first_line = text.lines().next().unwrap_or_default();
        if let Some(interpreter) = first_line.strip_prefix("#!") {
            header.read_interpreter(interpreter);
        }

        let directives = Directives::of(text);
        header.scheduler = directives.scheduler();
        header.meant_for = directives.meant_for(text);
        slurm::read(&mut header, &directives.words(Scheduler::Slurm));
        header.srun_drops_environment &= !text.contains("SLURM_EXPORT_ENV");
        match header.scheduler {
            // `sbatch` takes the resources of `#PBS` lines too.
            Some(Scheduler::Slurm) => {
                header.has_gpu |= others::pbs_has_gpu(&directives.words(Scheduler::Pbs));
            }
            Some(scheduler) => others::read(&mut header, scheduler, &directives.words(scheduler)),
            None => {}
        }
        header.mistakes.extend(directives.mistakes);
        header
    }

    /// The script's language. A script that names no interpreter is run by a Bourne shell.
    pub fn syntax(&self) -> Syntax {
        match self.shell.as_deref() {
            None => Syntax::Bourne,
            Some(shell) if BOURNE_SHELLS.contains(&shell) => Syntax::Bourne,
            Some(shell) if C_SHELLS.contains(&shell) => Syntax::Csh,
            Some(_) => Syntax::Other,
        }
    }

    /// The directory in which the job is told to start, if it is told one.
    pub fn directory(&self) -> Option<&Path> {
        self.directory.as_deref().map(Path::new)
    }

    /// Arrays count from 1 in zsh and csh, and from 0 in the other shells.
    pub(super) fn first_array_index(&self) -> usize {
        usize::from(self.syntax() == Syntax::Csh || self.shell.as_deref() == Some("zsh"))
    }

    /// Reads what follows `#!`, such as `/bin/bash -l` or `/usr/bin/env -S bash -e`.
    fn read_interpreter(&mut self, line: &str) {
        self.is_login = line.split_whitespace().any(asks_for_login);
        let words = line.split_whitespace();
        let programs = words.filter(|word| !word.starts_with('-') && !word.contains('='));
        self.shell = programs.map(file_name).find(|name| name != "env");
    }

    /// Notes the items of a list such as `A=1,B` that give a value.
    fn read_variables(&mut self, list: &str) {
        for (name, value) in list.split(',').filter_map(|item| item.split_once('=')) {
            self.variables.push((name.trim().into(), value.into()));
        }
    }
}

fn asks_for_login(word: &str) -> bool {
    match word.strip_prefix("--") {
        Some(long) => long == "login",
        None => word.starts_with('-') && word.contains('l'),
    }
}

fn file_name(path: &str) -> String {
    let name = Path::new(path).file_name().unwrap_or_default();
    name.to_string_lossy().into()
}

/// A request ends in its count, unless that is left to be 1.
fn is_more_than_none(request: &str) -> bool {
    request.rsplit([':', '=']).next() != Some("0")
}
