//! Runs the examples of one page from top to bottom, in one interactive bash on a terminal.
//!
//! - In a `console` block, a line that starts with `$ ` is a command. The lines after it are what
//!   it must print, and `…` stands for any text.
//! - In an `sh` block, each line is a command that must succeed.
//! - A block that is marked `file=PATH` is written to that file.

use regex_lite::Regex;

use super::page::{Block, Page};
use crate::support::{Site, checkout};

/// Commands that start like this build or test rmod itself. `.ci/run` covers them.
const BUILD_COMMANDS: [&str; 3] = ["cargo ", ".ci/", "packaging/"];

/// What the pages name, each with its stand-in on the test's node.
const STAND_INS: [(&str, &str); 4] = [
    ("/apps/", "/srv/apps/"),
    ("/opt/software/", "/srv/software/"),
    ("/usr/share/lmod/", "/srv/lmod/"),
    (
        "nvcr.io/nvidia/tensorflow:19.09-py3",
        "127.0.0.1:5000/ngc/tensor:1",
    ),
];

/// After each command the shell prints this character, the exit status, and the character again.
const SEPARATOR: char = '\x1e';

/// Makes the shell as a reader's would be, and defines what follows each command.
const SHELL_SETUP: &str = r#"
stty columns 80
exec </dev/null
end_of_step() { local status=$?; printf '\036%d\036' $status; return $status; }
"#;

/// One command of a page.
struct Step {
    command: String,
    /// What it must print. With `None`, it must succeed instead.
    output: Option<String>,
}

/// Whether a page has anything to run.
pub fn has_commands(page: &Page) -> bool {
    !steps(page).is_empty()
}

/// Whether a page's commands need a container runtime and a registry.
pub fn uses_containers(page: &Page) -> bool {
    let steps = steps(page);
    steps.iter().any(|step| step.command.contains("container"))
}

/// Runs the page's commands after the bash code `setup`, and describes each that goes wrong.
pub fn run(page: &Page, site: &Site, setup: &str) -> Vec<String> {
    let steps = steps(page);
    let mut script = format!("{SHELL_SETUP}{setup}\nend_of_step\n");
    for step in &steps {
        script += &format!("{}\nend_of_step\n", with_stand_ins(&step.command));
    }
    let printed = run_on_terminal(site, &script);

    let mut pieces = printed.split(SEPARATOR);
    let setup_output = pieces.next().unwrap();
    assert_eq!(pieces.next(), Some("0"), "set-up failed: {setup_output}");

    let mut faults = Vec::new();
    for step in &steps {
        let output = as_shown(pieces.next().unwrap_or_default());
        let status = pieces.next().unwrap_or("none: the shell has ended");
        let is_right = match &step.output {
            Some(expected) => matches(expected, &output),
            None => status == "0",
        };
        if !is_right {
            let Page { name, .. } = page;
            let command = &step.command;
            faults.push(format!("{name} (status {status}):\n$ {command}\n{output}"));
        }
    }
    faults
}

fn steps(page: &Page) -> Vec<Step> {
    let mut steps = Vec::new();
    for block in &page.blocks {
        if let Some(file) = &block.file {
            steps.push(saving(block, file));
        } else if block.language == "console" {
            steps.extend(console_steps(block));
        } else if block.language == "sh" {
            steps.extend(sh_steps(block));
        }
    }
    steps
}

fn saving(block: &Block, file: &str) -> Step {
    let text = &block.text;
    Step {
        command: format!("install -D -m 644 /dev/stdin {file} <<'END'\n{text}END"),
        output: None,
    }
}

fn console_steps(block: &Block) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut lines = block.text.lines().peekable();
    while let Some(line) = lines.next() {
        let command = line.strip_prefix("$ ").expect("a command comes first");
        let mut output = String::new();
        while let Some(line) = lines.next_if(|line| !line.starts_with("$ ")) {
            output += &format!("{line}\n");
        }
        steps.push(Step {
            command: command.to_owned(),
            output: Some(output),
        });
    }
    steps
}

fn sh_steps(block: &Block) -> Vec<Step> {
    let mut steps = Vec::new();
    for line in block.text.lines() {
        if !BUILD_COMMANDS.iter().any(|start| line.starts_with(start)) {
            steps.push(Step {
                command: line.to_owned(),
                output: None,
            });
        }
    }
    steps
}

fn with_stand_ins(command: &str) -> String {
    // The node's root needs no `--fakeroot`, and cannot have one.
    let mut command = command.replace(" --fakeroot", "");
    for (named, stand_in) in STAND_INS {
        command = command.replace(named, stand_in);
    }
    command
}

/// `script` supplies the terminal, on which listings have columns and messages keep their order.
fn run_on_terminal(site: &Site, script: &str) -> String {
    site.write("page.bash", script);
    let page = site.path("page.bash").display().to_string();
    let checkout = checkout("").display().to_string();
    site.bash(&format!(
        r#"env -i HOME="$HOME" PATH="$PATH" LANG="$LANG" NO_COLOR=1 CHECKOUT='{checkout}' \
             script --quiet --command 'bash --norc -i {page}' /dev/null"#
    ))
}

/// What stays on the screen, in the page's own words for the paths.
fn as_shown(printed: &str) -> String {
    let mut shown = String::new();
    for line in printed.lines() {
        // A progress bar is drawn over by what follows it.
        let last_drawn = line.rsplit('\r').next().unwrap();
        shown += last_drawn.trim_start_matches("\x1b[K").trim_end();
        shown += "\n";
    }
    for (named, stand_in) in STAND_INS {
        shown = shown.replace(stand_in, named);
    }
    shown.replace("~/home", "/home/you")
}

/// Whether the output is as expected, where `…` stands for any text.
fn matches(expected: &str, output: &str) -> bool {
    let pattern = regex_lite::escape(expected.trim_end()).replace('…', ".*");
    let pattern = Regex::new(&format!("(?s)^{pattern}$")).unwrap();
    pattern.is_match(output.trim_end())
}

#[test]
fn only_an_ellipsis_is_a_wildcard() {
    assert!(matches("a\n…\nd\n", "a\nb\nc\nd\n"));
    assert!(!matches("a\n…\nd\n", "a\nb\nd\ne\n"));
    assert!(!matches("a.c\n", "abc\n"));
    assert!(!matches("", "warning: unexpected\n"));
}
