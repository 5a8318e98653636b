//! The part of the walk that judges how a Lua script reads, calls and assigns its variables.

use bstr::ByteSlice;

use super::tree::Node;
use super::{Walker, mentions, names};
use crate::syntax::Role;

impl<'a> Walker<'a> {
    /// Notes that a variable or a table's field is read. Gives its role, if it is built in.
    pub(super) fn read(&mut self, node: Node<'a>) -> Option<Role> {
        if node.kind() != "identifier" {
            return self.read_field(node);
        }
        let name = self.scope.global(node)?;
        let Some(role) = names::role_of_global(name) else {
            self.read_globals.insert(name);
            return None;
        };
        self.analysis.tests_loaded_modules |= name == "isloaded";
        self.analysis.mentions.own_name |= name.starts_with("myModule");
        self.note_role(role, name);
        Some(role)
    }

    fn read_field(&mut self, node: Node<'a>) -> Option<Role> {
        let table = node.field("table")?;
        let key = node.field("field")?;
        let field = if node.kind() == "dot_index_expression" {
            key.identifier()
        } else {
            key.string().and_then(|text| text.to_str().ok())
        };
        if let (Some(library), Some(field)) = (self.scope.global(table), field)
            && let Some(role) = names::role_of_field(library, field)
        {
            self.note_role(role, &format!("{library}.{field}"));
            return Some(role);
        }
        self.visit(table);
        if field.is_none() {
            self.analysis.has_logic = true;
            self.visit(key);
        }
        None
    }

    fn note_role(&mut self, role: Role, word: &str) {
        match role {
            Role::Plain => {}
            Role::Logic => self.analysis.has_logic = true,
            Role::Has(effect) => self.analysis.note_effect(effect, word),
        }
    }

    /// A call is plain only if it is sure to be of a plain built-in function.
    pub(super) fn call(&mut self, call: Node<'a>) {
        let Some(function) = call.field("name") else {
            return self.logic(call);
        };
        let role = match function.kind() {
            "identifier" | "dot_index_expression" | "bracket_index_expression" => {
                self.read(function)
            }
            _ => {
                self.visit(function);
                None
            }
        };
        self.analysis.has_logic |= role != Some(Role::Plain);
        if let Some(name) = self.scope.global(function) {
            mentions::note(&mut self.analysis.mentions, name, call);
        }
        self.visit_field(call, "arguments");
    }

    /// `local names = values`. The values cannot see the new variables.
    pub(super) fn declaration(&mut self, node: Node<'a>) {
        let mut lists = node.children();
        if let [assignment] = lists[..]
            && assignment.kind() == "assignment_statement"
        {
            lists = assignment.children();
        }
        if let Some(values) = lists.get(1) {
            self.visit(*values);
        }
        if let Some(names) = lists.first() {
            self.scope.declare(names.children());
        }
    }

    /// `targets = values`.
    pub(super) fn assignment(&mut self, node: Node<'a>) {
        for list in node.children() {
            if list.kind() != "variable_list" {
                self.visit(list);
                continue;
            }
            for target in list.children() {
                self.assign(target);
            }
        }
    }

    /// Notes that a variable or a table's field is given a value.
    pub(super) fn assign(&mut self, target: Node<'a>) {
        // What was built in may now be any function.
        if target.kind() != "identifier" {
            self.analysis.has_logic |= self.read(target).is_some();
        } else if let Some(name) = self.scope.global(target) {
            self.analysis.has_logic |= names::role_of_global(name).is_some();
            self.assigned_globals.insert(name);
        }
    }
}
