//! Works out which directories the user has added to MODULEPATH or removed, under an older tool.

use super::OlderTool;
use super::history::{KeySteps, setting};
use crate::engine::Session;
use crate::env::{End, Entries, IfPresent, Op, Owner, Value, split};

impl Session<'_> {
    /// Writes MODULEPATH's history anew: the site's value, each `use` and `unuse`, and then what the
    /// modules did.
    pub(super) fn take_over_modulepath(
        &mut self,
        site: &Value,
        foreign: KeySteps,
        tools: &[&dyn OlderTool],
    ) {
        let key = self.context.modulepath_key.clone();
        let present = self.catalog().env().get(key.name());
        let own = self.ledger.ops(&key).map(|(owner, op)| (owner, op.clone()));
        let mut steps: KeySteps = own.filter(|(owner, _)| *owner != Owner::USER).collect();
        steps.extend(foreign);

        let trees = present.map(trees_of).unwrap_or_default();
        // The tool has tidied the entries in its record, and the user's spelling is to stay.
        let as_spelt = |tree: Value| find(&trees, &tree).cloned().unwrap_or(tree);
        let site: Vec<_> = trees_of(site).into_iter().map(as_spelt).collect();
        let users_ops = self.users_ops(&site, &trees, &steps, tools);

        self.ledger.cancel(&key, |_, _| true);
        let site_path = bstr::join(":", site.iter().map(|tree| &**tree));
        self.ledger.impose(&key, Op::Set(site_path.into()));
        for op in users_ops {
            self.ledger.apply(Owner::USER, &key, op);
        }
        for (owner, op) in steps {
            self.ledger.apply(owner, &key, op);
        }
        self.ledger.impose(&key, setting(present.cloned()));
    }

    /// The differences between the site's trees and the present ones that no module accounts for.
    fn users_ops(
        &self,
        site: &[Value],
        present: &[Value],
        steps: &KeySteps,
        tools: &[&dyn OlderTool],
    ) -> Vec<Op> {
        let env = self.catalog().env();
        let named = steps.iter().flat_map(|(_, op)| split(op.operand(), b":"));
        let of_modules: Vec<_> = named.map(Value::from).collect();
        let is_users = |tree: &&Value| find(site, tree).or(find(&of_modules, tree)).is_none();
        let using = |tree: &Value, end: End| {
            let kept = |tool: &&dyn OlderTool| tool.priority(env, "MODULEPATH", tree);
            Op::Add {
                entries: Entries::colon_separated(tree.clone()),
                end,
                if_present: IfPresent::Move,
                priority: tools.iter().find_map(kept).unwrap_or(0),
            }
        };

        let first_of_site = present.iter().position(|tree| site.contains(tree));
        let (front, back) = present.split_at(first_of_site.unwrap_or(present.len()));
        let mut ops = Vec::new();
        for tree in front.iter().rev().filter(is_users) {
            ops.push(using(tree, End::Front));
        }
        for tree in back.iter().filter(is_users) {
            ops.push(using(tree, End::Back));
        }
        let is_replaced = steps.iter().any(|(_, op)| matches!(op, Op::Set(_)));
        for tree in site.iter().filter(|tree| !present.contains(tree)) {
            if !is_replaced && find(&of_modules, tree).is_none() {
                ops.push(Op::Remove(Entries::colon_separated(tree.clone())));
            }
        }
        ops
    }
}

fn trees_of(modulepath: &Value) -> Vec<Value> {
    let entries = split(modulepath, b":").filter(|entry| !entry.is_empty());
    entries.map(Value::from).collect()
}

/// The entry that names the same directory, whatever its slashes.
fn find<'t>(trees: &'t [Value], tree: &Value) -> Option<&'t Value> {
    trees.iter().find(|other| other.as_path() == tree.as_path())
}
