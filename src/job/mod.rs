//! Job scripts, read with a real shell parser and followed without running any command of theirs.

mod commands;
mod conditions;
mod csh;
mod header;
mod walk;
mod words;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bstr::ByteSlice;

use crate::diagnostic::{Diagnostic, Place, Result};
use crate::env::Environment;
use crate::modulefile::read_source;
pub use header::{Header, Scheduler};
pub use walk::follow;

/// Stands, in a word, for a part that only running the script would tell.
pub const UNKNOWN: char = '\u{fffc}';

pub struct Script {
    pub path: PathBuf,
    /// With no byte-order mark and no carriage returns.
    pub text: String,
    pub has_bom: bool,
    pub has_crlf: bool,
}

impl Script {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|error| Diagnostic::io("read", path, error))?;
        if bytes.contains(&0) {
            let hint = "if it is a script in UTF-16, save it as UTF-8".to_owned();
            return Err(
                Diagnostic::fault("this is not a shell script: it holds NUL bytes")
                    .at(path, None)
                    .hint(hint),
            );
        }
        Ok(Script::of(path, &bytes))
    }

    /// One that another script sources, where that is a plain file.
    fn sourced(path: &Path) -> Option<Self> {
        read_source(path)
            .ok()
            .filter(|bytes| !bytes.contains(&0))
            .map(|bytes| Script::of(path, &bytes))
    }

    fn of(path: &Path, bytes: &[u8]) -> Self {
        let text = bytes.to_str_lossy();
        Script {
            path: path.to_owned(),
            has_bom: text.starts_with('\u{feff}'),
            has_crlf: text.contains("\r\n"),
            text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n"),
        }
    }
}

/// How much of what the script has done to its modules is not known.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    #[default]
    None,
    /// Other modules may be loaded.
    Modules,
    /// Any tree may be on MODULEPATH.
    Trees,
}

/// The shell at one point of one way through the script.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct World {
    /// With the record of loaded modules in it.
    pub env: Rc<Environment>,
    /// The script's own variables. One that is not an array has one item.
    variables: BTreeMap<String, Vec<String>>,
    /// `None` after a `cd` to an unknown place.
    pub folder: Option<PathBuf>,
    pub doubt: Doubt,
    /// No module from outside the script is left.
    pub is_purged: bool,
    /// Arrays count from 1, as in zsh and csh.
    counts_from_one: bool,
}

impl World {
    pub fn new(env: Rc<Environment>, folder: Option<PathBuf>) -> Self {
        World {
            env,
            folder,
            ..World::default()
        }
    }
}

/// A `module`, `ml` or `rmod` command.
pub struct Call<'a> {
    pub place: Place,
    /// The program first, without its folder.
    pub words: &'a [String],
    /// What it prints is given to `eval`.
    pub is_evaluated: bool,
    /// The script looks at its status, and has a way on from a failure.
    pub is_tested: bool,
    /// It is a whole stage of a pipeline, so what it changes is lost.
    pub is_piped: bool,
}

pub trait Player {
    /// Gives the command's success, if that is known.
    fn play(&mut self, call: &Call, world: &mut World) -> Option<bool>;

    fn cannot_judge(&mut self, place: Place, why: &str);

    /// Any other command, which may make a file that a later one needs.
    fn pass(&mut self, words: &[String]);
}

#[test]
fn fuzz_scripts() {
    struct Count(usize);
    impl Player for Count {
        fn play(&mut self, call: &Call, _: &mut World) -> Option<bool> {
            assert!(["module", "ml", "rmod"].contains(&&*call.words[0]));
            self.0 += 1;
            None
        }
        fn cannot_judge(&mut self, _: Place, _: &str) {}
        fn pass(&mut self, _: &[String]) {}
    }
    let samples: [&[u8]; 3] = [
        b"#!/bin/bash -l\n#SBATCH -G1 --export=NONE\nv=(a \"b $c\"); f() { local x+=${1:-d}; ml \"$@\" || exit; }\nfor i in ${v[@]}; do f ~/$i${v[1]}; done",
        b"if [[ $a -gt 1 && ! -z 'b' ]]; then eval \"$(rmod load x)\"; elif x; then :; fi\ncase $1 in a|b) srun rmod run -- y >z w;; esac",
        b"#!/bin/tcsh\n#PBS -l gpus=1\nset a = (b c)\nif ($a == 1) module load $a[1]\nforeach x (y)\nsetenv V $x\nend",
    ];
    crate::fuzz::run(&samples, 2000, |input| {
        let (script, mut count) = (Script::of(Path::new("job"), input), Count(0));
        let header = Header::of(&script.text);
        follow(script, &header, World::default(), &mut count);
        count.0 > 0
    });
}
