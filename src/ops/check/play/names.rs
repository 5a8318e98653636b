//! What a command's name says: whether it needs a program, and what it does for later commands.

use crate::job::Program;

/// The builtins and keywords of bash, ksh, zsh and csh, and the function that ends an environment.
const BUILTINS: &str = "\
    alias autoload bg bind bindkey break breaksw builtin caller cd chdir command compgen \
    complete compopt continue coproc deactivate declare dirs disown echo emulate enable eval \
    exec exit export false fc fg float functions getopts glob goto hash hashstat help history \
    integer jobs kill let limit local logout mapfile nocorrect noglob onintr popd print printf \
    pushd pwd read readarray readonly rehash repeat return set setenv setopt shift shopt source \
    suspend test time times trap true type typeset ulimit umask unalias unfunction unhash \
    unlimit unset unsetenv unsetopt wait whence where which zmodload zparseopts zstyle";

/// The schedulers' own programs, which a job has even if the machine that checks it does not.
const OF_SCHEDULERS: &str = "\
    aprun bjobs bkill blaunch bsub jsrun pbsdsh qdel qrsh qstat qsub sacct salloc sbatch sbcast \
    scancel scontrol sinfo squeue srun sstat";

/// The programs that may write programs, under the names among their arguments or under any other.
const BUILDERS: &str =
    "cargo chmod cmake cp git go gunzip install ln make meson mv ninja rsync sbcast scp tar unzip";

/// What a command does for the commands after it.
pub enum Effect {
    None,
    /// It defines these aliases.
    Defines(Vec<String>),
    /// It asks whether these commands exist, so the script is prepared for their absence.
    TestsFor(Vec<String>),
    /// It may make programs with these names, and others in the script's own directories.
    Builds(Vec<String>),
    /// It may make any program in any directory, as `pip install` does.
    Installs,
}

/// Whether a word is a name that has to be on PATH. A path is not, nor is a word that is unknown.
pub fn is_looked_up(name: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "_.+-".contains(c);
    name.starts_with(|first: char| first.is_alphanumeric() || first == '_')
        && name.chars().all(is_plain)
        && name != "rmod"
        && !is_listed(name, BUILTINS)
        && !is_listed(name, OF_SCHEDULERS)
}

/// What a program does for the commands after it, as far as its words show that.
pub fn effect_of(program: &Program) -> Effect {
    let arguments = program.arguments;
    let has = |word: &str| arguments.iter().any(|argument| argument == word);
    match file_name(program.name) {
        "alias" | "autoload" => {
            let names = arguments.iter().filter_map(|word| word.split('=').next());
            Effect::Defines(names.map(String::from).collect())
        }
        "which" | "type" | "hash" | "whence" | "where" => Effect::TestsFor(arguments.to_vec()),
        "command" if has("-v") || has("-V") => Effect::TestsFor(arguments.to_vec()),
        name if is_listed(name, BUILTINS) => Effect::None,
        _ if has("install") || has("--install") => Effect::Installs,
        name if is_listed(name, BUILDERS) => Effect::Builds(file_names(arguments)),
        // The output of `srun` and `sbatch` is a log.
        name if is_listed(name, OF_SCHEDULERS) => Effect::None,
        _ => {
            let option = arguments.iter().position(|word| word == "-o");
            // The output may be only data, as in `sort -o names.txt`.
            match option.and_then(|option| arguments.get(option + 1)) {
                Some(output) if !is_data(output) => Effect::Builds(vec![file_name(output).into()]),
                _ => Effect::None,
            }
        }
    }
}

fn is_data(path: &str) -> bool {
    let extension = file_name(path).rsplit_once('.').map(|(_, last)| last);
    extension.is_some_and(|last| !matches!(last, "exe" | "out" | "x"))
}

fn is_listed(name: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

fn file_names(paths: &[String]) -> Vec<String> {
    paths.iter().map(|path| file_name(path).into()).collect()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
