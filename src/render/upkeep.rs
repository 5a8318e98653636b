//! The reports of `tree --reverse`, `site diff` and `site usage`.

use std::collections::BTreeSet;

use super::page::{FAINT, PLAIN, Page, Render, STRONG};
use crate::ops::upkeep::dependents::DependentsReport;
use crate::ops::upkeep::diff::{Changed, DiffReport, Moved};
use crate::ops::upkeep::graph::Build;
use crate::ops::upkeep::usage::{UnusedReport, UsageReport};

impl Render for DependentsReport {
    fn render(&self, page: &mut Page) {
        let roots = self.roots.join(" or ");
        if self.modules.is_empty() {
            page.line(PLAIN, &format!("Nothing needs {roots}"));
        }
        let (direct, indirect): (Vec<_>, Vec<_>) =
            self.modules.iter().partition(|module| module.direct);
        let title = format!("These need {roots}:");
        section(page, &title, &direct, |page, module| {
            row(page, &module.build, "");
        });
        let title = "These need it indirectly:";
        section(page, title, &indirect, |page, module| {
            row(page, &module.build, &format!(": needs {}", module.needs));
        });
    }

    fn render_terse(&self, page: &mut Page) {
        names(page, self.modules.iter().map(|module| &module.build));
    }
}

impl Render for DiffReport {
    fn render(&self, page: &mut Page) {
        let plain = |page: &mut Page, build: &Build| row(page, build, "");
        section(page, "Added:", &self.added, plain);
        section(page, "Removed:", &self.removed, plain);
        section(page, "The default moves:", &self.defaults, moved);
        section(page, "The alias changes:", &self.aliases, moved);
        section(page, "Changed:", &self.changed, changed);
        section(page, "Broken:", &self.broken, |page, broken| {
            row(page, &broken.build, &format!(": {}", broken.reason));
        });
    }

    fn render_terse(&self, page: &mut Page) {
        names(page, self.modules());
    }
}

impl Render for UsageReport {
    fn render(&self, page: &mut Page) {
        if self.modules.is_empty() {
            page.line(PLAIN, "No loads are recorded");
            return;
        }
        let heading = "   Loads     Asked  Pulled in   Users  Last used   Module";
        page.line(STRONG, heading);
        for usage in &self.modules {
            let counts = format!(
                "{:>8}  {:>8}  {:>9}  {:>6}",
                usage.loads, usage.asked, usage.pulled_in, usage.users
            );
            let line = format!("{counts}  {:.10}  {}", usage.last_used, usage.module);
            page.line(PLAIN, &line);
        }
    }

    fn render_terse(&self, page: &mut Page) {
        for usage in &self.modules {
            page.line(PLAIN, &usage.module);
        }
    }
}

impl Render for UnusedReport {
    fn render(&self, page: &mut Page) {
        if self.unused.is_empty() {
            page.line(PLAIN, "No module is unused");
        }
        section(page, "Unused:", &self.unused, |page, unused| {
            row(page, &unused.build, "");
        });
    }

    fn render_terse(&self, page: &mut Page) {
        names(page, self.unused.iter().map(|unused| &unused.build));
    }
}

/// A heading and its items, or nothing if there are none.
fn section<T>(page: &mut Page, title: &str, items: &[T], put: impl Fn(&mut Page, &T)) {
    if !items.is_empty() {
        page.section(STRONG, title);
    }
    for item in items {
        put(page, item);
    }
}

fn row(page: &mut Page, build: &Build, remark: &str) {
    page.put(PLAIN, &format!("  {}", build.module));
    if !build.route.is_empty() {
        page.put(FAINT, &format!(" (behind {})", build.route.join(" ")));
    }
    page.line(PLAIN, remark);
}

fn moved(page: &mut Page, moved: &Moved) {
    let old = moved.old.as_deref().unwrap_or("nothing");
    let new = moved.new.as_deref().unwrap_or("nothing");
    row(page, &moved.build, &format!(": {old} -> {new}"));
}

fn changed(page: &mut Page, changed: &Changed) {
    row(page, &changed.build, "");
    if changed.old.is_empty() && changed.new.is_empty() {
        page.line(PLAIN, "    the text differs, and cannot be evaluated");
    }
    for (sign, calls) in [('-', &changed.old), ('+', &changed.new)] {
        for call in calls {
            page.line(PLAIN, &format!("    {sign} {call}"));
        }
    }
}

/// Each name once, however many builds it has.
fn names<'a>(page: &mut Page, builds: impl Iterator<Item = &'a Build>) {
    let names: BTreeSet<&String> = builds.map(|build| &build.module).collect();
    for name in names {
        page.line(PLAIN, name);
    }
}
