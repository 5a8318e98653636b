//! Copies a tree of plain Lua or Tcl files, and puts into each file the logic that real sites have.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;

/// Lines that ask for the mode and for a variable, in a loop.
const LUA_LOOP: &str = r#"
for _, part in ipairs { "lib", "lib64" } do
  if mode() == "load" and os.getenv("SITE_DEBUG") then
    LmodMessage(myModuleName(), " ", pathJoin(root, part))
  end
end
"#;
const TCL_LOOP: &str = r#"
foreach part {lib lib64} {
    if { [module-info mode load] && [info exists env(SITE_DEBUG)] } {
        puts stderr "[module-info name] [file join $root $part]"
    }
}
"#;

/// A line that matches a pattern. In Tcl, only `tclsh` can do that.
const LUA_PATTERN: &str = "local release = myModuleVersion():match('^%d+')\n";
const TCL_PATTERN: &str = "regexp {/([0-9]+)} [module-info name] -> release\n";

/// What is put into each file.
#[derive(Clone, Copy, PartialEq)]
pub enum Logic {
    /// A test of whether each dependency is loaded, as older versions of EasyBuild write it.
    Guards,
    /// Those, and a loop that asks for the mode and for a variable.
    Loop,
    /// Both of those, and a match against a pattern.
    Pattern,
}

impl Logic {
    pub const ALL: [Logic; 3] = [Logic::Guards, Logic::Loop, Logic::Pattern];

    /// The words for it in a table.
    pub fn label(self) -> &'static str {
        match self {
            Logic::Guards => "guards",
            Logic::Loop => "guards and a loop",
            Logic::Pattern => "guards, a loop and a pattern",
        }
    }

    /// Copies the tree into a new directory under `scratch`, and gives that.
    pub fn copy(self, tree: &Path, scratch: &Path) -> Result<PathBuf> {
        let copy = tempfile::tempdir_in(scratch)?.keep();
        self.copy_directory(tree, &copy)?;
        Ok(copy)
    }

    fn copy_directory(self, from: &Path, to: &Path) -> Result<()> {
        fs::create_dir_all(to)?;
        for entry in fs::read_dir(from)? {
            let entry = entry?;
            let path = entry.path();
            let target = to.join(entry.file_name());
            if path.is_dir() {
                self.copy_directory(&path, &target)?;
            } else {
                let text = String::from_utf8_lossy(&fs::read(&path)?).into_owned();
                fs::write(target, self.rewritten(&path, &text))?;
            }
        }
        Ok(())
    }

    fn rewritten(self, path: &Path, text: &str) -> String {
        let mut rewritten: String = text.lines().map(|line| guarded(line) + "\n").collect();
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        if self == Logic::Guards || file_name.starts_with('.') {
            return rewritten;
        }
        let is_lua = file_name.ends_with(".lua");
        rewritten += if is_lua { LUA_LOOP } else { TCL_LOOP };
        if self == Logic::Pattern {
            rewritten += if is_lua { LUA_PATTERN } else { TCL_PATTERN };
        }
        rewritten
    }
}

/// A guarded load in place of a line that declares a dependency. Any other line stays.
fn guarded(line: &str) -> String {
    if let Some(call) = line.strip_prefix("depends_on") {
        return format!("if not ( isloaded{call} ) then\n    load{call}\nend");
    }
    match line.strip_prefix("depends-on ") {
        Some(module) => {
            format!("if {{ ![ is-loaded {module} ] }} {{\n    module load {module}\n}}")
        }
        None => line.to_owned(),
    }
}
