//! Long random sequences of commands, of the user's own edits and of changes to the files, played
//! in each real shell.
//!
//! Two things must hold. A command that fails changes nothing, and a purge gives back the start
//! with the user's edits. `MODEL_SEEDS` sets how many sequences each shell plays.

mod modulefile;
mod scenario;

use std::cell::Cell;
use std::collections::BTreeMap;

use bstr::{BString, ByteSlice};
use proptest::prelude::*;

use crate::random;
use crate::shells::{Shell, shells, variables};
use crate::support::Site;
use scenario::{Scenario, Step, scenario};

/// The user's own variables before the first step.
const START: [(&str, &str); 2] = [("ONE_PATH", "/start:/other"), ("X", "start")];

type Variables = BTreeMap<BString, BString>;

/// A step as shell code.
struct Line {
    code: String,
    /// For a purge, the values that the user has given their own variables by then.
    users_own: Option<Variables>,
}

/// The shell after one line.
struct Outcome {
    succeeded: bool,
    variables: Variables,
}

#[test]
fn a_failure_changes_nothing_and_a_purge_gives_back_the_users_own() {
    let cases = random::cases("MODEL_SEEDS", 3);
    for (seed, shell) in (0..).zip(shells()) {
        let saw_a_failure = Cell::new(false);
        let saw_a_module = Cell::new(false);
        random::check(seed, cases, scenario(), |scenario| {
            for outcome in play(&shell, &scenario)? {
                if !outcome.succeeded {
                    saw_a_failure.set(true);
                }
                if outcome.variables.contains_key(b"LOADEDMODULES".as_bstr()) {
                    saw_a_module.set(true);
                }
            }
            Ok(())
        });
        let tried_enough = saw_a_failure.get() && saw_a_module.get();
        assert!(tried_enough, "{} tried too little", shell.name);
    }
}

/// Plays a scenario and checks each step.
fn play(shell: &Shell, scenario: &Scenario) -> Result<Vec<Outcome>, TestCaseError> {
    let site = scenario.site();
    let lines = lines_of(&scenario.steps, shell, &site);
    let outcomes = run(&lines, shell, &site, scenario.dialect)?;
    for (index, line) in lines.iter().enumerate() {
        let before = &outcomes[index];
        let after = &outcomes[index + 1];
        let place = format!("step {index} in {}, `{}`", shell.name, line.code);
        if !after.succeeded {
            prop_assert_eq!(&after.variables, &before.variables, "{} failed", place);
        }
        if let Some(users_own) = &line.users_own {
            let mut expected = outcomes[0].variables.clone();
            expected.extend(users_own.clone());
            prop_assert_eq!(&after.variables, &expected, "{}", place);
        }
    }
    Ok(outcomes)
}

/// Writes the steps as code, and follows what the user does to their own variables. Each file
/// that a step will copy into the tree is put in the site's home.
fn lines_of(steps: &[Step], shell: &Shell, site: &Site) -> Vec<Line> {
    let mut own = Variables::from(START.map(|(name, value)| (name.into(), value.into())));
    let mut lines = Vec::new();
    for (number, step) in steps.iter().enumerate() {
        let code = match step {
            Step::Purge => "module purge".to_owned(),
            Step::Command(arguments) => format!("module {arguments}"),
            Step::SetScalar(name) => {
                let value = format!("mine{number}");
                own.insert((*name).into(), value.as_str().into());
                shell.export(name, &value)
            }
            Step::PrependToList => {
                let list = own.entry("ONE_PATH".into()).or_default();
                *list = format!("/mine{number}:{list}").into();
                shell.export("ONE_PATH", &format!("/mine{number}:$ONE_PATH"))
            }
            Step::ChangeFile {
                name,
                version,
                replacement,
            } => {
                let path = format!("../tree/{name}/{version}");
                let mut code = format!("rm -f {path} {path}.lua {path}.yaml");
                if let Some(file) = replacement {
                    site.write(&format!("home/{number}"), file.text(name, *version));
                    code += &format!("; cp {number} {path}{}", file.extension());
                }
                code
            }
        };
        let users_own = matches!(step, Step::Purge).then(|| own.clone());
        lines.push(Line { code, users_own });
    }
    lines
}

/// The shell at the start, and then after each line.
fn run(
    lines: &[Line],
    shell: &Shell,
    site: &Site,
    dialect: &str,
) -> Result<Vec<Outcome>, TestCaseError> {
    let dump = format!(r"echo STATUS={}; env -0; printf 'END\0'", shell.status);
    let mut script = vec![dump.as_str()];
    for line in lines {
        script.extend([line.code.as_str(), &dump]);
    }
    let mut command = site.script(&shell.path, &shell.with_init(&script));
    command.envs(START).env("RMOD_DIALECT", dialect);
    let output = command.output().unwrap();
    let stderr = output.stderr.as_bstr();
    prop_assert!(!stderr.contains_str("panicked"), "{stderr}");

    let dumps = output.stdout.split_str("END\0");
    let outcomes: Vec<_> = dumps.filter_map(Outcome::parse).collect();
    prop_assert_eq!(outcomes.len(), lines.len() + 1, "{} stopped", shell.name);
    Ok(outcomes)
}

impl Outcome {
    fn parse(dump: &[u8]) -> Option<Self> {
        let (status, listing) = dump.split_once_str("\n")?;
        Some(Outcome {
            succeeded: status == b"STATUS=0",
            variables: variables(listing),
        })
    }
}
