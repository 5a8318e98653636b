//! Lists the calls in a Lua script that go to a global or to a package, through whatever variables.
//!
//! A variable stands for the last thing that was assigned to its name earlier in the file. That
//! ignores blocks, and is enough for the way in which sites name their objects.

use std::collections::HashMap;

use bstr::ByteSlice;

use super::tree::{self, Node};
use crate::syntax::DEPTH_LIMIT;

/// One call, such as that of `mt` in `require("FrameStk"):singleton():mt()`.
pub struct Call {
    pub route: Route,
    pub line: usize,
}

/// How an expression reaches a value. The calls on the way are left out.
#[derive(Clone)]
pub struct Route {
    pub start: Start,
    /// The names of the fields and methods, in order.
    pub members: Vec<String>,
}

/// What an expression starts from.
#[derive(Clone)]
pub enum Start {
    Global(String),
    Package(String),
    /// A function's parameter, or a value that is worked out.
    Unknown,
}

/// The calls of a script, in the order of its source.
pub fn calls(source: &[u8]) -> Vec<Call> {
    let source = &source.replace("\r\n", "\n ");
    let Some(tree) = tree::parse(source) else {
        return Vec::new();
    };
    let mut variables = Variables::default();
    let mut calls = Vec::new();
    for node in Node::root(&tree, source).descendants() {
        match node.kind() {
            "assignment_statement" => variables.assign(node),
            "function_declaration" => variables.forget(node.field("name")),
            "parameters" => variables.forget(node.children()),
            "function_call" => calls.push(Call {
                route: variables.route(node, 0),
                line: source[..node.range().start].find_iter("\n").count() + 1,
            }),
            _ => {}
        }
    }
    calls
}

#[derive(Default)]
struct Variables<'a>(HashMap<&'a str, Route>);

impl<'a> Variables<'a> {
    fn forget(&mut self, names: impl IntoIterator<Item = Node<'a>>) {
        for name in names.into_iter().filter_map(Node::identifier) {
            self.0.insert(name, Start::Unknown.into());
        }
    }

    fn assign(&mut self, assignment: Node<'a>) {
        let [names, values] = assignment.children()[..] else {
            return;
        };
        let values = values.children().into_iter();
        let routes: Vec<_> = values.map(|value| self.route(value, 0)).collect();
        for (name, route) in names.children().into_iter().zip(routes) {
            if let Some(name) = name.identifier() {
                self.0.insert(name, route);
            }
        }
    }

    fn route(&self, node: Node<'a>, depth: usize) -> Route {
        let node = node.without_parentheses();
        let inner = |field| match node.field(field) {
            Some(inner) if depth < DEPTH_LIMIT => self.route(inner, depth + 1),
            _ => Start::Unknown.into(),
        };
        if let Some(name) = node.identifier() {
            let known = self.0.get(name).cloned();
            return known.unwrap_or_else(|| Start::Global(name.to_owned()).into());
        }
        if let Some(package) = required_package(node) {
            return Start::Package(package).into();
        }
        match node.kind() {
            "function_call" => inner("name"),
            "dot_index_expression" | "method_index_expression" => {
                let member = node.field("field").or(node.field("method"));
                let mut route = inner("table");
                let name = member.and_then(Node::identifier);
                route.members.extend(name.map(String::from));
                route
            }
            _ => Start::Unknown.into(),
        }
    }
}

fn required_package(node: Node) -> Option<String> {
    if node.kind() != "function_call" || node.field("name")?.identifier()? != "require" {
        return None;
    }
    Some(node.arguments().first()?.string()?.to_str_lossy().into())
}

impl From<Start> for Route {
    fn from(start: Start) -> Self {
        let members = Vec::new();
        Route { start, members }
    }
}
