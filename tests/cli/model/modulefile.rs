//! Random modulefiles, in each of the three languages.

use proptest::prelude::*;
use proptest::sample::select;

/// The names that the modules of a random tree have.
pub const NAMES: &[&str] = &["a", "b", "c", "d", "e", "f"];
/// The variables that both modules and the user set.
pub const SCALARS: &[&str] = &["X", "Y"];

#[derive(Clone, Copy, Debug)]
enum Language {
    Yaml,
    Lua,
    Tcl,
}

/// What a modulefile does, whichever module it is written for.
#[derive(Clone, Debug)]
pub struct Modulefile {
    language: Language,
    scalar: &'static str,
    list: &'static str,
    /// What it does to the list: `prepend`, `append` or `remove`.
    operation: &'static str,
    /// An entry that others use too. With `None`, the entry is the module's own.
    shared_entry: Option<&'static str>,
    dependency: Option<String>,
    has_family: bool,
    is_broken: bool,
}

prop_compose! {
    /// A name, with one of these endings.
    pub fn request(versions: &'static [&'static str])(
        name in select(NAMES),
        version in select(versions),
    ) -> String {
        format!("{name}{version}")
    }
}

prop_compose! {
    /// Half of the files have a dependency, a fifth are in a family, and a tenth fail to load.
    pub fn modulefile()(
        language in select(&[Language::Yaml, Language::Lua, Language::Tcl]),
        scalar in select(SCALARS),
        list in select(&["ONE_PATH", "TWO_PATH"]),
        operation in select(&["prepend", "append", "remove"]),
        shared_entry in select(&[None, Some("/start"), Some("/shared")]),
        dependency in prop::option::of(request(&["", "/1", "/2"])),
        has_family in prop::bool::weighted(0.2),
        is_broken in prop::bool::weighted(0.1),
    ) -> Modulefile {
        Modulefile {
            language,
            scalar,
            list,
            operation,
            shared_entry,
            dependency,
            has_family,
            is_broken,
        }
    }
}

impl Modulefile {
    /// The ending of the file's name.
    pub fn extension(&self) -> &'static str {
        match self.language {
            Language::Yaml => ".yaml",
            Language::Lua => ".lua",
            Language::Tcl => "",
        }
    }

    /// The text of the file, as the module `name/version`.
    pub fn text(&self, name: &str, version: u8) -> String {
        let mut lines = self.variable_lines(name, version);
        if let Some(dependency) = &self.dependency {
            lines.push(match self.language {
                Language::Yaml => format!("depends: [{dependency}]"),
                Language::Lua => format!("depends_on('{dependency}')"),
                Language::Tcl => format!("module load {dependency}"),
            });
        }
        if self.has_family {
            lines.push(match self.language {
                Language::Yaml => "family: one".into(),
                Language::Lua => "family('one')".into(),
                Language::Tcl => "family one".into(),
            });
        }
        if self.is_broken {
            lines.push(match self.language {
                Language::Yaml => "message: ${env:ABSENT}".into(),
                Language::Lua => "LmodError('no')".into(),
                Language::Tcl => "break".into(),
            });
        }
        lines.join("\n") + "\n"
    }

    fn variable_lines(&self, name: &str, version: u8) -> Vec<String> {
        let Modulefile {
            scalar,
            list,
            operation,
            ..
        } = self;
        let own_entry = format!("/{name}/{version}");
        let entry = self.shared_entry.unwrap_or(&own_entry);
        match self.language {
            Language::Yaml => vec![
                "env:".into(),
                format!("  set: {{{scalar}: {name}}}"),
                format!("  {operation}: {{{list}: {entry}}}"),
            ],
            Language::Lua => vec![
                format!("setenv('{scalar}', '{name}')"),
                format!("{operation}_path('{list}', '{entry}')"),
            ],
            Language::Tcl => vec![
                "#%Module".into(),
                format!("unsetenv {scalar}"),
                format!("{operation}-path {list} {entry}"),
            ],
        }
    }
}
