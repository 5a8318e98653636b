//! A list that grows at one end, and that a savepoint can copy at no cost.

use std::rc::Rc;

/// An append-only list. A clone shares its items with the original.
pub struct Log<T> {
    newest: Option<Rc<Node<T>>>,
    len: usize,
}

struct Node<T> {
    item: T,
    older: Option<Rc<Node<T>>>,
}

impl<T> Log<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn push(&mut self, item: T) {
        let older = self.newest.take();
        self.newest = Some(Rc::new(Node { item, older }));
        self.len += 1;
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &T> {
        let nodes = std::iter::successors(self.newest.as_deref(), |node| node.older.as_deref());
        nodes.map(|node| &node.item)
    }

    /// The items that were pushed since the log had the given length, oldest first.
    pub fn since(&self, len: usize) -> Vec<&T> {
        let mut items: Vec<_> = self.newest_first().take(self.len - len).collect();
        items.reverse();
        items
    }

    pub fn oldest_first(&self) -> impl Iterator<Item = &T> {
        self.since(0).into_iter()
    }

    pub fn contains(&self, item: &T) -> bool
    where
        T: PartialEq,
    {
        self.newest_first().any(|other| other == item)
    }

    /// Copies the items, oldest first.
    pub fn to_vec(&self) -> Vec<T>
    where
        T: Clone,
    {
        self.oldest_first().cloned().collect()
    }
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Log {
            newest: None,
            len: 0,
        }
    }
}

impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Log {
            newest: self.newest.clone(),
            len: self.len,
        }
    }
}

/// Frees the nodes in a loop, since recursion could overflow the stack on a long log.
impl<T> Drop for Log<T> {
    fn drop(&mut self) {
        let mut next = self.newest.take();
        while let Some(node) = next.and_then(Rc::into_inner) {
            next = node.older;
        }
    }
}
