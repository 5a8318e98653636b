//! Reads the directives of PBS, LSF and Grid Engine.

use super::directives::Word;
use super::{Header, Scheduler, file_name, is_more_than_none};

/// Adds what one of these schedulers' words say to the header.
pub fn read(header: &mut Header, scheduler: Scheduler, words: &[&Word]) {
    if scheduler != Scheduler::Lsf {
        header.is_login = true;
        header.starts_afresh = true;
        header.starts_at_home = true;
    }
    for (name, value) in options(words) {
        match scheduler {
            Scheduler::Lsf => read_lsf_option(header, name, value),
            Scheduler::GridEngine => read_grid_engine_option(header, name, value),
            _ => read_pbs_option(header, name, value),
        }
    }
}

/// Whether `#PBS` lines ask for a GPU.
pub fn pbs_has_gpu(words: &[&Word]) -> bool {
    let mut header = Header::default();
    read(&mut header, Scheduler::Pbs, words);
    header.has_gpu
}

/// Each option with the word after it, which is empty if that is an option too.
fn options<'a>(words: &[&'a Word]) -> Vec<(&'a str, &'a str)> {
    let mut words = words.iter().map(|word| word.text.as_str()).peekable();
    let mut options = Vec::new();
    while let Some(name) = words.next() {
        if name.starts_with('-') {
            let value = words.next_if(|next| !next.starts_with('-'));
            options.push((name, value.unwrap_or_default()));
        }
    }
    options
}

fn read_pbs_option(header: &mut Header, name: &str, value: &str) {
    // Every option is one letter, and its value may be joined to it.
    let (name, value) = match name.split_at_checked(2) {
        Some((letter, joined)) if !joined.is_empty() => (letter, joined),
        _ => (name, value),
    };
    match name {
        "-d" => header.directory = Some(value.into()),
        "-l" => header.has_gpu |= value.split([':', ',', '+']).any(is_pbs_gpu),
        _ => read_qsub_option(header, name, value),
    }
}

fn read_grid_engine_option(header: &mut Header, name: &str, value: &str) {
    match name {
        "-cwd" => header.starts_at_home = false,
        "-wd" => header.directory = Some(value.into()),
        "-l" => header.has_gpu |= value.split(',').any(mentions_gpu),
        _ => read_qsub_option(header, name, value),
    }
}

/// Reads the options that PBS and Grid Engine share.
fn read_qsub_option(header: &mut Header, name: &str, value: &str) {
    match name {
        "-S" if !value.is_empty() => header.shell = Some(shell_of(value)),
        "-V" => header.starts_afresh = false,
        "-v" => header.read_variables(value),
        _ => {}
    }
}

fn read_lsf_option(header: &mut Header, name: &str, value: &str) {
    match name {
        "-cwd" => header.directory = Some(value.into()),
        "-gpu" => header.has_gpu |= !value.split([':', '/']).any(|part| part == "num=0"),
        "-R" => header.has_gpu |= value.split(['[', ']', ':', ',']).any(mentions_gpu),
        "-L" => {
            header.is_login = true;
            header.starts_afresh = true;
        }
        "-env" => {
            let is_all = |item: &str| item.trim().eq_ignore_ascii_case("all");
            header.starts_afresh |= !value.split(',').any(is_all);
            header.read_variables(value);
        }
        _ => {}
    }
}

/// Reads a list such as `/bin/tcsh@old,/bin/bash`. The path without a host is for all other hosts.
fn shell_of(list: &str) -> String {
    let for_any_host = list.split(',').find(|item| !item.contains('@'));
    let first = list.split(['@', ',']).next();
    file_name(for_any_host.or(first).unwrap_or_default())
}

/// Reads a resource such as `ngpus=1`, which may be the first of a chunk, as in `select=ngpus=1`.
fn is_pbs_gpu(resource: &str) -> bool {
    let name = resource.rsplit('=').nth(1);
    matches!(name, Some("gpus" | "ngpus")) && is_more_than_none(resource)
}

/// Each site names its own resources, so any that has `gpu` in its name counts.
fn mentions_gpu(resource: &str) -> bool {
    let resource = resource.to_lowercase();
    let (name, value) = resource.split_once('=').unwrap_or((&resource, ""));
    name.contains("gpu") && !matches!(value, "0" | "false")
}
