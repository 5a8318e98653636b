//! A site whose SitePackage.lua records usage, as rmod and Lmod both run it.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::Result;
use crate::subject::Subject;

/// It asks what sites' load hooks commonly ask, and writes a line for each module.
const SITE_PACKAGE: &str = r#"
local hook, FrameStk = require("Hook"), require("FrameStk")

hook.register("load", function(module)
  local is_named = FrameStk:singleton():atTop()
  local log = assert(io.open(os.getenv("USAGE_LOG"), "a"))
  log:write(module.modFullName, " ", module.fn, " ", tostring(is_named), "\n")
  log:close()
end)
"#;

/// The directory of the site's code, and of its log.
pub struct LoadHook(TempDir);

impl LoadHook {
    pub fn new() -> Result<Self> {
        let directory = tempfile::tempdir()?;
        fs::write(directory.path().join("SitePackage.lua"), SITE_PACKAGE)?;
        Ok(LoadHook(directory))
    }

    /// Makes a command run with the hook.
    pub fn add_to(&self, subject: Subject) -> Subject {
        let subject = subject.variable("LMOD_PACKAGE_PATH", self.0.path());
        subject.variable("USAGE_LOG", self.log())
    }

    /// Fails unless both commands log the same lines, and some at all.
    pub fn check(&self, own: &Subject, peer: &Subject) -> Result<()> {
        let logged = self.lines_logged(own)?;
        if logged.is_empty() || logged != self.lines_logged(peer)? {
            return Err("rmod and Lmod do not log the same lines".into());
        }
        Ok(())
    }

    fn lines_logged(&self, subject: &Subject) -> Result<String> {
        fs::write(self.log(), "")?;
        subject.run()?;
        Ok(fs::read_to_string(self.log())?)
    }

    fn log(&self) -> PathBuf {
        self.0.path().join("log")
    }
}
