//! Takes over a shell in which Lmod or Environment Modules has loaded modules.
//!
//! Their files are run once more, to learn what each did; the ledger is then written as if rmod had loaded
//! them, and the older tool's own records go.

use std::collections::BTreeMap;
use std::rc::Rc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bstr::ByteSlice;

use super::Session;
use crate::catalog::{Catalog, Recorder};
use crate::env::{Entries, Environment, Key, Kind, Op, Owner, Value, split};
use crate::lang::LmodEntry;
use crate::modulefile::{Bond, Directive, Mode};
use crate::name::{ModuleId, Request};
use crate::state::{Edge, Loaded, State};

const BOOKKEEPING: [&str; 6] = [
    "_ModuleTable",
    "__LMOD_REF_COUNT_",
    "__LMOD_STACK_",
    "__LMOD_Priority_",
    "__MODULES_",
    "MODULES_LM",
];

/// The modules that LOADEDMODULES names and rmod has no record of.
pub fn foreign_modules(catalog: &Catalog, state: &State) -> Vec<Loaded> {
    let env = catalog.env();
    let listed = |name| {
        env.get(name)
            .into_iter()
            .flat_map(|list| split(list, b":"))
            .filter(|entry| !entry.is_empty())
    };
    let known: foldhash::HashSet<_> = state
        .active
        .iter()
        .map(|module| module.id.full().as_bytes())
        .collect();
    let names: Vec<_> = listed("LOADEDMODULES")
        .enumerate()
        .filter(|(_, name)| !known.contains(name))
        .collect();
    if names.is_empty() {
        return Vec::new();
    }
    let lmods = lmod_entries(catalog);
    let files: Vec<_> = listed("_LMFILES_").collect();
    let has_files = files.len() == listed("LOADEDMODULES").count();

    let mut owners = state
        .active
        .iter()
        .chain(&state.inactive)
        .map(|module| module.owner.0)
        .max()
        .unwrap_or(0)
        + 1..;
    let stranger = |(index, name): (usize, &[u8])| {
        let request: Request = name.to_str().ok()?.parse().ok()?;
        let lmods = lmods
            .iter()
            .find(|entry| entry.active && entry.id.full() == request.text());
        let id = lmods.map_or_else(
            || ModuleId::from_full(request.text()),
            |entry| entry.id.clone(),
        );
        let file = match has_files {
            true => Value::from(files[index]).as_path().to_owned(),
            false => catalog
                .best(&request)
                .map(|file| file.path.clone())
                .unwrap_or_default(),
        };
        let has_tag = |tags: &[u8]| {
            tags.split_str("&").next() == Some(name) && tags.contains_str("auto-loaded")
        };
        let automatic = lmods.is_some_and(|entry| entry.automatic)
            || listed("__MODULES_LMTAG").any(has_tag)
            || listed("MODULES_LMNOTUASKED").any(|other| other == name);
        let asked = lmods
            .and_then(|entry| entry.asked.parse().ok())
            .unwrap_or(request);
        Some(Loaded {
            automatic,
            ..Loaded::new(id, file, asked, Owner(owners.next()?))
        })
    };
    names.into_iter().filter_map(stranger).collect()
}

fn lmod_entries(catalog: &Catalog) -> Vec<LmodEntry> {
    let chunks = (1..).map_while(|index| catalog.env().get(&format!("_ModuleTable{index:03}_")));
    let table = BASE64_STANDARD
        .decode(bstr::concat(chunks.map(|chunk| &**chunk)))
        .ok()
        .filter(|table| !table.is_empty());
    table
        .and_then(|table| catalog.languages().lmod_table(&table).ok())
        .unwrap_or_default()
        .0
}

type Steps = BTreeMap<Key, Vec<(Owner, Op)>>;

impl Session<'_> {
    /// `count` modules at the end of the active ones are strangers.
    pub fn take_over(&mut self, count: usize) {
        if count == 0 {
            return;
        }
        // One host for all, so that each file reads what the earlier ones set.
        let (mut steps, mut recorder) = (Steps::new(), Recorder::new(self.catalog, Mode::Load));
        for index in self.active.len() - count..self.active.len() {
            let mut module = Loaded::clone(&self.active[index]);
            // Each file sees what the user had loaded before it, as it did then.
            self.catalog.set_loaded(
                self.active[..index]
                    .iter()
                    .filter(|earlier| !earlier.automatic)
                    .cloned()
                    .collect(),
            );
            if let Err(error) = self
                .catalog
                .languages()
                .evaluate(&module.modulefile(), &mut recorder)
            {
                self.warn(error.hint(format!(
                    "rmod did not load {}, so unloading it may leave some of its changes",
                    module.id
                )));
            }
            module.sticky = self
                .catalog
                .tags(&module.modulefile())
                .iter()
                .any(|tag| tag.ends_with("sticky"));
            recorder
                .directives
                .drain(..)
                .for_each(|directive| self.learn(&mut module, directive, &mut steps));
            self.active[index] = Rc::new(module);
        }
        for entry in lmod_entries(self.catalog)
            .into_iter()
            .filter(|entry| !entry.active && !entry.automatic)
        {
            let asked = entry
                .asked
                .parse()
                .unwrap_or_else(|_| Request::exactly(&entry.id));
            self.inactive.push(Rc::new(Loaded::new(
                entry.id,
                Default::default(),
                asked,
                Owner(self.next_owner),
            )));
            self.next_owner += 1;
        }
        self.before = (self.active.clone(), self.inactive.clone());

        let env = self.catalog.env().clone();
        for (key, mut ops) in steps {
            let now = (key.kind() == Kind::Variable).then(|| env.get(key.name()).cloned());
            // A value made from the date or a process number comes out otherwise the second time.
            if let (Some((_, Op::Set(last))), Some(Some(now))) = (ops.last_mut(), &now) {
                *last = now.clone();
            }
            now.iter()
                .for_each(|_| self.ledger.impose(&key, undoing(&env, &key, &ops)));
            ops.into_iter()
                .for_each(|(owner, op)| self.ledger.apply(owner, &key, op));
            now.into_iter()
                .for_each(|now| self.ledger.impose(&key, now.map_or(Op::Unset, Op::Set)));
        }
        let is_bookkeeping = |name: &str| {
            BOOKKEEPING.iter().any(|start| name.starts_with(start)) || name.ends_with("_modshare")
        };
        for key in env
            .iter()
            .filter(|(name, _)| is_bookkeeping(name))
            .filter_map(|(name, _)| Key::new(Kind::Variable, name).ok())
        {
            self.ledger.impose(&key, Op::Unset);
        }
    }

    fn learn(&self, module: &mut Loaded, directive: Directive, steps: &mut Steps) {
        let owner = module.owner;
        let mut step = |key: Key, op: Op| steps.entry(key).or_default().push((owner, op));
        match directive {
            Directive::Edit(key, op) if super::host::check(&key, &op).is_ok() => step(key, op),
            Directive::Require(requirement, bond) | Directive::Try(requirement, bond)
                if bond != Bond::Lasting =>
            {
                let target = requirement
                    .any_of
                    .iter()
                    .find_map(|request| self.loaded(request))
                    .map(|other| other.id.clone());
                module.declared |= bond == Bond::Firm;
                module.guarded |= bond == Bond::Load;
                module.edges.push(Edge {
                    requirement,
                    bond,
                    target,
                });
            }
            Directive::Conflict(conflict) if self.dialect().conflicts_last => {
                module.conflicts.push(conflict)
            }
            Directive::Family(family) => {
                let ending = format!("_FAMILY_{}", family.to_uppercase());
                for (name, value) in self
                    .catalog
                    .env()
                    .iter()
                    .filter(|(name, _)| name.trim_end_matches("_VERSION").ends_with(&ending))
                {
                    Key::new(Kind::Variable, name)
                        .into_iter()
                        .for_each(|key| step(key, Op::Set(value.clone())));
                }
                module.families.push(family);
            }
            Directive::Sticky(sticky) => module.sticky |= sticky,
            Directive::HasUnloadCode => module.has_unload_code = true,
            _ => {}
        }
    }
}

/// What gives back the variable as it was before the modules, as far as the older tool kept a record.
fn undoing(env: &Environment, key: &Key, ops: &[(Owner, Op)]) -> Op {
    let sets = ops
        .iter()
        .filter(|(_, op)| matches!(op, Op::Set(_) | Op::Unset))
        .count();
    if sets > 0 {
        let stack = |prefix: &str| {
            env.get(&format!("{prefix}{key}"))
                .map(|stack| split(stack, b":").collect::<Vec<_>>())
        };
        let lmods = stack("__LMOD_STACK_")
            .filter(|stack| stack.len() > sets)
            .and_then(|stack| BASE64_STANDARD.decode(stack.last()?).ok());
        let modules = || {
            Some(
                stack("__MODULES_PUSHENV_")?
                    .last()?
                    .strip_prefix(b"&")?
                    .replace("<EnvModEscPS>", ":"),
            )
        };
        return lmods
            .or_else(modules)
            .map_or(Op::Unset, |old| Op::Set(old.into()));
    }
    let added: Vec<_> = ops
        .iter()
        .filter(|(_, op)| matches!(op, Op::Add { .. }))
        .filter_map(|(_, op)| op.entries())
        .collect();
    let separator = added
        .first()
        .map_or(":".into(), |entries| entries.separator.clone());
    // An entry that is counted more often than modules add it was the user's too.
    let counts = ["__LMOD_REF_COUNT_", "__MODULES_SHARE_"]
        .iter()
        .find_map(|prefix| env.get(&format!("{prefix}{key}")));
    let words: Vec<_> = counts
        .iter()
        .flat_map(|counts| counts.split(|byte| b":;".contains(byte)))
        .collect();
    let count = |entry: &[u8]| {
        words
            .chunks(2)
            .find(|pair| pair[0] == entry)
            .and_then(|pair| pair.get(1)?.to_str().ok()?.parse().ok())
    };
    let all = || added.iter().copied().flat_map(Entries::iter);
    let theirs: Vec<_> = all()
        .filter(|entry| count(entry).unwrap_or(1) <= all().filter(|other| other == entry).count())
        .collect();
    let is_all_theirs = |now: &Value| {
        split(now, &separator).all(|entry| entry.is_empty() || theirs.contains(&entry))
    };
    if env.get(key.name()).is_some_and(is_all_theirs) && !key.is_variable("MODULEPATH") {
        return Op::Unset;
    }
    Op::Remove(Entries {
        joined: theirs.join(&*separator).into(),
        separator,
    })
}
