//! What the top of a job script tells the scheduler: the shell, the GPUs, and the environment.

use std::path::Path;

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
    /// The scheduler of the first directive.
    pub scheduler: Option<Scheduler>,
    /// The name of the interpreter, such as `bash`.
    pub shell: Option<String>,
    /// The script runs in a login shell.
    pub is_login: bool,
    /// The job asks for at least one GPU.
    pub has_gpu: bool,
    /// The job does not inherit the modules of the shell that submits it.
    pub starts_afresh: bool,
    /// The directory in which the job is told to start.
    directory: Option<String>,
    /// The line of the first directive that follows a command. The scheduler ignores it.
    pub late: Option<u32>,
    /// The job has `#PBS -V`.
    exports_all_to_pbs: bool,
}

impl Header {
    /// Reads the header of a script's text.
    pub fn of(text: &str) -> Self {
        let mut header = Header::default();
        let first_line = text.lines().next().unwrap_or_default();
        if let Some(interpreter) = first_line.strip_prefix("#!") {
            header.read_interpreter(interpreter);
        }

        let mut is_past_a_command = false;
        for (line, number) in text.lines().zip(1..) {
            let Some(scheduler) = scheduler_of(line) else {
                is_past_a_command |= is_command(line);
                continue;
            };
            if is_past_a_command {
                header.late = Some(number);
                break;
            }
            header.read_directive(scheduler, line);
        }

        if header.scheduler == Some(Scheduler::Pbs) {
            header.is_login = true;
            header.starts_afresh = !header.exports_all_to_pbs;
        }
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

    fn read_directive(&mut self, scheduler: Scheduler, line: &str) {
        self.scheduler.get_or_insert(scheduler);
        for option in options(line) {
            match scheduler {
                Scheduler::Slurm => self.read_slurm_option(option),
                Scheduler::Pbs => self.read_pbs_option(option),
            }
        }
    }

    fn read_slurm_option(&mut self, DirectiveOption { name, value }: DirectiveOption) {
        let mut items = value.split(',');
        match name {
            "--export" => self.starts_afresh = !items.any(|item| item.eq_ignore_ascii_case("ALL")),
            "--chdir" | "-D" => self.directory = Some(value.into()),
            "--gres" | "--tres-per-task" => self.has_gpu |= items.any(is_slurm_gpu),
            "-G" | "--gpus" => self.has_gpu |= is_more_than_none(value),
            _ if name.starts_with("--gpus-per-") => self.has_gpu |= is_more_than_none(value),
            _ => {}
        }
    }

    fn read_pbs_option(&mut self, DirectiveOption { name, value }: DirectiveOption) {
        match name {
            "-d" => self.directory = Some(value.into()),
            "-l" => self.has_gpu |= value.split([':', ',', '+']).any(is_pbs_gpu),
            "-S" => self.shell = Some(file_name(value)),
            "-V" => self.exports_all_to_pbs = true,
            _ => {}
        }
    }
}

/// The scheduler for which a line is a directive. Slurm does not allow one to be indented.
fn scheduler_of(line: &str) -> Option<Scheduler> {
    match line.split_whitespace().next()? {
        "#SBATCH" if line.starts_with('#') => Some(Scheduler::Slurm),
        "#PBS" => Some(Scheduler::Pbs),
        _ => None,
    }
}

fn is_command(line: &str) -> bool {
    let line = line.trim_start();
    !line.is_empty() && !line.starts_with('#')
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

/// Reads a generic resource such as `gpu:a100:2` or `gres/gpu=1`. A shard is a part of a GPU.
fn is_slurm_gpu(resource: &str) -> bool {
    let mut fields = resource.split([':', '=', '/']);
    let name = fields.find(|field| *field != "gres");
    matches!(name, Some("gpu" | "shard")) && is_more_than_none(resource)
}

/// Reads a resource such as `ngpus=1`, which may be the first of a chunk, as in `select=ngpus=1`.
fn is_pbs_gpu(resource: &str) -> bool {
    let name = resource.rsplit('=').nth(1);
    matches!(name, Some("gpus" | "ngpus")) && is_more_than_none(resource)
}

/// A request ends in its count, unless that is left to be 1.
fn is_more_than_none(request: &str) -> bool {
    request.rsplit([':', '=']).next() != Some("0")
}

/// One option of a directive. Its value is empty if it has none.
struct DirectiveOption<'a> {
    name: &'a str,
    value: &'a str,
}

/// Reads `--name=value`, `--name value`, `-Nvalue` and `-N value`, up to a comment.
fn options(directive: &str) -> Vec<DirectiveOption<'_>> {
    let words = directive.split_whitespace().skip(1);
    let mut words = words.take_while(|word| !word.starts_with('#')).peekable();
    let mut options = Vec::new();
    while let Some(word) = words.next() {
        let halves = if word.starts_with("--") {
            word.split_once('=')
        } else {
            word.split_at_checked(2)
        };
        let (name, mut value) = halves.unwrap_or((word, ""));
        if value.is_empty() {
            value = words.next_if(|next| !next.starts_with('-')).unwrap_or("");
        }
        let value = value.trim_matches(['"', '\'']);
        options.push(DirectiveOption { name, value });
    }
    options
}
