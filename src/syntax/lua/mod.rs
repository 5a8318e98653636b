//! Walks a Lua script's statements, functions and branches.

pub mod calls;
mod idioms;
mod mentions;
mod names;
mod scope;
mod tree;
mod variables;

use std::collections::BTreeSet;

use bstr::ByteSlice;
use mlua::Lua;
use mlua::chunk::ChunkMode;

use super::{Analysis, Concern, DEPTH_LIMIT, SyntaxFault};
use scope::Scope;
use tree::Node;

/// Analyses the source of a Lua script.
pub fn analyse(source: &[u8]) -> Analysis {
    // The grammar does not take a backslash before CRLF. This keeps every offset as it is.
    let original = source;
    let source = &source.replace("\r\n", "\n ");
    let Some(tree) = tree::parse(source) else {
        return Analysis {
            concerns: vec![Concern::Syntax],
            ..Analysis::default()
        };
    };
    let mut walker = Walker::default();
    walker.visit(Node::root(&tree, source));

    let mut analysis = walker.analysis;
    if tree.root_node().has_error() {
        analysis.syntax_fault = ask_lua(original);
        analysis.concerns.push(Concern::Syntax);
    }
    for &name in walker.read_globals.difference(&walker.assigned_globals) {
        analysis.concerns.push(Concern::UnknownName(name.into()));
    }
    analysis
}

/// Has Lua compile the source, since the tree does not show where an error starts, or why.
fn ask_lua(source: &[u8]) -> Option<SyntaxFault> {
    let lua = Lua::new();
    let chunk = lua.load(source).set_name("=").set_mode(ChunkMode::Text);
    let Err(mlua::Error::SyntaxError { message, .. }) = chunk.into_function() else {
        return None;
    };
    let (line, reason) = message.strip_prefix(':')?.split_once(": ")?;
    Some(SyntaxFault {
        line: line.parse().ok()?,
        reason: Some(reason.to_owned()),
    })
}

#[derive(Default)]
struct Walker<'a> {
    analysis: Analysis,
    scope: Scope<'a>,
    /// The globals that the script reads, and that are not built in.
    read_globals: BTreeSet<&'a str>,
    assigned_globals: BTreeSet<&'a str>,
    depth: usize,
}

impl<'a> Walker<'a> {
    fn visit(&mut self, node: Node<'a>) {
        if self.depth == DEPTH_LIMIT {
            return self.analysis.concerns.push(Concern::Syntax);
        }
        self.depth += 1;
        match node.kind() {
            "string" | "number" | "true" | "false" | "nil" => {}
            "empty_statement" | "hash_bang_line" => {}
            "chunk" | "arguments" | "expression_list" | "parenthesized_expression" => {
                self.visit_children(node);
            }
            "table_constructor" | "return_statement" | "do_statement" => self.visit_children(node),
            "identifier" | "dot_index_expression" | "bracket_index_expression" => {
                self.read(node);
            }
            "function_call" => self.call(node),
            "variable_declaration" => self.declaration(node),
            "assignment_statement" => self.assignment(node),
            "if_statement" => self.if_statement(node),
            "field" => self.table_field(node),
            "binary_expression" => {
                self.analysis.has_logic |= node.operator() != Some("..");
                self.visit_children(node);
            }
            "block" => {
                let start = self.scope.enter();
                self.visit_children(node);
                self.scope.leave(start);
            }
            _ => self.logic(node),
        }
        self.depth -= 1;
    }

    /// Walks any construct that is not known to only join text and pass it on.
    fn logic(&mut self, node: Node<'a>) {
        self.analysis.has_logic = true;
        match node.kind() {
            "label_statement" | "goto_statement" => {}
            "function_declaration" | "function_definition" => self.function(node),
            "for_statement" => self.for_statement(node),
            "method_index_expression" => self.visit_field(node, "table"),
            // Its condition can see the variables of its body.
            "repeat_statement" => {
                let start = self.scope.enter();
                if let Some(body) = node.field("body") {
                    self.visit_children(body);
                }
                self.visit_field(node, "condition");
                self.scope.leave(start);
            }
            _ => self.visit_children(node),
        }
    }

    fn visit_children(&mut self, node: Node<'a>) {
        for child in node.children() {
            self.visit(child);
        }
    }

    fn visit_field(&mut self, node: Node<'a>, name: &str) {
        if let Some(child) = node.field(name) {
            self.visit(child);
        }
    }

    /// `name = value`, `[key] = value` or `value`, in a table constructor.
    fn table_field(&mut self, node: Node<'a>) {
        if node.starts_with("[") {
            self.analysis.has_logic = true;
            self.visit_field(node, "name");
        }
        self.visit_field(node, "value");
    }

    fn function(&mut self, node: Node<'a>) {
        match node.field("name") {
            Some(name) if node.starts_with("local") => self.scope.declare([name]),
            Some(name) if name.kind() == "identifier" => self.assign(name),
            Some(name) => self.visit(name),
            None => {}
        }
        let start = self.scope.enter();
        let parameters = node.field("parameters");
        self.scope
            .declare(parameters.map_or_else(Vec::new, Node::children));
        self.visit_field(node, "body");
        self.scope.leave(start);
    }

    /// The first part of either kind of clause holds the loop's variables.
    fn for_statement(&mut self, node: Node<'a>) {
        let clause = node.field("clause").map_or_else(Vec::new, Node::children);
        let Some((variables, values)) = clause.split_first() else {
            return self.visit_children(node);
        };
        for value in values {
            self.visit(*value);
        }
        let start = self.scope.enter();
        self.scope.declare(variables.descendants());
        self.visit_field(node, "body");
        self.scope.leave(start);
    }

    fn if_statement(&mut self, statement: Node<'a>) {
        if let Some((test, directory)) = idioms::directory_test(&self.scope, statement) {
            self.analysis.directory_tests.push(test);
            return self.visit(directory);
        }
        self.branch(statement);
        for alternative in statement.children() {
            match alternative.kind() {
                "elseif_statement" => self.logic(alternative),
                "else_statement" => self.visit_children(alternative),
                _ => {}
            }
        }
    }

    /// Walks the first condition of an `if`, and what follows its `then`.
    fn branch(&mut self, statement: Node<'a>) {
        let condition = statement.field("condition");
        match condition.and_then(|node| idioms::questions_of_state(&self.scope, node)) {
            Some(questions) => {
                let only_loads = match questions[..] {
                    [question] => idioms::only_loads(&self.scope, statement, question),
                    _ => false,
                };
                self.analysis.tests_loaded_modules |= !questions.is_empty() && !only_loads;
                for question in questions {
                    self.visit_field(question, "arguments");
                }
            }
            None => {
                self.analysis.has_logic = true;
                self.visit_field(statement, "condition");
            }
        }
        self.visit_field(statement, "consequence");
    }
}
