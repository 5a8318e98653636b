//! The order of the source: a module imports only from lower layers, as `src/lib.rs` lists them,
//! and the files of the top layers form no circle.

mod imports;

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use crate::support::checkout;
use imports::{Graph, Module, read_graph};

const WITHOUT_CIRCLES: [&str; 4] = ["cli", "compat", "ops", "render"];

#[test]
fn modules_import_only_from_lower_layers() {
    assert_eq!(upward_imports(&checkout("src")), [""; 0]);
}

#[test]
fn the_files_of_the_top_layers_form_no_circle() {
    let mut graph = read_graph(&checkout("src"));
    graph.retain(|module, _| WITHOUT_CIRCLES.contains(&module[0].as_str()));
    assert!(graph.values().map(BTreeSet::len).sum::<usize>() > 100);
    assert_eq!(find_circle(&graph), None);
}

#[test]
fn an_import_from_above_or_beside_is_found() {
    let src = crate_with(&[
        (
            "lib.rs",
            "// Layer 0\nmod low;\nmod peer;\n// Layer 1\nmod high;",
        ),
        ("low.rs", "use crate::{high::Thing, peer};"),
        (
            "peer.rs",
            "fn text() { format!(\"{}\", super::high::NAME); }",
        ),
        ("high/mod.rs", "use crate::low::Other; // crate::peer"),
    ]);
    let expected = ["low uses high", "low uses peer", "peer uses high"];
    assert_eq!(upward_imports(src.path()), expected);
}

#[test]
fn a_circle_is_found_however_its_imports_are_written() {
    let closing_imports = [
        "use super::Context;",
        "use crate::top::{self, Other};",
        "fn call() { crate::top::run() }",
    ];
    for import in closing_imports {
        let src = crate_with(&[
            ("top/mod.rs", "mod one; mod two; fn run() { one::start() }"),
            ("top/one.rs", "use super::two::{First, Second};"),
            ("top/two.rs", import),
        ]);
        let circle = find_circle(&read_graph(src.path()));
        assert_eq!(circle.unwrap(), "top -> top::one -> top::two -> top");
    }
}

fn crate_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let src = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = src.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    src
}

/// Each import of another top-level module that is not in a lower layer.
fn upward_imports(src: &Path) -> Vec<String> {
    let layers = read_layers(src);
    let mut faults = Vec::new();
    for (module, used) in read_graph(src) {
        // The binary's own modules are not in the library's list.
        let Some(layer) = layers.get(&module[0]) else {
            continue;
        };
        for other in used {
            if other[0] != module[0] && layers[&other[0]] >= *layer {
                faults.push(format!("{} uses {}", module.join("::"), other.join("::")));
            }
        }
    }
    faults
}

/// The layer of each top-level module.
fn read_layers(src: &Path) -> HashMap<String, usize> {
    let lib = fs::read_to_string(src.join("lib.rs")).unwrap();
    let mut layers = HashMap::new();
    for (layer, block) in lib.split("// Layer").enumerate() {
        for line in block.lines() {
            if let Some(name) = line.strip_prefix("mod ") {
                layers.insert(name.trim_end_matches(';').to_owned(), layer);
            }
        }
    }
    layers
}

/// Some circle of imports, written as the way round it.
fn find_circle(graph: &Graph) -> Option<String> {
    let mut cleared = BTreeSet::new();
    let mut modules = graph.keys();
    modules.find_map(|module| search(graph, module, &mut Vec::new(), &mut cleared))
}

fn search<'a>(
    graph: &'a Graph,
    module: &'a Module,
    trail: &mut Vec<&'a Module>,
    cleared: &mut BTreeSet<&'a Module>,
) -> Option<String> {
    if let Some(start) = trail.iter().position(|earlier| *earlier == module) {
        let circle = trail[start..].iter().chain([&module]);
        let names: Vec<String> = circle.map(|module| module.join("::")).collect();
        return Some(names.join(" -> "));
    }
    if cleared.contains(module) {
        return None;
    }
    trail.push(module);
    for used in graph.get(module).into_iter().flatten() {
        if let Some(circle) = search(graph, used, trail, cleared) {
            return Some(circle);
        }
    }
    trail.pop();
    cleared.insert(module);
    None
}
