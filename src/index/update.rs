//! Decides which files have to be read or evaluated again, and has that done.

use super::examine::{Action, Examined, Job};
use super::record::File;
use super::tree_index::{Position, TreeIndex};
use super::{Depth, Entry, Index};
use crate::catalog::{Catalog, Programs};

/// A module that opens a tree named after its own could go on for ever.
pub(super) const TREE_LIMIT: usize = 10_000;

/// In which files to look for an edit in place, which costs a system call for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edits {
    /// In those that open trees or, at [`Depth::Labels`], that have properties.
    InOpeners,
    InEveryFile,
}

/// Whether a refresh found that some file may say something else now.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refreshed {
    /// Entries that were found before the refresh may be out of date.
    Changed,
    Unchanged,
}

/// What has to be done about one file of a tree.
#[derive(Clone, Copy)]
struct Task {
    position: Position,
    action: Action,
}

impl Index<'_> {
    /// Looks at the files of the modules that an answer is about to show.
    pub fn refresh<'e>(&mut self, entries: impl IntoIterator<Item = &'e Entry>) -> Refreshed {
        let mut tasks_by_tree = vec![Vec::new(); self.trees.len()];
        for id in entries.into_iter().filter_map(Entry::file_id) {
            let tree = &self.trees[id.tree];
            let position = id.position;
            let action = if !tree.has_details(position) {
                Action::Evaluate
            } else if !tree.is_unchanged(tree.file(position)) {
                Action::Read
            } else {
                continue;
            };
            tasks_by_tree[id.tree].push(Task { position, action });
        }
        let mut refreshed = Refreshed::Unchanged;
        for (number, tasks) in tasks_by_tree.iter().enumerate() {
            if self.perform(number, tasks, self.run_programs()) == Refreshed::Changed {
                refreshed = Refreshed::Changed;
            }
        }
        if refreshed == Refreshed::Changed {
            self.update(Edits::InOpeners);
        }
        refreshed
    }

    /// Looks at every file, for a search that is about to say that it found nothing.
    pub fn refresh_all(&mut self) {
        self.update(Edits::InEveryFile);
    }

    /// Takes the stamps of the files that were too new to have one.
    pub fn stamp_again(&mut self) {
        for tree in &mut self.trees {
            tree.open_root_again();
        }
        self.update(Edits::InOpeners);
    }

    /// Evaluates every file that this command has not evaluated yet.
    pub fn rebuild(&mut self) {
        for number in 0..self.trees.len() {
            let tree = &self.trees[number];
            let mut tasks = Vec::new();
            for (position, _) in tree.files() {
                if !tree.was_evaluated(position) {
                    let action = Action::Evaluate;
                    tasks.push(Task { position, action });
                }
            }
            self.perform(number, &tasks, self.run_programs());
        }
        self.update(Edits::InOpeners);
    }

    /// Brings each tree's files up to date, and adds the trees that they open.
    pub(super) fn update(&mut self, edits: Edits) {
        for tree in &mut self.trees {
            tree.openers.clear();
        }
        // The list of trees grows as it is gone through.
        let mut number = 0;
        while number < self.trees.len().min(TREE_LIMIT) {
            self.update_files(number, edits);
            if matches!(self.depth, Depth::Routes | Depth::Everything) {
                self.share_openers_among_variants(number);
                self.add_opened_trees(number);
            }
            number += 1;
        }
    }

    /// Brings the files of one tree up to date, as far as the allowance goes.
    pub(super) fn update_files(&mut self, number: usize, edits: Edits) {
        let tree = &self.trees[number];
        let mut tasks = Vec::new();
        for (position, file) in tree.files() {
            if let Some(action) = self.action_for(tree, position, file, edits) {
                tasks.push(Task { position, action });
            }
        }
        if self.depth != Depth::Routes {
            self.perform(number, &tasks, self.run_programs());
            return;
        }
        // Someone who has only mistyped a name waits for the files that are known to open trees.
        // The others are evaluated only if they are few, and without their programs.
        let is_opener = |task: &Task| tree.file(task.position).opening.is_some();
        let (openers, others): (Vec<_>, Vec<_>) = tasks.into_iter().partition(is_opener);
        self.perform(number, &openers, self.run_programs());
        if others.len() <= self.allowance {
            self.allowance -= others.len();
            self.perform(number, &others, Programs::Forbidden);
        }
    }

    fn action_for(
        &self,
        tree: &TreeIndex,
        position: Position,
        file: &File,
        edits: Edits,
    ) -> Option<Action> {
        let is_unread = !file.stamp.is_known();
        let may_be_edited = || edits == Edits::InEveryFile && !tree.is_unchanged(file);
        if self.depth == Depth::Names {
            let is_in_doubt = is_unread && file.extension.needs_reading();
            return (is_in_doubt || may_be_edited()).then_some(Action::Read);
        }
        let is_watched = self.depth != Depth::Labels || file.has_properties;
        if is_watched
            && !self.inputs.are_unchanged(&file.inputs, &tree.env)
            && !tree.was_evaluated(position)
        {
            return Some(Action::Evaluate);
        }
        let is_relied_on = match self.depth {
            Depth::Labels => file.has_properties,
            _ => file.opening.is_some(),
        };
        let is_undescribed = file.is_modulefile && file.details.is_none();
        let is_edited = || is_relied_on && !tree.is_unchanged(file);
        let is_due = is_unread || is_undescribed || is_edited() || may_be_edited();
        is_due.then_some(Action::Read)
    }

    fn run_programs(&self) -> Programs {
        Programs::RunOnce(self.memo.clone())
    }

    /// Has the tasks done on several threads, and stores the new records.
    fn perform(&mut self, number: usize, tasks: &[Task], programs: Programs) -> Refreshed {
        let tree = &mut self.trees[number];
        let catalog = self.catalog;
        let jobs: Vec<_> = tasks.iter().map(|task| task.job(catalog, tree)).collect();
        let depth = self.depth;
        let run = |catalog: &Catalog, job: &Job| job.run(catalog, depth);
        let results = catalog.map_files_with(programs, &tree.env, &jobs, self.progress, run);

        let mut refreshed = Refreshed::Unchanged;
        for (&Task { position, action }, examined) in tasks.iter().zip(results) {
            let record = match examined {
                Examined::Read(record) => record,
                Examined::Evaluated(record) => {
                    tree.mark_evaluated(position);
                    record
                }
            };
            if action == Action::Evaluate || record.text != tree.file(position).text {
                refreshed = Refreshed::Changed;
            }
            tree.replace(position, record);
        }
        refreshed
    }
}

impl Task {
    fn job(self, catalog: &Catalog, tree: &TreeIndex) -> Job {
        let mut record = tree.file(self.position).clone();
        // Stamping comes before reading, so that an edit in between is noticed next time.
        record.stamp = tree.stamp_of(&record);
        Job {
            path: tree.tree.path(&record.full_name, record.extension),
            name_len: tree.name_len(catalog, &record.full_name),
            record,
            action: self.action,
        }
    }
}
