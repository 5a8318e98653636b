//! The solver against brute force, on random sites with random modules loaded already.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;
use crate::name::FirstPartHash;

const NAMES: [&str; 4] = ["a", "b", "c", "d"];
const VERSIONS: usize = 3;

#[derive(Clone, Debug)]
struct Module {
    file: Rc<ModuleFile>,
    manifest: Rc<Manifest>,
}

/// Modules that all have manifests. A later one is the better answer to a request.
#[derive(Debug, Default)]
struct Site {
    modules: Vec<Module>,
}

impl Universe for Site {
    fn order(&self) -> VersionOrder {
        VersionOrder::Lmod
    }

    fn meaning(&self, request: &Request) -> Result<Rc<Meaning>> {
        let mut meaning = Meaning {
            request: request.clone(),
            files: Vec::new(),
            loose_fit: None,
            order: self.order(),
        };
        for module in self.modules.iter().rev() {
            if meaning.accepts(&module.file.id) {
                meaning.files.push(module.file.clone());
            }
        }
        Ok(Rc::new(meaning))
    }

    fn is_modulefile(&self, _: &ModuleFile) -> bool {
        true
    }

    fn manifest(&self, file: &ModuleFile) -> Option<Rc<Manifest>> {
        Some(self.module(file).manifest.clone())
    }
}

impl Site {
    fn add(&mut self, full_name: &str, manifest: Manifest) {
        let file = ModuleFile::new(ModuleId::from_full(full_name), full_name.into());
        self.modules.push(Module {
            file: Rc::new(file),
            manifest: Rc::new(manifest),
        });
    }

    fn module(&self, file: &ModuleFile) -> &Module {
        self.modules
            .iter()
            .find(|module| module.file.id == file.id)
            .unwrap()
    }

    fn solve(&self, present: &[Present], goal: &str) -> Result<Vec<&Module>, Failure> {
        let plan = solve(
            self,
            &present.to_vec(),
            &Goal::new(requirement(goal), Origin::User),
            &[],
        )?;
        Ok(plan.iter().map(|file| self.module(file)).collect())
    }

    /// Every set of modules that can be loaded together, found by trying all sets.
    fn sound_sets(&self) -> Vec<Vec<&Module>> {
        let mut sets = vec![Vec::new()];
        for versions in self.modules.chunks(VERSIONS) {
            for without in sets.clone() {
                sets.extend(
                    versions
                        .iter()
                        .map(|module| [&without[..], &[module]].concat()),
                );
            }
        }
        sets.retain(|set| self.is_sound(set));
        sets
    }

    fn is_sound(&self, set: &[&Module]) -> bool {
        set.iter().all(|module| {
            let mut needs = module.manifest.depends.iter();
            let mut others = set.iter().filter(|other| other.file.id != module.file.id);
            needs.all(|needed| meets(set, needed)) && !others.any(|other| excludes(module, other))
        })
    }
}

/// A sound set of modules, which is too short to need indexes.
impl Shell for Vec<Present> {
    fn count(&self) -> usize {
        self.len()
    }

    fn describe(&self, index: usize) -> Present {
        self[index].clone()
    }

    fn named(&self, _: FirstPartHash) -> Vec<usize> {
        (0..self.len()).collect()
    }

    fn may_have_rivals(&self) -> bool {
        false
    }

    fn with_conflicts(&self) -> Vec<usize> {
        (0..self.len()).collect()
    }
}

/// Judged from names alone, and so independently of the solver's own helpers.
fn meets(set: &[&Module], requirement: &Requirement) -> bool {
    let answers = |request: &Request, module: &Module| {
        request.fit(&module.file.id, VersionOrder::Lmod) == crate::name::Fit::Sure
    };
    let mut requests = requirement.any_of.iter();
    requests.any(|request| set.iter().any(|module| answers(request, module)))
}

fn replaces(one: &Module, other: &Module) -> bool {
    let shares_family = !one.manifest.families.is_empty() && !other.manifest.families.is_empty();
    one.file.id != other.file.id && (one.file.id.same_name(&other.file.id) || shares_family)
}

fn excludes(one: &Module, other: &Module) -> bool {
    let mut conflicts = one.manifest.conflicts.iter();
    replaces(one, other) || conflicts.any(|conflict| meets(&[other], conflict))
}

fn contains(set: &[&Module], module: &Module) -> bool {
    set.iter().any(|other| other.file.id == module.file.id)
}

/// A sound set as modules that the user has loaded by name.
fn as_present(set: &[&Module]) -> Vec<Present> {
    let describe = |module: &&Module| {
        let met_by = |needed| {
            set.iter()
                .position(|other| meets(&[other], needed))
                .unwrap()
        };
        Present {
            file: module.file.clone(),
            manifest: module.manifest.clone(),
            uses: module.manifest.depends.iter().map(met_by).collect(),
            automatic: false,
            declared: true,
            loading: false,
        }
    };
    set.iter().map(describe).collect()
}

/// The modules that a shell has once a plan is carried out.
fn after<'s>(loaded: &[&'s Module], plan: &[&'s Module]) -> Vec<&'s Module> {
    let mut set = loaded.to_vec();
    set.retain(|old| !contains(plan, old) && !plan.iter().any(|new| replaces(new, old)));
    set.extend(plan);
    set
}

/// A plan with the loaded modules that it leaves out, although loaded modules in it need them.
fn with_loaded_needs<'s>(loaded: &[&'s Module], mut plan: Vec<&'s Module>) -> Vec<&'s Module> {
    let mut next = 0;
    while let Some(&module) = plan.get(next) {
        next += 1;
        for needed in &module.manifest.depends {
            if contains(loaded, module) && !meets(&plan, needed) {
                plan.extend(loaded.iter().find(|other| meets(&[other], needed)));
            }
        }
    }
    plan
}

fn requirement(text: &str) -> Requirement {
    Requirement {
        any_of: text.split('|').map(|one| one.parse().unwrap()).collect(),
        line: None,
    }
}

fn any_request() -> impl Strategy<Value = String> {
    let versions = select(&["", "", "/1", "/2", "/3", "@2:", "/9"][..]);
    (select(&NAMES[..]), versions).prop_map(|(name, versions)| format!("{name}{versions}"))
}

fn any_manifest() -> impl Strategy<Value = Manifest> {
    let depends = vec(vec(any_request(), 1..3), 0..4);
    let conflicts = vec(any_request(), 0..2);
    let has_family = proptest::bool::weighted(0.2);
    (depends, conflicts, has_family).prop_map(|(depends, conflicts, has_family)| Manifest {
        depends: depends
            .iter()
            .map(|any_of| requirement(&any_of.join("|")))
            .collect(),
        conflicts: conflicts.iter().map(|one| requirement(one)).collect(),
        families: has_family
            .then(|| "family".to_owned())
            .into_iter()
            .collect(),
        changes_modulepath: false,
    })
}

fn any_site() -> impl Strategy<Value = Site> {
    vec(any_manifest(), NAMES.len() * VERSIONS).prop_map(|manifests| {
        let mut site = Site::default();
        for (index, manifest) in manifests.into_iter().enumerate() {
            let full_name = format!("{}/{}", NAMES[index / VERSIONS], index % VERSIONS + 1);
            site.add(&full_name, manifest);
        }
        site
    })
}

/// Checks a property on the same cases in every run. `PROPTEST_CASES` sets how many.
fn for_any_site(property: impl Fn(&Site, Index) -> Result<(), TestCaseError>) {
    let mut runner = TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    });
    let cases = (any_site(), any::<Index>());
    runner
        .run(&cases, |(site, index)| property(&site, index))
        .unwrap();
}

#[test]
fn a_plan_is_found_exactly_when_one_exists() {
    for_any_site(|site, index| {
        let goal = requirement("a");
        let sets = site.sound_sets();
        let exists = sets.iter().any(|set| meets(set, &goal));
        for loaded in [&Vec::new(), index.get(&sets)] {
            match site.solve(&as_present(loaded), "a") {
                Ok(plan) => {
                    let plan = with_loaded_needs(loaded, plan);
                    prop_assert!(site.is_sound(&plan) && meets(&plan, &goal));
                }
                Err(Failure::DeadEnds(reasons)) => prop_assert!(!exists && !reasons.is_empty()),
                Err(failure) => prop_assert!(false, "{failure:?}"),
            }
        }
        Ok(())
    });
}

#[test]
fn loaded_modules_are_left_alone_whenever_they_can_be() {
    for_any_site(|site, _| {
        let sets = site.sound_sets();
        let solutions: Vec<_> = sets
            .iter()
            .filter(|set| meets(set, &requirement("a")))
            .collect();
        for loaded in &sets {
            let keeps_all = |set: &[&Module]| loaded.iter().all(|old| contains(set, old));
            if !solutions.iter().any(|set| keeps_all(set)) {
                continue;
            }
            let plan = site.solve(&as_present(loaded), "a").unwrap();
            let shell = after(loaded, &plan);
            prop_assert!(site.is_sound(&shell), "{loaded:?} became {shell:?}");
            // The module that the user named may replace another, but its dependencies may not.
            for old in loaded.iter().filter(|old| !contains(&shell, old)) {
                prop_assert!(replaces(plan[0], old), "{old:?} was replaced in {shell:?}");
            }
        }
        Ok(())
    });
}

/// A plan may leave out the modules that are loaded already, and differs in nothing else.
#[test]
fn trusting_the_needs_of_loaded_modules_never_changes_the_choice() {
    for_any_site(|site, index| {
        let goals = ["a", "d", "b|c"].map(|text| Goal::new(requirement(text), Origin::Loading));
        let tasks = goals.map(Task::Meet).to_vec();
        for loaded in site.sound_sets() {
            let mut shell = as_present(&loaded);
            if !shell.is_empty() {
                index.get_mut(&mut shell).automatic = true;
            }
            let present = Presence::new(site, &shell);
            let search =
                |needs| Search::beside(&present, Policy::KeepLoaded, Scope::Guessing, needs);
            let mut trusting = search(Needs::Trusted);
            let Ok(plan) = trusting.run(tasks.clone()).map(files_of) else {
                continue;
            };
            if trusting.has_touched_present() {
                continue;
            }
            let new_ones = |plan: Plan| -> Vec<_> {
                let new = plan
                    .iter()
                    .filter(|file| !contains(&loaded, site.module(file)));
                new.map(|file| file.id.clone()).collect()
            };
            let walked = search(Needs::Walked).run(tasks.clone()).map(files_of);
            prop_assert_eq!(Some(new_ones(plan)), walked.ok().map(new_ones));
        }
        Ok(())
    });
}

#[test]
fn unrelated_choices_are_not_tried_again() {
    let mut site = Site::default();
    let mut names = vec!["lib".to_owned()];
    names.extend((0..40).map(|index| format!("other{index}")));
    for name in &names {
        for version in 1..=VERSIONS {
            site.add(&format!("{name}/{version}"), Manifest::default());
        }
    }
    let mut manifest = Manifest::default();
    manifest
        .depends
        .extend(names.iter().map(|name| requirement(name)));
    manifest.depends.push(requirement("lib/1"));
    site.add("app/1", manifest);

    let plan = site.solve(&[], "app").unwrap();
    assert_eq!(plan[1].file.id.full(), "lib/1");
}

/// The first plan in the order of preference, found by trying every candidate in turn.
fn first_plan<'s>(
    site: &'s Site,
    picks: &[&'s Module],
    goals: &[Requirement],
) -> Option<Vec<&'s Module>> {
    let Some((goal, later)) = goals.split_first() else {
        return Some(picks.to_vec());
    };
    if meets(picks, goal) {
        return first_plan(site, picks, later);
    }
    let meanings = goal
        .any_of
        .iter()
        .map(|request| site.meaning(request).unwrap());
    meanings
        .flat_map(|meaning| meaning.files.clone())
        .find_map(|file| {
            let new = site.module(&file);
            if picks
                .iter()
                .any(|old| excludes(old, new) || excludes(new, old))
            {
                return None;
            }
            let goals = [&new.manifest.depends, later].concat();
            first_plan(site, &[picks, &[new]].concat(), &goals)
        })
}

#[test]
fn learning_never_changes_the_choice() {
    for_any_site(|site, _| {
        let goals = ["a", "d"].map(requirement);
        let expected = first_plan(site, &[], &goals);
        let expected: Option<Vec<_>> =
            expected.map(|plan| plan.iter().map(|one| one.file.id.clone()).collect());
        let picks = fit(site, &Preferences::default(), &goals).ok();
        let found = picks.map(|picks| picks.iter().map(|pick| pick.file.id.clone()).collect());
        prop_assert_eq!(found, expected);
        Ok(())
    });
}

/// There are some 10^13 ways down this chain, and only the last of them ends at `p0/1`.
#[test]
fn a_dead_end_is_not_reached_twice() {
    let mut site = Site::default();
    for name in 0..20 {
        for version in 1..=30 {
            let mut manifest = Manifest::default();
            if name > 0 {
                manifest
                    .depends
                    .push(requirement(&format!("p{}@{version}:", name - 1)));
            }
            site.add(&format!("p{name}/{version}"), manifest);
        }
    }
    let picks = fit(
        &site,
        &Preferences::default(),
        &["p19", "p0/1"].map(requirement),
    )
    .unwrap();
    assert!(picks.iter().all(|pick| pick.file.id.version() == Some("1")));
}

/// There is one more pigeon than there are holes, which no search settles quickly.
#[test]
fn giving_up_is_not_taken_for_a_clash() {
    let mut site = Site::default();
    let mut goals = Vec::new();
    for pigeon in 0..17 {
        for hole in 0..16 {
            let mut manifest = Manifest::default();
            manifest.families.push(format!("hole{hole}"));
            site.add(&format!("pigeon{pigeon}/{hole}"), manifest);
        }
        goals.push(Goal::new(
            requirement(&format!("pigeon{pigeon}")),
            Origin::User,
        ));
    }
    let outcome = solve(&site, &Vec::new(), &goals[0], &goals[1..]);
    assert!(matches!(outcome, Err(Failure::TooHard)), "{outcome:?}");
}
