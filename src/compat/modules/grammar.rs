//! Environment Modules' commands and options that rmod spells otherwise, or lacks.

use crate::compat::grammar::Grammar;
use crate::compat::grammar::Translation::{Becomes, Dropped, DroppedWithValue};

/// The variable that does what `--redirect` does.
pub const REDIRECT_VARIABLE: &str = "MODULES_REDIRECT_OUTPUT";

/// To accept another of Environment Modules' options, add a row here.
pub static GRAMMAR: Grammar = Grammar {
    aliases: &[
        ("describe", &["saveshow"]),
        ("disable", &["saverm"]),
        ("keyword", &["apropos"]),
        ("load-any", &["add-any"]),
        ("unload", &["remove"]),
        ("update", &["reload"]),
    ],
    options: &[
        ("-L", Becomes(&["--latest"])),
        ("-s", Becomes(&["--quiet"])),
        ("--silent", Becomes(&["--quiet"])),
        ("-o", DroppedWithValue),
        ("--output", DroppedWithValue),
        ("-C", Dropped),
        ("-DD", Dropped),
        ("-P", Dropped),
        ("-S", Dropped),
        ("-i", Dropped),
        ("-l", Dropped),
        ("-v", Dropped),
        ("-vv", Dropped),
        ("--color", Dropped),
        ("--contains", Dropped),
        ("--icase", Dropped),
        ("--indepth", Dropped),
        ("--long", Dropped),
        ("--no-indepth", Dropped),
        ("--no-pager", Dropped),
        ("--paginate", Dropped),
        ("--starts-with", Dropped),
        ("--verbose", Dropped),
    ],
    unsupported: &[
        (&["aliases"], "`module avail` lists the aliases"),
        (
            &["append-path", "prepend-path", "remove-path"],
            "change the variable in the shell; rmod keeps such changes",
        ),
        (&["clear"], "`module --force purge` unloads everything"),
        (
            &["edit", "path", "paths"],
            "`rmod -t show MODULE` gives the file's path",
        ),
        (
            &["source"],
            "load the file by its path: `module load ./FILE`",
        ),
        (
            &[
                "stash",
                "stashclear",
                "stashlist",
                "stashpop",
                "stashrm",
                "stashshow",
            ],
            "use `module save NAME` and `module restore NAME`",
        ),
        (
            &["test"],
            "`module --check-syntax load MODULE` runs the file, and `rmod lint` checks a tree",
        ),
    ],
};
