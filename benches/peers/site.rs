//! The trees to measure on: given ones, or a seeded site shaped like EasyBuild's.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;

const VERSIONS: usize = 5;

pub struct Site {
    pub for_rmod: Vec<(&'static str, PathBuf)>,
    pub lua: PathBuf,
    pub tcl: PathBuf,
}

impl Site {
    pub fn at(folder: &Path) -> Self {
        let [yaml, lua, tcl] = ["yaml", "lua", "tcl"].map(|language| folder.join(language));
        if [&yaml, &lua, &tcl].iter().all(|tree| tree.is_dir()) {
            Site {
                for_rmod: vec![
                    ("rmod, YAML", yaml),
                    ("rmod, Lua", lua.clone()),
                    ("rmod, Tcl", tcl.clone()),
                ],
                lua,
                tcl,
            }
        } else {
            Site {
                for_rmod: vec![("rmod", folder.into())],
                lua: folder.into(),
                tcl: folder.into(),
            }
        }
    }
}

/// Writes the same modules in each of the languages. Gives one with no dependencies, and one with about 55.
pub fn generate(folder: &Path, size: usize, seed: u64, languages: &[&str]) -> Result<[String; 2]> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut closures: Vec<BTreeSet<usize>> = Vec::new();
    for package in 0..size.div_ceil(VERSIONS).max(1) {
        let wanted = if package == 0 { 0 } else { rng.usize(1..7) };
        let depends: BTreeSet<_> = (0..wanted)
            .map(|_| (rng.f64().powi(3) * package as f64) as usize)
            .collect();
        closures.push(
            depends
                .iter()
                .flat_map(|&other| &closures[other])
                .copied()
                .chain([package])
                .collect(),
        );
        for version in 1..=VERSIONS {
            let depends: Vec<_> = depends
                .iter()
                .map(|other| format!("package{other}/{version}.0"))
                .collect();
            write(
                folder,
                &format!("package{package}"),
                &format!("{version}.0"),
                &depends,
                languages,
            )?;
        }
    }
    let typical = (0..closures.len())
        .min_by_key(|&package| closures[package].len().abs_diff(56))
        .unwrap_or(0);
    Ok([0, typical].map(|package| format!("package{package}/1.0")))
}

fn write(
    folder: &Path,
    name: &str,
    version: &str,
    depends: &[String],
    languages: &[&str],
) -> Result<()> {
    let root = format!("/apps/software/{name}/{version}");
    let (about, variable) = (
        format!("Generated package {name}, which has no software"),
        name.to_uppercase(),
    );
    let mut yaml = format!(
        "description: {about}\nroot: {root}\ndepends: [{}]\n",
        depends.join(", ")
    );
    let mut lua = format!(
        "whatis(\"Description: {about}\")\nlocal root = \"{root}\"\nconflict(\"{name}\")\n"
    );
    let mut tcl = format!(
        "#%Module\nmodule-whatis {{Description: {about}}}\nset root {root}\nconflict {name}\n"
    );
    for other in depends {
        lua += &format!("depends_on(\"{other}\")\n");
        tcl += &format!("depends-on {other}\n");
    }
    yaml += &format!(
        "env:\n  set:\n    {variable}_ROOT: ${{root}}\n    {variable}_VERSION: {version}\n  prepend:\n"
    );
    lua += &format!(
        "setenv(\"{variable}_ROOT\", root)\nsetenv(\"{variable}_VERSION\", \"{version}\")\n"
    );
    tcl += &format!("setenv {variable}_ROOT $root\nsetenv {variable}_VERSION {version}\n");
    for (list, under) in [
        ("PATH", "bin"),
        ("LIBRARY_PATH", "lib"),
        ("LD_LIBRARY_PATH", "lib"),
        ("CPATH", "include"),
    ] {
        yaml += &format!("    {list}: ${{root}}/{under}\n");
        lua += &format!("prepend_path(\"{list}\", pathJoin(root, \"{under}\"))\n");
        tcl += &format!("prepend-path {list} $root/{under}\n");
    }
    for (language, ending, text) in [
        ("yaml", ".yaml", yaml),
        ("lua", ".lua", lua),
        ("tcl", "", tcl),
    ]
    .into_iter()
    .filter(|(language, ..)| languages.contains(language))
    {
        let parent = folder.join(language).join(name);
        fs::create_dir_all(&parent)?;
        fs::write(parent.join(format!("{version}{ending}")), text)?;
    }
    Ok(())
}
