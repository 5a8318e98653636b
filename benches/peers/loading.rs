//! The table for loading one module, beside the peers.

use crate::Result;
use crate::site::Site;
use crate::subject::{Kind, Variables, loaded_modules};
use crate::timing::{Turns, medians};
use crate::tools::Tools;

/// How the variables start in which each tool keeps its own record.
const STATE_PREFIXES: [&str; 4] = ["__RMOD_", "_ModuleTable", "__LMOD_", "__MODULES_"];

/// Prints the table.
pub fn report(tools: &Tools, site: &Site, module: &str, rounds: usize) -> Result<()> {
    let expected = loaded_modules(&tools.rmod.shell_with(&site.trees[0].path, module)?);
    let mut subjects = Vec::new();
    let mut shells = Vec::new();
    // A figure counts only if the tool loads the same modules. This also fills the page cache.
    for subject in tools.loads(site, module) {
        let shell = subject.shell_after()?;
        let label = &subject.label;
        if loaded_modules(&shell) == expected {
            subjects.push(subject);
            shells.push(shell);
        } else if subject.kind == Kind::Peer {
            eprintln!("{label} is left out: it does not load the same modules for {module}");
        } else {
            return Err(format!("{label} does not load {module}").into());
        }
    }

    let own_runs = 40;
    let times = medians(&subjects, Turns { rounds, own_runs })?;
    let faster_peer = subjects
        .iter()
        .zip(&times)
        .filter(|(subject, _)| subject.kind == Kind::Peer)
        .map(|(_, time)| *time)
        .min_by(f64::total_cmp)
        .ok_or("neither peer loads the module")?;

    println!("\nload {module}: {} modules\n", expected.len());
    println!(
        "| Tool | Median | Against the faster peer | File-system calls | State | Peak memory |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for (index, subject) in subjects.iter().enumerate() {
        let label = &subject.label;
        let time = times[index];
        let ratio = faster_peer / time;
        let calls = subject.file_calls()?;
        let state = state_kilobytes(&shells[index]);
        let memory = subject.peak_megabytes()?;
        println!(
            "| {label} | {time:.2} ms | {ratio:.1}× | {calls} | {state:.1} kB | {memory:.1} MB |"
        );
    }
    Ok(())
}

/// The room that a tool's own variables take in the environment.
fn state_kilobytes(shell: &Variables) -> f64 {
    let mut bytes = 0;
    for (name, value) in shell {
        if STATE_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            bytes += name.len() + value.len() + "=\0".len();
        }
    }
    bytes as f64 / 1e3
}
