//! The modules that rmod and a peer are compared on: a hierarchy two deep, a family, and
//! dependencies that are shared.

use crate::support::Site;
use Action::{Conflict, DependsOn, Family, Load, Opens, Prereq, Pushes, SharesEntry};

/// The languages that the peers read.
#[derive(Clone, Copy)]
pub enum Language {
    Lua,
    Tcl,
}

/// What a module does, beyond what all of them do.
enum Action {
    Family(&'static str),
    /// Puts this tree on MODULEPATH.
    Opens(&'static str),
    DependsOn(&'static str),
    Prereq(&'static str),
    Conflict(&'static str),
    Load(&'static str),
    /// Appends an entry that other modules append too.
    SharesEntry,
    /// Gives a variable that other modules push too this value.
    Pushes(&'static str),
}

/// Each module as `TREE/NAME/VERSION`. The way in is the tree `core`.
const MODULES: &[(&str, &[Action])] = &[
    ("core/gcc/9", &[Family("compiler"), Opens("gcc9")]),
    ("core/gcc/10", &[Family("compiler"), Opens("gcc10")]),
    ("core/icc/19", &[Family("compiler"), Opens("icc19")]),
    ("gcc9/mpi/1", &[Opens("gcc9-mpi")]),
    ("gcc10/mpi/1", &[Opens("gcc10-mpi")]),
    ("gcc10/mpi/2", &[]),
    ("gcc9/fft/3", &[Pushes("fft")]),
    ("gcc10/fft/3", &[]),
    ("icc19/fft/4", &[]),
    ("gcc9-mpi/hdf/1", &[DependsOn("fft")]),
    ("gcc10-mpi/hdf/1", &[]),
    ("core/zlib/1.10", &[Pushes("zlib")]),
    ("core/png/1", &[DependsOn("zlib/1.10")]),
    ("core/tiff/4", &[DependsOn("zlib/1.10"), DependsOn("png/1")]),
    ("core/editor/1.9", &[SharesEntry]),
    ("core/editor/1.10", &[SharesEntry]),
    ("core/editor/2.0rc1", &[Pushes("editor")]),
    ("core/viewer/1", &[DependsOn("png/1"), SharesEntry]),
    ("core/plugin/1", &[Prereq("editor")]),
    ("core/rival/1", &[Conflict("viewer")]),
    ("core/bundle/1", &[Load("part/1")]),
    ("core/part/1", &[Pushes("part")]),
    ("extra/editor/3", &[]),
    ("extra/tool/1", &[]),
];

/// A site that has the modules in one language.
///
/// Each module conflicts with its own name, sets `NAME_FROM` to its path, and adds to `LIST`.
pub fn site(language: Language) -> Site {
    let site = Site::new(&[]);
    for (path, actions) in MODULES {
        let name = path.split('/').nth(1).unwrap();
        let mut text = language.call("conflict", &[name]);
        for action in *actions {
            text += &action.line(language, &site);
        }
        text += &language.call("setenv", &[&format!("{name}_FROM"), path]);
        text += &language.call("prepend-path", &["LIST", &format!("/{path}")]);
        match language {
            Language::Lua => site.write(&format!("tree/{path}.lua"), text),
            Language::Tcl => site.write(&format!("tree/{path}"), format!("#%Module\n{text}")),
        }
    }
    site
}

impl Action {
    fn line(&self, language: Language, site: &Site) -> String {
        match self {
            Family(name) => language.call("family", &[name]),
            Opens(tree) => {
                let directory = site.path("tree").join(tree);
                language.call("prepend-path", &["MODULEPATH", directory.to_str().unwrap()])
            }
            DependsOn(other) => language.call("depends-on", &[other]),
            Prereq(other) => language.call("prereq", &[other]),
            Conflict(other) => language.call("conflict", &[other]),
            Load(other) => match language {
                Language::Lua => language.call("load", &[other]),
                Language::Tcl => language.call("module", &["load", other]),
            },
            Pushes(value) => language.call("pushenv", &["PUSHED", value]),
            SharesEntry => language.call("append-path", &["SHARED", "/shared"]),
        }
    }
}

impl Language {
    /// One line of a modulefile. The command is spelt as in Tcl.
    fn call(self, command: &str, arguments: &[&str]) -> String {
        match self {
            Language::Lua => {
                let function = command.replace('-', "_");
                format!("{function}(\"{}\")\n", arguments.join("\", \""))
            }
            Language::Tcl => format!("{command} {}\n", arguments.join(" ")),
        }
    }
}
