//! Which files of a tree are modules, and where their names end.

use std::borrow::Cow;
use std::path::PathBuf;

/// The directories that Environment Modules passes over, unless a site lists others.
const IGNORED_BY_MODULES: &str = "CVS RCS SCCS .svn .git .SYNC .sos";

/// Which files of a tree are modules, and where their names end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    /// Lua patterns. A file or a directory in whose name one of them is found is passed over.
    pub ignored: Vec<String>,
    /// The names of the directories that are passed over, with blanks between them.
    pub ignored_directories: Cow<'static, str>,
    /// Files in Tcl are modules.
    pub has_tcl: bool,
    /// A file with no ending is a module only if it starts with `#%Module`.
    pub needs_magic_line: bool,
    /// A Tcl file is refused if its magic line asks for a later release than the dialect's.
    pub checks_magic_version: bool,
    /// A link called `default` that leads to a Tcl file is a module, and marks no other.
    pub default_link_is_module: bool,
    /// A YAML file that belongs to some other program is passed over.
    pub has_stray_yaml: bool,
    /// For some trees, the most parts that a name has. All further parts belong to the version.
    pub name_depths: Vec<(PathBuf, usize)>,
}

impl Layout {
    /// The layout of an Lmod site that has no setting for it.
    pub const USUAL: Layout = Layout {
        ignored: Vec::new(),
        ignored_directories: Cow::Borrowed(""),
        has_tcl: true,
        needs_magic_line: true,
        checks_magic_version: false,
        default_link_is_module: false,
        has_stray_yaml: false,
        name_depths: Vec::new(),
    };

    /// The same for Environment Modules.
    pub const MODULES: Layout = Layout {
        ignored: Vec::new(),
        ignored_directories: Cow::Borrowed(IGNORED_BY_MODULES),
        has_tcl: true,
        needs_magic_line: true,
        checks_magic_version: true,
        default_link_is_module: true,
        has_stray_yaml: true,
        name_depths: Vec::new(),
    };

    /// Whether a directory of this name is passed over.
    pub fn ignores_directory(&self, name: &str) -> bool {
        let mut names = self.ignored_directories.split_ascii_whitespace();
        names.any(|ignored| ignored == name)
    }
}
