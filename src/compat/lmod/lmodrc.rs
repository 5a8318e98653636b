//! lmodrc.lua, in which a site defines its properties and says where its caches are.

use std::io::ErrorKind;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};

use super::settings::files::{config_directory, etc_directory};
use crate::catalog::{Catalog, Recorder};
use crate::config::directories;
use crate::diagnostic::Result;
use crate::lang::Data;
use crate::modulefile::{ModuleFile, read_source};
use crate::name::ModuleId;
use crate::ops::context::Context;
use crate::render::marks::{Mark, PropertyMarks, STICKY_MEANING};

const FILE_NAME: &str = "lmodrc.lua";

/// The global that defines the properties, and the one that lists the caches.
const PROPERTIES: &str = "propT";
const CACHES: &str = "scDescriptT";

/// The properties that every Lmod has: a name, values, the mark, its colour and its meaning.
#[rustfmt::skip]
const STANDARD: [[&str; 5]; 10] = [
    ["arch", "gpu", "g", "red", "built for GPUs"],
    ["arch", "gpu:mic", "gm", "red", "built for GPUs and Xeon Phi"],
    ["arch", "gpu:mic:offload", "@", "red", "built for GPUs and Xeon Phi, also to offload"],
    ["arch", "mic", "m", "blue", "built for Xeon Phi too"],
    ["arch", "mic:offload", "*", "blue", "built for Xeon Phi too, also to offload"],
    ["arch", "offload", "o", "blue", "built only to offload to Xeon Phi"],
    ["lmod", "sticky", "S", "red", STICKY_MEANING],
    ["state", "experimental", "E", "blue", "Experimental"],
    ["state", "obsolete", "O", "red", "Obsolete"],
    ["state", "testing", "T", "green", "Testing"],
];

/// The keys by which copies of Lmod's own lmodrc.lua ask `i18n` for a meaning.
const MESSAGES: [(&str, &str); 5] = [
    ("ExplM", "Experimental"),
    ("LoadedM", "loaded"),
    ("ObsM", "Obsolete"),
    ("StickyM", STICKY_MEANING),
    ("TstM", "Testing"),
];

/// What all the lmodrc.lua files say together.
pub struct Lmodrc {
    pub properties: PropertyMarks,
    /// The properties as the files define them.
    pub definitions: Data,
    pub caches: Vec<SpiderCache>,
}

/// A place where the site has had Lmod keep a cache for everyone.
pub struct SpiderCache {
    pub directory: PathBuf,
    /// The file that the site touches when its modules change.
    pub timestamp: Option<PathBuf>,
}

impl Lmodrc {
    /// Runs each file that exists. A property that a file defines replaces an earlier one whole.
    pub fn read(cx: &Context) -> Result<Self> {
        Lmodrc::read_for(cx.catalog())
    }

    fn read_for(catalog: &Catalog) -> Result<Self> {
        let mut definitions = standard_definitions();
        let mut caches = Vec::new();
        for file in existing_files(catalog) {
            let left = run(catalog, &file, definitions.clone())?;
            let merged = fields(&definitions).chain(fields(left.field(PROPERTIES)));
            definitions = Data::table(merged.map(|(name, property)| (name, property.clone())));
            caches.extend(left.field(CACHES).items().iter().filter_map(cache_of));
        }
        let properties = marks_of(&definitions);
        Ok(Lmodrc {
            properties,
            definitions,
            caches,
        })
    }
}

/// The directories of the site's caches. A broken file names none, and the listings report it.
pub fn cache_directories(catalog: &Catalog) -> Vec<PathBuf> {
    let caches = Lmodrc::read_for(catalog)
        .into_iter()
        .flat_map(|lmodrc| lmodrc.caches);
    caches.map(|cache| cache.directory).collect()
}

/// The files that there are, the weakest first.
pub fn existing_files(catalog: &Catalog) -> Vec<ModuleFile> {
    let older = &catalog.settings().older;
    let mut paths = older.paths("LMOD_BUILT_IN_RC").unwrap_or_default();
    paths.extend(etc_directory(older).map(|etc| etc.join(FILE_NAME)));
    paths.push(config_directory(older).join(FILE_NAME));
    paths.push(PathBuf::from("/etc").join(FILE_NAME));
    paths.extend(directories::home(catalog.env()).map(|home| home.join(".lmodrc.lua")));
    paths.extend(older.paths("LMOD_RC").unwrap_or_default());

    let mut files = Vec::new();
    for path in paths {
        let source = read_source(&path);
        let is_passed_over = source.as_ref().is_err_and(|error| {
            use ErrorKind::{NotADirectory, NotFound, PermissionDenied};
            matches!(error.kind(), NotFound | NotADirectory | PermissionDenied)
        });
        if !is_passed_over {
            files.push(ModuleFile::already_read(
                ModuleId::from_full(""),
                path,
                source,
            ));
        }
    }
    files
}

/// Gives the file's globals. It starts with the `definitions` so far, to which it may add.
fn run(catalog: &Catalog, file: &ModuleFile, definitions: Data) -> Result<Data> {
    let globals = Data::table([(PROPERTIES, definitions)]);
    let messages = Data::table(MESSAGES.map(|(key, text)| (key, text.into())));
    let mut host = Recorder::without_lookups(catalog);
    let languages = catalog.languages();
    languages.run_lmodrc(file, &globals, &messages, &mut host)
}

/// The marks that there are before any file is read.
pub fn standard_marks() -> PropertyMarks {
    marks_of(&standard_definitions())
}

/// The standard properties, in the form of `propT`.
fn standard_definitions() -> Data {
    let properties = STANDARD.chunk_by(|one, next| one[0] == next[0]);
    Data::table(properties.map(|rows| {
        let values = rows.iter().flat_map(|[_, values, ..]| values.split(':'));
        let valid = Data::table(values.map(|value| (value, Data::Integer(1))));
        let shown = rows.iter().map(|&[_, values, letters, colour, meaning]| {
            let fields = [("short", letters), ("color", colour), ("doc", meaning)];
            (
                values,
                Data::table(fields.map(|(key, text)| (key, text.into()))),
            )
        });
        let definition = Data::table([("validT", valid), ("displayT", Data::table(shown))]);
        (rows[0][0], definition)
    }))
}

fn marks_of(definitions: &Data) -> PropertyMarks {
    let mut marks = PropertyMarks::new();
    for (name, definition) in fields(definitions) {
        let shown = fields(definition.field("displayT"));
        let own = shown.map(|(values, display)| (values.clone(), mark_of(display)));
        marks.insert(name.clone(), own.collect());
    }
    marks
}

fn mark_of(display: &Data) -> Mark {
    let text = |key| display.field(key).text().unwrap_or_default();
    let short = text("short");
    let in_brackets = short
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    Mark {
        letters: in_brackets.unwrap_or(&short).to_owned(),
        meaning: text("doc"),
        style: style_named(&text("color")),
        styles_name: display.field("full_color").is_true(),
    }
}

fn style_named(name: &str) -> Style {
    let colour = match name {
        "black" => AnsiColor::Black,
        "red" => AnsiColor::Red,
        "green" => AnsiColor::Green,
        "yellow" => AnsiColor::Yellow,
        "blue" => AnsiColor::Blue,
        "magenta" => AnsiColor::Magenta,
        "cyan" => AnsiColor::Cyan,
        "white" => AnsiColor::White,
        _ => return Style::new(),
    };
    colour.on_default().bold()
}

fn cache_of(description: &Data) -> Option<SpiderCache> {
    Some(SpiderCache {
        directory: description.field("dir").text()?.into(),
        timestamp: description.field("timestamp").text().map(PathBuf::from),
    })
}

/// The keys and values of a table. Anything else has none.
pub(super) fn fields(table: &Data) -> impl Iterator<Item = (&String, &Data)> {
    let fields = match table {
        Data::Table(fields) => Some(fields),
        _ => None,
    };
    fields.into_iter().flatten()
}
