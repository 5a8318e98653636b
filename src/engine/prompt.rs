//! Gives a Bourne shell its own prompt back when the last module that set one is unloaded.
//!
//! A shell does not export its prompt, so to rmod the variable is unset, and an unload would leave
//! the user with no prompt at all. The shell therefore keeps the value itself, in another variable.

use super::Session;
use crate::env::Kind;
use crate::shell::Difference;
use crate::state;

/// The variables of prompts, in bash, ksh and zsh.
const PROMPTS: [&str; 7] = [
    "PS1",
    "PS2",
    "PS3",
    "PS4",
    "PROMPT",
    "PROMPT_COMMAND",
    "RPROMPT",
];

impl Session<'_> {
    /// Adds the code that keeps a prompt before it is first set, and puts it back once it is unset.
    pub(super) fn keep_prompts(&self, difference: &mut Difference) {
        if self.catalog().languages().invocation.shell.family() != "sh" {
            return;
        }
        let env = self.catalog().env();
        for change in &difference.changes {
            let name = change.key.name();
            if !PROMPTS.contains(&name) || change.key.kind() != Kind::Variable {
                continue;
            }
            let kept = format!("{}KEPT_{name}", state::PREFIX);
            if change.value.is_some() && env.get(name).is_none() {
                let keep = format!("[ -z \"${{{name}-}}\" ] || export {kept}=\"${name}\"\n");
                difference.before.append(keep.as_bytes());
            } else if change.value.is_none() && env.get(&kept).is_some() {
                let put_back = format!("{name}=${kept}; unset -v {kept}\n");
                // zsh goes on exporting a variable of its own, even after `unset`.
                let keep_in = format!("[ -z \"${{ZSH_VERSION-}}\" ] || typeset -g +x {name}\n");
                difference.after.append((put_back + &keep_in).as_bytes());
            }
        }
    }
}
