//! Carries a user's edit of a list over to the list as it would have been without some module.
//!
//! This is a three-way merge. `old` is the list that the user edited, `edited` is what they made of
//! it, and `new` is what `old` would have been without the module.

use similar::{Algorithm, DiffOp};

type List<'a> = [&'a [u8]];

/// For each entry of one list, where it stands in another, if it is there.
type Positions = [Option<Position>];

#[derive(Clone, Copy)]
struct Position {
    index: usize,
    /// The entry has changed places with others.
    has_moved: bool,
}

/// Gives `new` with the additions, deletions and moves that turned `old` into `edited`.
pub fn merge<'a>(old: &List<'a>, new: &List<'a>, edited: &List<'a>) -> Vec<&'a [u8]> {
    // `LIST=/mine:$LIST` on an empty list leaves an empty entry where the list goes.
    if old.is_empty()
        && let Some(gap) = edited.iter().position(|entry| entry.is_empty())
    {
        return [&edited[..gap], new, &edited[gap + 1..]].concat();
    }

    let edited_in_old = positions(edited, old);
    let old_in_new = positions(old, new);
    let stays = entries_that_stay(new.len(), &edited_in_old, &old_in_new);
    let insertions = insertions(new.len(), edited, &edited_in_old, &old_in_new);

    let mut merged = Vec::new();
    for (index, inserted) in insertions.into_iter().enumerate() {
        merged.extend(inserted);
        if index < new.len() && stays[index] {
            merged.push(new[index]);
        }
    }
    merged
}

/// For each entry of `new`, whether it stays in place. It does unless the user deleted or moved it.
fn entries_that_stay(
    new_len: usize,
    edited_in_old: &Positions,
    old_in_new: &Positions,
) -> Vec<bool> {
    let mut stays = vec![true; new_len];
    for in_new in old_in_new.iter().flatten() {
        stays[in_new.index] = false;
    }
    for in_old in edited_in_old.iter().flatten() {
        if !in_old.has_moved
            && let Some(in_new) = old_in_new[in_old.index]
        {
            stays[in_new.index] = true;
        }
    }
    stays
}

/// For each place in `new`, the end included, the entries that the user added or moved there.
///
/// Such an entry follows the nearest one before it that neither side has moved. If it came after
/// all that the user left in place, it goes to the end.
fn insertions<'a>(
    new_len: usize,
    edited: &List<'a>,
    edited_in_old: &Positions,
    old_in_new: &Positions,
) -> Vec<Vec<&'a [u8]>> {
    let is_in_place = |in_old: &Option<Position>| in_old.is_some_and(|in_old| !in_old.has_moved);
    let last_in_place = edited_in_old.iter().rposition(is_in_place);

    let mut insertions = vec![Vec::new(); new_len + 1];
    let mut place = 0;
    for (index, entry) in edited.iter().enumerate() {
        if let Some(in_old) = edited_in_old[index] {
            let Some(in_new) = old_in_new[in_old.index] else {
                // The entry was the module's.
                continue;
            };
            if !in_old.has_moved {
                if !in_new.has_moved {
                    place = in_new.index + 1;
                }
                continue;
            }
        }
        if last_in_place.is_some_and(|last| index > last) {
            insertions[new_len].push(*entry);
        } else {
            insertions[place].push(*entry);
        }
    }
    insertions
}

/// Finds each entry of `from` in `to`. No entry of `to` is used twice.
fn positions(from: &List, to: &List) -> Vec<Option<Position>> {
    let mut positions = vec![None; from.len()];
    let mut is_taken = vec![false; to.len()];

    // The longest common subsequence has kept its order.
    for difference in similar::capture_diff_slices(Algorithm::Myers, from, to) {
        if let DiffOp::Equal { .. } = difference {
            for (in_from, index) in difference.old_range().zip(difference.new_range()) {
                let has_moved = false;
                positions[in_from] = Some(Position { index, has_moved });
                is_taken[index] = true;
            }
        }
    }

    // Any other entry that both lists have has moved.
    for (position, entry) in positions.iter_mut().zip(from) {
        if position.is_none()
            && let Some(index) = (0..to.len()).find(|&at| !is_taken[at] && to[at] == *entry)
        {
            let has_moved = true;
            *position = Some(Position { index, has_moved });
            is_taken[index] = true;
        }
    }
    positions
}

#[cfg(test)]
mod tests {
    fn list(text: &str) -> Vec<&[u8]> {
        if text.is_empty() {
            return Vec::new();
        }
        text.split(':').map(str::as_bytes).collect()
    }

    #[test]
    fn edits_carry_over() {
        // `m` is the module's entry, and `u` is the user's.
        let cases = [
            ("added in front", "m:a", "a", "u:m:a", "u:a"),
            ("added at the back", "a", "a:gone", "a:u", "a:gone:u"),
            ("added between", "m:a:b", "a:b", "m:a:u:b", "a:u:b"),
            ("added after m", "m:a", "a", "m:u:a", "u:a"),
            ("deleted", "m:a:b", "a:b", "m:b", "b"),
            ("m moved", "m:a:b", "a:b", "a:b:m", "a:b"),
            ("c moved", "m:a:b:c", "a:b:c", "c:m:a:b", "c:a:b"),
            ("the module moved c", "c:a:b", "a:b:c", "u:c:a:b", "u:a:b:c"),
            ("m repeated", "m:a", "a", "m:m:a", "m:a"),
            ("replaced whole", "m:a", "a", "x:y", "x:y"),
            ("emptied by the module", "", "a", "u:", "u:a"),
        ];
        for (what, old, new, edited, expected) in cases {
            let merged = super::merge(&list(old), &list(new), &list(edited));
            assert_eq!(merged, list(expected), "{what}");
        }
    }
}
