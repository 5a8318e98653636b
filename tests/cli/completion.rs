//! Tab completion, typed into the real shells under tmux.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::support::{Site, program};

/// What is typed before the Tab, and the line that it must give.
const CASES: [(&str, &str); 14] = [
    ("module spid", "module spider"),
    ("rmod load --dry", "rmod load --dry-run"),
    ("module -q load Tens", "module -q load TensorFlow"),
    ("module show TensorFlow/1", "module show TensorFlow/1.15"),
    ("module unload ", "module unload zlib/1.2"),
    ("module swap zlib zlib/1.3", "module swap zlib zlib/1.3-new"),
    ("ml Tens", "ml TensorFlow"),
    ("module load tens", "module load TensorFlow"),
    ("module load tensorflow/2", "module load TensorFlow/2.4"),
    ("module unload ZL", "module unload zlib/1.2"),
    ("module load pyto", "module load PyTorch"),
    ("ml -z", "ml -zlib/1.2"),
    ("rmod check nig", "rmod check night.sh"),
    ("rmod index bu", "rmod index build"),
];

/// This is not a test of speed, so a shell gets far longer than it needs.
const PATIENCE: Duration = Duration::from_secs(60);

#[test]
fn bash_completes() {
    assert_completes("bash", "--norc", r#"eval "$(rmod init bash)""#);
}

#[test]
fn bash_keeps_a_word_whose_candidates_differ_in_case() {
    let Some(terminal) = Terminal::start(site(), "bash", "--norc") else {
        return;
    };
    terminal.type_text(r#"eval "$(rmod init bash)"; printf 'is %s\n' ready"#);
    terminal.press(&["Enter"]);
    terminal.wait_for("is ready");
    terminal.type_text("module load pyt");
    terminal.press(&["Tab", "C-a", "%", "C-e"]);
    terminal.wait_for("%module load pyt");
}

#[test]
fn zsh_completes_with_and_without_compinit() {
    let init = r#"eval "$(rmod init zsh)""#;
    let compinit = "autoload compinit; compinit -u";
    assert_completes("zsh", "-f", &format!("{compinit}; {init}"));
    assert_completes("zsh", "-f", &format!("{init}; {compinit}"));
    assert_completes("zsh", "-f", init);
}

#[test]
fn fish_completes() {
    let init = "set fish_autosuggestion_enabled 0; rmod init fish | source";
    assert_completes("fish", "", init);
}

/// Starts a shell with these options, types `init`, and then tries each of the cases.
fn assert_completes(shell: &str, options: &str, init: &str) {
    let Some(terminal) = Terminal::start(site(), shell, options) else {
        return;
    };
    let set_up = format!(r"{init}; module load zlib/1.2; printf 'is %s\n' ready");
    terminal.type_text(&set_up);
    terminal.press(&["Enter"]);
    terminal.wait_for("is ready");

    for (typed, completed) in CASES {
        terminal.type_text(typed);
        // A mark at the start tells the line itself from a suggestion or a menu.
        terminal.press(&["Tab", "C-a", "%", "C-e"]);
        terminal.wait_for(&format!("%{completed}"));
        terminal.press(&["C-u", "C-l"]);
    }
}

fn site() -> Site {
    let site = Site::new(&[
        ("TensorFlow/1.15.yaml", ""),
        ("TensorFlow/2.4.yaml", ""),
        ("PyTorch/2.yaml", ""),
        ("Python/3.yaml", ""),
        ("zlib/1.2.yaml", ""),
        ("zlib/1.3-new.yaml", ""),
    ]);
    site.write("home/night.sh", "");
    // Without this, fish spends its first start on reading every man page.
    site.write("home/.local/share/fish/generated_completions/none", "");
    site
}

/// A shell in a tmux server of its own, which ends when this is dropped.
struct Terminal {
    site: Site,
    tmux: PathBuf,
}

impl Terminal {
    fn start(site: Site, shell: &str, options: &str) -> Option<Self> {
        let tmux = program("tmux")?;
        let command = format!("exec {} {options}", program(shell)?.display());
        let terminal = Terminal { site, tmux };
        terminal.run_tmux(&["new-session", "-d", "-x", "200", &command]);
        Some(terminal)
    }

    fn type_text(&self, text: &str) {
        self.run_tmux(&["send-keys", "-l", text]);
    }

    fn press(&self, keys: &[&str]) {
        self.run_tmux(&[&["send-keys"], keys].concat());
    }

    #[track_caller]
    fn wait_for(&self, text: &str) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let screen = self.run_tmux(&["capture-pane", "-p"]);
            if screen.contains(text) {
                return;
            }
            let screen = screen.trim_end();
            assert!(Instant::now() < deadline, "no {text:?} in:\n{screen}");
            std::thread::sleep(Duration::from_millis(25));
        }
    }

    fn run_tmux(&self, arguments: &[&str]) -> String {
        let mut command = self.site.command(&self.tmux);
        command.arg("-S").arg(self.site.path("socket"));
        self.site.text(command.args(arguments).output().unwrap())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.run_tmux(&["kill-server"]);
    }
}
