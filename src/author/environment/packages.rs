//! Lists the packages that conda and pip have installed in an environment.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use bstr::ByteSlice;

use crate::author::scaffold::entries;

struct Package {
    name: String,
    version: String,
}

/// Each package as `NAME/VERSION`, in the order of their names.
pub fn installed(root: &Path) -> Vec<String> {
    let mut packages = Vec::new();
    packages.extend(entries(&root.join("conda-meta")).filter_map(|record| of_conda(&record)));
    // pip may have replaced a package of conda's, so its records come later, and win.
    for python in entries(&root.join("lib")).chain(entries(&root.join("lib64"))) {
        let records = entries(&python.join("site-packages"));
        packages.extend(records.filter_map(|record| of_pip(&record)));
    }

    let mut by_name = BTreeMap::new();
    for Package { name, version } in packages {
        // Python takes these spellings for one name.
        let key = name.to_lowercase().replace(['_', '.'], "-");
        by_name.insert(key, format!("{name}/{version}"));
    }
    by_name.into_values().collect()
}

/// conda's record is named `NAME-VERSION-BUILD.json`.
fn of_conda(record: &Path) -> Option<Package> {
    let stem = record.file_name()?.to_str()?.strip_suffix(".json")?;
    let (without_build, _) = stem.rsplit_once('-')?;
    let (name, version) = without_build.rsplit_once('-')?;
    // A name such as `_openmp_mutex` only steers conda's solver.
    (!name.starts_with('_')).then(|| Package {
        name: name.to_owned(),
        version: version.to_owned(),
    })
}

fn of_pip(record: &Path) -> Option<Package> {
    let file = match record.extension()?.to_str()? {
        "dist-info" => record.join("METADATA"),
        "egg-info" if record.is_dir() => record.join("PKG-INFO"),
        "egg-info" => record.to_owned(),
        _ => return None,
    };
    let text = fs::read(file).ok()?;
    let field = |title: &str| {
        let mut lines = text.lines();
        let value = lines.find_map(|line| line.strip_prefix(title.as_bytes()))?;
        Some(value.to_str().ok()?.trim().to_owned())
    };
    Some(Package {
        name: field("Name:")?,
        version: field("Version:")?,
    })
}
