//! Finds all that a site has set up for Environment Modules, and says what rmod makes of each part.

mod build;
mod files;
mod options;

use crate::diagnostic::Result;
use crate::ops::audit::{AuditRequest, Findings};
use crate::ops::context::Context;

/// Looks at the site as this shell has it. It fails only if `request` names no other tool.
pub fn examine(cx: &Context, request: &AuditRequest) -> Result<Findings> {
    let mut findings = Findings::default();
    findings.items.extend(options::examine(cx));
    findings.items.extend(files::examine(cx));
    build::examine(cx, request, &mut findings)?;
    Ok(findings)
}
