//! Stand-ins for `module` and `ml`, which only record how a set-up script calls them.

/// The variable in which the calls are recorded, each after a semicolon.
pub const CALLS: &str = "RMOD_MODULE_CALLS";

/// Code for `shell` that defines both commands. They find nothing loaded.
pub fn definitions(shell: &str) -> String {
    definition(shell, "module") + &definition(shell, "ml")
}

fn definition(shell: &str, name: &str) -> String {
    match shell {
        "tcsh" => {
            let record = format!("setenv {CALLS} \"${CALLS};{name} \\!*\"");
            format!("setenv {CALLS}; alias {name} '{record}'\n")
        }
        "fish" => {
            let record = format!("set -gx {CALLS} \"${CALLS};{name} $argv\"");
            format!("function {name}; {record}; test \"$argv[1]\" != is-loaded; end\n")
        }
        _ => {
            let record = format!("export {CALLS}=\"${{{CALLS}-}};{name} $*\"");
            format!("{name}() {{ {record}; [ \"${{1-}}\" != is-loaded ]; }}\n")
        }
    }
}

/// The words of each call, from the value of [`CALLS`].
pub fn calls(record: &str) -> impl Iterator<Item = Vec<&str>> {
    record.split(';').skip(1).map(|call| {
        // A csh alias is also given the redirections.
        let is_argument = |word: &&str| !word.starts_with(['>', '<', '&', '|']);
        call.split_whitespace().take_while(is_argument).collect()
    })
}
