//! The real Lmod and Environment Modules, which rmod is compared with.

use std::path::PathBuf;

use super::checkout;

/// One of the two older module tools.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Peer {
    Lmod,
    Modules,
}

impl Peer {
    /// The program behind the tool's `module` function. It is the one that `.ci/install` fetches,
    /// unless `PEER_LMOD` or `PEER_MODULES` names another.
    pub fn program(self) -> PathBuf {
        let (variable, installed) = match self {
            Peer::Lmod => ("PEER_LMOD", "target/peers/lmod/lmod/lmod/libexec/lmod"),
            Peer::Modules => ("PEER_MODULES", "target/peers/modules/libexec/modulecmd.tcl"),
        };
        std::env::var_os(variable).map_or_else(|| checkout(installed), PathBuf::from)
    }

    /// The value of the `dialect` setting that makes rmod behave as this tool.
    pub fn dialect(self) -> &'static str {
        match self {
            Peer::Lmod => "lmod",
            Peer::Modules => "modules",
        }
    }
}
