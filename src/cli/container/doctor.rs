//! `container doctor`: what containers need of this node, each fault with its fix.

use std::fs;
use std::path::Path;

use rustix::fs::{Access, access, statvfs};
use serde::Serialize;

use super::size_text;
use super::target::Bench;
use crate::cli::layout::{PLAIN, STRONG};
use crate::container::{Runtime, cuda};
use crate::diagnostic::{Diagnostic, Result};
use crate::machine::{self, Gpu};

/// A deep-learning image takes some 5 GB as a file, and twice that unpacked.
const ROOM_WANTED: u64 = 15_000_000_000;
const CAP_SYS_RESOURCE: u32 = 24;
/// Each of the kernel's settings, the value with which it stops user namespaces, and one with which it does not.
const NAMESPACE_SETTINGS: [(&str, &str, &str); 3] = [
    ("user.max_user_namespaces", "0", "15000"),
    ("kernel.unprivileged_userns_clone", "0", "1"),
    ("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
];

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    Warning,
    Fault,
}

#[derive(Serialize)]
struct Finding {
    check: &'static str,
    status: Status,
    found: String,
    fix: Option<String>,
}

fn ok(check: &'static str, found: impl Into<String>) -> Finding {
    Finding {
        check,
        status: Status::Ok,
        found: found.into(),
        fix: None,
    }
}

impl Finding {
    fn but(self, status: Status, fix: impl Into<String>) -> Self {
        Finding {
            status,
            fix: Some(fix.into()),
            ..self
        }
    }
}

fn failed(check: &'static str, error: &Diagnostic) -> Finding {
    ok(check, error.to_string()).but(
        Status::Fault,
        error.hint.as_deref().unwrap_or("install the runtime again"),
    )
}

pub fn run(bench: &mut Bench) -> Result<bool> {
    let (cx, runtime) = (bench.cx, bench.runtime());
    let mut findings = Vec::new();
    match &runtime {
        Ok(runtime) => {
            findings.push(ok("runtime", runtime.path.display().to_string()));
            findings.push(runtime.version().map_or_else(
                |error| failed("version", &error),
                |text| ok("version", text),
            ));
        }
        Err(error) => findings.push(failed("runtime", error)),
    }
    let runtime = runtime.as_deref().ok();
    let is_setuid = runtime.is_some_and(is_setuid);
    findings.extend([namespaces(is_setuid), fuse(runtime, is_setuid), gpu()]);
    findings.push(match bench.store() {
        Ok(store) => room("store", &store.own, "RMOD_IMAGE_STORE"),
        Err(error) => failed("store", &error),
    });
    findings.extend(
        cx.catalog
            .settings()
            .shared_images
            .as_deref()
            .map(|folder| match fs::read_dir(folder) {
                Ok(_) => ok("site's store", folder.display().to_string()),
                Err(error) => ok("site's store", format!("{}: {error}", folder.display()))
                    .but(Status::Warning, "correct the setting `shared_images`"),
            }),
    );
    let env = runtime.map_or(&*cx.catalog.env().as_ref(), |runtime| &runtime.env);
    let work = ["APPTAINER_TMPDIR", "SINGULARITY_TMPDIR", "TMPDIR"]
        .iter()
        .find_map(|name| env.path(name));
    findings.push(room(
        "work space",
        work.unwrap_or("/tmp".as_ref()),
        "APPTAINER_TMPDIR",
    ));

    let is_well = findings
        .iter()
        .all(|finding| finding.status != Status::Fault);
    if cx.options.json {
        return cx
            .console
            .json(&serde_json::json!({ "ok": is_well, "checks": findings }))
            .map(|_| is_well);
    }
    let mut page = cx.console.page();
    for Finding {
        check,
        status,
        found,
        fix,
    } in &findings
    {
        let status = format!(
            "{status:8}",
            status = ["ok", "warning", "fault"][*status as usize]
        );
        page.put(
            if fix.is_some() { STRONG } else { PLAIN },
            &format!("{status}{check:17}"),
        )
        .line(PLAIN, found);
        fix.iter()
            .for_each(|fix| _ = page.line(PLAIN, &format!("{:25}fix: {fix}", "")));
    }
    cx.console.show(page).map(|_| is_well)
}

/// A setuid installation needs neither user namespaces nor FUSE.
fn is_setuid(runtime: &Runtime) -> bool {
    let built = runtime.ask(&runtime.line("buildcfg")).unwrap_or_default();
    let folder = built
        .lines()
        .find_map(|line| line.strip_prefix("LIBEXECDIR="))
        .map(Path::new);
    let has_starter =
        |name| folder.is_some_and(|folder| folder.join(name).join("bin/starter-suid").exists());
    has_starter("apptainer") || has_starter("singularity")
}

fn namespaces(is_setuid: bool) -> Finding {
    const CHECK: &str = "user namespaces";
    if rustix::process::geteuid().is_root() {
        return match machine::own_mask("CapEff")
            .is_some_and(|mask| mask >> CAP_SYS_RESOURCE & 1 == 0)
        {
            true => ok(
                CHECK,
                "root lacks CAP_SYS_RESOURCE here, without which the runtime does not start",
            )
            .but(
                Status::Fault,
                "start rmod under `unshare -r`, or as an ordinary user",
            ),
            false => ok(CHECK, "root needs none"),
        };
    }
    let is_set_to = |setting: &str, value: &str| {
        fs::read_to_string(Path::new("/proc/sys").join(setting.replace('.', "/")))
            .is_ok_and(|now| now.trim() == value)
    };
    match NAMESPACE_SETTINGS
        .into_iter()
        .find(|(setting, stops, _)| is_set_to(setting, stops))
    {
        None => ok(CHECK, "allowed"),
        Some(_) if is_setuid => ok(CHECK, "restricted, but the runtime is setuid"),
        // An AppArmor profile may exempt the runtime.
        Some((setting, stops, allows)) => ok(CHECK, format!("restricted: {setting} is {stops}"))
            .but(
                if setting.contains("apparmor") {
                    Status::Warning
                } else {
                    Status::Fault
                },
                format!(
                    "ask an administrator for `sysctl {setting}={allows}`, or for a setuid runtime"
                ),
            ),
    }
}

fn fuse(runtime: Option<&Runtime>, is_setuid: bool) -> Finding {
    let is_unpacking = |runtime: &Runtime| runtime.env.text("APPTAINER_UNSQUASH").is_some();
    match access("/dev/fuse", Access::READ_OK | Access::WRITE_OK) {
        Ok(()) => ok("FUSE", "/dev/fuse is usable"),
        Err(_) if is_setuid => ok("FUSE", "missing, but the runtime is setuid"),
        Err(_) if runtime.is_some_and(is_unpacking) => ok("FUSE", "missing, so images are unpacked at each launch"),
        Err(error) => ok("FUSE", format!("cannot use /dev/fuse: {}", std::io::Error::from(error))).but(
            Status::Warning,
            "export APPTAINER_UNSQUASH=1 to unpack the image at each launch, or run a sandbox (`build --sandbox`)",
        ),
    }
}

fn gpu() -> Finding {
    match machine::nvidia_driver() {
        Some(driver) => match cuda::newest_for(&driver) {
            Some(cuda) => ok(
                "GPU",
                format!("NVIDIA, driver {driver}: runs images up to CUDA {cuda}"),
            ),
            None => ok("GPU", format!("NVIDIA, driver {driver}"))
                .but(Status::Warning, "ask for a newer driver"),
        },
        None if Gpu::Amd.is_present()
            && access("/dev/kfd", Access::READ_OK | Access::WRITE_OK).is_err() =>
        {
            ok("GPU", "AMD, but you may not open /dev/kfd").but(
                Status::Warning,
                "ask to join its group, `render` or `video`",
            )
        }
        None if Gpu::Amd.is_present() => ok("GPU", "AMD"),
        None => ok(
            "GPU",
            "none on this node, so none is bound; run this in a GPU job to check a driver",
        ),
    }
}

fn room(check: &'static str, folder: &Path, variable: &str) -> Finding {
    let existing = folder
        .ancestors()
        .find(|above| above.exists())
        .unwrap_or(folder);
    let fix = format!(
        "set {variable} to a folder of yours with {} free",
        size_text(ROOM_WANTED)
    );
    match access(existing, Access::WRITE_OK).and_then(|()| statvfs(existing.join("."))) {
        Ok(disk) => {
            let free = disk.f_bavail.saturating_mul(disk.f_frsize);
            let finding = ok(
                check,
                format!(
                    "{}: {} free, quotas aside",
                    folder.display(),
                    size_text(free)
                ),
            );
            if free < ROOM_WANTED {
                finding.but(Status::Warning, fix)
            } else {
                finding
            }
        }
        Err(error) => {
            ok(check, Diagnostic::io("write to", folder, error).to_string()).but(Status::Fault, fix)
        }
    }
}
