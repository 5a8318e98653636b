//! The solver against brute force, on seeded random sites.

use fastrand::Rng;

use super::*;

struct Site(Vec<(Rc<ModuleFile>, Rc<Manifest>)>);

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
        meaning.files = self
            .0
            .iter()
            .rev()
            .map(|(file, _)| file.clone())
            .filter(|f| meaning.accepts(&f.id))
            .collect();
        Ok(Rc::new(meaning))
    }

    fn is_modulefile(&self, _: &ModuleFile) -> bool {
        true
    }

    fn manifest(&self, file: &ModuleFile) -> Option<Rc<Manifest>> {
        self.0
            .iter()
            .find(|(listed, _)| listed.id == file.id)
            .map(|(_, manifest)| manifest.clone())
    }
}

impl Site {
    fn add(&mut self, full: &str, manifest: Manifest) {
        self.0.push((
            Rc::new(ModuleFile::new(ModuleId::from_full(full), full.into())),
            Rc::new(manifest),
        ));
    }

    fn solve(&self, goal: &str) -> Result<Vec<Rc<ModuleFile>>, Failure> {
        solve(
            self,
            &[],
            &Goal {
                requirement: requirement(goal),
                origin: Origin::User,
            },
            &[],
        )
    }

    fn is_solution(&self, files: &[Rc<ModuleFile>], goal: &str) -> bool {
        let met = |needed: &Requirement| files.iter().any(|file| names(self, needed, &file.id));
        let fits = |file: &Rc<ModuleFile>| {
            let manifest = self.manifest(file).unwrap();
            let beside = |other: &Rc<ModuleFile>| {
                rivalry(
                    &file.id,
                    Some(&manifest),
                    &other.id,
                    self.manifest(other).as_deref(),
                )
                .is_none()
                    && !manifest
                        .conflicts
                        .iter()
                        .any(|conflict| names(self, conflict, &other.id))
            };
            manifest.depends.iter().all(met)
                && files.iter().filter(|other| other.id != file.id).all(beside)
        };
        met(&requirement(goal)) && files.iter().all(fits)
    }
}

fn requirement(text: &str) -> Requirement {
    Requirement {
        any_of: text.split('|').map(|spec| spec.parse().unwrap()).collect(),
        line: None,
    }
}

#[test]
fn a_plan_is_found_exactly_when_one_exists() {
    const NAMES: [&str; 4] = ["a", "b", "c", "d"];
    let mut solved = 0;
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let spec = |rng: &mut Rng| {
            NAMES[rng.usize(..4)].to_owned() + ["", "/1", "/2", "/3", "@2:", "/9"][rng.usize(..6)]
        };
        let mut site = Site(Vec::new());
        for full in NAMES
            .iter()
            .flat_map(|name| (1..=3).map(move |version| format!("{name}/{version}")))
        {
            let any_of = |rng: &mut Rng| {
                (0..rng.usize(1..3))
                    .map(|_| spec(rng))
                    .collect::<Vec<_>>()
                    .join("|")
            };
            let depends = (0..rng.usize(1..4))
                .map(|_| requirement(&any_of(rng)))
                .collect();
            let conflicts = (0..rng.usize(..2))
                .map(|_| requirement(&spec(rng)))
                .collect();
            let families = (0..rng.usize(..5) / 4).map(|_| "family".into()).collect();
            site.add(
                &full,
                Manifest {
                    depends,
                    conflicts,
                    families,
                    changes_modulepath: false,
                },
            );
        }
        let subset = |code: usize| -> Vec<_> {
            let versions = (0..4)
                .map(|name| (name, code >> (2 * name) & 3))
                .filter(|(_, version)| *version < 3);
            versions
                .map(|(name, version)| site.0[3 * name + version].0.clone())
                .collect()
        };
        match site.solve("a") {
            Ok(plan) => {
                assert!(site.is_solution(&plan, "a"), "seed {seed}");
                solved += 1;
            }
            Err(failure) => {
                assert!(
                    matches!(failure, Failure::DeadEnds(dead_ends) if !dead_ends.is_empty()),
                    "seed {seed}"
                );
                assert!(
                    !(0..256).any(|code| site.is_solution(&subset(code), "a")),
                    "seed {seed}"
                );
            }
        }
    }
    assert!(
        (100..500).contains(&solved),
        "{solved} solvable sites test only one side"
    );
}

#[test]
fn unrelated_choices_are_not_tried_again() {
    let mut site = Site(Vec::new());
    let bystanders: Vec<_> = (0..40).map(|index| format!("other{index}")).collect();
    for name in bystanders.iter().map(String::as_str).chain(["lib"]) {
        (1..=3).for_each(|version| site.add(&format!("{name}/{version}"), Manifest::default()));
    }
    let depends = ["lib"]
        .into_iter()
        .chain(bystanders.iter().map(String::as_str))
        .chain(["lib/1"]);
    site.add(
        "app/1",
        Manifest {
            depends: depends.map(requirement).collect(),
            ..Manifest::default()
        },
    );
    assert_eq!(site.solve("app").unwrap()[1].id.full(), "lib/1");
}
