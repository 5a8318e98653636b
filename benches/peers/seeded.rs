//! Writes a seeded site that is shaped like one of EasyBuild's.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;

/// Each package has this many versions, and each version depends on the same version of others.
const VERSIONS: usize = 5;
/// A typical load brings in this many modules, as TensorFlow does at a real site.
const TYPICAL_LOAD: usize = 56;
/// Each list that a module adds to, and the directory under its root that it adds.
const LISTS: [(&str, &str); 4] = [
    ("PATH", "bin"),
    ("LIBRARY_PATH", "lib"),
    ("LD_LIBRARY_PATH", "lib"),
    ("CPATH", "include"),
];

/// A modulefile language.
#[derive(Clone, Copy)]
pub enum Language {
    Yaml,
    Lua,
    Tcl,
}

impl Language {
    pub const ALL: [Language; 3] = [Language::Yaml, Language::Lua, Language::Tcl];

    /// The name as a table shows it.
    pub fn name(self) -> &'static str {
        match self {
            Language::Yaml => "YAML",
            Language::Lua => "Lua",
            Language::Tcl => "Tcl",
        }
    }

    /// The ending of a modulefile's name.
    pub fn extension(self) -> &'static str {
        match self {
            Language::Yaml => ".yaml",
            Language::Lua => ".lua",
            Language::Tcl => "",
        }
    }

    /// The tree that a site has for this language.
    pub fn tree_in(self, site: &Path) -> PathBuf {
        site.join(self.name().to_lowercase())
    }
}

/// Numbered packages, each of which depends on some earlier ones.
pub struct Graph {
    dependencies: Vec<BTreeSet<usize>>,
    /// The package whose load is nearest to [`TYPICAL_LOAD`].
    typical: usize,
}

impl Graph {
    /// A graph of about that many modules. With one seed, a smaller graph is a part of a larger.
    pub fn new(modules: usize, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut dependencies = Vec::new();
        let mut loads: Vec<BTreeSet<usize>> = Vec::new();
        for package in 0..modules.div_ceil(VERSIONS).max(1) {
            let count = if package == 0 { 0 } else { random.usize(1..7) };
            let mut direct = BTreeSet::new();
            let mut load = BTreeSet::from([package]);
            for _ in 0..count {
                // The cube favours early packages, which play the part of compilers and libraries.
                let earlier = (random.f64().powi(3) * package as f64) as usize;
                direct.insert(earlier);
                load.extend(&loads[earlier]);
            }
            dependencies.push(direct);
            loads.push(load);
        }
        let distance = |package: &usize| loads[*package].len().abs_diff(TYPICAL_LOAD);
        let typical = (0..loads.len()).min_by_key(distance).unwrap_or(0);
        Graph {
            dependencies,
            typical,
        }
    }

    /// A module that has no dependencies.
    pub fn leaf_module(&self) -> String {
        "package0/1.0".to_owned()
    }

    /// The name of [`Graph::typical_module`], without its version.
    pub fn typical_name(&self) -> String {
        format!("package{}", self.typical)
    }

    /// A module that has about 55 dependencies.
    pub fn typical_module(&self) -> String {
        format!("{}/1.0", self.typical_name())
    }

    /// Writes every module into the tree that a site has for the language, and returns that tree.
    pub fn write(&self, site: &Path, language: Language) -> Result<PathBuf> {
        let tree = language.tree_in(site);
        for (package, dependencies) in self.dependencies.iter().enumerate() {
            let directory = tree.join(format!("package{package}"));
            fs::create_dir_all(&directory)?;
            for number in 1..=VERSIONS {
                let module = Module::new(package, number, dependencies);
                let text = match language {
                    Language::Yaml => module.yaml(),
                    Language::Lua => module.lua(),
                    Language::Tcl => module.tcl(),
                };
                fs::write(directory.join(module.version + language.extension()), text)?;
            }
        }
        Ok(tree)
    }
}

/// One version of a package.
struct Module {
    name: String,
    version: String,
    description: String,
    root: String,
    dependencies: Vec<String>,
}

impl Module {
    fn new(package: usize, number: usize, dependencies: &BTreeSet<usize>) -> Self {
        let name = format!("package{package}");
        let version = format!("{number}.0");
        let same_version = |other| format!("package{other}/{version}");
        Module {
            description: format!("Generated package {name}, which has no software"),
            root: format!("/apps/software/{name}/{version}"),
            dependencies: dependencies.iter().map(same_version).collect(),
            name,
            version,
        }
    }

    fn yaml(&self) -> String {
        let prefix = self.name.to_uppercase();
        let mut text = format!("description: {}\n", self.description);
        text += &format!("root: {}\n", self.root);
        text += &format!("depends: [{}]\n", self.dependencies.join(", "));
        text += "env:\n  set:\n";
        text += &format!("    {prefix}_ROOT: ${{root}}\n");
        text += &format!("    {prefix}_VERSION: {}\n", self.version);
        text += "  prepend:\n";
        for (list, directory) in LISTS {
            text += &format!("    {list}: ${{root}}/{directory}\n");
        }
        text
    }

    fn lua(&self) -> String {
        let prefix = self.name.to_uppercase();
        let mut text = format!("whatis(\"Description: {}\")\n", self.description);
        text += &format!("local root = \"{}\"\n", self.root);
        text += &format!("conflict(\"{}\")\n", self.name);
        for other in &self.dependencies {
            text += &format!("depends_on(\"{other}\")\n");
        }
        text += &format!("setenv(\"{prefix}_ROOT\", root)\n");
        text += &format!("setenv(\"{prefix}_VERSION\", \"{}\")\n", self.version);
        for (list, directory) in LISTS {
            text += &format!("prepend_path(\"{list}\", pathJoin(root, \"{directory}\"))\n");
        }
        text
    }

    fn tcl(&self) -> String {
        let prefix = self.name.to_uppercase();
        let mut text = String::from("#%Module\n");
        text += &format!("module-whatis {{Description: {}}}\n", self.description);
        text += &format!("set root {}\n", self.root);
        text += &format!("conflict {}\n", self.name);
        for other in &self.dependencies {
            text += &format!("depends-on {other}\n");
        }
        text += &format!("setenv {prefix}_ROOT $root\n");
        text += &format!("setenv {prefix}_VERSION {}\n", self.version);
        for (list, directory) in LISTS {
            text += &format!("prepend-path {list} $root/{directory}\n");
        }
        text
    }
}
