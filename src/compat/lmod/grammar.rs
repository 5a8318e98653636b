//! Lmod's commands and options that rmod spells otherwise, or lacks.

use crate::compat::grammar::Grammar;
use crate::compat::grammar::Translation::{
    Becomes, Dropped, DroppedBeforeCommand, DroppedWithLevel, DroppedWithValue, VersionIfAlone,
};

/// The variable that does what `--redirect` does.
pub const REDIRECT_VARIABLE: &str = "LMOD_REDIRECT";

/// To accept another of Lmod's options, add a row here.
pub static GRAMMAR: Grammar = Grammar {
    aliases: &[
        ("avail", &["ava", "avai", "available"]),
        ("describe", &["mcc"]),
        ("is-avail", &["isavail", "is_avail", "isAvail"]),
        ("is-loaded", &["isloaded", "is_loaded", "isLoaded"]),
        ("keyword", &["key"]),
        ("list", &["l", "li", "lis"]),
        ("load", &["lo"]),
        ("overview", &["ov"]),
        ("purge", &["pu"]),
        ("restore", &["getdefault"]),
        ("save", &["setdefault"]),
        ("savelist", &["sl"]),
        ("show", &["sh", "disp"]),
        ("spider", &["sp", "spi"]),
        ("swap", &["sw"]),
        ("try-load", &["try", "try-add", "try_add", "tryadd"]),
        ("try-load", &["try_load", "tryload"]),
        ("unload", &["delete", "erase", "unlo"]),
        ("whatis", &["wh"]),
    ],
    options: &[
        ("-?", Becomes(&["--help"])),
        ("-H", Becomes(&["--help"])),
        ("--pod", Becomes(&["--help"])),
        ("--expert", Becomes(&["--quiet"])),
        ("--checkSyntax", Becomes(&["--check-syntax"])),
        ("--loc", Becomes(&["--location"])),
        ("--gitversion", Becomes(&["--version"])),
        ("--dumpversion", Becomes(&["--version"])),
        ("--dumpname", Becomes(&["--version"])),
        ("--config", Becomes(&["config"])),
        ("--miniConfig", Becomes(&["config"])),
        ("--config-json", Becomes(&["config", "--json"])),
        ("--mt", Becomes(&["list", "--json"])),
        // rmod has these four too, but Lmod also takes them with underscores.
        ("--check-syntax", Becomes(&["--check-syntax"])),
        ("--initial-load", Becomes(&["--initial-load"])),
        ("--no-redirect", Becomes(&["--no-redirect"])),
        ("--show-hidden", Becomes(&["--show-hidden"])),
        // Environment Modules has other meanings for these two.
        ("-v", VersionIfAlone),
        ("-s", DroppedBeforeCommand),
        ("--debug", DroppedWithLevel),
        ("--localvar", DroppedWithValue),
        ("--spider-timeout", DroppedWithValue),
        ("--style", DroppedWithValue),
        ("-D", Dropped),
        ("-I", Dropped),
        ("-T", Dropped),
        ("-b", Dropped),
        ("--brief", Dropped),
        ("--ignore-cache", Dropped),
        ("--no-extensions", Dropped),
        ("--novice", Dropped),
        ("--nx", Dropped),
        ("--old-style", Dropped),
        ("--pin-versions", Dropped),
        ("--protected-vars", Dropped),
        ("--regression-testing", Dropped),
        ("--terse-show-extensions", Dropped),
        ("--timer", Dropped),
        ("--trace", Dropped),
    ],
    unsupported: &[],
};
