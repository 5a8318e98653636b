//! The time on this node.

use std::time::SystemTime;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

/// The date and time in the node's own time zone.
///
/// `TZ` is ignored, so that neither a user nor a module can move the day on which a rule starts.
pub fn local_time() -> DateTime {
    local_time_of(SystemTime::now())
}

/// A moment in the node's own time zone.
pub fn local_time_of(moment: SystemTime) -> DateTime {
    let zone_file = std::fs::read("/etc/localtime").unwrap_or_default();
    let zone = TimeZone::tzif("localtime", &zone_file).unwrap_or(TimeZone::UTC);
    zone.to_datetime(moment.try_into().unwrap_or_default())
}

/// The local time to the minute, in a form that sorts: `2030-01-31T09:00`.
pub fn now() -> String {
    let time = local_time();
    format!("{}T{:02}:{:02}", time.date(), time.hour(), time.minute())
}

/// The time in UTC to the second: `2030-01-31T09:00:00Z`.
pub fn universal_time() -> String {
    format!("{:.0}", Timestamp::now())
}
