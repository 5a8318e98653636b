//! A throw-away home and module tree, and the shells that run in them.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use super::{RMOD, checkout, session};

/// A temporary directory that holds `home`, `tree` and `bin`.
///
/// `home` is both the home directory and the working directory. `tree` is on MODULEPATH, and
/// `$TREE` names it. `bin` holds rmod, and is first on PATH.
pub struct Site {
    root: tempfile::TempDir,
    /// The arguments of `env` that come before `bash`.
    wrapper: Vec<OsString>,
    /// The code that runs before each bash script.
    prelude: String,
}

impl Site {
    /// Makes a site whose tree holds these files, each given as its name and its text.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let site = Site {
            root: tempfile::tempdir().unwrap(),
            wrapper: Vec::new(),
            prelude: include_str!("prelude.bash").to_owned(),
        };
        for directory in ["home", "bin", "tree"] {
            fs::create_dir(site.path(directory)).unwrap();
        }
        std::os::unix::fs::symlink(RMOD, site.path("bin/rmod")).unwrap();
        for (name, text) in files {
            site.write(&format!("tree/{name}"), text);
        }
        site
    }

    /// Makes bash scripts run under `tests/rigs/node`. `account` is `root` or `user`, and
    /// `services` names the other rigs to start there, with spaces between them.
    pub fn on_node(mut self, account: &str, services: &str) -> Self {
        self.wrapper = vec![
            format!("SERVICES={services}").into(),
            checkout("tests/rigs/node").into(),
            account.into(),
        ];
        self
    }

    /// Adds to the code that runs before each bash script.
    pub fn with_prelude(mut self, code: &str) -> Self {
        self.prelude += code;
        self
    }

    /// The absolute path of a file of the site, such as `tree/a/1.yaml`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// Writes a file of the site, and makes the directories above it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// A command that runs in the site's home, and inherits no variable from the test.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let search_path = format!("{}:/usr/bin:/bin", self.path("bin").display());
        let mut command = Command::new(program);
        command
            .current_dir(self.path("home"))
            .stdin(Stdio::null())
            .env_clear()
            .env("PATH", search_path)
            .env("LANG", "C.UTF-8")
            .env("HOME", self.path("home"))
            .env("TREE", self.path("tree"))
            .env("MODULEPATH", self.path("tree"));
        command
    }

    /// A command that has an interpreter run a script, with no prelude.
    pub fn script(&self, interpreter: &Path, text: &str) -> Command {
        self.write("script", text);
        let mut command = self.command(interpreter);
        command.arg(self.path("script"));
        command
    }

    /// Runs a script in a bash that has `module` and the functions of `prelude.bash`.
    pub fn run_bash(&self, script: &str) -> Output {
        self.write("script", [&self.prelude, script].concat());
        let mut command = self.command("env");
        command.args(&self.wrapper);
        command.arg("bash").arg(self.path("script"));
        command.output().unwrap()
    }

    /// What a script prints under [`Site::run_bash`], as [`Site::text`] gives it.
    pub fn bash(&self, script: &str) -> String {
        self.text(self.run_bash(script))
    }

    /// The stdout of a command that did not panic, with the site's directory written as `~`.
    /// Its stderr shows if the test fails.
    #[allow(clippy::print_stderr)]
    pub fn text(&self, output: Output) -> String {
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(!stderr.contains("panicked"), "{stderr}");
        eprint!("{stderr}");
        self.abbreviate(&output.stdout)
    }

    /// Output as text, with the site's directory written as `~`.
    pub fn abbreviate(&self, output: &[u8]) -> String {
        let root = self.root.path().to_str().unwrap();
        String::from_utf8_lossy(output).replace(root, "~")
    }

    /// Runs a [`session`] that a test has built. One that is fixed belongs in `tests/transcripts`.
    #[track_caller]
    pub fn check(&self, session: &str) {
        let expected = textwrap::dedent(session);
        let printed = self.bash(&session::script(expected.trim()));
        session::assert_same_lines(expected.trim(), printed.trim());
    }
}
