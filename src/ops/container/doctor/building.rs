//! The checks of what a pull or a build needs: the squashfs tools, and a way to act as root.

use std::fs;
use std::path::PathBuf;

use super::finding::{Finding, Installation, Status};
use crate::container::{Abilities, Runtime};
use crate::machine::{SYSTEM_PATH, User};

/// A runtime, and what it brings with it.
pub struct Builder<'a> {
    pub runtime: &'a Runtime,
    pub abilities: &'a Abilities,
    pub installation: Installation,
}

impl Builder<'_> {
    /// Images that exist can be run without these tools, so their absence is only a warning.
    pub fn check_squashfs_tools(&self) -> Finding {
        const CHECK: &str = "squashfs tools";
        let mut paths = Vec::new();
        for (tool, purpose) in [
            ("mksquashfs", "pulled or built"),
            ("unsquashfs", "unpacked"),
        ] {
            let Some(path) = self.find(tool) else {
                let found = format!("{tool} is missing, so no image file can be {purpose}");
                let fix = "put its directory on PATH, or ask an administrator for squashfs-tools";
                return Finding::new(CHECK, found).needing(Status::Warning, fix);
            };
            paths.push(path.display().to_string());
        }
        Finding::new(CHECK, paths.join(", "))
    }

    /// Whether the user can build from a definition file.
    pub fn check_fakeroot(&self, user: &User) -> Finding {
        const CHECK: &str = "fakeroot";
        let warning = |found, fix| Finding::new(CHECK, found).needing(Status::Warning, fix);
        if rustix::process::geteuid().is_root() {
            return Finding::new(CHECK, "root needs none");
        }
        if self.has_ranges(user) {
            let can_map = ["newuidmap", "newgidmap"].map(|tool| self.find(tool).is_some());
            if self.installation == Installation::Unprivileged && can_map.contains(&false) {
                let found = "you have ranges of ids, but newuidmap or newgidmap is missing";
                return warning(found, "ask an administrator for the uidmap package");
            }
            return Finding::new(CHECK, "you have ranges of user and group ids");
        }
        if !self.abilities.fakes_root_without_range {
            return warning(
                "you have no range of ids, so definition files cannot be built",
                "ask an administrator for a range in /etc/subuid and /etc/subgid",
            );
        }
        match self.find("fakeroot") {
            Some(path) => Finding::new(
                CHECK,
                format!("no range of ids, so {} stands in", path.display()),
            ),
            None => warning(
                "no range of ids and no fakeroot program, so many packages will not install",
                "ask an administrator for fakeroot, or for a range in /etc/subuid and /etc/subgid",
            ),
        }
    }

    /// A site may keep the ranges in a directory service, which only `getsubids` can ask.
    fn has_ranges(&self, user: &User) -> bool {
        let id = rustix::process::getuid().as_raw().to_string();
        let lists_user = |file| {
            let text = fs::read_to_string(file).unwrap_or_default();
            let mut owners = text.lines().filter_map(|line| line.split_once(':'));
            owners.any(|(owner, _)| owner == id || owner == user.name())
        };
        (lists_user("/etc/subuid") && lists_user("/etc/subgid")) || user.has_subordinate_ids()
    }

    /// Looks for a program where the runtime does.
    fn find(&self, program: &str) -> Option<PathBuf> {
        let mut directories = self.abilities.helper_directories.clone();
        directories.extend(
            self.runtime
                .env
                .path("PATH")
                .into_iter()
                .flat_map(std::env::split_paths),
        );
        directories.extend(std::env::split_paths(SYSTEM_PATH));
        let mut candidates = directories.iter().map(|directory| directory.join(program));
        candidates.find_map(|candidate| which::which(candidate).ok())
    }
}
