//! Property tests of the ledger. Each command opens and closes it, as a real command does.

use std::rc::Rc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;

/// MANPATH is here because an empty entry means something in it.
const NAMES: &[&str] = &["LIST", "OTHER", "MANPATH"];
const ENTRIES: &[&str] = &["/a", "/b", "/c", "/d", "/e", "/a/"];
const MOST_OPS_IN_A_MODULE: usize = 4;

type Module = Vec<(Key, Op)>;

/// All that a shell carries from one command to the next.
#[derive(Clone, Debug, Default, PartialEq)]
struct Shell {
    variables: Environment,
    stored: Vec<(Key, Vec<Step>)>,
}

impl Shell {
    fn command(&mut self, act: impl FnOnce(&mut Ledger)) {
        let stored = std::mem::take(&mut self.stored);
        let mut ledger = Ledger::open(Rc::new(self.variables.clone()), stored);
        act(&mut ledger);
        self.variables = ledger.environment();
        self.stored = ledger.close().into_list();
    }

    fn load(&mut self, owner: Owner, module: &Module) {
        self.command(|ledger| apply_all(ledger, owner, module));
    }

    fn unload(&mut self, owner: Owner) {
        self.command(|ledger| ledger.withdraw(owner));
    }

    fn with_loaded(&self, modules: &[(Owner, Module)]) -> Shell {
        let mut shell = self.clone();
        for (owner, module) in modules {
            shell.load(*owner, module);
        }
        shell
    }

    /// Does what `LIST=entry${LIST:+:$LIST}` does, or the same at the back.
    fn add_by_hand(&mut self, entry: &str, end: End) {
        let mut entries = self.list();
        match end {
            End::Front => entries.insert(0, entry.to_owned()),
            End::Back => entries.push(entry.to_owned()),
        }
        self.variables.set("LIST", Some(entries.join(":").into()));
    }

    fn list(&self) -> Vec<String> {
        match self.variables.text("LIST") {
            Some(value) => value.split(':').map(String::from).collect(),
            None => Vec::new(),
        }
    }
}

fn apply_all(ledger: &mut Ledger, owner: Owner, module: &Module) {
    for (key, op) in module {
        ledger.apply(owner, key, op.clone());
    }
}

/// One to three entries, none of them empty.
fn list() -> impl Strategy<Value = Value> {
    vec(select(ENTRIES), 1..4).prop_map(|entries| entries.join(":").into())
}

/// A shell with nothing loaded, whose variables may be unset or empty, or have empty entries.
fn fresh_shell() -> impl Strategy<Value = Shell> {
    let entry = prop_oneof![6 => select(ENTRIES), 1 => Just("")];
    let value = proptest::option::weighted(0.75, vec(entry, 0..4));
    vec(value, NAMES.len()).prop_map(|values| {
        let mut shell = Shell::default();
        for (name, entries) in NAMES.iter().zip(values) {
            let value = entries.map(|entries| entries.join(":").into());
            shell.variables.set(name, value);
        }
        shell
    })
}

fn end() -> impl Strategy<Value = End> {
    select(&[End::Front, End::Back])
}

fn list_op() -> impl Strategy<Value = Op> {
    let entries = || list().prop_map(Entries::colon_separated);
    let if_present = select(&[IfPresent::Move, IfPresent::Leave, IfPresent::Repeat]);
    let parts = (entries(), end(), if_present, select(&[0, 0, 0, 10]));
    let add = parts.prop_map(|(entries, end, if_present, priority)| Op::Add {
        entries,
        end,
        if_present,
        priority,
    });
    prop_oneof![4 => add, 1 => entries().prop_map(Op::Remove)]
}

fn any_op() -> impl Strategy<Value = Op> {
    prop_oneof![5 => list_op(), 1 => list().prop_map(Op::Set), 1 => Just(Op::Unset)]
}

fn module(op: impl Strategy<Value = Op>) -> impl Strategy<Value = Module> {
    let key = select(NAMES).prop_map(Key::own);
    vec((key, op), 1..=MOST_OPS_IN_A_MODULE)
}

/// Something that a user does.
#[derive(Clone, Debug)]
enum Action {
    AddByHand(End),
    Load(Module),
    Unload(Index),
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        end().prop_map(Action::AddByHand),
        module(list_op()).prop_map(Action::Load),
        any::<Index>().prop_map(Action::Unload),
    ]
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_unload_order_equals_never_having_loaded(
        start in fresh_shell(),
        modules in vec(module(any_op()), 5),
        choices in vec(any::<Index>(), 5),
    ) {
        let mut loaded: Vec<_> = (1..).map(Owner).zip(modules).collect();
        let mut shell = start.with_loaded(&loaded);
        for choice in choices {
            let (owner, _) = loaded.remove(choice.index(loaded.len()));
            shell.unload(owner);
            prop_assert_eq!(&shell.variables, &start.with_loaded(&loaded).variables);
        }
        prop_assert_eq!(shell, start);
    }

    #[test]
    fn the_users_entries_survive_and_the_modules_entries_go(
        start in select(&[None, Some("/a:/b:/c")]),
        actions in vec(action(), 1..12),
        choices in vec(any::<Index>(), 12),
    ) {
        let mut shell = Shell::default();
        shell.variables.set("LIST", start.map(Value::from));
        let mut without_modules = shell.clone();
        let mut loaded = Vec::new();
        for (turn, action) in (1..).zip(actions) {
            match action {
                Action::AddByHand(end) => {
                    let entry = format!("/mine{turn}");
                    shell.add_by_hand(&entry, end);
                    without_modules.add_by_hand(&entry, end);
                }
                Action::Load(module) => {
                    shell.load(Owner(turn), &module);
                    loaded.push(Owner(turn));
                }
                Action::Unload(_) if loaded.is_empty() => {}
                Action::Unload(choice) => shell.unload(loaded.remove(choice.index(loaded.len()))),
            }
        }
        for choice in &choices[..loaded.len()] {
            shell.unload(loaded.remove(choice.index(loaded.len())));
        }

        let mut left = shell.list();
        let mut expected = without_modules.list();
        left.sort();
        expected.sort();
        prop_assert_eq!(left, expected);
    }

    #[test]
    fn a_rolled_back_command_changes_nothing(
        mut shell in fresh_shell(),
        first in module(any_op()),
        second in module(any_op()),
    ) {
        shell.load(Owner(1), &first);
        let before = shell.clone();
        shell.command(|ledger| {
            let mark = ledger.mark();
            ledger.withdraw(Owner(1));
            apply_all(ledger, Owner(2), &second);
            // Reading fills the caches, which the roll-back must not leave in force.
            ledger.environment();
            ledger.roll_back(mark);
        });
        prop_assert_eq!(shell, before);
    }
}

proptest! {
    #![proptest_config(seeded(5))]

    #[test]
    fn history_stays_bounded(
        mut shell in fresh_shell(),
        turns in vec((module(any_op()), select(NAMES), list()), 200),
    ) {
        const LOADED_AT_ONCE: u32 = 3;
        for (turn, (module, name, edited)) in (1u32..).zip(turns) {
            shell.load(Owner(turn), &module);
            shell.variables.set(name, Some(edited));
            shell.command(|ledger| ledger.reassert(|_| true));
            shell.unload(Owner(turn.saturating_sub(LOADED_AT_ONCE)));
            for (_, steps) in &shell.stored {
                let ops = steps.iter().filter_map(Step::op).count();
                prop_assert!(ops <= LOADED_AT_ONCE as usize * MOST_OPS_IN_A_MODULE);
                prop_assert!(steps.len() <= 2 * ops + 1);
            }
        }
    }
}

#[test]
fn a_loss_between_two_reasserts_is_mended() {
    let key = Key::own("LIST");
    let addition = Op::add(Entries::colon_separated("/a"), End::Front);
    let mut shell = Shell::default();
    shell.load(Owner(1), &vec![(key.clone(), addition)]);
    shell.command(|ledger| {
        ledger.reassert(|_| true);
        ledger.impose(&key, Op::Set("/b".into()));
        ledger.reassert(|_| true);
    });
    assert_eq!(shell.list(), ["/a", "/b"]);
}
