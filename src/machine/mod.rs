//! Facts about the node that rmod runs on: its GPUs, its clock, and the user.

mod clock;
mod gpu;
mod user;

pub use clock::{local_time, local_time_of, now, universal_time};
pub use gpu::{Gpu, nvidia_driver};
pub use user::User;

/// Where the system's own programs are, whatever modules have done to PATH.
pub const SYSTEM_PATH: &str = "/usr/bin:/bin:/usr/local/bin:/usr/sbin:/sbin";

/// One of the bit masks that the kernel shows for this process, such as `CapEff`.
pub fn own_mask(name: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mut fields = status.lines().filter_map(|line| line.split_once(':'));
    let (_, digits) = fields.find(|(field, _)| *field == name)?;
    u64::from_str_radix(digits.trim(), 16).ok()
}
