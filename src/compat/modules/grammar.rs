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
    unsupported: &[(&["aliases"], "`module avail` lists the aliases")],
};
