//! Carries a user's edit of a list over to the list as it would have been without some module.

use similar::{Algorithm, DiffOp};

type List<'a> = [&'a [u8]];

/// The user turned `old` into `edited`; gives `new` with the same edit.
pub fn merge<'a>(old: &List<'a>, new: &List<'a>, edited: &List<'a>) -> Vec<&'a [u8]> {
    // `LIST=/mine:$LIST` on an empty list leaves an empty entry where the list goes.
    if let ([], Some(gap)) = (old, edited.iter().position(|entry| entry.is_empty())) {
        return [&edited[..gap], new, &edited[gap + 1..]].concat();
    }
    let (edited_in_old, old_in_new) = (follow(edited, old), follow(old, new));

    // An entry of `new` stays in place unless the user deleted or moved it.
    let mut stays = vec![true; new.len()];
    old_in_new
        .iter()
        .flatten()
        .for_each(|link| stays[link.to] = false);
    for link in edited_in_old.iter().flatten().filter(|link| link.in_order) {
        if let Some(onward) = old_in_new[link.to] {
            stays[onward.to] = true;
        }
    }

    // What the user put somewhere goes in after the nearest entry that neither side has moved.
    let last_kept = edited_in_old
        .iter()
        .rposition(|link| link.is_some_and(|link| link.in_order));
    let mut before: Vec<Vec<&[u8]>> = vec![Vec::new(); new.len() + 1];
    let mut slot = 0;
    for (index, link) in edited_in_old.iter().enumerate() {
        match link.map(|link| (link.in_order, old_in_new[link.to])) {
            Some((_, None)) => {}
            Some((true, Some(onward))) => slot = if onward.in_order { onward.to + 1 } else { slot },
            _ if last_kept.is_some_and(|last| index > last) => {
                before[new.len()].push(edited[index])
            }
            _ => before[slot].push(edited[index]),
        }
    }
    let kept = new
        .iter()
        .zip(stays)
        .map(|(entry, stays)| stays.then_some(*entry))
        .chain([None]);
    before
        .into_iter()
        .zip(kept)
        .flat_map(|(added, kept)| added.into_iter().chain(kept))
        .collect()
}

#[derive(Clone, Copy)]
struct Link {
    to: usize,
    /// False if the entry has moved past others.
    in_order: bool,
}

/// Where each entry of `from` stands in `to`.
fn follow(from: &List, to: &List) -> Vec<Option<Link>> {
    let mut links = vec![None; from.len()];
    let mut free = vec![true; to.len()];
    for op in similar::capture_diff_slices(Algorithm::Myers, from, to) {
        if let DiffOp::Equal {
            old_index,
            new_index,
            len,
        } = op
        {
            for offset in 0..len {
                links[old_index + offset] = Some(Link {
                    to: new_index + offset,
                    in_order: true,
                });
                free[new_index + offset] = false;
            }
        }
    }
    for (link, entry) in links
        .iter_mut()
        .zip(from)
        .filter(|(link, _)| link.is_none())
    {
        if let Some(at) = (0..to.len()).find(|&at| free[at] && to[at] == *entry) {
            *link = Some(Link {
                to: at,
                in_order: false,
            });
            free[at] = false;
        }
    }
    links
}

#[cfg(test)]
mod tests {
    #[test]
    fn edits_carry_over() {
        fn list(text: &str) -> Vec<&[u8]> {
            text.split(':')
                .filter(|_| !text.is_empty())
                .map(str::as_bytes)
                .collect()
        }
        for (why, old, new, edited, expected) in [
            ("added in front", "m:a", "a", "u:m:a", "u:a"),
            ("added at the back", "a", "a:gone", "a:u", "a:gone:u"),
            ("added between", "m:a:b", "a:b", "m:a:u:b", "a:u:b"),
            ("added after the module's entry", "m:a", "a", "m:u:a", "u:a"),
            ("deleted", "m:a:b", "a:b", "m:b", "b"),
            ("the module's entry moved", "m:a:b", "a:b", "a:b:m", "a:b"),
            (
                "the user's entry moved",
                "m:a:b:c",
                "a:b:c",
                "c:m:a:b",
                "c:a:b",
            ),
            (
                "the module moved an entry",
                "c:a:b",
                "a:b:c",
                "u:c:a:b",
                "u:a:b:c",
            ),
            ("the module's entry repeated", "m:a", "a", "m:m:a", "m:a"),
            ("replaced whole", "m:a", "a", "x:y", "x:y"),
            ("emptied by the module", "", "a", "u:", "u:a"),
        ] {
            assert_eq!(
                super::merge(&list(old), &list(new), &list(edited)),
                list(expected),
                "{why}"
            );
        }
    }
}
