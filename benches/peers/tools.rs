//! The programs that are timed: builds of rmod, and the two older tools.

use std::path::{Path, PathBuf};

use crate::Result;
use crate::arguments::Arguments;
use crate::site::Site;
use crate::subject::{Subject, Variables};

/// A build of rmod, and the home directory that holds its index and its other files.
pub struct Rmod {
    pub program: PathBuf,
    pub home: PathBuf,
}

impl Rmod {
    /// Makes a home directory and copies the program into it. A binary that the linker has just
    /// written need not start as fast as a copy, so every build is timed as a copy.
    pub fn install(program: &Path, home: PathBuf) -> Result<Self> {
        std::fs::create_dir(&home)?;
        let copy = home.join("rmod");
        if let Err(error) = std::fs::copy(program, &copy) {
            return Err(format!("cannot copy {}: {error}", program.display()).into());
        }
        Ok(Rmod {
            program: copy,
            home,
        })
    }

    /// An rmod command, with one tree on MODULEPATH.
    pub fn command(&self, tree: &Path, arguments: &[&str]) -> Subject {
        Subject::new(&self.program, tree, &self.home).arguments(arguments)
    }

    /// The command that loads a module.
    pub fn load(&self, tree: &Path, module: &str) -> Subject {
        self.command(tree, &["load", module])
    }

    /// The variables of a shell that has loaded a module.
    pub fn shell_with(&self, tree: &Path, module: &str) -> Result<Variables> {
        let shell = self.load(tree, module).shell_after()?;
        if !shell.contains_key("LOADEDMODULES") {
            return Err(format!("rmod does not load {module} from {}", tree.display()).into());
        }
        Ok(shell)
    }

    /// `cat` of the files that a shell has loaded, which is the least that a load could take.
    pub fn cat_files(&self, tree: &Path, shell: &Variables) -> Subject {
        let files: Vec<_> = shell["_LMFILES_"].split(':').collect();
        let cat = Subject::new("/bin/cat", tree, &self.home);
        cat.arguments(&files).labelled("`cat`")
    }
}

/// rmod and its two peers.
pub struct Tools {
    pub rmod: Rmod,
    pub lmod: PathBuf,
    environment_modules: PathBuf,
}

impl Tools {
    /// Fails if a peer is not installed.
    pub fn new(arguments: &Arguments, scratch: &Path) -> Result<Self> {
        for peer in [&arguments.lmod, &arguments.environment_modules] {
            if !peer.exists() {
                let peer = peer.display();
                return Err(format!("{peer} is missing: run .ci/install, or name another").into());
            }
        }
        Ok(Tools {
            rmod: Rmod::install(&arguments.rmod, scratch.join("home"))?,
            lmod: arguments.lmod.clone(),
            environment_modules: arguments.environment_modules.clone(),
        })
    }

    /// The load of a module: by rmod from each of the site's trees, and then by each peer.
    pub fn loads(&self, site: &Site, module: &str) -> Vec<Subject> {
        let mut loads = Vec::new();
        for tree in &site.trees {
            loads.push(self.rmod.load(&tree.path, module).labelled(tree.label()));
        }
        for peer in [self.lmod(&site.lua), self.modules(&site.tcl)] {
            loads.push(peer.arguments(&["bash", "load", module]));
        }
        loads
    }

    /// Lmod, with one tree on MODULEPATH and no arguments yet.
    pub fn lmod(&self, tree: &Path) -> Subject {
        Subject::new(&self.lmod, tree, &self.rmod.home).of_peer("Lmod")
    }

    /// Environment Modules, likewise.
    pub fn modules(&self, tree: &Path) -> Subject {
        Subject::new(&self.environment_modules, tree, &self.rmod.home).of_peer("Modules")
    }
}
