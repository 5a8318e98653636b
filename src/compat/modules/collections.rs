//! Environment Modules' collections. Each is a list of `module use` and `module load` lines.

use std::path::{Path, PathBuf};

use super::mark;
use super::settings::ModulesSettings;
use super::tcl_words::{self, text_word};
use crate::collection::{Aside, Collection, Format, Location, Member, Omissions, Place};
use crate::config::directories;
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::env::{Environment, Value};
use crate::name::{Request, VariantSyntax};

/// Holds the lines of the collection that a login has left, joined by colons. `<` stands for a
/// colon within a line.
pub const INITIAL_STATE: &str = "__MODULES_LMINIT";

/// The tag of a module that another has pulled in.
const AUTO_LOADED: &str = "auto-loaded";

/// Starts a file that has tags, which releases before 5.1 cannot read.
const HEADER_FOR_TAGS: &str = "#%Module5.1\n";

/// Environment Modules' way of storing collections.
pub struct ModulesCollections;

/// A line of a collection is neither of the two commands.
#[derive(Debug, thiserror::Error)]
#[error("a collection has only `module use` and `module load` lines")]
struct UnknownLine;

impl Cause for UnknownLine {}

impl Format for ModulesCollections {
    fn locations(&self, place: Place) -> Vec<Location> {
        let Some(home) = directories::home(place.env) else {
            return Vec::new();
        };
        // Clusters that share a home directory tell their collections apart by a suffix.
        let target = if self.is_followed(place) {
            place.settings.system_name.as_deref()
        } else {
            place.env.text("MODULES_COLLECTION_TARGET")
        };
        vec![Location {
            directory: home.join(".module"),
            suffix: target.map_or_else(String::new, |target| format!(".{target}")),
        }]
    }

    fn parse(&self, path: &Path, text: &str, _place: Place) -> Result<Collection> {
        parse(path, text)
    }

    fn is_followed(&self, place: Place) -> bool {
        place.settings.follows(&ModulesSettings)
    }

    fn recognises(&self, text: &str) -> bool {
        let mut lines = text.lines();
        lines.any(|line| line.split_whitespace().next() == Some("module"))
    }

    fn aside(&self, place: Place) -> Aside {
        if self.is_followed(place) {
            Aside::Hidden
        } else {
            Aside::Suffixed
        }
    }

    fn deletes_outright(&self) -> bool {
        true
    }

    fn text_to_share(&self, collection: &Collection, place: Place) -> Option<String> {
        Some(to_text(collection, place))
    }

    fn initial(&self, place: Place) -> Option<Result<Collection>> {
        let lines = place.env.text(INITIAL_STATE)?;
        let is_real = !mark::is_made_up(place.env, lines.as_bytes());
        is_real.then(|| parse_initial(lines))
    }
}

/// The MODULEPATH that the record of the login has, if it has one.
pub fn initial_trees(env: &Environment) -> Option<Vec<String>> {
    let trees = parse_initial(env.text(INITIAL_STATE)?).ok()?.modulepath;
    trees.filter(|trees| !trees.is_empty())
}

fn parse_initial(lines: &str) -> Result<Collection> {
    let text = lines.replace(':', "\n").replace('<', ":");
    parse(Path::new(INITIAL_STATE), &text)
}

fn parse(path: &Path, text: &str) -> Result<Collection> {
    let mut collection = Collection::new(Some(Vec::new()), Vec::new());
    collection.omissions = Omissions::Meant;
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if !line.is_empty() && !line.starts_with('#') {
            let outcome = add_line(&mut collection, line);
            outcome.map_err(|error| Diagnostic::from(error).at(path, number))?;
        }
    }
    Ok(collection)
}

/// Reads `module COMMAND [OPTION…] OPERAND…`.
fn add_line(collection: &mut Collection, line: &str) -> Result<(), UnknownLine> {
    let words = tcl_words::split(line);
    let [program, command, rest @ ..] = &words[..] else {
        return Err(UnknownLine);
    };
    let option_count = rest.iter().take_while(|word| word.starts_with('-')).count();
    let (options, operands) = rest.split_at(option_count);
    match (program.as_str(), command.as_str()) {
        ("module", "use") => {
            let trees = collection.modulepath.get_or_insert_default();
            let is_append = |option: &String| matches!(&**option, "-a" | "-append" | "--append");
            let appends = options.iter().any(is_append);
            let place = if appends { trees.len() } else { 0 };
            trees.splice(place..place, operands.iter().cloned());
        }
        ("module", "load") => {
            let mut tags: Vec<_> = options.iter().flat_map(|option| tags_in(option)).collect();
            let automatic = tags.iter().any(|tag| tag == AUTO_LOADED);
            tags.retain(|tag| tag != AUTO_LOADED);
            // The tool writes each variant as a word of its own, so a `+` in a name belongs to it.
            for spec in VariantSyntax::PLAIN.specs(operands, |_| true) {
                if !tags.is_empty() {
                    collection.details.tags.insert(spec.clone(), tags.clone());
                }
                collection.modules.push(Member {
                    module: spec.clone(),
                    asked: spec,
                    automatic,
                });
            }
        }
        _ => return Err(UnknownLine),
    }
    Ok(())
}

/// The tags that an option gives. Release 4 has an option of its own for `auto-loaded`.
fn tags_in(option: &str) -> Vec<String> {
    match option.strip_prefix("--tag=") {
        Some(tags) => tags.split(':').map(String::from).collect(),
        None if option == "--notuasked" => vec![AUTO_LOADED.to_owned()],
        None => Vec::new(),
    }
}

/// The collection that a login stands for: the site's MODULEPATH, and its default modules.
pub fn of_site(modulepath: Option<&Value>, defaults: &[Request]) -> Collection {
    let trees = modulepath.map(|path| path.to_string().split(':').map(String::from).collect());
    let members = defaults.iter().map(|request| Member {
        module: request.to_string(),
        asked: request.to_string(),
        automatic: false,
    });
    Collection::new(trees, members.collect())
}

/// The lines that restore a collection.
pub fn lines(collection: &Collection, place: Place) -> Vec<String> {
    let trees = collection.modulepath.iter().flatten();
    let trees = trees.filter(|tree| !tree.is_empty());
    let uses = trees.map(|tree| format!("module use --append {}", text_word(tree)));
    let loads = collection
        .modules
        .iter()
        .map(|one| load_line(collection, one, place));
    uses.chain(loads).collect()
}

fn load_line(collection: &Collection, member: &Member, place: Place) -> String {
    let mut words = vec!["module load".to_owned()];
    let given = collection.details.tags.get(&member.module);
    let mut tags = Vec::from_iter(member.automatic.then_some(AUTO_LOADED));
    tags.extend(given.into_iter().flatten().map(String::as_str));
    if !tags.is_empty() {
        words.push(text_word(&format!("--tag={}", tags.join(":"))));
    }
    let spec = if place.settings.pin_versions {
        &member.module
    } else {
        &member.asked
    };
    match spec.parse::<Request>() {
        Ok(request) => {
            words.push(text_word(request.text()));
            let variants = request.variants().iter();
            words.extend(variants.map(|variant| text_word(&variant.to_string())));
        }
        Err(_) => words.push(text_word(spec)),
    }
    words.join(" ")
}

/// The text of the file in which Environment Modules would save a collection.
pub fn to_text(collection: &Collection, place: Place) -> String {
    let lines = lines(collection, place);
    let has_tags = lines.iter().any(|line| line.contains("--tag="));
    let header = if has_tags { HEADER_FOR_TAGS } else { "" };
    format!("{header}{}\n\n", lines.join("\n"))
}

/// The files that Environment Modules would save a collection of this name in.
pub fn files_to_save(place: Place, name: &str) -> Vec<PathBuf> {
    let locations = ModulesCollections.locations(place);
    locations.iter().map(|place| place.file(name)).collect()
}
