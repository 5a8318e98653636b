//! The report of `test`, in the form that Environment Modules gives it.

use super::saved::RULE;
use crate::ops::files::TestReport;

/// The line above the first report.
pub fn opening() -> String {
    format!("{RULE}\n")
}

/// One module's report, with the line below it.
pub fn text(report: &TestReport) -> String {
    let TestReport { file, output, .. } = report;
    let verdict = match report.passed {
        _ if report.failure.is_some() => String::new(),
        Some(true) => "Test result: PASS\n".to_owned(),
        Some(false) => "Test result: FAIL\n".to_owned(),
        None => format!("WARNING: Unable to find ModulesTest in {file}.\n"),
    };
    format!("Module Specific Test for {file}:\n\n{output}{verdict}{RULE}\n")
}
