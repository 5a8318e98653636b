//! Follows every way through a script that its conditions leave open, and hands each module command to a player.

use std::collections::{HashMap, HashSet};

use tree_sitter::{Node, Parser, Tree};

use super::conditions::holds;
use super::words::{Words, children, field, unknown};
use super::{Doubt, Header, Player, Script, UNKNOWN, World, csh};
use crate::diagnostic::Place;

/// Ways that are followed at once; nodes that are visited in all; and nesting, of syntax, functions and files.
const WAYS_LIMIT: usize = 16;
const WORK_LIMIT: usize = 20_000;
pub(super) const DEPTH_LIMIT: usize = 200;
pub(super) const PROGRAMS: [&str; 3] = ["module", "ml", "rmod"];

/// A script and its syntax. They are kept for as long as the process, since functions outlive their files.
pub(super) struct Source {
    pub script: Script,
    pub tree: Tree,
}

/// The ways on from a command: after its success, and after its failure.
#[derive(Default)]
pub(super) struct Ways {
    good: Vec<World>,
    bad: Vec<World>,
}

impl Ways {
    pub fn of(worlds: Vec<World>, success: Option<bool>) -> Self {
        let [good, bad] = [true, false].map(|is| {
            if success == Some(!is) {
                Vec::new()
            } else {
                worlds.clone()
            }
        });
        Ways { good, bad }
    }

    fn and(self, other: Ways) -> Self {
        Ways {
            good: joined(self.good, other.good),
            bad: joined(self.bad, other.bad),
        }
    }

    pub fn all(self) -> Vec<World> {
        joined(self.good, self.bad)
    }
}

/// Past the limit, a way is folded into the last, which forgets whatever the two disagree on.
pub(super) fn joined(mut worlds: Vec<World>, more: Vec<World>) -> Vec<World> {
    for world in more {
        if worlds.contains(&world) {
        } else if let Some(last) = worlds.get_mut(WAYS_LIMIT - 1) {
            let differs = |name: &str| last.env.get(name) != world.env.get(name);
            let doubt = if differs("LOADEDMODULES") {
                Doubt::Modules
            } else {
                Doubt::None
            };
            last.doubt = if differs("MODULEPATH") {
                Doubt::Trees
            } else {
                doubt.max(last.doubt).max(world.doubt)
            };
            last.variables
                .iter_mut()
                .filter(|(name, own)| world.variables.get(*name) != Some(own))
                .for_each(|(_, own)| *own = unknown());
        } else {
            worlds.push(world);
        }
    }
    worlds
}

#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub source: &'static Source,
    pub is_tested: bool,
    pub depth: usize,
}

impl Scope {
    pub fn text(self, node: Node) -> &'static str {
        &self.source.script.text[node.byte_range()]
    }

    pub fn words(self, nodes: &[Node], world: &World) -> Vec<String> {
        Words::of(nodes, &self.source.script.text, world)
    }

    pub fn whole(self, node: Option<Node>, world: &World) -> String {
        node.map(|node| Words::whole(node, &self.source.script.text, world))
            .unwrap_or_default()
    }

    pub fn place(self, node: Node) -> Place {
        Place::new(
            &self.source.script.path,
            node.start_position().row as u32 + 1,
        )
    }

    pub fn tested(self, is_tested: bool) -> Self {
        Scope { is_tested, ..self }
    }
}

pub(super) struct Walker<'a> {
    pub player: &'a mut dyn Player,
    pub is_csh: bool,
    pub functions: HashMap<String, (&'static Source, Node<'static>)>,
    /// The ways that have left the innermost function, and the innermost loop.
    pub returned: Vec<World>,
    pub broken: Vec<World>,
    pub continued: Vec<World>,
    /// The variables that the innermost function has made its own.
    pub locals: Vec<String>,
    /// The lines of the main script on which a module command was played, or that only print text.
    pub seen: HashSet<u32>,
    pub main: &'static Source,
    pub work: usize,
}

pub(super) fn parse(mut script: Script, is_csh: bool) -> &'static Source {
    if is_csh {
        script.text = csh::as_bourne(&script.text);
    }
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_bash::LANGUAGE.into())
        .expect("the grammar is built with the parser");
    let tree = parser
        .parse(&script.text, None)
        .expect("only a parse that is cancelled gives no tree");
    Box::leak(Box::new(Source { script, tree }))
}

pub fn follow(script: Script, header: &Header, mut start: World, player: &mut dyn Player) {
    let is_csh = header.is_csh();
    start.counts_from_one = is_csh || header.shell.as_deref() == Some("zsh");
    let main = parse(script, is_csh);
    let (functions, returned, broken, continued, locals, seen) = Default::default();
    let mut walker = Walker {
        player,
        is_csh,
        functions,
        returned,
        broken,
        continued,
        locals,
        seen,
        main,
        work: 0,
    };
    walker.walk(
        main.tree.root_node(),
        Scope {
            source: main,
            is_tested: false,
            depth: 0,
        },
        vec![start],
    );
    let why = match main.tree.root_node().has_error() {
        _ if walker.work > WORK_LIMIT => "the script has too many steps to follow",
        true => "it is not reached, or lies in a part of the script that does not parse",
        false => "it is not reached, or is text for another shell",
    };
    for (line, number) in main
        .script
        .text
        .lines()
        .zip(1..)
        .filter(|(_, number)| !walker.seen.contains(number))
    {
        if mentions_a_load(line) {
            walker
                .player
                .cannot_judge(Place::new(&main.script.path, number), why);
        }
    }
}

fn mentions_a_load(line: &str) -> bool {
    let is_gap = |c: char| c.is_whitespace() || "\"'`;(|&".contains(c);
    let words: Vec<_> = line
        .split(is_gap)
        .filter(|word| !word.is_empty())
        .take_while(|word| !word.starts_with('#'))
        .collect();
    let verbs = [
        "load",
        "add",
        "swap",
        "switch",
        "restore",
        "use",
        "unload",
        "purge",
        "run",
        "container",
    ];
    words
        .windows(2)
        .any(|pair| PROGRAMS.contains(&pair[0]) && verbs.contains(&pair[1]))
        || words.len() > 1 && words[0] == "ml"
}

impl Walker<'_> {
    fn sequence(&mut self, nodes: &[Node<'static>], scope: Scope, worlds: Vec<World>) -> Ways {
        let mut ways = Ways::of(worlds, Some(true));
        for (index, node) in nodes.iter().enumerate() {
            ways = self.walk(
                *node,
                scope.tested(scope.is_tested && index + 1 == nodes.len()),
                ways.all(),
            );
        }
        ways
    }

    pub fn walk(&mut self, node: Node<'static>, mut scope: Scope, worlds: Vec<World>) -> Ways {
        (self.work, scope.depth) = (self.work + 1, scope.depth + 1);
        if worlds.is_empty() || self.work > WORK_LIMIT || scope.depth > DEPTH_LIMIT {
            return Ways::default();
        }
        let parts = children(node);
        match node.kind() {
            "program"
            | "compound_statement"
            | "do_group"
            | "else_clause"
            | "variable_assignments"
            | "ERROR" => self.sequence(&parts, scope, worlds),
            "redirected_statement" => self.sequence(&field(node, "body"), scope, worlds),
            "list" => self.list(node, scope, worlds),
            "negated_command" => {
                let Ways { good, bad } = self.sequence(&parts, scope, worlds);
                Ways {
                    good: bad,
                    bad: good,
                }
            }
            "subshell" => {
                self.sequence(&parts, scope, worlds.clone());
                Ways::of(worlds, None)
            }
            "pipeline" => {
                parts
                    .iter()
                    .for_each(|part| _ = self.walk(*part, scope, worlds.clone()));
                Ways::of(worlds, None)
            }
            "if_statement" => self.branches(node, scope, worlds),
            "function_definition" => {
                let name = node
                    .child_by_field_name("name")
                    .map(|name| scope.text(name).to_owned());
                self.functions.extend(
                    name.zip(
                        node.child_by_field_name("body")
                            .map(|body| (scope.source, body)),
                    ),
                );
                Ways::of(worlds, Some(true))
            }
            _ => worlds.into_iter().fold(Ways::default(), |ways, world| {
                ways.and(self.step(node, scope, world))
            }),
        }
    }

    fn list(&mut self, node: Node<'static>, scope: Scope, worlds: Vec<World>) -> Ways {
        let [left, right] = children(node)[..] else {
            return self.sequence(&children(node), scope, worlds);
        };
        if !node
            .children(&mut node.walk())
            .any(|token| token.kind() == "||")
        {
            let Ways { good, bad } = self.walk(left, scope, worlds);
            return Ways::of(bad, Some(false)).and(self.walk(right, scope, good));
        }
        let gives_up = self.gives_up(right, scope);
        let Ways { good, bad } = self.walk(left, scope.tested(!gives_up), worlds);
        Ways::of(good, Some(true)).and(self.walk(right, scope, bad))
    }

    /// Whether this, taken after a failure, ends the script or the function, and so is no way on.
    fn gives_up(&self, node: Node, scope: Scope) -> bool {
        let inner = Scope {
            depth: scope.depth + 20,
            ..scope
        };
        match node.kind() {
            _ if inner.depth > DEPTH_LIMIT => false,
            "command" => match node
                .child_by_field_name("name")
                .map(|name| scope.text(name))
                .map(|name| (name, self.functions.get(name)))
            {
                Some((_, Some((source, body)))) => {
                    self.gives_up(*body, Scope { source, ..inner })
                        && !source.script.text[body.byte_range()].contains("return")
                }
                Some((name, None)) => {
                    ["exit", "return", "die", "abort", "fail", "fatal"].contains(&name)
                }
                None => false,
            },
            "compound_statement" | "else_clause" | "redirected_statement" => children(node)
                .into_iter()
                .any(|part| self.gives_up(part, inner)),
            _ => false,
        }
    }

    fn branches(&mut self, node: Node<'static>, scope: Scope, mut worlds: Vec<World>) -> Ways {
        let is_clause = |part: &Node| part.kind().ends_with("_clause");
        let mut ways = Ways::default();
        for clause in [node]
            .into_iter()
            .chain(children(node).into_iter().filter(is_clause))
        {
            let then = clause
                .children(&mut clause.walk())
                .find(|token| token.kind() == "then")
                .map(|token| token.start_byte());
            let parts = children(clause).into_iter().filter(|part| !is_clause(part));
            let (condition, body): (Vec<_>, Vec<_>) =
                parts.partition(|part| Some(part.start_byte()) < then);
            let gives_up = match condition.first().map(Node::kind) {
                Some("negated_command") => body.iter().any(|part| self.gives_up(*part, scope)),
                _ => clause
                    .next_named_sibling()
                    .filter(|_| clause != node)
                    .or_else(|| children(clause).into_iter().find(is_clause))
                    .is_some_and(|next| self.gives_up(next, scope)),
            };
            let Ways { good, bad } = self.sequence(&condition, scope.tested(!gives_up), worlds);
            (ways, worlds) = (
                ways.and(self.sequence(&body, scope.tested(false), good)),
                bad,
            );
        }
        ways.and(Ways::of(worlds, Some(true)))
    }

    /// The nodes whose course depends on values.
    fn step(&mut self, node: Node<'static>, scope: Scope, mut world: World) -> Ways {
        match node.kind() {
            "command" => return self.command(node, scope, world),
            "case_statement" => return self.cases(node, scope, world),
            "for_statement" | "c_style_for_statement" | "while_statement" => {
                return self.turns(node, scope, world);
            }
            "test_command" => {
                let verdict = children(node)
                    .first()
                    .and_then(|test| holds(*test, scope, &world));
                return Ways::of(vec![world], verdict);
            }
            "variable_assignment" => assign(node, scope, &mut world, false),
            "declaration_command" => {
                let exports =
                    scope.text(node).starts_with("export") || scope.text(node).contains(" -x ");
                for part in children(node) {
                    if scope.text(node).starts_with("local") {
                        self.locals.push(
                            scope
                                .text(part)
                                .split(['=', '+'])
                                .next()
                                .unwrap_or_default()
                                .to_owned(),
                        );
                    }
                    match part.kind() {
                        "variable_assignment" => assign(part, scope, &mut world, exports),
                        "variable_name" if exports => {
                            world.assign(scope.text(part), world.value(scope.text(part)), true)
                        }
                        _ => {}
                    }
                }
            }
            "unset_command" => children(node)
                .iter()
                .for_each(|name| world.assign(scope.text(*name), None, false)),
            _ => {}
        }
        Ways::of(vec![world], None)
    }

    fn cases(&mut self, node: Node<'static>, scope: Scope, world: World) -> Ways {
        let (value, mut ways) = (
            scope.whole(node.child_by_field_name("value"), &world),
            Ways::default(),
        );
        for item in children(node)
            .into_iter()
            .filter(|part| part.kind() == "case_item")
        {
            let patterns = field(item, "value");
            let fits = |pattern: &Node| match scope.whole(Some(*pattern), &world) {
                pattern if pattern == "*" => Some(true),
                pattern
                    if pattern.contains(['*', '?', '[', UNKNOWN]) || value.contains(UNKNOWN) =>
                {
                    None
                }
                pattern => Some(pattern == value),
            };
            if patterns.iter().any(|pattern| fits(pattern) != Some(false)) {
                let body: Vec<_> = children(item)
                    .into_iter()
                    .filter(|part| !patterns.contains(part))
                    .collect();
                ways = ways.and(self.sequence(&body, scope.tested(false), vec![world.clone()]));
            }
            if patterns.iter().any(|pattern| fits(pattern) == Some(true)) {
                return ways;
            }
        }
        ways.and(Ways::of(vec![world], Some(true)))
    }

    /// A loop over known words takes each. Any other is followed once.
    fn turns(&mut self, node: Node<'static>, scope: Scope, world: World) -> Ways {
        let variable = node
            .child_by_field_name("variable")
            .map(|name| scope.text(name));
        let values = Some(field(node, "value"))
            .filter(|list| !list.is_empty())
            .map_or_else(unknown, |list| scope.words(&list, &world));
        let outer = std::mem::take(&mut self.broken);
        let mut worlds = self
            .sequence(&field(node, "condition"), scope.tested(true), vec![world])
            .all();
        for value in values {
            for world in &mut worlds {
                variable.inspect(|name| world.assign(name, Some(vec![value.clone()]), false));
            }
            let outer = std::mem::take(&mut self.continued);
            worlds = self
                .sequence(&field(node, "body"), scope.tested(false), worlds)
                .all();
            worlds = joined(worlds, std::mem::replace(&mut self.continued, outer));
        }
        Ways::of(
            joined(worlds, std::mem::replace(&mut self.broken, outer)),
            None,
        )
    }
}

fn assign(node: Node, scope: Scope, world: &mut World, exports: bool) {
    let Some(name) = node.child_by_field_name("name") else {
        return;
    };
    let value = node.child_by_field_name("value");
    let is_array = value.is_some_and(|value| value.kind() == "array");
    let mut items = match value {
        _ if name.kind() == "subscript" => unknown(),
        Some(array) if is_array => scope.words(&children(array), world),
        _ => vec![scope.whole(value, world)],
    };
    let name = scope.text(name).split('[').next().unwrap_or_default();
    if scope.text(node)[name.len()..].starts_with("+=") {
        items.splice(..0, world.value(name).unwrap_or_default());
        items = if is_array {
            items
        } else {
            vec![items.concat()]
        };
    }
    world.assign(name, Some(items), exports);
}
