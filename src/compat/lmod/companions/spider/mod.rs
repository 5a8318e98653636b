//! Lmod's `spider` program, whose output Open OnDemand, XALT and sites' web pages read.
//!
//! A [`Survey`] describes every module, from the index. Each other file here writes one family of
//! the program's formats.

mod cache;
mod database;
mod lua_text;
mod module;
mod patterns;
mod reverse_map;
mod rules;
mod software_page;

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;

use crate::diagnostic::Result;
use crate::index::{Depth, Hidden, Index};
use crate::ops::context::Context;
use crate::ops::names::path_text;
use crate::ops::search::fresh::{Shown, find_fresh, with_index};
use lua_text::assignments;
use module::Module;
use patterns::Patterns;
use reverse_map::ReverseMap;

/// What the program can print.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The path of each modulefile
    List,
    /// Each module, as JSON
    #[value(name = "spider-json")]
    Json,
    /// Each module, as Lua
    #[value(name = "dbT")]
    Database,
    /// Lmod's own cache
    #[value(name = "spiderT", alias = "moduleT")]
    Cache,
    /// Each name with its versions, as JSON
    #[value(name = "jsonSoftwarePage", alias = "softwarePage")]
    JsonSoftwarePage,
    /// The same, as Lua
    #[value(name = "softwarePageLua")]
    LuaSoftwarePage,
    /// Each module, in the XML of XSEDE's catalogue
    #[value(name = "xmlSoftwarePage")]
    XmlSoftwarePage,
    /// The module that each directory belongs to, as Lua
    #[value(name = "reverseMapT", alias = "reverseMap")]
    ReverseMap,
    /// The same, as JSON
    #[value(name = "jsonReverseMapT", alias = "jsonReverseMap")]
    JsonReverseMap,
    /// The same, as XALT reads it
    #[value(name = "xalt_rmapT", alias = "xalt_rmap")]
    XaltMap,
}

/// Every module in some trees, and in the trees that they open.
pub struct Survey {
    /// They are sorted by name, and then by version.
    modules: Vec<Module>,
}

/// Makes the given trees the MODULEPATH of this command, unless there are none.
pub fn use_trees(cx: &Context, trees: &[PathBuf]) {
    if !trees.is_empty() {
        let entries = trees.iter().map(|tree| tree.as_os_str().as_bytes());
        let modulepath = bstr::join(":", entries);
        cx.catalog().set_modulepath(Some(modulepath.into()));
    }
}

/// Surveys some trees. With none, it surveys those on MODULEPATH.
pub fn survey(cx: &Context, trees: &[PathBuf]) -> Result<Survey> {
    use_trees(cx, trees);
    with_index(cx, Depth::Everything, |index| Survey::take(cx, index))
}

impl Survey {
    /// Describes all the modules of an index, the hidden ones included.
    pub fn take(cx: &Context, index: &mut Index) -> Result<Self> {
        let all = |index: &Index| index.find(Hidden::Include, |_, _| true);
        let entries = find_fresh(cx, index, Shown::All, all);
        let patterns = Patterns::of_site(cx)?;
        let describe = |entry| Module::describe(cx, index, entry, &patterns);
        let modules = entries.iter().map(describe).collect::<Result<_>>()?;
        Ok(Survey { modules })
    }

    /// The path of each modulefile, in order, each on a line.
    pub fn files(&self) -> String {
        let mut files: Vec<&str> = self.modules.iter().map(|module| &*module.file).collect();
        files.sort_unstable();
        files.dedup();
        files.iter().flat_map(|file| [file, "\n"]).collect()
    }

    /// The program's output. Some formats name the file whose time says how new they are.
    pub fn write(&self, cx: &Context, format: Format, timestamp: Option<&Path>) -> Result<String> {
        let modules = &self.modules[..];
        let timestamp = timestamp.map_or(json!(false), |path| json!(path_text(path)));
        let opening = ("timestampFn", json!([timestamp]));
        Ok(match format {
            Format::List => self.files(),
            Format::Json => json_line(&database::by_name(modules)),
            Format::Database => assignments(&[
                opening,
                ("dbT", json!(database::by_name(modules))),
                ("provideByT", json!(database::by_extension(modules))),
            ]),
            Format::Cache => assignments(&[
                opening,
                ("mrcT", rules::outside_trees()),
                ("mrcMpathT", rules::by_tree(cx.catalog(), modules)),
                ("spiderT", cache::by_tree(cx.catalog(), modules)),
                ("mpathMapT", cache::openers(modules)),
            ]),
            Format::JsonSoftwarePage => json_line(&software_page::packages(modules)),
            Format::LuaSoftwarePage => {
                assignments(&[("spA", json!(software_page::packages(modules)))])
            }
            Format::XmlSoftwarePage => software_page::xml(modules),
            Format::ReverseMap => {
                let map = ReverseMap::new(cx, modules)?;
                assignments(&[
                    opening,
                    ("reverseMapT", json!(map.owners)),
                    ("xlibmap", json!(map.libraries())),
                ])
            }
            Format::JsonReverseMap => {
                let map = ReverseMap::new(cx, modules)?;
                json_line(&json!({
                    "timestampFn": timestamp,
                    "reverseMapT": map.owners,
                    "xlibmap": map.libraries(),
                }))
            }
            Format::XaltMap => {
                let map = ReverseMap::new(cx, modules)?;
                json_line(&json!({"reverseMapT": map.for_xalt(), "xlibmap": map.libraries()}))
            }
        })
    }
}

fn json_line(data: &impl Serialize) -> String {
    serde_json::to_string(data).expect("the keys are all text") + "\n"
}
