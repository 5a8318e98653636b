//! How each kind of shell is told to source a script, and to print its own state.

use crate::diagnostic::Result;
use crate::lang::error::Error;

// All these print the records that a `Snapshot` reads.
pub const PRINT_VARIABLES: &str = "/usr/bin/env -0";
const PRINT_BASH_DEFINITIONS: &str = r#"for __n in "${!BASH_ALIASES[@]}"; do printf 'alias %s=%s\0' "$__n" "${BASH_ALIASES[$__n]}"; done
for __n in $(compgen -A function); do __b=$(declare -f "$__n"); printf 'function %s=%s\0' "$__n" "${__b#*$'\n'}"; done
declare -Fx | while read -r __n; do printf 'export %s=\0' "${__n##* }"; done
complete -p | while read -r __n; do __b=${__n#complete }; printf 'complete %s=%s\0' "${__n##* }" "${__b% *}"; done"#;
const PRINT_ZSH_DEFINITIONS: &str = r#"for __n in ${(k)aliases}; do printf 'alias %s=%s\0' "$__n" "$aliases[$__n]"; done
for __n in ${(k)functions}; do printf 'function %s=%s\0' "$__n" "$functions[$__n]"; done"#;
pub const PRINT_DIRECTORY: &str = r#"/usr/bin/printf 'directory now=%s\0' "$PWD""#;
const PRINT_SH_ALIASES: &str = r#"printf 'aliases sh=%s\0' "$(alias)""#;
const PRINT_KSH_DEFINITIONS: &str = r#"printf 'aliases sh=%s\0' "$(alias)"
for __n in $(typeset +f); do __n=${__n%'()'}; __b=$(typeset -f "$__n") || continue; __b=${__b#*\{}; printf 'function %s=%s\0' "$__n" "${__b%\}*}"; done"#;
const PRINT_CSH_DEFINITIONS: &str = r#"/usr/bin/printf 'aliases csh='; alias; /usr/bin/printf '\0completions tcsh='
if ($?tcsh) complete
/usr/bin/printf '\0'"#;
/// To print a function that fish has not yet read would make it read the file, so those are left out.
const PRINT_FISH_FUNCTIONS: &str = r#"set -q __known; or set -g __known (functions -a -n)
for __n in (functions -a -n); contains -- $__n $__known; and continue
set -l __b (functions --no-details -- $__n); printf 'function %s=%s\0' $__n (string join \n -- $__b[2..-2] | string collect); end"#;

/// How to tell one family of shells what to do.
pub struct Syntax {
    /// They keep the shell from reading start-up files.
    pub options: &'static [&'static str],
    pub source: &'static str,
    pub status: &'static str,
    /// A redirection that keeps the script's output off stdout.
    pub quietly: &'static str,
    pub print_definitions: &'static str,
    /// It prints the definitions that Lmod does not look for.
    pub print_more: &'static str,
}

impl Syntax {
    const BOURNE: Syntax = Syntax {
        options: &[],
        source: ".",
        status: "$?",
        quietly: ">&2",
        print_definitions: "",
        print_more: "",
    };

    pub fn of(shell: &str) -> Result<Self> {
        let name = shell.rsplit('/').next().unwrap_or(shell);
        Ok(match name {
            "sh" | "dash" => Syntax {
                print_more: PRINT_SH_ALIASES,
                ..Syntax::BOURNE
            },
            "ksh" | "ksh93" => Syntax {
                print_more: PRINT_KSH_DEFINITIONS,
                ..Syntax::BOURNE
            },
            "bash" | "bash-eval" => Syntax {
                options: &["--noprofile", "--norc"],
                print_definitions: PRINT_BASH_DEFINITIONS,
                ..Syntax::BOURNE
            },
            "zsh" => Syntax {
                options: &["-f"],
                print_definitions: PRINT_ZSH_DEFINITIONS,
                ..Syntax::BOURNE
            },
            "csh" | "tcsh" => Syntax {
                options: &["-f"],
                source: "source",
                status: "$status",
                quietly: "> /dev/null",
                print_definitions: "",
                print_more: PRINT_CSH_DEFINITIONS,
            },
            "fish" => Syntax {
                options: &["--no-config"],
                source: "source",
                status: "$status",
                print_more: PRINT_FISH_FUNCTIONS,
                ..Syntax::BOURNE
            },
            _ => return Err(Error::UnknownShell(name.to_owned()).into()),
        })
    }
}
