//! The table for a login on a slow file system, at a site with settings and a hook, by a user who
//! has a default collection.

use std::fs;
use std::path::Path;

use crate::Result;
use crate::hooks::LoadHook;
use crate::searching::CachedLmod;
use crate::subject::{Subject, loaded_modules};
use crate::timing::{Turns, medians_of};
use crate::tools::Tools;

/// Lmod may take minutes, so it runs once.
const TURNS: Turns = Turns {
    rounds: 1,
    own_runs: 9,
};

const SETTINGS: &str = r#"
require("strict")
local cosmic = require("Cosmic"):singleton()
cosmic:assign("LMOD_SITE_NAME", "Example")
cosmic:assign("LMOD_PIN_VERSIONS", "yes")
"#;

/// What each tool's file in /etc/profile.d runs in order to define `module`. `$0` is its program.
const RMOD_START: &str = r#"eval "$("$0" init bash --from login)""#;
const LMOD_START: &str = r#". "${0%/*}/../init/bash""#;

/// Prints the table. `tree` holds Lua files, and the collection holds `module`.
pub fn report(tools: &Tools, tree: &Path, module: &str) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let scratch = scratch.path();
    fs::write(scratch.join("lmod_config.lua"), SETTINGS)?;
    let hook = LoadHook::new()?;
    let login = |start: &str, program: &Path, home: &Path| -> Result<Subject> {
        fs::create_dir_all(home)?;
        let shell = |commands: &str| {
            let script = format!("{start} && {commands}");
            let bash = Subject::new("/bin/bash", tree, home).arguments(&["-c", &script]);
            hook.add_to(bash.argument(program).variable("LMOD_CONFIG_DIR", scratch))
        };
        shell(&format!("module load '{module}' && module save")).run()?;
        let restore = "module --initial_load restore";
        let printing = shell(&format!("{restore} && declare -p LOADEDMODULES"));
        if !loaded_modules(&printing.shell_after()?)
            .iter()
            .any(|one| one == module)
        {
            return Err(format!("{} does not restore {module}", program.display()).into());
        }
        Ok(shell(restore).delayed())
    };

    let cached = CachedLmod::new(&tools.lmod, tree, scratch.join("cached"))?;
    cached.build_cache().run()?;
    let subjects = [
        login(RMOD_START, &tools.rmod.program, &scratch.join("rmod"))?.labelled("rmod"),
        login(LMOD_START, &tools.lmod, &scratch.join("lmod"))?.of_peer("Lmod"),
        login(LMOD_START, &tools.lmod, &cached.home)?.of_peer("Lmod, with its cache"),
    ];
    let times = medians_of(&subjects, TURNS)?;

    println!("\nA login that restores {module}, with 1 ms added to every file-system call\n");
    println!("| Tool | Median | Against rmod |");
    println!("|---|--:|--:|");
    for (subject, time) in subjects.iter().zip(times) {
        let ratio = time / times[0];
        println!("| {} | {time:.0} ms | {ratio:.0}× |", subject.label);
    }
    Ok(())
}
