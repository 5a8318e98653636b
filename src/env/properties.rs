//! Seeded property tests of the ledger. Each command closes and reopens it, as real ones do.

use std::rc::Rc;

use fastrand::Rng;

use super::*;

const NAMES: [&str; 3] = ["LIST", "OTHER", "MANPATH"];

type Module = Vec<(Key, Op)>;

#[derive(Clone, Default)]
struct Shell {
    variables: Environment,
    stored: Vec<(Key, Vec<Step>)>,
}

impl Shell {
    fn random(rng: &mut Rng) -> Self {
        let mut shell = Shell::default();
        for name in NAMES {
            shell
                .variables
                .set(name, (rng.u8(..4) > 0).then(|| random_list(rng, 0)));
        }
        shell
    }

    fn command(&mut self, act: impl FnOnce(&mut Ledger)) {
        let mut ledger = Ledger::open(
            Rc::new(self.variables.clone()),
            std::mem::take(&mut self.stored),
        );
        act(&mut ledger);
        ledger
            .changes(false)
            .into_iter()
            .for_each(|change| self.variables.set(change.key.name(), change.value));
        self.stored = ledger.close();
    }

    fn load(&mut self, owner: u32, module: &Module) {
        self.command(|ledger| {
            module
                .iter()
                .for_each(|(key, op)| ledger.apply(Owner(owner), key, op.clone()))
        });
    }

    fn unload(&mut self, owner: u32) {
        self.command(|ledger| ledger.withdraw(Owner(owner)));
    }

    /// `NAME=entry${NAME:+:$NAME}`, or the same at the back.
    fn add_by_hand(&mut self, name: &str, entry: &str, front: bool) {
        let mut entries = self.entries(name);
        entries.insert(if front { 0 } else { entries.len() }, entry.to_owned());
        self.variables.set(name, Some(entries.join(":").into()));
    }

    fn entries(&self, name: &str) -> Vec<String> {
        self.variables.text(name).map_or(Vec::new(), |value| {
            value.split(':').map(String::from).collect()
        })
    }
}

fn random_list(rng: &mut Rng, least: usize) -> Value {
    let pool = ["/a", "/b", "/c", "/d", "/e", "/a/", ""];
    (0..rng.usize(least..4))
        .map(|_| pool[rng.usize(..pool.len() - least)])
        .collect::<Vec<_>>()
        .join(":")
        .into()
}

fn random_module(rng: &mut Rng, lists_only: bool) -> Module {
    let op = |rng: &mut Rng| {
        let entries = Entries::colon_separated(random_list(rng, 1));
        match rng.u8(..if lists_only { 5 } else { 7 }) {
            0 => Op::Remove(entries),
            5 => Op::Set(entries.joined),
            6 => Op::Unset,
            _ => Op::Add {
                entries,
                end: [End::Front, End::Back][rng.usize(..2)],
                if_present: [IfPresent::Move, IfPresent::Leave, IfPresent::Repeat][rng.usize(..3)],
                priority: [0, 0, 0, 10][rng.usize(..4)],
            },
        }
    };
    (0..rng.usize(1..5))
        .map(|_| (Key::own(NAMES[rng.usize(..3)]), op(rng)))
        .collect()
}

fn for_seeds(property: impl Fn(&mut Rng, u64)) {
    (0..1500).for_each(|seed| property(&mut Rng::with_seed(seed), seed));
}

#[test]
fn any_unload_order_equals_never_having_loaded() {
    for_seeds(|rng, seed| {
        let start = Shell::random(rng);
        let mut modules: Vec<_> = (1..6)
            .map(|owner| (owner, random_module(rng, false)))
            .collect();
        let with = |modules: &[(u32, Module)]| {
            let mut shell = start.clone();
            modules
                .iter()
                .for_each(|(owner, module)| shell.load(*owner, module));
            shell
        };
        let mut shell = with(&modules);
        while !modules.is_empty() {
            shell.unload(modules.remove(rng.usize(..modules.len())).0);
            assert_eq!(shell.variables, with(&modules).variables, "seed {seed}");
        }
        assert_eq!(shell.variables, start.variables, "seed {seed}");
        assert!(shell.stored.is_empty(), "seed {seed}");
    });
}

#[test]
fn the_users_entries_survive_and_the_modules_entries_go() {
    for_seeds(|rng, seed| {
        let mut shell = Shell::default();
        shell
            .variables
            .set("LIST", rng.bool().then(|| "/a:/b:/c".into()));
        let mut without_modules = shell.clone();
        let mut loaded = Vec::new();
        for turn in 1..12 {
            match rng.u8(..3) {
                0 => {
                    let (entry, front) = (format!("/mine{turn}"), rng.bool());
                    shell.add_by_hand("LIST", &entry, front);
                    without_modules.add_by_hand("LIST", &entry, front);
                }
                1 if !loaded.is_empty() => shell.unload(loaded.remove(rng.usize(..loaded.len()))),
                _ => {
                    shell.load(turn, &random_module(rng, true));
                    loaded.push(turn);
                }
            }
        }
        rng.shuffle(&mut loaded);
        loaded.into_iter().for_each(|owner| shell.unload(owner));
        let (mut got, mut expected) = (shell.entries("LIST"), without_modules.entries("LIST"));
        got.sort();
        expected.sort();
        assert_eq!(got, expected, "seed {seed}");
    });
}

#[test]
fn history_stays_bounded() {
    let rng = &mut Rng::with_seed(1);
    let mut shell = Shell::random(rng);
    for owner in 1..500 {
        shell.load(owner, &random_module(rng, false));
        shell
            .variables
            .set(NAMES[rng.usize(..3)], Some(random_list(rng, 1)));
        shell.command(|ledger| ledger.reassert(|_| true));
        shell.unload(owner.saturating_sub(3));
        for (key, steps) in &shell.stored {
            let ops = steps.iter().filter(|step| step.op().is_some()).count();
            assert!(
                ops <= 3 * 4 && steps.len() <= 2 * ops + 1,
                "{key} has {} steps",
                steps.len()
            );
        }
    }
}

#[test]
fn a_rolled_back_command_changes_nothing() {
    for_seeds(|rng, seed| {
        let mut shell = Shell::random(rng);
        shell.load(1, &random_module(rng, false));
        let before = shell.clone();
        shell.command(|ledger| {
            let mark = ledger.mark();
            ledger.withdraw(Owner(1));
            random_module(rng, false)
                .into_iter()
                .for_each(|(key, op)| ledger.apply(Owner(2), &key, op));
            ledger.changes(false);
            ledger.roll_back(mark);
        });
        assert_eq!(
            (shell.variables, shell.stored),
            (before.variables, before.stored),
            "seed {seed}"
        );
    });
}
