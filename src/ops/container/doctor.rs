//! `container doctor`: what containers need of this node, each fault with its fix.

mod building;
mod finding;
mod mpi;

use std::fs;
use std::io;
use std::path::Path;

use rustix::fs::{Access, access, statvfs};
use serde::Serialize;

use super::resolver::Resolver;
use super::size::Size;
use crate::container::{Abilities, Runtime, cuda};
use crate::diagnostic::Diagnostic;
use crate::env::Environment;
use crate::machine::{self, Gpu};
use crate::ops::context::Context;

use building::Builder;
use finding::Installation;
pub use finding::{Finding, Status};

/// A deep-learning image takes some 5 GB as a file, and twice that unpacked.
const ROOM_WANTED: Size = Size(15_000_000_000);
/// The bit for this capability in the kernel's masks.
const CAP_SYS_RESOURCE: u64 = 1 << 24;
const WORK_SPACE_VARIABLES: [&str; 3] = ["APPTAINER_TMPDIR", "SINGULARITY_TMPDIR", "TMPDIR"];

/// A setting of the kernel that can stop user namespaces.
struct NamespaceSetting {
    name: &'static str,
    stopping_value: &'static str,
    allowing_value: &'static str,
    status: Status,
}

const NAMESPACE_SETTINGS: [NamespaceSetting; 3] = [
    NamespaceSetting {
        name: "user.max_user_namespaces",
        stopping_value: "0",
        allowing_value: "15000",
        status: Status::Fault,
    },
    NamespaceSetting {
        name: "kernel.unprivileged_userns_clone",
        stopping_value: "0",
        allowing_value: "1",
        status: Status::Fault,
    },
    NamespaceSetting {
        name: "kernel.apparmor_restrict_unprivileged_userns",
        stopping_value: "1",
        allowing_value: "0",
        // An AppArmor profile may exempt the runtime.
        status: Status::Warning,
    },
];

/// Whether containers can run on this node.
#[derive(Serialize)]
pub struct DoctorReport {
    pub ok: bool,
    pub checks: Vec<Finding>,
}

/// Runs every check.
pub fn doctor(cx: &Context) -> DoctorReport {
    let mut resolver = Resolver::new(cx);
    let runtime = resolver.runtime();
    let mut checks = match &runtime {
        Ok(runtime) => check_runtime(runtime),
        Err(error) => vec![Finding::failed("runtime", error)],
    };
    let runtime = runtime.as_deref().ok();
    let env = runtime.map_or(&**cx.env(), |runtime| &runtime.env);
    let installation = match runtime {
        Some(runtime) if runtime.is_setuid() => Installation::Setuid,
        _ => Installation::Unprivileged,
    };

    checks.push(check_namespaces(installation));
    let abilities = runtime.map(Runtime::abilities);
    checks.push(check_fuse(installation, abilities.as_ref(), env));
    if let Some((runtime, abilities)) = runtime.zip(abilities.as_ref()) {
        let builder = Builder {
            runtime,
            abilities,
            installation,
        };
        checks.push(builder.check_squashfs_tools());
        checks.push(builder.check_fakeroot(cx.catalog().user()));
    }
    checks.push(check_gpu());
    checks.push(mpi::check_library(env, resolver.state()));
    checks.extend(runtime.map(mpi::check_ranks));
    checks.push(match resolver.store() {
        Ok(store) => check_room("store", &store.own, "RMOD_IMAGE_STORE"),
        Err(error) => Finding::failed("store", &error),
    });
    if let Some(directory) = &cx.settings().shared_images {
        checks.push(check_shared_store(directory));
    }
    let work_space = WORK_SPACE_VARIABLES.iter().find_map(|name| env.path(name));
    let work_space = work_space.unwrap_or(Path::new("/tmp"));
    checks.push(check_room("work space", work_space, "APPTAINER_TMPDIR"));

    DoctorReport {
        ok: checks.iter().all(|finding| finding.status != Status::Fault),
        checks,
    }
}

fn check_runtime(runtime: &Runtime) -> Vec<Finding> {
    let version = match runtime.version() {
        Ok(version) => Finding::new("version", version),
        Err(error) => Finding::failed("version", &error),
    };
    vec![
        Finding::new("runtime", runtime.path.display().to_string()),
        version,
    ]
}

fn check_namespaces(installation: Installation) -> Finding {
    const CHECK: &str = "user namespaces";
    if rustix::process::geteuid().is_root() {
        if machine::own_mask("CapEff").is_none_or(|mask| mask & CAP_SYS_RESOURCE != 0) {
            return Finding::new(CHECK, "root needs none");
        }
        let found = "root lacks CAP_SYS_RESOURCE here, without which the runtime does not start";
        let fix = "start rmod under `unshare -r`, or as an ordinary user";
        return Finding::new(CHECK, found).needing(Status::Fault, fix);
    }
    let Some(setting) = NAMESPACE_SETTINGS
        .iter()
        .find(|setting| setting.stops_namespaces())
    else {
        return Finding::new(CHECK, "allowed");
    };
    if installation == Installation::Setuid {
        return Finding::new(CHECK, "restricted, but the runtime is setuid");
    }
    let found = format!("restricted: {} is {}", setting.name, setting.stopping_value);
    let fix = format!(
        "ask an administrator for `sysctl {}={}`, or for a setuid runtime",
        setting.name, setting.allowing_value
    );
    Finding::new(CHECK, found).needing(setting.status, fix)
}

impl NamespaceSetting {
    fn stops_namespaces(&self) -> bool {
        let file = Path::new("/proc/sys").join(self.name.replace('.', "/"));
        fs::read_to_string(file).is_ok_and(|value| value.trim() == self.stopping_value)
    }
}

fn check_fuse(
    installation: Installation,
    abilities: Option<&Abilities>,
    env: &Environment,
) -> Finding {
    const CHECK: &str = "FUSE";
    let Err(error) = can_open("/dev/fuse") else {
        return Finding::new(CHECK, "/dev/fuse is usable");
    };
    let needs_device = abilities.is_some_and(|abilities| abilities.always_uses_fuse);
    let lacks_device = needs_device && error.kind() == io::ErrorKind::NotFound;
    if installation == Installation::Setuid && !lacks_device {
        return Finding::new(CHECK, "missing, but the runtime is setuid");
    }
    if env.text("APPTAINER_UNSQUASH").is_some() {
        return Finding::new(CHECK, "missing, so images are unpacked at each launch");
    }
    let fix = "export APPTAINER_UNSQUASH=1 to unpack the image at each launch, \
               or run a sandbox (`build --sandbox`)";
    Finding::new(CHECK, format!("cannot use /dev/fuse: {error}")).needing(Status::Warning, fix)
}

fn check_gpu() -> Finding {
    const CHECK: &str = "GPU";
    if let Some(driver) = machine::nvidia_driver() {
        let found = format!("NVIDIA, driver {driver}");
        return match cuda::newest_for(&driver) {
            Some(cuda) => Finding::new(CHECK, format!("{found}: runs images up to CUDA {cuda}")),
            None => Finding::new(CHECK, found).needing(Status::Warning, "ask for a newer driver"),
        };
    }
    if !Gpu::Amd.is_present() {
        let found = "none on this node, so none is bound; run this in a GPU job to check a driver";
        return Finding::new(CHECK, found);
    }
    if can_open("/dev/kfd").is_err() {
        let fix = "ask to join its group, `render` or `video`";
        return Finding::new(CHECK, "AMD, but you may not open /dev/kfd")
            .needing(Status::Warning, fix);
    }
    Finding::new(CHECK, "AMD")
}

fn can_open(device: &str) -> io::Result<()> {
    Ok(access(device, Access::READ_OK | Access::WRITE_OK)?)
}

fn check_shared_store(directory: &Path) -> Finding {
    const CHECK: &str = "site's store";
    match fs::read_dir(directory) {
        Ok(_) => Finding::new(CHECK, directory.display().to_string()),
        Err(error) => Finding::new(CHECK, format!("{}: {error}", directory.display()))
            .needing(Status::Warning, "correct the setting `shared_images`"),
    }
}

/// Checks that images can be written to a directory. `variable` is the one that moves it.
fn check_room(check: &'static str, directory: &Path, variable: &str) -> Finding {
    let fix = format!("set {variable} to a directory of yours with {ROOM_WANTED} free");
    let free = match free_space(directory) {
        Ok(free) => free,
        Err(error) => {
            let found = Diagnostic::io("write to", directory, error).to_string();
            return Finding::new(check, found).needing(Status::Fault, fix);
        }
    };
    let finding = Finding::new(
        check,
        format!("{}: {free} free, quotas aside", directory.display()),
    );
    if free < ROOM_WANTED {
        return finding.needing(Status::Warning, fix);
    }
    finding
}

/// The directory need not exist yet.
fn free_space(directory: &Path) -> io::Result<Size> {
    let existing = directory.ancestors().find(|above| above.exists());
    let existing = existing.unwrap_or(directory);
    access(existing, Access::WRITE_OK)?;
    // The `.` makes this fail if a file is in the way.
    let disk = statvfs(existing.join("."))?;
    Ok(Size(disk.f_bavail.saturating_mul(disk.f_frsize)))
}
