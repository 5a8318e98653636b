//! Follows every way through a script that its conditions leave open, and hands each module command to a player.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use tree_sitter::{Node, Parser, Tree};

use super::words::{Words, children, field, unknown};
use super::{Call, Doubt, Player, Script, UNKNOWN, World, csh};
use crate::diagnostic::Place;

/// Ways that are followed at once; nodes that are visited in all; and nesting, of syntax, functions and files.
const WAYS_LIMIT: usize = 16;
const WORK_LIMIT: usize = 20_000;
const DEPTH_LIMIT: usize = 200;
const PROGRAMS: [&str; 3] = ["module", "ml", "rmod"];
/// Commands that run their arguments, which may be rmod.
const LAUNCHERS: [&str; 9] = ["srun", "mpirun", "mpiexec", "env", "exec", "nohup", "timeout", "nice", "xargs"];

/// A script and its syntax. They are kept for as long as the process, since functions outlive their files.
struct Source {
    script: Script,
    tree: Tree,
}

/// The ways on from a command: after its success, and after its failure.
#[derive(Default)]
struct Ways {
    good: Vec<World>,
    bad: Vec<World>,
}

impl Ways {
    fn of(worlds: Vec<World>, success: Option<bool>) -> Self {
        let [good, bad] = [true, false].map(|is| if success == Some(!is) { Vec::new() } else { worlds.clone() });
        Ways { good, bad }
    }

    fn and(self, other: Ways) -> Self {
        Ways { good: joined(self.good, other.good), bad: joined(self.bad, other.bad) }
    }

    fn all(self) -> Vec<World> {
        joined(self.good, self.bad)
    }
}

/// Past the limit, a way is folded into the last, which forgets whatever the two disagree on.
fn joined(mut worlds: Vec<World>, more: Vec<World>) -> Vec<World> {
    for world in more {
        if worlds.contains(&world) {
        } else if let Some(last) = worlds.get_mut(WAYS_LIMIT - 1) {
            let differs = |name: &str| last.env.get(name) != world.env.get(name);
            let doubt = if differs("LOADEDMODULES") { Doubt::Modules } else { Doubt::None };
            last.doubt = if differs("MODULEPATH") { Doubt::Trees } else { doubt.max(last.doubt).max(world.doubt) };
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
struct Scope {
    source: &'static Source,
    is_tested: bool,
    is_piped: bool,
    depth: usize,
}

impl Scope {
    fn text(self, node: Node) -> &'static str {
        &self.source.script.text[node.byte_range()]
    }

    fn words(self, nodes: &[Node], world: &World) -> Vec<String> {
        Words::of(nodes, &self.source.script.text, world)
    }

    fn whole(self, node: Option<Node>, world: &World) -> String {
        node.map(|node| Words::whole(node, &self.source.script.text, world)).unwrap_or_default()
    }

    fn place(self, node: Node) -> Place {
        Place::new(&self.source.script.path, node.start_position().row as u32 + 1)
    }

    fn tested(self, is_tested: bool) -> Self {
        Scope { is_tested, ..self }
    }
}

struct Walker<'a> {
    player: &'a mut dyn Player,
    is_csh: bool,
    functions: HashMap<String, (&'static Source, Node<'static>)>,
    /// The ways that have left the innermost function, and the innermost loop.
    returned: Vec<World>,
    broken: Vec<World>,
    /// The lines of the main script on which a module command was played, or that only print text.
    seen: HashSet<u32>,
    main: &'static Source,
    work: usize,
}

fn parse(mut script: Script, is_csh: bool) -> &'static Source {
    if is_csh {
        script.text = csh::as_bourne(&script.text);
    }
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).expect("the grammar is built with the parser");
    let tree = parser.parse(&script.text, None).expect("only a parse that is cancelled gives no tree");
    Box::leak(Box::new(Source { script, tree }))
}

pub fn follow(script: Script, is_csh: bool, start: World, player: &mut dyn Player) {
    let main = parse(script, is_csh);
    let (functions, returned, broken, seen) = Default::default();
    let mut walker = Walker { player, is_csh, functions, returned, broken, seen, main, work: 0 };
    walker.walk(
        main.tree.root_node(),
        Scope { source: main, is_tested: false, is_piped: false, depth: 0 },
        vec![start],
    );
    let why = match main.tree.root_node().has_error() {
        _ if walker.work > WORK_LIMIT => "the script has too many steps to follow",
        true => "it is not reached, or lies in a part of the script that does not parse",
        false => "it is not reached, or is text for another shell",
    };
    for (line, number) in main.script.text.lines().zip(1..).filter(|(_, number)| !walker.seen.contains(number)) {
        if mentions_a_load(line) {
            walker.player.cannot_judge(Place::new(&main.script.path, number), why);
        }
    }
}

fn mentions_a_load(line: &str) -> bool {
    let is_gap = |c: char| c.is_whitespace() || "\"'`;(|&".contains(c);
    let words: Vec<_> =
        line.split(is_gap).filter(|word| !word.is_empty()).take_while(|word| !word.starts_with('#')).collect();
    let verbs = ["load", "add", "swap", "switch", "restore", "use", "unload", "purge", "run", "container"];
    words.windows(2).any(|pair| PROGRAMS.contains(&pair[0]) && verbs.contains(&pair[1]))
        || words.len() > 1 && words[0] == "ml"
}

impl Walker<'_> {
    fn sequence(&mut self, nodes: &[Node<'static>], scope: Scope, worlds: Vec<World>) -> Ways {
        let mut ways = Ways::of(worlds, Some(true));
        for (index, node) in nodes.iter().enumerate() {
            ways = self.walk(*node, scope.tested(scope.is_tested && index + 1 == nodes.len()), ways.all());
        }
        ways
    }

    fn walk(&mut self, node: Node<'static>, mut scope: Scope, worlds: Vec<World>) -> Ways {
        (self.work, scope.depth) = (self.work + 1, scope.depth + 1);
        if worlds.is_empty() || self.work > WORK_LIMIT || scope.depth > DEPTH_LIMIT {
            return Ways::default();
        }
        let parts = children(node);
        match node.kind() {
            "program" | "compound_statement" | "do_group" | "else_clause" | "variable_assignments" | "ERROR" => {
                self.sequence(&parts, scope, worlds)
            }
            "redirected_statement" => self.sequence(&field(node, "body"), scope, worlds),
            "list" => self.list(node, scope, worlds),
            "negated_command" => {
                let Ways { good, bad } = self.sequence(&parts, scope, worlds);
                Ways { good: bad, bad: good }
            }
            "subshell" => {
                self.sequence(&parts, scope, worlds.clone());
                Ways::of(worlds, None)
            }
            "pipeline" => {
                parts.iter().for_each(|part| _ = self.walk(*part, Scope { is_piped: true, ..scope }, worlds.clone()));
                Ways::of(worlds, None)
            }
            "if_statement" => self.branches(node, scope, worlds),
            "function_definition" => {
                let name = node.child_by_field_name("name").map(|name| scope.text(name).to_owned());
                self.functions.extend(name.zip(node.child_by_field_name("body").map(|body| (scope.source, body))));
                Ways::of(worlds, Some(true))
            }
            _ => worlds.into_iter().fold(Ways::default(), |ways, world| ways.and(self.step(node, scope, world))),
        }
    }

    fn list(&mut self, node: Node<'static>, scope: Scope, worlds: Vec<World>) -> Ways {
        let [left, right] = children(node)[..] else { return self.sequence(&children(node), scope, worlds) };
        if !node.children(&mut node.walk()).any(|token| token.kind() == "||") {
            let Ways { good, bad } = self.walk(left, scope, worlds);
            return Ways::of(bad, Some(false)).and(self.walk(right, scope, good));
        }
        // `|| exit` is no way on.
        let gives_up =
            scope.text(right).split(|c: char| !c.is_alphabetic()).any(|word| ["exit", "die", "return"].contains(&word));
        let Ways { good, bad } = self.walk(left, scope.tested(!gives_up), worlds);
        Ways::of(good, Some(true)).and(self.walk(right, scope, bad))
    }

    fn branches(&mut self, node: Node<'static>, scope: Scope, mut worlds: Vec<World>) -> Ways {
        let is_clause = |part: &Node| part.kind().ends_with("_clause");
        let mut ways = Ways::default();
        for clause in [node].into_iter().chain(children(node).into_iter().filter(is_clause)) {
            let then = clause
                .children(&mut clause.walk())
                .find(|token| token.kind() == "then")
                .map(|token| token.start_byte());
            let parts = children(clause).into_iter().filter(|part| !is_clause(part));
            let (condition, body): (Vec<_>, Vec<_>) = parts.partition(|part| Some(part.start_byte()) < then);
            let gives_up = condition.first().is_some_and(|first| first.kind() == "negated_command")
                && body.iter().any(|part| scope.text(*part).starts_with("exit"));
            let Ways { good, bad } = self.sequence(&condition, scope.tested(!gives_up), worlds);
            (ways, worlds) = (ways.and(self.sequence(&body, scope.tested(false), good)), bad);
        }
        ways.and(Ways::of(worlds, Some(true)))
    }

    /// The nodes whose course depends on values.
    fn step(&mut self, node: Node<'static>, scope: Scope, mut world: World) -> Ways {
        match node.kind() {
            "command" => return self.command(node, scope, world),
            "case_statement" => return self.cases(node, scope, world),
            "for_statement" | "c_style_for_statement" | "while_statement" => return self.turns(node, scope, world),
            "test_command" => {
                let verdict = children(node).first().and_then(|test| holds(*test, scope, &world));
                return Ways::of(vec![world], verdict);
            }
            "variable_assignment" => assign(node, scope, &mut world, false),
            "declaration_command" => {
                let exports = scope.text(node).starts_with("export") || scope.text(node).contains(" -x ");
                for part in children(node) {
                    match part.kind() {
                        "variable_assignment" => assign(part, scope, &mut world, exports),
                        "variable_name" if exports => {
                            world.assign(scope.text(part), world.value(scope.text(part)), true)
                        }
                        _ => {}
                    }
                }
            }
            "unset_command" => children(node).iter().for_each(|name| world.assign(scope.text(*name), None, false)),
            _ => {}
        }
        Ways::of(vec![world], None)
    }

    fn cases(&mut self, node: Node<'static>, scope: Scope, world: World) -> Ways {
        let (value, mut ways) = (scope.whole(node.child_by_field_name("value"), &world), Ways::default());
        for item in children(node).into_iter().filter(|part| part.kind() == "case_item") {
            let patterns = field(item, "value");
            let fits = |pattern: &Node| match scope.whole(Some(*pattern), &world) {
                pattern if pattern == "*" => Some(true),
                pattern if pattern.contains(['*', '?', '[', UNKNOWN]) || value.contains(UNKNOWN) => None,
                pattern => Some(pattern == value),
            };
            if patterns.iter().any(|pattern| fits(pattern) != Some(false)) {
                let body: Vec<_> = children(item).into_iter().filter(|part| !patterns.contains(part)).collect();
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
        let variable = node.child_by_field_name("variable").map(|name| scope.text(name));
        let values = Some(field(node, "value"))
            .filter(|list| !list.is_empty())
            .map_or_else(unknown, |list| scope.words(&list, &world));
        let outer = std::mem::take(&mut self.broken);
        let mut worlds = self.sequence(&field(node, "condition"), scope.tested(true), vec![world]).all();
        for value in values {
            for world in &mut worlds {
                variable.inspect(|name| world.assign(name, Some(vec![value.clone()]), false));
            }
            worlds = self.sequence(&field(node, "body"), scope.tested(false), worlds).all();
        }
        Ways::of(joined(worlds, std::mem::replace(&mut self.broken, outer)), None)
    }

    fn command(&mut self, node: Node<'static>, scope: Scope, mut world: World) -> Ways {
        let arguments = field(node, "argument");
        let words = scope.words(&[field(node, "name"), arguments.clone()].concat(), &world);
        let words =
            &words[words.iter().take_while(|word| ["time", "command", "builtin"].contains(&word.as_str())).count()..];
        let Some(name) = words.first().map(|first| first.rsplit('/').next().unwrap_or(first)) else {
            return Ways::of(vec![world], None);
        };
        let mut success = None;
        match name {
            _ if PROGRAMS.contains(&name) => success = self.play(node, words, scope, &mut world, false),
            _ if self.functions.contains_key(name) => {
                let (source, body) = self.functions[name];
                let callers = world.variables.get("@").cloned();
                world.set_arguments(Some(&words[1..]));
                let mut worlds = self.call(body, Scope { source, ..scope }, world);
                worlds.iter_mut().for_each(|world| world.set_arguments(callers.as_deref()));
                return Ways::of(worlds, None);
            }
            "eval" => match arguments.iter().find_map(|argument| substituted(*argument)) {
                Some(inner) => {
                    let words = scope.words(&[field(inner, "name"), field(inner, "argument")].concat(), &world);
                    if words.first().is_some_and(|first| Path::new(first).ends_with("rmod")) {
                        success = self.play(inner, &words, scope, &mut world, true);
                    }
                }
                None => {
                    let words: Vec<_> =
                        words[1..].iter().flat_map(|word| word.split_whitespace()).map(String::from).collect();
                    if words.first().is_some_and(|first| PROGRAMS.contains(&first.as_str())) {
                        success = self.play(node, &words, scope, &mut world, false);
                    }
                }
            },
            "source" | "." if words.len() > 1 => return self.source(node, &words[1], scope, world),
            "cd" | "pushd" | "popd" => {
                let to =
                    words.last().filter(|to| words.len() > 1 && !to.contains(UNKNOWN) && *to != "-").map(Path::new);
                world.folder =
                    to.and_then(
                        |to| if to.is_absolute() { Some(to.into()) } else { Some(world.folder.as_ref()?.join(to)) },
                    );
            }
            "read" | "getopts" => words[1..].iter().for_each(|name| world.assign(name, Some(unknown()), false)),
            "shift" => world.set_arguments(None),
            "exit" => return Ways::default(),
            "return" | "break" => {
                if name == "return" { &mut self.returned } else { &mut self.broken }.push(world);
                return Ways::default();
            }
            "true" | ":" | "false" => success = Some(name != "false"),
            "echo" | "printf" => self.see(node, scope),
            _ => match words
                .iter()
                .position(|word| Path::new(word).ends_with("rmod"))
                .filter(|_| LAUNCHERS.contains(&name))
            {
                Some(at) => success = self.play(node, &words[at..], scope, &mut world, false),
                None => self.player.pass(words),
            },
        }
        Ways::of(vec![world], success)
    }

    fn see(&mut self, node: Node, scope: Scope) {
        if std::ptr::eq(scope.source, self.main) {
            self.seen.extend((node.start_position().row..=node.end_position().row).map(|row| row as u32 + 1));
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
        let Scope { is_tested, is_piped, .. } = scope;
        self.player.play(&Call { place: scope.place(node), words: &words, is_evaluated, is_tested, is_piped }, world)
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
            || typed.ends_with("/activate")
            || typed.ends_with("/conda.sh");
        let path = Path::new(typed);
        let path =
            if path.is_absolute() { Some(path.to_owned()) } else { world.folder.as_ref().map(|here| here.join(path)) };
        match path.filter(|_| !is_set_up).and_then(|path| Script::sourced(&path)) {
            Some(script) => {
                let source = parse(Script { path: typed.into(), ..script }, self.is_csh);
                self.work += source.script.text.len() / 100;
                return Ways::of(self.call(source.tree.root_node(), Scope { source, ..scope }, world), None);
            }
            None if is_set_up => {}
            None => {
                world.doubt = Doubt::Trees;
                self.player.cannot_judge(scope.place(node), "the file that it sources cannot be read from here");
            }
        }
        Ways::of(vec![world], None)
    }
}

/// The command in `"$(…)"`.
fn substituted(node: Node) -> Option<Node> {
    match node.kind() {
        "command" => Some(node),
        "string" | "command_substitution" | "redirected_statement" | "list" => substituted(*children(node).first()?),
        _ => None,
    }
}

fn assign(node: Node, scope: Scope, world: &mut World, exports: bool) {
    let Some(name) = node.child_by_field_name("name") else { return };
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
        items = if is_array { items } else { vec![items.concat()] };
    }
    world.assign(name, Some(items), exports);
}

/// A comparison of known text, in `[ ]` or `[[ ]]`.
fn holds(test: Node, scope: Scope, world: &World) -> Option<bool> {
    let operator = scope.text(test.child_by_field_name("operator")?);
    let operands = children(test).into_iter().filter(|part| part.kind() != "test_operator");
    let operands: Vec<_> = operands.map(|part| scope.whole(Some(part), world)).collect();
    match (operator, &operands[..]) {
        _ if operands.concat().contains(['*', '?', '[', UNKNOWN]) => None,
        ("=" | "==" | "!=", [left, right]) => Some((left == right) == (operator != "!=")),
        ("-z" | "-n", [text]) => Some(text.is_empty() == (operator == "-z")),
        _ => None,
    }
}
