//! The table for a load at a site whose SitePackage.lua records usage, beside Lmod with the same code.

use std::fs;
use std::path::Path;

use crate::Result;
use crate::subject::Subject;
use crate::timing::{Turns, medians};
use crate::tools::Tools;

/// It asks what sites' load hooks commonly ask, and writes a line for each module.
const SITE_PACKAGE: &str = r#"
local hook, FrameStk = require("Hook"), require("FrameStk")

hook.register("load", function(module)
  local is_named = FrameStk:singleton():atTop()
  local log = assert(io.open(os.getenv("USAGE_LOG"), "a"))
  log:write(module.modFullName, " ", module.fn, " ", tostring(is_named), "\n")
  log:close()
end)
"#;

/// Prints the table. `tree` holds Lua files.
pub fn report(tools: &Tools, tree: &Path, module: &str, rounds: usize) -> Result<()> {
    let directory = tempfile::tempdir()?;
    fs::write(directory.path().join("SitePackage.lua"), SITE_PACKAGE)?;
    let log = directory.path().join("log");
    let with_hook = |subject: Subject| {
        let subject = subject.variable("LMOD_PACKAGE_PATH", directory.path());
        subject.variable("USAGE_LOG", &log)
    };
    let lmod = Subject::new(&tools.lmod, tree, &tools.rmod.home).of_peer("Lmod");
    let subjects = [
        with_hook(tools.rmod.load(tree, module).labelled("rmod")),
        with_hook(lmod.arguments(&["bash", "load", module])),
    ];

    // A figure counts only if both tools log the same lines.
    let logged = lines_logged(&subjects[0], &log)?;
    if logged != lines_logged(&subjects[1], &log)? {
        return Err(format!("rmod and Lmod log different lines for {module}").into());
    }

    let own_runs = 40;
    let times = medians(&subjects, Turns { rounds, own_runs })?;
    let (own, peer) = (times[0], times[1]);
    println!(
        "\nload {module} with a load hook: {} lines logged\n",
        logged.lines().count()
    );
    println!("| rmod | Lmod | Ratio |");
    println!("|--:|--:|--:|");
    println!("| {own:.2} ms | {peer:.0} ms | {:.0}× |", peer / own);
    Ok(())
}

fn lines_logged(subject: &Subject, log: &Path) -> Result<String> {
    fs::write(log, "")?;
    subject.run()?;
    Ok(fs::read_to_string(log)?)
}
