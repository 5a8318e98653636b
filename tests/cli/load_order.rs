//! The list of functions that the linker keeps together must still be about this program.

use std::collections::HashSet;

use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSymbol};

use crate::support::RMOD;

#[test]
fn most_of_the_listed_functions_still_exist() {
    let bytes = std::fs::read(RMOD).unwrap();
    let program = ElfFile64::<Endianness>::parse(&*bytes).unwrap();
    let symbols = program.symbols().filter_map(|symbol| symbol.name().ok());
    let present: HashSet<_> = symbols.filter_map(without_hash).collect();

    let list = include_str!("../../link/load-order.txt").lines();
    let own = list.filter(|line| line.starts_with("_ZN4rmod"));
    let own: Vec<_> = own.filter_map(without_hash).collect();
    let found = own.iter().filter(|name| present.contains(*name)).count();
    let listed = own.len();
    assert!(
        found * 10 > listed * 8,
        "only {found} of {listed} functions exist: run link/record"
    );
}

fn without_hash(symbol: &str) -> Option<&str> {
    Some(symbol.rsplit_once("17h")?.0)
}
