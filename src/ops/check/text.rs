//! What `check` looks for in a script as a file, before it follows the commands.

use super::findings::{Findings, Severity};
use super::problem::Problem;
use crate::diagnostic::Place;
use crate::job::{Header, Scheduler, Script, Syntax};

/// Adds the faults of the script's encoding, its first line and its directives.
pub fn check(script: &Script, header: &Header, findings: &mut Findings) {
    let mut add = |severity, line: u32, problem: Problem| {
        findings.add(severity, Place::new(&script.path, line), problem);
    };
    if script.has_bom {
        add(Severity::Fault, 1, Problem::ByteOrderMark);
    }
    if script.has_crlf {
        add(Severity::Fault, 1, Problem::WindowsLineEnds);
    }
    if script.has_bare_cr {
        add(Severity::Fault, 1, Problem::OldMacLineEnds);
    }
    for (text, line) in script.text.lines().zip(1..) {
        if is_cut_module_line(text) {
            add(Severity::Fault, line, Problem::BlankAfterBackslash);
        }
    }
    match &header.shell {
        None if header.scheduler == Some(Scheduler::Slurm) => {
            add(Severity::Fault, 1, Problem::NoInterpreter);
        }
        Some(shell) if header.syntax() == Syntax::Other => {
            let shell = shell.clone();
            add(Severity::Unjudged, 1, Problem::OtherLanguage { shell });
        }
        _ => {}
    }
    for (line, mistake) in &header.mistakes {
        let severity = if mistake.may_be_accepted() {
            Severity::Advice
        } else {
            Severity::Fault
        };
        findings.add(severity, Place::new(&script.path, *line), mistake.clone());
    }
}

/// Whether a module line ends in a backslash and a blank, which looks as if it went on.
fn is_cut_module_line(line: &str) -> bool {
    let is_module_line = matches!(line.split_whitespace().next(), Some("module" | "ml"));
    is_module_line && line.trim_end().ends_with(" \\") && !line.ends_with('\\')
}
