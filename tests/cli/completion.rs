//! Tab completion, typed into the real shells under tmux.

use std::time::Duration;

use crate::support::{Site, program};

/// What is typed before the Tab, and the line that it must give.
const CASES: [(&str, &str); 10] = [
    ("module spid", "module spider"),
    ("rmod load --dry", "rmod load --dry-run"),
    ("module -q load Tens", "module -q load TensorFlow"),
    ("module show TensorFlow/1", "module show TensorFlow/1.15"),
    ("module unload ", "module unload zlib/1.2"),
    ("module swap zlib zlib/1.3", "module swap zlib zlib/1.3-new"),
    ("ml Tens", "ml TensorFlow"),
    ("ml -z", "ml -zlib/1.2"),
    ("rmod check nig", "rmod check night.sh"),
    ("rmod index bu", "rmod index build"),
];

fn type_into(shell: &str, options: &str, init: &str) {
    let (Some(tmux), Some(shell)) = (program("tmux"), program(shell)) else {
        return;
    };
    let site = Site::new(&[
        ("TensorFlow/1.15.yaml", ""),
        ("TensorFlow/2.4.yaml", ""),
        ("zlib/1.2.yaml", ""),
        ("zlib/1.3-new.yaml", ""),
    ]);
    site.write("home/.local/share/fish/generated_completions/none", "");
    site.write("home/night.sh", "");
    let tmux = |arguments: &[&str]| {
        site.text(
            site.command(&tmux)
                .arg("-S")
                .arg(site.path("socket"))
                .args(arguments)
                .output()
                .unwrap(),
        )
    };
    // The shell is given as long as it needs: this is not a test of speed.
    let shows = |wanted: &str| {
        let has_line = || {
            tmux(&["capture-pane", "-p"])
                .lines()
                .any(|line| line.contains(wanted))
        };
        (0..1200).any(|_| {
            has_line() || {
                std::thread::sleep(Duration::from_millis(25));
                false
            }
        })
    };
    tmux(&[
        "new-session",
        "-d",
        "-x",
        "200",
        &format!("exec {} {options}", shell.display()),
    ]);
    tmux(&[
        "send-keys",
        &format!("{init}; module load zlib/1.2; printf 'is %s\\n' ready"),
        "Enter",
    ]);
    let mut failure = (!shows("is ready")).then_some("is ready");
    for (typed, expected) in CASES {
        tmux(&["send-keys", "-l", typed]);
        // The mark shows that the line itself was completed, and not just a suggestion or a menu.
        tmux(&["send-keys", "Tab", "C-a", "%", "C-e"]);
        failure = failure.or_else(|| (!shows(&format!("%{expected}"))).then_some(expected));
        if failure.is_some() {
            break;
        }
        tmux(&["send-keys", "C-u", "C-l"]);
    }
    let screen = tmux(&["capture-pane", "-p"]);
    tmux(&["kill-server"]);
    assert!(
        failure.is_none(),
        "no {failure:?} in:\n{}",
        screen.trim_end()
    );
}

#[test]
fn bash_completes() {
    type_into("bash", "--norc", "eval \"$(rmod init bash)\"");
}

#[test]
fn zsh_completes_with_and_without_compinit() {
    type_into(
        "zsh",
        "-f",
        "autoload compinit; compinit -u; eval \"$(rmod init zsh)\"",
    );
    type_into(
        "zsh",
        "-f",
        "eval \"$(rmod init zsh)\"; autoload compinit; compinit -u",
    );
    type_into("zsh", "-f", "eval \"$(rmod init zsh)\"");
}

#[test]
fn fish_completes() {
    type_into(
        "fish",
        "",
        "set fish_autosuggestion_enabled 0; rmod init fish | source",
    );
}
