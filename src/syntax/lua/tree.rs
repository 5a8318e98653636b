//! The syntax tree of a Lua script, as tree-sitter gives it, with the text behind each node.

use std::ops::Range;

use bstr::ByteSlice;

use crate::syntax::Literal;

/// Parses Lua. A script with errors gets a tree too, in which they are marked.
pub fn parse(source: &[u8]) -> Option<tree_sitter::Tree> {
    let mut parser = tree_sitter::Parser::new();
    parser
        .set_language(&tree_sitter_lua::LANGUAGE.into())
        .ok()?;
    parser.parse(source, None)
}

/// One node of the tree. The kinds and fields are those of tree-sitter-lua's grammar.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    node: tree_sitter::Node<'a>,
    source: &'a [u8],
}

impl<'a> Node<'a> {
    /// The node for the whole script.
    pub fn root(tree: &'a tree_sitter::Tree, source: &'a [u8]) -> Self {
        let node = tree.root_node();
        Node { node, source }
    }

    fn with(self, node: tree_sitter::Node<'a>) -> Self {
        Node { node, ..self }
    }

    /// The grammar's name for the node, such as `function_call`.
    pub fn kind(self) -> &'static str {
        self.node.kind()
    }

    /// Where the node lies in the source.
    pub fn range(self) -> Range<usize> {
        self.node.byte_range()
    }

    /// The node's source.
    pub fn text(self) -> &'a [u8] {
        &self.source[self.range()]
    }

    /// The child that the grammar calls `name`.
    pub fn field(self, name: &str) -> Option<Self> {
        Some(self.with(self.node.child_by_field_name(name)?))
    }

    /// The children, without keywords, punctuation and comments.
    pub fn children(self) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let named = self.node.named_children(&mut cursor);
        let code = named.filter(|child| child.kind() != "comment");
        code.map(|child| self.with(child)).collect()
    }

    /// Whether the node opens with this keyword or punctuation.
    pub fn starts_with(self, token: &str) -> bool {
        self.node
            .child(0)
            .is_some_and(|first| first.kind() == token)
    }

    /// The operator of a unary or binary expression.
    pub fn operator(self) -> Option<&'static str> {
        Some(self.field("operator")?.kind())
    }

    /// The name, if the node is an identifier.
    pub fn identifier(self) -> Option<&'a str> {
        let name = (self.kind() == "identifier").then(|| self.text())?;
        name.to_str().ok()
    }

    /// What stands between the quotes, if the node is a string.
    pub fn string(self) -> Option<&'a [u8]> {
        let content = (self.kind() == "string").then(|| self.field("content"))?;
        Some(content.map_or(b"", Node::text))
    }

    /// The arguments of a call.
    pub fn arguments(self) -> Vec<Self> {
        self.field("arguments")
            .map_or_else(Vec::new, Node::children)
    }

    /// The expression inside any parentheses around it.
    pub fn without_parentheses(mut self) -> Self {
        while self.kind() == "parenthesized_expression"
            && let Some(inner) = self.children().pop()
        {
            self = inner;
        }
        self
    }

    /// The node and all below it, in the order of the source. A string has nothing below it.
    pub fn descendants(self) -> Vec<Self> {
        let mut found = Vec::new();
        let mut pending = vec![self];
        while let Some(node) = pending.pop() {
            found.push(node);
            if node.kind() != "string" {
                pending.extend(node.children().into_iter().rev());
            }
        }
        found
    }

    /// Every string in the node.
    pub fn literals(self) -> Vec<Literal> {
        let literal = |node: Node| {
            Some(Literal {
                text: node.string()?.into(),
                offset: Some(node.range().start),
            })
        };
        self.descendants().into_iter().filter_map(literal).collect()
    }

    /// Whether two nodes are the same code, however each is spaced and quoted.
    pub fn is_same_code(self, other: Self) -> bool {
        let ours = self.descendants();
        let theirs = other.descendants();
        let is_same = |(one, other): (&Node, &Node)| {
            one.kind() == other.kind()
                && one.operator() == other.operator()
                && one.children().len() == other.children().len()
                && one.string() == other.string()
                && (!matches!(one.kind(), "identifier" | "number") || one.text() == other.text())
        };
        ours.len() == theirs.len() && ours.iter().zip(&theirs).all(is_same)
    }
}
