//! Why the ranks on a node cannot share one container, and what to do about each reason.

use std::io;
use std::path::PathBuf;

use crate::diagnostic::Cause;

/// The settings with which the usual MPI libraries do not read another rank's memory directly.
pub const WITHOUT_DIRECT_COPIES: [(&str, &str); 5] = [
    ("MPIR_CVAR_CH4_CMA_ENABLE", "0"),
    ("UCX_TLS", "^cma"),
    ("UCX_POSIX_USE_PROC_LINK", "n"),
    ("OMPI_MCA_btl_vader_single_copy_mechanism", "none"),
    ("OMPI_MCA_smsc", "^cma"),
];

/// The warning that each rank gets a user namespace of its own.
#[derive(Debug, thiserror::Error)]
#[error("the ranks on a node cannot share their namespaces, so MPI between them may fail: {0}")]
pub struct RanksApart(pub Reason);

/// What keeps the ranks apart.
#[derive(Debug, thiserror::Error)]
pub enum Reason {
    #[error("the runtime has no --sharens")]
    RuntimeCannot,
    #[error("the runtime cannot write to {}: {error}", directory.display())]
    SettingsUnwritable {
        directory: PathBuf,
        error: io::Error,
    },
    #[error("cannot prepare {}: {error}", roster.display())]
    RosterUnusable { roster: PathBuf, error: io::Error },
    #[error("another program stands between the launcher and rmod")]
    Wrapped,
    #[error("they differ in their images, binds or options")]
    ContainersDiffer,
    #[error("the runtime's options ask for a container that is closed off")]
    ClosedOff,
    #[error("APPTAINER_SHARENS turns that off")]
    Declined,
}

impl Cause for RanksApart {
    fn hint(&self) -> Option<String> {
        let settings = WITHOUT_DIRECT_COPIES.map(|(name, value)| format!("{name}='{value}'"));
        let export = format!("export {}", settings.join(" "));
        Some(match self.0 {
            Reason::RuntimeCannot => format!("use Apptainer 1.3 or later, or {export}"),
            Reason::SettingsUnwritable { .. } => {
                "set APPTAINER_CONFIGDIR to a directory that you can write to".to_owned()
            }
            Reason::Declined => format!("unset it, or {export}"),
            Reason::Wrapped => format!("start rmod with `exec` in your script, or {export}"),
            Reason::RosterUnusable { .. } | Reason::ContainersDiffer | Reason::ClosedOff => export,
        })
    }
}

/// The refusal of a launch that would hang.
#[derive(Debug, thiserror::Error)]
#[error("--sharens would wait for ever: {0}")]
pub struct WouldHang(pub Reason);

impl Cause for WouldHang {
    fn hint(&self) -> Option<String> {
        Some("set APPTAINER_CONFIGDIR to a directory that you can write to".to_owned())
    }
}
