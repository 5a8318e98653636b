//! Loads a list of modules as it stands: a collection, or the loaded modules once more.

use std::rc::Rc;

use super::load::Asker;
use super::{Errand, Session};
use crate::diagnostic::Result;
use crate::env::{Entries, Op, Owner, Value, split};
use crate::name::Request;
use crate::state::Loaded;

pub struct Wanted {
    /// What to load.
    pub module: Request,
    /// What the user had asked for, which is asked for again when MODULEPATH changes.
    pub asked: Request,
    pub automatic: bool,
}

impl Wanted {
    pub fn again(module: &Loaded) -> Self {
        Wanted {
            module: module.exactly(),
            asked: module.asked.clone(),
            automatic: module.automatic,
        }
    }
}

impl Session<'_> {
    /// Runs every loaded module's file again.
    pub fn update(&mut self) -> Result<()> {
        let wanted = |module: &Rc<Loaded>| Wanted {
            automatic: module.automatic && !module.sticky,
            ..Wanted::again(module)
        };
        let (list, inactive): (Vec<_>, _) = (
            self.active.iter().map(wanted).collect(),
            self.inactive.clone(),
        );
        self.remove_all(true);
        // The files may need other modules by now, so dependencies are only advised, and not loaded outright.
        self.agenda = list
            .iter()
            .rev()
            .map(|wanted| wanted.module.clone())
            .collect();
        list.iter()
            .filter(|wanted| !wanted.automatic)
            .try_for_each(|wanted| self.load_wanted(wanted))?;
        self.agenda.clear();
        self.inactive = inactive;
        self.settle()
    }

    /// `modulepath` is as it stood with all of the modules loaded.
    pub fn restore(&mut self, modulepath: Option<&Value>, list: &[Wanted]) -> Result<()> {
        self.remove_all(true);
        self.with_trees(modulepath, |session| {
            session.errand = Errand::Restoring;
            session.agenda = list
                .iter()
                .rev()
                .map(|wanted| wanted.module.clone())
                .collect();
            for wanted in list {
                session.agenda.pop();
                session.load_wanted(wanted)?;
            }
            session.errand = Errand::User;
            Ok(())
        })
    }

    /// A module may come before the one that opens its tree, so all trees are there from the start.
    pub(super) fn with_trees(
        &mut self,
        modulepath: Option<&Value>,
        load: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let key = self.modulepath_key.clone();
        self.ledger.cancel(&key, |owner, _| owner == Owner::USER);
        let at_login = self.ledger.get(&key);
        modulepath
            .into_iter()
            .for_each(|whole| self.ledger.apply(Owner::USER, &key, Op::Set(whole.clone())));
        self.sync_modulepath();
        load(self)?;
        self.before
            .0
            .retain(|module| self.active.iter().any(|again| again.id == module.id));
        modulepath
            .into_iter()
            .for_each(|whole| self.leave_trees_to_their_modules(whole, at_login.as_ref()));
        self.settled = Some(self.ledger.get(&key));
        Ok(())
    }

    /// So that a tree which a module opens goes when that module does.
    fn leave_trees_to_their_modules(&mut self, whole: &Value, at_login: Option<&Value>) {
        let key = &self.modulepath_key;
        let added: Vec<_> = self
            .ledger
            .ops(key)
            .filter(|(_, op)| matches!(op, Op::Add { .. }))
            .filter_map(|(_, op)| op.entries())
            .collect();
        let is_users = |tree: &&[u8]| {
            at_login.is_some_and(|path| split(path, b":").any(|entry| entry == *tree))
                || !added
                    .iter()
                    .copied()
                    .flat_map(Entries::iter)
                    .any(|entry| entry == *tree)
        };
        let users = Value::from(
            split(whole, b":")
                .filter(is_users)
                .collect::<Vec<_>>()
                .join(&b':'),
        );
        self.ledger.amend(|amended, owner, op| {
            if amended == key && *owner == Owner::USER {
                *op = Op::Set(users.clone());
            }
        });
        if Some(&users) == at_login {
            self.ledger.cancel(key, |owner, _| owner == Owner::USER);
        }
        self.ledger.impose(key, Op::Set(whole.clone()));
        self.sync_modulepath();
    }

    fn load_wanted(&mut self, wanted: &Wanted) -> Result<()> {
        let id = match self.loaded(&wanted.module) {
            Some(module) => module.id.clone(),
            None => self.require(
                &wanted.module.clone().into(),
                Asker::Again {
                    automatic: wanted.automatic,
                },
            )?,
        };
        self.edit(&id, |module| {
            (module.asked, module.automatic) = (wanted.asked.clone(), wanted.automatic)
        });
        Ok(())
    }
}
