//! A module imports only from lower layers, as `src/lib.rs` lists them.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| sources(&entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path.with_extension(path.extension().unwrap_or("rs".as_ref()))],
    }
}

#[test]
fn modules_import_only_from_lower_layers() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(src.join("lib.rs")).unwrap();
    let mut layers = HashMap::new();
    for (layer, block) in lib.split("// Layer").enumerate() {
        layers.extend(
            block
                .lines()
                .filter_map(|line| Some((line.strip_prefix("mod ")?.strip_suffix(';')?, layer))),
        );
    }
    assert!(layers.len() > 10);
    for (module, layer) in &layers {
        for file in sources(&src.join(module)) {
            for after in fs::read_to_string(&file).unwrap().split("crate::").skip(1) {
                let used = after
                    .split(|c: char| !c.is_alphanumeric() && c != '_')
                    .next()
                    .unwrap();
                let is_lower = layers.get(used).is_some_and(|other| other < layer);
                assert!(
                    used == *module || is_lower,
                    "{} imports from {used:?}",
                    file.display()
                );
            }
        }
    }
}
