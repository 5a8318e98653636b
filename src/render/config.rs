//! The table of the settings in force.

use super::json::plain_text;
use super::page::{FAINT, PLAIN, Page, Render, STRONG};
use crate::ops::config::ConfigReport;

/// The report's keys, in the order in which they are shown.
const KEYS: &[&str] = &[
    "dialect",
    "modulepath",
    "default_modules",
    "strict",
    "fit",
    "quiet",
    "read_ahead",
    "tclsh",
    "cache_dir",
    "shared_index",
    "container_runtime",
    "container_runtime_module",
    "container_keep_variables",
    "image_store",
    "shared_images",
    "labels",
    "usage_log",
    "trial",
    "lmod_release",
    "rule_files",
    "package_path",
    "hooks_called",
    "hooks_not_called",
    "site_code",
    "lmod_build",
    "modules_etc",
];

impl Render for ConfigReport {
    fn render(&self, page: &mut Page) {
        let values = serde_json::to_value(self).expect("a report's keys are all text");
        for &key in KEYS {
            let value = plain_text(&values[key]);
            page.put(STRONG, &format!("{key:17} "));
            page.line(PLAIN, if value.is_empty() { "-" } else { &value });
            if let Some(origin) = self.origins.get(key) {
                page.line(FAINT, &format!("  from {origin}"));
            }
        }
    }
}
