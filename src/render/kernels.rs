//! The listing of `kernel --list`.

use super::page::{HEADING, PLAIN, Page, Render};
use crate::ops::kernel::KernelList;

impl Render for KernelList {
    fn render(&self, page: &mut Page) {
        if self.kernels.is_empty() {
            page.line(PLAIN, "No kernels");
            return;
        }
        page.line(HEADING, "Kernels:");
        for kernel in &self.kernels {
            let modules = kernel.modules.join(" ");
            page.line(PLAIN, &format!("  {}: {modules}", kernel.name));
        }
    }

    fn render_terse(&self, page: &mut Page) {
        for kernel in &self.kernels {
            page.line(PLAIN, &kernel.name);
        }
    }
}
