//! Facts about the node and the user, asked without the name-service calls that crash a static binary.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

/// Where the system's own programs are, whatever modules have done to PATH.
pub const SYSTEM_PATH: &str = "/usr/bin:/bin:/usr/local/bin:/usr/sbin:/sbin";

const NVIDIA_VERSION_FILES: [&str; 2] =
    ["/sys/module/nvidia/version", "/proc/driver/nvidia/version"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gpu {
    Nvidia,
    Amd,
}

impl Gpu {
    pub fn is_present(self) -> bool {
        let signs: &[&str] = match self {
            Gpu::Nvidia => &NVIDIA_VERSION_FILES,
            Gpu::Amd => &["/dev/kfd"],
        };
        signs.iter().any(|sign| Path::new(sign).exists())
    }

    pub fn vendor(self) -> &'static str {
        match self {
            Gpu::Nvidia => "NVIDIA",
            Gpu::Amd => "AMD",
        }
    }
}

/// The version of the NVIDIA driver that the kernel has loaded.
pub fn nvidia_driver() -> Option<String> {
    let text = NVIDIA_VERSION_FILES
        .iter()
        .find_map(|file| std::fs::read_to_string(file).ok())?;
    let is_version =
        |word: &&str| word.contains('.') && word.split('.').all(|part| part.parse::<u32>().is_ok());
    text.split_whitespace().find(is_version).map(String::from)
}

/// One of the bit masks that the kernel shows for this process, such as `CapEff`.
pub fn own_mask(name: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let digits = status
        .lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    u64::from_str_radix(digits.trim(), 16).ok()
}

/// Whether this process has the group, which is what opens the group's files.
pub fn in_group(name: &str) -> bool {
    let entry = system_says("getent", &["group", "--", name]);
    let Some(wanted) = entry.and_then(|entry| entry.split(':').nth(2)?.parse::<u32>().ok()) else {
        return false;
    };
    let others = rustix::process::getgroups().unwrap_or_default();
    others
        .into_iter()
        .chain([rustix::process::getegid()])
        .any(|group| group.as_raw() == wanted)
}

pub fn user_name() -> String {
    static NAME: OnceLock<String> = OnceLock::new();
    NAME.get_or_init(|| system_says("id", &["-un"]).unwrap_or_default())
        .clone()
}

/// Joined by spaces.
pub fn group_names() -> String {
    system_says("id", &["-Gn"]).unwrap_or_default()
}

/// The local time when it was first asked for, in a form that sorts: `2030-01-31T09:00`.
pub fn now() -> String {
    static NOW: OnceLock<String> = OnceLock::new();
    NOW.get_or_init(|| system_says("date", &["+%Y-%m-%dT%H:%M"]).unwrap_or_default())
        .clone()
}

pub fn universal_time() -> String {
    system_says("date", &["-u", "+%Y-%m-%dT%H:%M:%SZ"]).unwrap_or_default()
}

fn system_says(program: &str, arguments: &[&str]) -> Option<String> {
    let mut command = Command::new(program);
    let output = command
        .args(arguments)
        .env_clear()
        .env("PATH", SYSTEM_PATH)
        .stderr(Stdio::null())
        .output()
        .ok()?;
    output.status.success().then(|| {
        String::from_utf8_lossy(&output.stdout)
            .trim_end()
            .to_owned()
    })
}
