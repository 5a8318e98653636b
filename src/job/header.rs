//! What the top of a job script tells the scheduler: the shell, GPUs, and which environment to start from.

use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scheduler {
    Slurm,
    Pbs,
}

#[derive(Default)]
pub struct Header {
    pub scheduler: Option<Scheduler>,
    /// Such as `bash`.
    pub shell: Option<String>,
    pub is_login: bool,
    pub has_gpu: bool,
    /// The job does not get the submitting shell's modules.
    pub starts_afresh: bool,
    pub folder: Option<String>,
    /// The first directive that comes after a command, and that the scheduler therefore ignores.
    pub late: Option<u32>,
}

impl Header {
    pub fn of(text: &str) -> Self {
        let mut header = Header::default();
        if let Some(line) = text.lines().next().and_then(|line| line.strip_prefix("#!")) {
            header.is_login = line
                .split_whitespace()
                .any(|word| word == "--login" || is_short(word, 'l'));
            header.shell = line
                .split_whitespace()
                .map(base)
                .find(|word| word != "env" && !word.starts_with('-'));
        }
        let (mut is_over, mut keeps_all) = (false, false);
        for (line, number) in text.lines().zip(1..) {
            let words: Vec<_> = line.split_whitespace().collect();
            let scheduler = match words.first() {
                Some(&"#SBATCH") if line.starts_with('#') => Scheduler::Slurm,
                Some(&"#PBS") => Scheduler::Pbs,
                other => {
                    is_over |= other.is_some_and(|word| !word.starts_with('#'));
                    continue;
                }
            };
            if is_over {
                header.late.get_or_insert(number);
                continue;
            }
            header.scheduler.get_or_insert(scheduler);
            for (option, value) in options(&words[1..]) {
                match (scheduler, option) {
                    (Scheduler::Slurm, "--export") => {
                        header.starts_afresh = !value.to_uppercase().starts_with("ALL")
                    }
                    (Scheduler::Slurm, "--chdir" | "-D") | (Scheduler::Pbs, "-d") => {
                        header.folder = Some(value.into())
                    }
                    (Scheduler::Slurm, "--gres" | "--tres-per-task") => {
                        header.has_gpu |= value.split(',').any(|item| {
                            (item.contains("gpu") || item.contains("shard")) && is_some(item)
                        })
                    }
                    (Scheduler::Slurm, _) if option == "-G" || option.starts_with("--gpus") => {
                        header.has_gpu |= is_some(value)
                    }
                    (Scheduler::Pbs, "-l") => {
                        header.has_gpu |= value
                            .split([':', ',', '+'])
                            .any(|item| item.contains("gpus=") && is_some(item))
                    }
                    (Scheduler::Pbs, "-V") => keeps_all = true,
                    (Scheduler::Pbs, "-S") => header.shell = Some(base(value)),
                    _ => {}
                }
            }
        }
        if header.scheduler == Some(Scheduler::Pbs) {
            (header.starts_afresh, header.is_login) = (!keeps_all, true);
        }
        header
    }

    pub fn is_csh(&self) -> bool {
        self.shell
            .as_ref()
            .is_some_and(|shell| shell.ends_with("csh"))
    }
}

fn base(path: &str) -> String {
    Path::new(path)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

fn is_short(word: &str, letter: char) -> bool {
    word.strip_prefix('-')
        .is_some_and(|letters| !letters.starts_with('-') && letters.contains(letter))
}

/// Whether a request such as `gpu:a100:2` or `ngpus=0` is for more than none.
fn is_some(request: &str) -> bool {
    request.rsplit([':', '=']).next() != Some("0")
}

/// `--name=value`, `--name value`, `-Nvalue` and `-N value`, up to a comment.
fn options<'a>(words: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    let mut words = words
        .iter()
        .copied()
        .take_while(|word| !word.starts_with('#'))
        .peekable();
    let mut found = Vec::new();
    while let Some(word) = words.next() {
        let (option, value) = match word.starts_with("--") {
            true => word.split_once('=').unwrap_or((word, "")),
            false => word.split_at_checked(2).unwrap_or((word, "")),
        };
        let value = words
            .next_if(|next| value.is_empty() && !next.starts_with('-'))
            .unwrap_or(value);
        found.push((option, value.trim_matches(['"', '\''])));
    }
    found
}
