//! `new`: writes a modulefile for installed software, a set-up script or an image.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::change::request::Change;
use super::context::Context;
use super::error::Error;
use super::script::{Grammar, ScriptCommand};
use crate::author::scaffold::{self, Prefix};
use crate::author::script::{self, AddCall};
use crate::author::{self, Draft, IfExists, Note, environment};
use crate::catalog::{is_ignored, normal, without_extension};
use crate::config::directories;
use crate::container::contents::Contents;
use crate::container::{Image, Source, Store};
use crate::diagnostic::Result;
use crate::engine::Force;
use crate::env::Op;
use crate::name::{ModuleId, Request};
pub use crate::syntax::Language;

/// These cannot be a part of a module's name, since they mean something else in a request.
const RESERVED_PARTS: [&str; 5] = ["", ".", "..", "default", "latest"];

/// The module to write, and what it stands for.
pub struct NewRequest {
    pub module: String,
    pub description: Option<String>,
    /// The directory that holds the software's bin, lib and so on.
    pub prefix: Option<PathBuf>,
    /// A script to source, and its arguments.
    pub script: Option<PathBuf>,
    pub script_arguments: Vec<String>,
    /// A container image, and the commands to run in it.
    pub image: Option<PathBuf>,
    pub commands: Vec<String>,
    /// The tree to write to. By default it is the user's own.
    pub tree: Option<PathBuf>,
    pub if_exists: IfExists,
    /// The language to write in, if it is not YAML.
    pub language: Option<Language>,
}

/// The outcome of `new`.
pub enum NewReport {
    /// A dry run gives the file's text.
    Draft(String),
    Written {
        module: String,
        path: PathBuf,
        /// The tree, if it is not on MODULEPATH yet.
        tree_to_use: Option<PathBuf>,
    },
}

/// Writes the modulefile. `grammar` reads the `module` lines of a set-up script.
pub fn new(cx: &Context, request: NewRequest, grammar: &dyn Grammar) -> Result<NewReport> {
    let id = module_id(&request.module)?;
    let draft = draft(cx, &id, &request, grammar)?;
    let language = request.language;
    let text = match language {
        Some(language) => draft.to_script(&id, language),
        None => draft.into_yaml()?,
    };
    if cx.is_dry_run() {
        return Ok(NewReport::Draft(text));
    }
    let tree = match &request.tree {
        Some(typed) => normal(typed),
        None => own_tree(cx)?,
    };
    let path =
        author::create_modulefile(cx.catalog(), &tree, &id, language, &text, request.if_exists)?;
    if let Some(winner) = author::winner_over(&path) {
        cx.warn(Note::Outranked { winner });
    }
    let is_in_use = cx.catalog().trees().iter().any(|known| known.root == tree);
    Ok(NewReport::Written {
        module: id.to_string(),
        path,
        tree_to_use: (!is_in_use).then_some(tree),
    })
}

fn module_id(typed: &str) -> Result<ModuleId> {
    let request: Request = typed.parse()?;
    let name = request.path();
    let has_odd_part = name
        .split('/')
        .any(|part| is_ignored(part) || RESERVED_PARTS.contains(&part));
    if request.has_range() || has_odd_part || without_extension(name) != name {
        let name = request.to_string();
        return Err(Error::NotAModuleName { name }.into());
    }
    Ok(ModuleId::from_full(name))
}

fn draft(
    cx: &Context,
    id: &ModuleId,
    request: &NewRequest,
    grammar: &dyn Grammar,
) -> Result<Draft> {
    let mut draft = Draft::default();
    draft.description = match &request.description {
        Some(description) => description.clone(),
        None => id.full().replace('/', " "),
    };
    let add_line = |draft: &mut Draft, words: &[&str]| add_module_line(draft, words, grammar);
    if let Some(path) = &request.script {
        let arguments = &request.script_arguments;
        for note in script::add_setup_script(&mut draft, cx.catalog(), path, arguments, &add_line)?
        {
            cx.note(&note.to_string());
        }
    }
    if let Some(prefix) = &request.prefix {
        add_prefix(cx, &mut draft, Prefix::open(prefix)?, &add_line)?;
    }
    if let Some(image) = &request.image {
        let own_name = id.name().rsplit('/').next().unwrap_or_default();
        let contents = look_into(cx, image)?;
        let (commands, note) =
            author::image::commands(contents.as_ref().ok(), &request.commands, own_name)?;
        scaffold::add_image(&mut draft, image, commands)?;
        if let Some(note) = note.or(contents.err()) {
            cx.note(&note.to_string());
        }
    }
    Ok(draft)
}

/// An image's contents, or why they cannot be seen. Writing a module never pulls an image.
fn look_into(cx: &Context, typed: &Path) -> Result<Result<Contents, Note>> {
    let path = match Source::of(typed) {
        Source::Path(path) => Some(path),
        Source::Uri(uri) => {
            let store = Store::new(cx.env(), cx.settings()).ok();
            store.and_then(|store| store.find(&uri))
        }
    };
    let Some(path) = path else {
        return Ok(Err(Note::ImageNotPulled));
    };
    Ok(Contents::open(&Image::open(&path)?).ok_or(Note::ImageUnreadable))
}

fn add_prefix(cx: &Context, draft: &mut Draft, prefix: Prefix, add_line: AddCall) -> Result<()> {
    let Some(kind) = environment::Kind::of(&prefix.root) else {
        return scaffold::add_prefix(draft, prefix);
    };
    for note in environment::add(draft, cx.catalog(), &prefix.root, kind, add_line)? {
        cx.note(&note.to_string());
    }
    // A virtual environment runs the Python that it was made from, which may need its module.
    if let Some(directory) = environment::base_python_directory(&prefix.root)
        && let Some(module) = module_with_on_path(cx, &directory)?
        && !draft.depends.contains(&module)
    {
        draft.depends.push(module);
    }
    Ok(())
}

/// The loaded module that has put a directory on PATH.
fn module_with_on_path(cx: &Context, directory: &Path) -> Result<Option<String>> {
    let Ok(wanted) = directory.canonicalize() else {
        return Ok(None);
    };
    let is_wanted = |entry: PathBuf| entry.canonicalize().is_ok_and(|found| found == wanted);
    let recording = cx.trial_session(Force::Off)?.recording();
    for (module, key, op) in &recording.steps {
        if let Op::Add { entries, .. } = op
            && key.is_variable("PATH")
            && std::env::split_paths(entries.joined.as_path()).any(is_wanted)
        {
            let (loaded, _) = &recording.modules[*module];
            return Ok(Some(loaded.id.to_string()));
        }
    }
    Ok(None)
}

/// Turns a set-up script's `module` line into dependencies. Returns false if it cannot be one.
fn add_module_line(draft: &mut Draft, words: &[&str], grammar: &dyn Grammar) -> bool {
    let words: Vec<String> = words.iter().map(ToString::to_string).collect();
    let mut request = match grammar.read(&words) {
        ScriptCommand::Change { request, .. } => request,
        ScriptCommand::Invalid(_) | ScriptCommand::Run { .. } => return false,
        _ => return true,
    };
    let change = request.changes.remove(0);
    let unloaded = match &change {
        Change::Load { unload, .. } => unload.clone(),
        Change::Unload { modules } | Change::Swap { modules } => modules.clone(),
        Change::Purge | Change::Reset => draft.depends.clone(),
        _ => return false,
    };
    let loaded = change.modules_to_load();
    draft.depends.retain(|earlier| {
        let is_unloaded = unloaded
            .iter()
            .any(|gone| name_of(gone) == name_of(earlier));
        !is_unloaded && !loaded.contains(earlier)
    });
    draft.depends.extend_from_slice(loaded);
    true
}

fn name_of(module: &str) -> &str {
    module.split(['/', '@']).next().unwrap_or(module)
}

/// The first tree that the user owns and has put on MODULEPATH, or else `~/modulefiles`.
fn own_tree(cx: &Context) -> Result<PathBuf> {
    let env = cx.env_without_modules()?;
    if let Some(modulepath) = env.get("MODULEPATH") {
        let mut trees = std::env::split_paths(modulepath.as_path());
        if let Some(tree) = trees.find(|tree| is_own(tree)) {
            return Ok(normal(&tree));
        }
    }
    let home = directories::home(&env).ok_or(Error::NoOwnTree)?;
    Ok(home.join("modulefiles"))
}

fn is_own(tree: &Path) -> bool {
    // The example site lies in the user's data directory, but it is rmod's.
    let is_example_site = tree.ends_with("rmod/modulefiles");
    let user = rustix::process::geteuid().as_raw();
    !is_example_site && tree.metadata().is_ok_and(|found| found.uid() == user)
}
