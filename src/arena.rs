//! The program's allocator. A command lives for milliseconds, in which page faults and `malloc` weigh
//! heavily. So the first megabytes come from one mapping, in large pieces; the system's allocator serves the rest.

// An allocator cannot be written without it.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::{self, null_mut};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap_anonymous};

const SIZE: usize = 6 << 20;
const LARGEST: usize = 256 << 10;
const GRAIN: usize = 16;
const CLASSES: usize = 64;
/// A thread takes this much at a time.
const PIECE: usize = 32 << 10;

static START: OnceLock<usize> = OnceLock::new();
static TAKEN: AtomicUsize = AtomicUsize::new(0);

struct Local {
    /// For each class, a list of freed blocks, each of which holds the address of the next.
    free: [Cell<*mut u8>; CLASSES],
    /// What is left of the thread's piece.
    rest: Cell<(usize, usize)>,
}

thread_local! {
    static LOCAL: Local = const { Local { free: [const { Cell::new(null_mut()) }; CLASSES], rest: Cell::new((0, 0)) } };
}

pub struct Arena;

/// The class of a size and the size of its blocks: steps of 16 bytes up to 256, then four steps to each doubling.
fn class(size: usize) -> (usize, usize) {
    if size <= 256 {
        return (size.div_ceil(GRAIN), size.next_multiple_of(GRAIN));
    }
    let shift = (size - 1).ilog2() as usize - 2;
    let steps = ((size - 1) >> shift) + 1;
    (4 * shift + steps - 12, steps << shift)
}

/// The arena's address, or 0 if there is none.
fn start() -> usize {
    *START.get_or_init(|| {
        // SAFETY: a new private mapping, at an address of the kernel's choosing, overlaps nothing.
        let mapping = unsafe {
            mmap_anonymous(
                null_mut(),
                SIZE,
                ProtFlags::READ | ProtFlags::WRITE,
                MapFlags::PRIVATE,
            )
        };
        mapping.map_or(0, |mapping| mapping.expose_provenance())
    })
}

/// A piece that nobody else has, with its pages in place.
fn take(size: usize) -> Option<usize> {
    let add = |taken: usize| Some(taken + size).filter(|end| *end <= SIZE);
    let start = Some(start()).filter(|start| *start != 0)?;
    let piece = start
        + TAKEN
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, add)
            .ok()?;
    // SAFETY: the piece lies in the arena, and the advice does not change what it holds. A kernel without it is only slower.
    let _ = unsafe {
        madvise(
            ptr::with_exposed_provenance_mut(piece),
            size,
            Advice::LinuxPopulateWrite,
        )
    };
    Some(piece)
}

fn holds(block: *mut u8) -> bool {
    START
        .get()
        .is_some_and(|start| *start != 0 && block.addr().wrapping_sub(*start) < SIZE)
}

impl Local {
    #[inline]
    fn block(&self, size: usize) -> Option<*mut u8> {
        let (class, size) = class(size);
        let freed = self.free[class].get();
        if !freed.is_null() {
            // SAFETY: `dealloc` wrote the next address at the start of this block, which nobody else has.
            self.free[class].set(unsafe { freed.cast::<*mut u8>().read() });
            return Some(freed);
        }
        let (mut next, mut end) = self.rest.get();
        if end - next < size {
            let more = size.next_multiple_of(PIECE);
            let piece = take(more)?;
            (next, end) = (if piece == end { next } else { piece }, piece + more);
        }
        self.rest.set((next + size, end));
        Some(ptr::with_exposed_provenance_mut(next))
    }
}

// SAFETY: a block of the arena is aligned to GRAIN, as large as its class, and either in use or on exactly one thread's
// list. Any other block comes from the system's allocator and goes back to it. Nothing here unwinds or allocates.
unsafe impl GlobalAlloc for Arena {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let fits = layout.size() <= LARGEST && layout.align() <= GRAIN;
        // SAFETY: the caller's promises about the layout are those that `System` asks for.
        fits.then(|| LOCAL.with(|local| local.block(layout.size())))
            .flatten()
            .unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !holds(block) {
            // SAFETY: the block came from `System`, with this layout.
            return unsafe { System.dealloc(block, layout) };
        }
        // SAFETY: the block is no longer in use, and has room and alignment for an address.
        LOCAL.with(|local| unsafe {
            block
                .cast::<*mut u8>()
                .write(local.free[class(layout.size()).0].replace(block))
        });
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !holds(block) {
            // SAFETY: the block came from `System`, with this layout.
            return unsafe { System.realloc(block, layout, size) };
        }
        if size <= LARGEST && class(size).0 == class(layout.size()).0 {
            return block;
        }
        // SAFETY: the caller promises that the new size is valid with the old alignment; the two blocks are distinct.
        unsafe {
            let new = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !new.is_null() {
                ptr::copy_nonoverlapping(block, new, layout.size().min(size));
                self.dealloc(block, layout);
            }
            new
        }
    }
}

#[test]
fn a_class_has_one_size_that_fits_all_its_members() {
    let mut sizes = [0; CLASSES];
    for wanted in 1..=LARGEST {
        let (class, size) = class(wanted);
        assert!(
            size >= wanted
                && size % GRAIN == 0
                && [0, size].contains(&std::mem::replace(&mut sizes[class], size))
        );
    }
}

#[test]
fn blocks_keep_their_contents_across_threads_and_past_the_arenas_end() {
    let churn = |seed: u8, mut kept: Vec<Vec<u8>>| {
        let mut random = fastrand::Rng::with_seed(seed.into());
        for _ in 0..4000 {
            let (index, size) = (
                random.usize(..kept.len()),
                random.usize(..) % (1 << random.u32(..19)),
            );
            assert!(kept[index] == vec![index as u8; kept[index].len()]);
            kept[index].resize(size, index as u8);
            kept[index].shrink_to_fit();
        }
        kept
    };
    let threads =
        [1, 2, 3].map(|seed| std::thread::spawn(move || churn(seed, vec![Vec::new(); 250])));
    threads
        .into_iter()
        .for_each(|thread| drop(churn(0, thread.join().unwrap())));
    assert!(TAKEN.load(Ordering::Relaxed) + LARGEST > SIZE);
}
