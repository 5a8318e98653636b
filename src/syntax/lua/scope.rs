//! Tells a Lua script's local variables from globals.

use super::tree::Node;

/// The local variables that are visible at one point of a script, the innermost last.
#[derive(Default)]
pub struct Scope<'a> {
    locals: Vec<&'a str>,
}

/// Where a block started, so that its variables can be forgotten at its end.
pub struct BlockStart(usize);

impl<'a> Scope<'a> {
    /// Starts a block.
    pub fn enter(&self) -> BlockStart {
        BlockStart(self.locals.len())
    }

    /// Ends the block that began at `start`.
    pub fn leave(&mut self, start: BlockStart) {
        self.locals.truncate(start.0);
    }

    /// Declares each of the nodes that is an identifier.
    pub fn declare(&mut self, names: impl IntoIterator<Item = Node<'a>>) {
        let identifiers = names.into_iter().filter_map(Node::identifier);
        self.locals.extend(identifiers);
    }

    /// The name, if the node is an identifier that no local variable hides.
    pub fn global(&self, node: Node<'a>) -> Option<&'a str> {
        node.identifier().filter(|name| !self.locals.contains(name))
    }

    /// The function's name, if the node is a call of a global.
    pub fn global_called_by(&self, node: Node<'a>) -> Option<&'a str> {
        let function = (node.kind() == "function_call").then(|| node.field("name"))??;
        self.global(function)
    }
}
