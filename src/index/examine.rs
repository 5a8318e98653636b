//! Reads and evaluates modulefiles for the index.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::Depth;
use super::record::{Blob, Details, File, Routing, digest};
use crate::catalog::{Catalog, Recorder};
use crate::env::{Kind, Op};
use crate::lang::is_modulefile;
use crate::modulefile::{Directive, Mode, ModuleFile};
use crate::name::ModuleId;

/// A file with none of these words opens no tree, unless the site's code does so for it.
const ROUTING_WORDS: [&str; 6] = [
    "MODULEPATH",
    "modulepath",
    "module use",
    "haveDynamicMPATH",
    "inherit",
    "loadfile",
];
/// With one of these, it may open another tree on another day or node.
const VOLATILE_WORDS: [&str; 12] = [
    "isDir",
    "isFile",
    "lfs.",
    "posix.",
    "io.",
    "capture",
    "subprocess",
    "exec",
    "[file ",
    "[glob",
    "uname",
    "haveDynamicMPATH",
];

/// With one of these, the tree that it opens may be named in another file.
const INCLUDING_WORDS: [&str; 3] = ["\nsource ", "dofile", "require("];

pub struct Job {
    pub path: PathBuf,
    pub name_len: usize,
    /// What is known, with the stamp that the file has now.
    pub file: File<'static>,
    /// It is evaluated even if its text is as it was.
    pub is_forced: bool,
}

pub fn examine(catalog: &Catalog, job: &Job, effort: Depth) -> File<'static> {
    let source = ModuleFile::new(
        ModuleId::split_at(&job.file.full, job.name_len),
        job.path.clone(),
    );
    let text = source.source().unwrap_or_default();
    let mut file = job.file.clone();
    if job.is_forced || file.digest != Some(digest(text)) {
        let (digest, is_modulefile) = (Some(digest(text)), is_modulefile(&source));
        file = File {
            full: file.full,
            extension: file.extension,
            stamp: file.stamp,
            digest,
            is_modulefile,
            ..File::default()
        };
    }
    let mentions = |words: &[&str]| words.iter().any(|word| text.contains_str(word));
    let is_wanted =
        effort == Depth::Everything || effort == Depth::Routes && mentions(&ROUTING_WORDS);
    if file.details.is_some() || !file.is_modulefile || !is_wanted {
        return file;
    }

    let (details, mut routing) = describe(catalog, &source);
    // A file that failed for want of a variable may do better in another shell.
    if !routing.opens.is_empty()
        || mentions(&ROUTING_WORDS)
        || details.fault.is_some() && !routing.reads.is_empty()
    {
        routing.is_volatile = mentions(&ROUTING_WORDS[..4]) && mentions(&VOLATILE_WORDS)
            || !routing.opens.is_empty() && mentions(&INCLUDING_WORDS);
        file.routing = Some(Box::new(routing));
    }
    let package = |provided: &String| {
        format!(
            "\n{}",
            provided
                .split('/')
                .next()
                .unwrap_or_default()
                .to_lowercase()
        )
    };
    file.packages = details
        .provides
        .iter()
        .map(package)
        .collect::<String>()
        .into();
    file.has_failed = details.fault.is_some();
    file.details = postcard::to_allocvec(&details).ok().map(Blob::Fresh);
    file
}

pub fn describe(catalog: &Catalog, file: &ModuleFile) -> (Details, Routing) {
    let mut recorder = Recorder::new(catalog, Mode::Spider);
    let outcome = catalog.languages().evaluate(file, &mut recorder);
    // A message may quote a variable, which may be a secret.
    let hide = |text: String, name: &String| match catalog
        .env()
        .text(name)
        .filter(|value| value.len() > 3)
    {
        Some(value) => text.replace(value, &format!("${name}")),
        None => text,
    };
    let fault = outcome.err().map(|mut error| {
        error.message = recorder
            .reads
            .iter()
            .fold(std::mem::take(&mut error.message), hide);
        error.to_string()
    });
    let mut details = Details {
        fault,
        ..Details::default()
    };
    let seen = |name: String| {
        let value = digest(&catalog.env().get(&name));
        (name, value)
    };
    let mut routing = Routing {
        reads: recorder.reads.into_iter().map(seen).collect(),
        ..Routing::default()
    };
    details.reads.clone_from(&routing.reads);
    for directive in recorder.directives {
        match directive {
            Directive::Whatis(line) => details.whatis.push(line),
            Directive::Help(text) => details.help.push_str(&text),
            Directive::Provides(names) => details.provides.extend(names),
            Directive::Container(container) => details.commands = container.commands,
            Directive::Edit(key, op) if key.kind() == Kind::Variable => match (key.name(), op) {
                ("PATH", Op::Add { entries, .. }) => {
                    details.paths.extend(entries.iter().map(Vec::from))
                }
                ("MODULEPATH", Op::Add { entries, .. }) => {
                    routing.opens.extend(entries.iter().map(Vec::from))
                }
                ("MODULEPATH", Op::Set(value)) => {
                    routing.opens.extend(value.split_str(":").map(Vec::from))
                }
                (name, Op::Set(value)) => routing.sets.push((name.to_owned(), value.to_vec())),
                _ => {}
            },
            _ => {}
        }
    }
    routing.opens.retain(|tree| !tree.is_empty());
    if routing.opens.is_empty() {
        routing.sets.clear();
    }
    (details, routing)
}
