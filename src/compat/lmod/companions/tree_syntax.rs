//! Lmod's `check_module_tree_syntax` program, which finds a part of what `rmod lint` finds.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::spider::use_trees;
use crate::diagnostic::Result;
use crate::index::{Depth, Hidden};
use crate::lint::{Check, Level};
use crate::ops::context::Context;
use crate::ops::lint::{LintRequest, lint};
use crate::ops::search::fresh::with_index;

/// Each of these can give a directory's default.
const MARKERS: [&str; 4] = ["default", ".modulerc.lua", ".modulerc", ".version"];

/// The faults of some trees, each as one line.
pub struct Faults {
    /// The directories that have more than one of the [`MARKERS`].
    several_defaults: Vec<String>,
    broken_files: Vec<String>,
    /// The modules whose names have spaces in them.
    bad_names: Vec<String>,
}

/// Checks the trees, and those that their modules open. With none, it checks those on MODULEPATH.
pub fn run(cx: &Context, trees: &[PathBuf]) -> Result<Faults> {
    use_trees(cx, trees);
    let modules = with_index(cx, Depth::Everything, |index| {
        let entries = index.find(Hidden::Include, |_, _| true);
        let file_of = |entry| (index.modulefile(entry), entry.is_hidden());
        entries.iter().map(file_of).collect::<Vec<_>>()
    });
    let mut faults = Faults {
        several_defaults: Vec::new(),
        broken_files: Vec::new(),
        bad_names: Vec::new(),
    };
    if modules.is_empty() && trees.iter().all(|tree| tree.is_dir()) {
        return Ok(faults);
    }

    let versioned = modules
        .iter()
        .filter(|(file, _)| file.id.version().is_some());
    let directories: BTreeSet<_> = versioned
        .filter_map(|(file, _)| file.path.parent())
        .collect();
    for directory in directories {
        if has_several_markers(directory) {
            let directory = directory.display().to_string();
            faults.several_defaults.push(directory);
        }
    }
    for (file, _) in &modules {
        if file.id.full().contains(char::is_whitespace) {
            let (name, path) = (file.id.full(), file.path.display());
            let line = format!("ModuleName: \"{name}\", fn: \"{path}\" Error: it has a space");
            faults.bad_names.push(line);
        }
    }

    let request = LintRequest {
        paths: trees.to_vec(),
        fails_at: Level::Error,
        software: false,
        baseline: None,
    };
    for finding in lint(cx, &request)?.findings {
        let path = finding.file.unwrap_or_default();
        let module = modules
            .iter()
            .find(|(file, _)| file.path == Path::new(&path));
        // Like Lmod, the check passes over hidden modules.
        if finding.check != Check::Syntax || module.is_some_and(|(_, is_hidden)| *is_hidden) {
            continue;
        }
        let name = module.map_or("", |(file, _)| file.id.full());
        let place = finding.line.map(|line| format!("line {line}: "));
        let message = place.unwrap_or_default() + &finding.message;
        let line = format!("ModuleName: {name}, Fn: {path} Error: {message}");
        faults.broken_files.push(line);
    }
    Ok(faults)
}

fn has_several_markers(directory: &Path) -> bool {
    let is_there = |marker: &&&str| directory.join(marker).symlink_metadata().is_ok();
    MARKERS.iter().filter(is_there).count() > 1
}

impl Faults {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.several_defaults.len() + self.broken_files.len() + self.bad_names.len()
    }

    /// The faults under their headings, for stderr.
    pub fn listing(&self) -> String {
        let sections = [
            (
                "directories have more than one marked default file",
                &self.several_defaults,
            ),
            ("modulefile(s) have syntax errors", &self.broken_files),
            ("modulefile(s) have illegal names", &self.bad_names),
        ];
        let mut text = String::new();
        for (title, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
            let heading = format!("The following {title}:");
            text += &format!("\n{heading}\n{}\n", "-".repeat(heading.len()));
            text.extend(lines.iter().map(|line| format!("  {line}\n")));
        }
        text
    }

    /// The last line, for stdout. Scripts look for these words.
    pub fn verdict(&self) -> String {
        match self.count() {
            0 => "\nNo errors found\n\n".to_owned(),
            count => format!("\nThere were {count} possible errors found!\n\n"),
        }
    }
}
