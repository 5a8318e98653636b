//! A throw-away home and module tree, and shells that run in them.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

pub const RMOD: &str = env!("CARGO_BIN_EXE_rmod");

/// `fails` prints what a command said, and checks that it failed with status 1 and changed nothing.
const BASH_PRELUDE: &str = r#"
eval "$(rmod init bash)"
show() { local name; for name; do echo "$name=${!name-<unset>}"; done; }
loaded() { echo "[${LOADEDMODULES-}]"; }
snapshot() { /usr/bin/env -0 | /usr/bin/sort -z | /usr/bin/tr '\0' '\n' | /usr/bin/grep -av '^_='; alias; declare -f; }
fails() {
  local before; before=$(snapshot)
  "$@" 2>&1; local status=$?
  [ $status = 1 ] || echo "status $status from $*"
  [ "$before" = "$(snapshot)" ] || echo "$* changed the shell"
}
"#;

/// A program's path; or `None`, having said that the test is skipped. In CI nothing may be missing.
pub fn program(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    let found = which::which_in(&name, Some("/usr/bin:/bin:/usr/local/bin:/usr/sbin"), "/")
        .or_else(|_| which::which(&name));
    found
        .ok()
        .or_else(|| skip(&format!("{} is missing", name.as_ref().display())))
}

pub fn skip<T>(why: &str) -> Option<T> {
    assert!(std::env::var_os("CI").is_none(), "{why}");
    // Straight to the stream: the test runner hides what `eprintln!` says in a test that passes.
    let _ = writeln!(
        std::io::stderr(),
        "SKIPPED {}: {why}",
        std::thread::current().name().unwrap_or("a test")
    );
    None
}

pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Site {
    folder: tempfile::TempDir,
    /// The words before `bash`, and the code before a script.
    wrapper: Vec<OsString>,
    prelude: String,
}

impl Site {
    /// Files are named under the tree, which is on MODULEPATH and in `$TREE`.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let site = Site {
            folder: tempfile::tempdir().unwrap(),
            wrapper: Vec::new(),
            prelude: BASH_PRELUDE.into(),
        };
        ["home", "bin", "tree"]
            .iter()
            .for_each(|name| std::fs::create_dir(site.path(name)).unwrap());
        std::os::unix::fs::symlink(RMOD, site.path("bin/rmod")).unwrap();
        files
            .iter()
            .for_each(|(name, text)| site.write(&format!("tree/{name}"), text));
        site
    }

    /// Its scripts run under `tests/rigs/node`, as `root` or `user`, beside the rigs that `services` names.
    pub fn on_node(self, who: &str, services: &str) -> Self {
        let node = checkout("tests/rigs/node").into();
        Site {
            wrapper: vec![format!("SERVICES={services}").into(), node, who.into()],
            ..self
        }
    }

    pub fn with_prelude(self, code: &str) -> Self {
        Site {
            prelude: self.prelude + code,
            ..self
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .current_dir(self.path("home"))
            .stdin(Stdio::null());
        command
            .env(
                "PATH",
                format!("{}:/usr/bin:/bin", self.path("bin").display()),
            )
            .env("LANG", "C.UTF-8");
        command
            .env("HOME", self.path("home"))
            .env("TREE", self.path("tree"))
            .env("MODULEPATH", self.path("tree"));
        command
    }

    pub fn script(&self, shell: &Path, text: &str) -> Command {
        self.write("script", text);
        let mut command = self.command(shell);
        command.arg(self.path("script"));
        command
    }

    /// The stdout of a bash script that has `module`, with this site's folder written as `~`.
    pub fn bash(&self, script: &str) -> String {
        self.write("script", [&self.prelude, script].concat());
        self.text(
            self.command("env")
                .args(&self.wrapper)
                .arg("bash")
                .arg(self.path("script"))
                .output()
                .unwrap(),
        )
    }

    /// One value of the JSON that a bash script prints.
    pub fn json_at(&self, script: &str, pointer: &str) -> serde_json::Value {
        self.bash(script)
            .parse::<serde_json::Value>()
            .unwrap()
            .pointer(pointer)
            .unwrap()
            .clone()
    }

    pub fn text(&self, output: Output) -> String {
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(!stderr.contains("panicked"), "{stderr}");
        #[allow(clippy::print_stderr)]
        {
            eprint!("{stderr}");
        }
        String::from_utf8_lossy(&output.stdout).replace(self.folder.path().to_str().unwrap(), "~")
    }

    /// Runs a transcript: lines that start with `$ ` are bash, and the others are what it prints.
    #[track_caller]
    pub fn check(&self, transcript: &str) {
        let transcript = textwrap::dedent(transcript);
        let lines = || transcript.trim().lines();
        let echoed = |line: &str| {
            format!(
                "status=$?; echo '$ {}'; (exit $status); {line}\n",
                line.replace('\'', r"'\''")
            )
        };
        let got = self.bash(
            &lines()
                .filter_map(|line| line.strip_prefix("$ "))
                .map(echoed)
                .collect::<String>(),
        );
        assert_same_lines(transcript.trim(), got.trim());
    }
}

#[track_caller]
pub fn assert_same_lines(expected: &str, got: &str) {
    let [expected, got] = [expected, got].map(|text| text.lines().collect::<Vec<_>>());
    let difference = similar::capture_diff_slices(similar::Algorithm::Myers, &expected, &got);
    let changes = difference
        .iter()
        .flat_map(|op| op.iter_changes(&expected, &got));
    assert!(
        expected == got,
        "\n{}",
        changes
            .map(|change| format!("{} {}\n", change.tag(), change.value()))
            .collect::<String>()
    );
}
