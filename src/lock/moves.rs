//! Finds a lock's modulefiles where they are today, if their trees have moved.

use std::path::{Path, PathBuf};

use super::format::{Lock, LockedModule};
use crate::digest;
use crate::name::at_or_below;

/// Directories that have moved, each with its new path.
///
/// What lies beside a tree has often moved with it, so the directories above it are listed too.
/// Those are guesses, and count only where a file or a value bears them out.
#[derive(Default)]
pub struct Moves(Vec<(String, String)>);

impl Moves {
    fn add(&mut self, old: &str, new: &str) {
        for (old, new) in Path::new(old).ancestors().zip(Path::new(new).ancestors()) {
            let [old, new] = [old, new].map(|path| path.to_string_lossy().into_owned());
            let pair = (old, new.trim_end_matches('/').to_owned());
            if pair.0.len() > 1 && pair.0 != pair.1 && !self.0.contains(&pair) {
                self.0.push(pair);
            }
        }
    }

    /// Whether a text of the lock's is the same as one of today's, apart from a move.
    pub(super) fn agree(&self, then: &str, now: &str) -> bool {
        then == now
            || self
                .0
                .iter()
                .any(|(old, new)| then.replace(old, new) == now)
    }

    /// Where a path may be today.
    fn guesses(&self, path: &str) -> Vec<String> {
        let moved = self.0.iter().filter_map(|(old, new)| {
            let rest = at_or_below(path, old)?;
            Some(format!("{new}{rest}"))
        });
        moved.collect()
    }
}

impl Lock {
    /// Changes the lock's paths to today's. `trees` are those on MODULEPATH, and `directory` holds
    /// the lock. A file that is unchanged in its old place stays there.
    pub fn follow_moves(&mut self, trees: &[PathBuf], directory: &Path) -> Moves {
        let trees = trees.iter().filter_map(|tree| tree.to_str());
        let trees: Vec<_> = trees.map(String::from).collect();
        let mut moves = Moves::default();
        let mut moved_trees = Vec::new();
        for module in &mut self.modules {
            if module.is_same_as(&module.file) {
                continue;
            }
            let is_by_path = module.asked.starts_with('/');
            let found = if is_by_path {
                module.find_below(directory)
            } else {
                module.find_tree(&trees, &moves)
            };
            if let Some((old, new)) = found {
                module.move_to(&old, &new);
                moves.add(&old, &new);
                moved_trees.extend((!is_by_path).then_some((old, new)));
            }
        }
        if moves.0.is_empty() {
            return moves;
        }
        for container in self.modules.iter_mut().flat_map(|one| &mut one.container) {
            if !Path::new(&container.image).exists() {
                let mut guesses = moves.guesses(&container.image).into_iter();
                if let Some(image) = guesses.find(|image| Path::new(image).exists()) {
                    container.image = image;
                }
            }
        }
        self.move_modulepath(&moved_trees, &moves);
        moves
    }

    fn move_modulepath(&mut self, moved_trees: &[(String, String)], moves: &Moves) {
        let is_in_use = |tree: &str| {
            let mut trees = self.modules.iter().filter_map(LockedModule::tree);
            trees.any(|used| Path::new(used) == Path::new(tree))
        };
        let mut entries = Vec::new();
        for entry in self.modulepath.iter().flatten() {
            let of_entry = moved_trees
                .iter()
                .filter(|(old, _)| Path::new(old) == Path::new(entry));
            let mut places: Vec<_> = of_entry.map(|(_, new)| new.clone()).collect();
            if places.is_empty() && !Path::new(entry).is_dir() {
                let mut guesses = moves.guesses(entry).into_iter();
                places.extend(guesses.find(|guess| Path::new(guess).is_dir()));
            }
            if places.is_empty() || is_in_use(entry) {
                places.push(entry.clone());
            }
            for place in places {
                if !entries.contains(&place) {
                    entries.push(place);
                }
            }
        }
        if self.modulepath.is_some() {
            self.modulepath = Some(entries);
        }
    }
}

impl LockedModule {
    fn is_same_as(&self, file: &str) -> bool {
        digest::of_file(file.as_ref()).is_ok_and(|now| now == self.sha256)
    }

    /// The tree that holds the module's file.
    fn tree(&self) -> Option<&str> {
        let end = self.file.rfind(&format!("/{}", self.module))?;
        Some(&self.file[..end])
    }

    /// The module's old tree and its new one. If the old one is gone, a file that has changed will
    /// do too, so that the drift can say what has changed in it.
    fn find_tree(&self, trees: &[String], moves: &Moves) -> Option<(String, String)> {
        let old = self.tree()?;
        if Path::new(&self.file).exists() && trees.iter().any(|tree| tree == old) {
            return None;
        }
        // A tree in a hierarchy is not on MODULEPATH yet, and has moved as the earlier ones have.
        let mut candidates = moves.guesses(old);
        candidates.extend_from_slice(trees);
        let file_in = |tree: &String| format!("{tree}{}", &self.file[old.len()..]);
        let same = candidates
            .iter()
            .find(|tree| self.is_same_as(&file_in(tree)));
        let changed = || {
            let has_file = |tree: &&String| Path::new(&file_in(tree)).is_file();
            candidates
                .iter()
                .find(has_file)
                .filter(|_| !Path::new(old).is_dir())
        };
        Some((old.to_owned(), same.or_else(changed)?.clone()))
    }

    /// The old and the new directory of a YAML file that was loaded by its path, and has moved
    /// together with the lock. A script's path is its name, so that cannot move.
    fn find_below(&self, directory: &Path) -> Option<(String, String)> {
        let new = directory
            .to_str()
            .filter(|_| !self.module.starts_with('/'))?;
        let splits = || {
            self.file
                .match_indices('/')
                .map(|(end, _)| self.file.split_at(end))
        };
        let same = splits().find(|(_, rest)| self.is_same_as(&format!("{new}{rest}")));
        let changed = || {
            let found = splits().find(|(_, rest)| Path::new(&format!("{new}{rest}")).is_file());
            found.filter(|_| !Path::new(&self.file).exists())
        };
        let (old, _) = same.or_else(changed)?;
        Some((old.to_owned(), new.to_owned()))
    }

    fn move_to(&mut self, old: &str, new: &str) {
        let old_directory = Path::new(&self.file).parent().map(Path::to_owned);
        let shift = |path: &mut String| {
            if let Some(rest) = at_or_below(path, old) {
                *path = format!("{new}{rest}");
            }
        };
        shift(&mut self.file);
        shift(&mut self.asked);
        // An image with a relative path starts at the file's directory.
        if let Some((container, directory)) = self.container.as_mut().zip(old_directory)
            && Path::new(&container.image).starts_with(directory)
        {
            shift(&mut container.image);
        }
    }
}
