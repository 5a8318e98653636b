//! A script's syntax tree, and the ways to move about in it.
//!
//! The kinds of nodes and the names of their fields are those of `tree-sitter-bash`.

use std::iter;

use foldhash::HashMap;
use tree_sitter::{Node, Parser, Tree};

use super::{Script, Syntax, csh};
use crate::diagnostic::Place;

/// How deep the nesting of syntax, functions and sourced files is followed.
pub const DEPTH_LIMIT: usize = 200;

/// A script with its syntax tree.
pub struct Source {
    pub script: Script,
    /// The syntax that the script was written in. Its text and tree are always Bourne shell.
    pub syntax: Syntax,
    tree: &'static Tree,
    /// The parent of each node, by the node's id. The parser would search for it from the root.
    parents: HashMap<usize, Node<'static>>,
}

impl Source {
    /// Parses a script. It is kept for as long as the process, since functions outlive their files.
    pub fn parse(mut script: Script, syntax: Syntax) -> &'static Source {
        if syntax == Syntax::Csh {
            script.text = csh::as_bourne(&script.text);
        }
        let mut parser = Parser::new();
        parser
            .set_language(&tree_sitter_bash::LANGUAGE.into())
            .expect("the grammar is built with the parser");
        let tree = parser
            .parse(&script.text, None)
            .expect("only a parse that is cancelled gives no tree");
        let tree = Box::leak(Box::new(tree));
        Box::leak(Box::new(Source {
            script,
            syntax,
            tree,
            parents: parents_below(tree.root_node()),
        }))
    }

    /// The node for the whole script.
    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    /// The nodes around a command, from its parent to the root.
    pub fn ancestors(&self, command: Node) -> impl Iterator<Item = Node<'static>> {
        let parent = |node: &Node| self.parents.get(&node.id()).copied();
        iter::successors(parent(&command), move |node| parent(node))
    }

    /// The text that a node covers.
    pub fn text(&self, node: Node) -> &str {
        &self.script.text[node.byte_range()]
    }

    /// The file and the line on which a node starts.
    pub fn place(&self, node: Node) -> Place {
        Place::new(&self.script.path, node.start_position().row as u32 + 1)
    }

    /// The name of a simple command as it is written, or `None` for any other node.
    pub fn command_name(&self, node: Node) -> Option<&str> {
        if node.kind() != "command" {
            return None;
        }
        Some(self.text(node.child_by_field_name("name")?))
    }

    /// Whether a command of this name stands anywhere within a node.
    pub fn has_command(&self, node: Node, name: &str) -> bool {
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            if self.is_call_of(node, name) {
                return true;
            }
            pending.extend(children(node));
        }
        false
    }

    fn is_call_of(&self, node: Node, name: &str) -> bool {
        let Some(written) = self.command_name(node) else {
            return false;
        };
        let first_argument = node.child_by_field_name("argument");
        let is_wrapped = matches!(written, "builtin" | "command")
            && first_argument.is_some_and(|argument| self.text(argument) == name);
        // A backslash before a name only keeps it from being taken for an alias.
        is_wrapped || written.trim_start_matches('\\') == name
    }
}

/// A leaf is left out, since it is never a command or around one.
fn parents_below(root: Node) -> HashMap<usize, Node> {
    let mut parents = HashMap::default();
    let mut pending = vec![root];
    let mut cursor = root.walk();
    while let Some(node) = pending.pop() {
        for child in node.children(&mut cursor) {
            if child.child_count() > 0 {
                parents.insert(child.id(), node);
                pending.push(child);
            }
        }
    }
    parents
}

/// A node's children, without punctuation, keywords and comments.
pub fn children(node: Node) -> Vec<Node> {
    let mut cursor = node.walk();
    let named = node.named_children(&mut cursor);
    named.filter(|child| child.kind() != "comment").collect()
}

/// The children that fill one of a node's fields, such as `argument`.
pub fn field<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    let mut cursor = node.walk();
    let members = node.children_by_field_name(name, &mut cursor);
    members.filter(Node::is_named).collect()
}

/// The keyword or operator of a node, such as `then` or `||`, if it has it.
pub fn token<'t>(node: Node<'t>, text: &str) -> Option<Node<'t>> {
    let mut cursor = node.walk();
    let mut all = node.children(&mut cursor);
    all.find(|child| child.kind() == text)
}
