//! Depth-first search with backjumping: a dead end goes straight back to the latest choice that had a part
//! in it, so unrelated choices in between are never tried again.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::held::{self, Held};
use super::{DeadEnd, Failure, Goal, Origin, Over, Pick, Universe, names, rivalry};
use crate::diagnostic::Result;
use crate::modulefile::{Manifest, ModuleFile};
use crate::name::Fit;

/// How often one search may go back on a choice.
const RETREAT_LIMIT: usize = 20_000;
const DEAD_ENDS_KEPT: usize = 4;

/// What a plan may do to the loaded modules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Licence {
    /// Only a module that the user named replaces one.
    Keep,
    /// Dependencies may too, while the requirements of those that stay still hold.
    Replace,
    Break,
}

#[derive(Clone)]
enum Task {
    Meet(Goal),
    /// Left out if no module has the name: the engine will report that in its turn.
    MeetLater(Goal),
    /// MODULEPATH may have changed by here.
    Horizon,
}

/// The tasks still to do, the next last.
#[derive(Clone, Default)]
struct Agenda {
    top: Option<Rc<(Task, Agenda)>>,
}

impl Agenda {
    fn push(&mut self, task: Task) {
        self.top = Some(Rc::new((task, std::mem::take(self))));
    }

    fn pop(&mut self) -> Option<Task> {
        let (task, rest) = Rc::unwrap_or_clone(self.top.take()?);
        *self = rest;
        Some(task)
    }
}

type Candidate = (Rc<ModuleFile>, Option<Rc<Manifest>>);

struct Choice {
    goal: Goal,
    untried: std::vec::IntoIter<Candidate>,
    agenda: Agenda,
    horizon: Option<usize>,
    blame: Blame,
}

/// The earlier choices that had a part in some dead ends.
#[derive(Default)]
struct Blame {
    depths: BTreeSet<usize>,
    dead_ends: Vec<DeadEnd>,
}

impl Blame {
    fn add(
        &mut self,
        depths: impl IntoIterator<Item = usize>,
        dead_ends: impl IntoIterator<Item = DeadEnd>,
    ) {
        self.depths.extend(depths);
        self.dead_ends.extend(dead_ends);
        self.dead_ends.truncate(DEAD_ENDS_KEPT);
    }
}

pub struct Search<'a> {
    universe: &'a dyn Universe,
    held: &'a [Held],
    licence: Licence,
    restricted: bool,
    retreats: usize,
    agenda: Agenda,
    /// How many picks were made before the first horizon, once one is passed.
    horizon: Option<usize>,
    choices: Vec<Choice>,
    /// One for each choice.
    picks: Vec<Rc<Pick>>,
}

impl<'a> Search<'a> {
    pub fn new(universe: &'a dyn Universe, held: &'a [Held], licence: Licence) -> Self {
        let (agenda, horizon, choices, picks) = Default::default();
        Search {
            universe,
            held,
            licence,
            restricted: false,
            retreats: 0,
            agenda,
            horizon,
            choices,
            picks,
        }
    }

    /// Whether a wider licence could give another outcome.
    pub fn was_restricted(&self) -> bool {
        self.restricted
    }

    /// With no `later` goals, the search also stops at the first horizon.
    pub fn run(
        &mut self,
        goal: &Goal,
        later: Option<&[Goal]>,
    ) -> Result<Vec<Rc<ModuleFile>>, Failure> {
        later
            .into_iter()
            .flatten()
            .rev()
            .for_each(|goal| self.agenda.push(Task::MeetLater(goal.clone())));
        self.agenda.push(Task::Meet(goal.clone()));
        loop {
            match self.agenda.pop() {
                Some(Task::Meet(goal)) => self.meet(goal, self.horizon.is_some())?,
                Some(Task::MeetLater(goal)) => self.meet(goal, true)?,
                Some(Task::Horizon) if later.is_some() => {
                    self.horizon = self.horizon.or(Some(self.picks.len()))
                }
                Some(Task::Horizon) | None => {
                    let checked = self.licence != Licence::Break && !self.held.is_empty();
                    let offenders = if checked {
                        held::offenders(self.universe, self.held, &self.picks)
                    } else {
                        vec![]
                    };
                    if offenders.is_empty() {
                        let sure = &self.picks[..self.horizon.unwrap_or(self.picks.len())];
                        return Ok(sure.iter().map(|pick| pick.file.clone()).collect());
                    }
                    self.restricted = true;
                    self.retreat(Blame {
                        depths: offenders.into_iter().collect(),
                        dead_ends: Vec::new(),
                    })?;
                    self.advance()?;
                }
            }
        }
    }

    fn meet(&mut self, goal: Goal, may_be_missing: bool) -> Result<(), Failure> {
        let candidates = match self.candidates(&goal) {
            Ok(None) => return Ok(()),
            Ok(Some(candidates)) if !candidates.is_empty() => candidates,
            _ if may_be_missing => return Ok(()),
            Ok(Some(none)) => none,
            Err(error) => return Err(Failure::Lookup(error)),
        };
        let mut blame = Blame::default();
        blame.add(
            goal_depth(&goal),
            candidates
                .is_empty()
                .then(|| DeadEnd::Missing(goal.clone())),
        );
        let (agenda, horizon) = (self.agenda.clone(), self.horizon);
        self.choices.push(Choice {
            goal,
            untried: candidates.into_iter(),
            agenda,
            horizon,
            blame,
        });
        self.advance()
    }

    /// `None` if the goal is met already. Loaded modules come first, then each alternative's files.
    fn candidates(&self, goal: &Goal) -> Result<Option<Vec<Candidate>>> {
        let (any_of, order) = (&goal.requirement.any_of, self.universe.order());
        let loading = self
            .held
            .iter()
            .filter(|module| module.loading)
            .map(|module| &module.file.id);
        let fixed = || {
            self.picks
                .iter()
                .map(|pick| &pick.file.id)
                .chain(loading.clone())
        };
        if any_of
            .iter()
            .any(|request| fixed().any(|id| request.fit(id, order) == Fit::Sure))
        {
            return Ok(None);
        }
        let meanings: Vec<_> = any_of
            .iter()
            .map(|request| self.universe.meaning(request))
            .collect::<Result<_>>()?;
        if meanings
            .iter()
            .any(|meaning| fixed().any(|id| meaning.accepts(id)))
        {
            return Ok(None);
        }
        // The older tools give a user the default of a script module, whichever version is loaded.
        let keepable = self
            .held
            .iter()
            .filter(|module| module.declared || !matches!(goal.origin, Origin::User));
        let kept = meanings.iter().flat_map(|meaning| {
            keepable
                .clone()
                .filter(|module| meaning.accepts(&module.file.id))
        });
        let mut candidates: Vec<_> = kept
            .map(|module| (module.file.clone(), Some(module.manifest.clone())))
            .collect();
        let loaded = candidates.len();
        for file in meanings.iter().flat_map(|meaning| &meaning.files) {
            if candidates[..loaded]
                .iter()
                .all(|(kept, _)| kept.id != file.id)
            {
                candidates.push((file.clone(), None));
            }
        }
        Ok(Some(candidates))
    }

    /// Makes the next pick for the latest choice, going back to earlier ones when it has none left.
    fn advance(&mut self) -> Result<(), Failure> {
        loop {
            let depth = self.picks.len();
            let choice = &mut self.choices[depth];
            let Some((file, manifest)) = choice.untried.next() else {
                let blame = std::mem::take(&mut choice.blame);
                self.retreat(blame)?;
                continue;
            };
            if manifest.is_none() && !self.universe.is_modulefile(&file) {
                continue;
            }
            let manifest = manifest.or_else(|| self.universe.manifest(&file));
            let pick = Rc::new(Pick {
                file,
                goal: choice.goal.clone(),
                manifest,
                depth,
            });
            match self.objection(&pick) {
                Some((depth, dead_end)) => self.choices[pick.depth].blame.add(depth, dead_end),
                None => {
                    self.take(pick);
                    return Ok(());
                }
            }
        }
    }

    fn take(&mut self, pick: Rc<Pick>) {
        let choice = &self.choices[pick.depth];
        (self.agenda, self.horizon) = (choice.agenda.clone(), choice.horizon);
        if pick
            .manifest
            .as_ref()
            .is_none_or(|manifest| manifest.changes_modulepath)
        {
            self.agenda.push(Task::Horizon);
        }
        for requirement in pick
            .manifest
            .iter()
            .flat_map(|manifest| &manifest.depends)
            .rev()
        {
            self.agenda.push(Task::Meet(Goal {
                requirement: requirement.clone(),
                origin: Origin::Pick(pick.clone()),
            }));
        }
        self.picks.push(pick);
    }

    /// Undoes the picks back to the latest that is to blame.
    fn retreat(&mut self, mut blame: Blame) -> Result<(), Failure> {
        let Some(depth) = blame.depths.pop_last() else {
            return Err(Failure::DeadEnds(blame.dead_ends));
        };
        self.retreats += 1;
        if self.retreats > RETREAT_LIMIT {
            self.restricted = false;
            return Err(Failure::TooHard(
                self.choices[self.choices.len() - 1].goal.clone(),
            ));
        }
        self.picks.truncate(depth);
        self.choices.truncate(depth + 1);
        self.choices[depth].blame.add(blame.depths, blame.dead_ends);
        Ok(())
    }

    /// Why the pick cannot be made, and the depth of the earlier one that stands in its way.
    fn objection(&mut self, pick: &Rc<Pick>) -> Option<(Option<usize>, Option<DeadEnd>)> {
        let conflict = |a: &Pick, b: &Pick| {
            let found = a
                .manifest
                .as_ref()?
                .conflicts
                .iter()
                .find(|specs| names(self.universe, specs, &b.file.id));
            Some(Over::Conflict(a.file.clone(), found?.clone()))
        };
        for first in &self.picks {
            let over = rivalry(
                &first.file.id,
                first.manifest.as_deref(),
                &pick.file.id,
                pick.manifest.as_deref(),
            );
            if let Some(over) = over
                .or_else(|| conflict(first, pick))
                .or_else(|| conflict(pick, first))
            {
                return Some((
                    Some(first.depth),
                    Some(DeadEnd::Clash {
                        first: first.clone(),
                        second: pick.clone(),
                        over,
                    }),
                ));
            }
        }
        for (index, module) in self
            .held
            .iter()
            .enumerate()
            .filter(|(_, module)| module.is_replaced_by(pick))
        {
            if module.loading {
                return Some((
                    None,
                    Some(DeadEnd::Loading(pick.clone(), module.file.id.clone())),
                ));
            }
            let is_modest =
                self.licence == Licence::Keep && !matches!(pick.goal.origin, Origin::User);
            if is_modest && held::survivors(self.held, &self.picks)[index] {
                self.restricted = true;
                return Some((None, None));
            }
        }
        None
    }
}

fn goal_depth(goal: &Goal) -> Option<usize> {
    match &goal.origin {
        Origin::Pick(pick) => Some(pick.depth),
        Origin::User | Origin::Loading => None,
    }
}
