//! The simple commands of a script that matter to its modules: `module` itself, functions, `source`, `cd` and their kin.

use std::path::Path;

use tree_sitter::Node;

use super::conditions::compared;
use super::walk::{PROGRAMS, Scope, Walker, Ways, joined, parse};
use super::words::{children, field, unknown};
use super::{Call, Doubt, Script, UNKNOWN, World};

/// Commands that run their arguments, which may be rmod.
const LAUNCHERS: [&str; 9] = [
    "srun", "mpirun", "mpiexec", "env", "exec", "nohup", "timeout", "nice", "xargs",
];

impl Walker<'_> {
    pub(super) fn command(&mut self, node: Node<'static>, scope: Scope, mut world: World) -> Ways {
        let mut arguments = field(node, "argument");
        // The parser gives the words after a redirection to that.
        let redirections = node
            .parent()
            .filter(|parent| parent.kind() == "redirected_statement")
            .map(|parent| field(parent, "redirect"));
        arguments.extend(
            redirections
                .into_iter()
                .flatten()
                .flat_map(|redirection| field(redirection, "destination").into_iter().skip(1)),
        );
        let words = scope.words(&[field(node, "name"), arguments.clone()].concat(), &world);
        let words = &words[words
            .iter()
            .take_while(|word| ["time", "command", "builtin"].contains(&word.as_str()))
            .count()..];
        let Some(name) = words
            .first()
            .map(|first| first.rsplit('/').next().unwrap_or(first))
        else {
            return Ways::of(vec![world], None);
        };
        let mut success = None;
        match name {
            _ if name == "rmod"
                || PROGRAMS.contains(&&*words[0]) && !self.is_own_function(name) =>
            {
                success = self.play(node, words, scope, &mut world, false)
            }
            _ if self.functions.contains_key(name) => {
                let (source, body) = self.functions[name];
                let callers = world.variables.get("@").cloned();
                world.set_arguments(Some(&words[1..]));
                let outer = std::mem::take(&mut self.locals);
                let mut worlds = self.call(body, Scope { source, ..scope }, world.clone());
                let locals = std::mem::replace(&mut self.locals, outer);
                for after in &mut worlds {
                    after.set_arguments(callers.as_deref());
                    locals
                        .iter()
                        .for_each(|name| after.assign(name, world.value(name), false));
                }
                return Ways::of(worlds, None);
            }
            "eval" => match arguments.iter().find_map(|argument| substituted(*argument)) {
                Some(inner) => {
                    let words = scope.words(
                        &[field(inner, "name"), field(inner, "argument")].concat(),
                        &world,
                    );
                    if words.first().is_some_and(|first| is_rmod(first)) {
                        success = self.play(inner, &words, scope, &mut world, true);
                    }
                }
                None => {
                    let words: Vec<_> = words[1..]
                        .iter()
                        .flat_map(|word| word.split_whitespace())
                        .map(String::from)
                        .collect();
                    if words
                        .first()
                        .is_some_and(|first| PROGRAMS.contains(&first.as_str()))
                    {
                        success = self.play(node, &words, scope, &mut world, false);
                    }
                }
            },
            "source" | "." if words.len() > 1 => return self.source(node, &words[1], scope, world),
            "cd" | "pushd" | "popd" => {
                let to = words
                    .last()
                    .filter(|to| words.len() > 1 && !to.contains(UNKNOWN) && *to != "-")
                    .map(Path::new);
                world.folder = to.and_then(|to| {
                    if to.is_absolute() {
                        Some(to.into())
                    } else {
                        Some(world.folder.as_ref()?.join(to))
                    }
                });
            }
            "read" | "getopts" => words[1..]
                .iter()
                .for_each(|name| world.assign(name, Some(unknown()), false)),
            "shift" => world.set_arguments(None),
            "exit" => return Ways::default(),
            "return" | "break" => {
                if name == "return" {
                    &mut self.returned
                } else {
                    &mut self.broken
                }
                .push(world);
                return Ways::default();
            }
            "continue" => {
                self.continued.push(world);
                return Ways::default();
            }
            "test" => success = compared(&words[1..]),
            "true" | ":" | "false" => success = Some(name != "false"),
            "echo" | "printf" => self.see(node, scope),
            _ => match launched_rmod(words).filter(|_| LAUNCHERS.contains(&name)) {
                Some(at) => success = self.play(node, &words[at..], scope, &mut world, false),
                None => self.player.pass(words),
            },
        }
        Ways::of(vec![world], success)
    }

    /// A function of that name that hands its arguments to the module tool is the real thing.
    fn is_own_function(&self, name: &str) -> bool {
        self.functions
            .get(name)
            .is_some_and(|(source, body)| !source.script.text[body.byte_range()].contains("eval"))
    }

    fn see(&mut self, node: Node, scope: Scope) {
        if std::ptr::eq(scope.source, self.main) {
            self.seen.extend(
                (node.start_position().row..=node.end_position().row).map(|row| row as u32 + 1),
            );
        }
    }

    fn play(
        &mut self,
        node: Node,
        words: &[String],
        scope: Scope,
        world: &mut World,
        is_evaluated: bool,
    ) -> Option<bool> {
        self.see(node, scope);
        let mut words = words.to_vec();
        words[0] = words[0].rsplit('/').next().unwrap_or_default().to_owned();
        let whole = std::iter::successors(node.parent(), Node::parent)
            .find(|above| above.kind() != "redirected_statement");
        let (is_tested, is_piped) = (
            scope.is_tested,
            whole.is_some_and(|whole| whole.kind() == "pipeline"),
        );
        self.player.play(
            &Call {
                place: scope.place(node),
                words: &words,
                is_evaluated,
                is_tested,
                is_piped,
            },
            world,
        )
    }

    fn call(&mut self, body: Node<'static>, scope: Scope, world: World) -> Vec<World> {
        let outer = std::mem::take(&mut self.returned);
        let worlds = self.walk(body, scope.tested(false), vec![world]).all();
        joined(worlds, std::mem::replace(&mut self.returned, outer))
    }

    /// The system's own files set `module` up, as they have done for the shell that checks the script.
    fn source(&mut self, node: Node, typed: &str, scope: Scope, mut world: World) -> Ways {
        let is_set_up = typed.starts_with("/etc/")
            || typed.contains("/init/")
            || Path::new(typed).ends_with("activate")
            || typed.ends_with("/conda.sh");
        let path = Path::new(typed);
        let path = if path.is_absolute() {
            Some(path.to_owned())
        } else {
            world.folder.as_ref().map(|here| here.join(path))
        };
        match path
            .filter(|_| !is_set_up)
            .and_then(|path| Script::sourced(&path))
        {
            Some(script) => {
                let source = parse(
                    Script {
                        path: typed.into(),
                        ..script
                    },
                    self.is_csh,
                );
                self.work += source.script.text.len() / 100;
                return Ways::of(
                    self.call(source.tree.root_node(), Scope { source, ..scope }, world),
                    None,
                );
            }
            None if is_set_up => self.player.pass(&["source".into(), typed.into()]),
            None => {
                world.doubt = Doubt::Trees;
                self.player.cannot_judge(
                    scope.place(node),
                    "the file that it sources cannot be read from here",
                );
            }
        }
        Ways::of(vec![world], None)
    }
}

fn is_rmod(word: &str) -> bool {
    word.rsplit('/').next() == Some("rmod")
}

/// Where rmod stands, if only a launcher's options and their values come before it.
fn launched_rmod(words: &[String]) -> Option<usize> {
    let at = words.iter().position(|word| is_rmod(word))?;
    let is_option = |pair: &[String]| {
        pair.iter().any(|word| word.starts_with('-'))
            || pair[1].contains('=')
            || pair[1].starts_with(char::is_numeric)
    };
    words[..at].windows(2).all(is_option).then_some(at)
}

/// The command in `"$(…)"`.
fn substituted(node: Node) -> Option<Node> {
    match node.kind() {
        "command" => Some(node),
        "string" | "command_substitution" | "redirected_statement" | "list" => {
            substituted(*children(node).first()?)
        }
        _ => None,
    }
}
