//! One scenario in all six shells, and the other output formats.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use bstr::{BString, ByteSlice};

use crate::support::{RMOD, Site, program};

pub struct Shell {
    pub name: &'static str,
    pub path: PathBuf,
    pub init: String,
    pub status: &'static str,
}

pub fn shells() -> Vec<Shell> {
    let shell = |(name, binary)| {
        let (init, status) = match name {
            "fish" => ("rmod init fish | source".to_owned(), "$status"),
            "tcsh" => (
                "rmod init tcsh > init.csh\nsource init.csh".to_owned(),
                "$status",
            ),
            _ => (format!("eval \"$(rmod init {name})\""), "$?"),
        };
        Some(Shell {
            name,
            path: program(binary)?,
            init,
            status,
        })
    };
    let all = [
        ("bash", "bash"),
        ("zsh", "zsh"),
        ("ksh", "ksh"),
        ("sh", "dash"),
        ("fish", "fish"),
        ("tcsh", "tcsh"),
    ];
    all.into_iter().filter_map(shell).collect()
}

pub fn variables(listing: &[u8]) -> BTreeMap<BString, BString> {
    let pairs = listing
        .split_str("\0")
        .filter_map(|pair| pair.split_once_str("="));
    let shells_own = |name: &[u8]| [&b"_"[..], b"_AST_FEATURES"].contains(&name);
    pairs
        .filter(|(name, _)| !shells_own(name))
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

fn hard_values() -> Vec<Vec<u8>> {
    let texts = [
        "",
        " ",
        "  two  spaces  ",
        "'",
        "''",
        "it's",
        "\"",
        "\\",
        "\\\\",
        "ends in \\",
        "\\n",
        "\\'",
        "$HOME ${HOME}",
        "$(touch ran) `touch ran`",
        "!",
        "!! !$ a!b \\!",
        "^a^b",
        "\n",
        "a\n\nb\n",
        "\\\n",
        "\t\r",
        "=ls",
        "~",
        "~root",
        "* ? [a] {a,b}",
        "# x",
        "a;b&c|d>e<f",
        "-n",
        "%self",
        "größe 日本",
        "; }",
    ];
    let mut values: Vec<Vec<u8>> = texts.map(Vec::from).into();
    values.extend([
        b"caf\xe9".to_vec(),
        b"\xc3'\xff\\".to_vec(),
        (1..=255).collect(),
        b"a'!\"$ \\x\n".repeat(11_200),
    ]);
    values
}

/// A module that copies each value from `IN_n`, which reaches rmod without passing through a shell.
fn copying_site() -> (Site, std::process::Command) {
    let sets: String = (0..hard_values().len())
        .map(|n| format!("    OUT_{n}: ${{env:IN_{n}}}\n"))
        .collect();
    let site = Site::new(&[("copy.yaml", &format!("env:\n  set:\n{sets}"))]);
    let mut command = site.command(RMOD);
    command.envs(
        hard_values()
            .iter()
            .enumerate()
            .map(|(n, value)| (format!("IN_{n}"), OsStr::from_bytes(value))),
    );
    (site, command)
}

#[track_caller]
fn assert_arrived(listing: &[u8], reader: &str) {
    let found = variables(listing);
    for (n, value) in hard_values().iter().enumerate() {
        let got = found.get(format!("OUT_{n}").as_bytes());
        let start = |bytes: &[u8]| BString::from(&bytes[..bytes.len().min(300)]);
        assert!(
            got.is_some_and(|got| got == value),
            "{reader}: {:?} became {:?}",
            start(value),
            got.map(|got| start(got))
        );
    }
}

#[test]
fn every_value_arrives_byte_for_byte() {
    for (shell, locale) in shells()
        .iter()
        .flat_map(|shell| [(shell, "C"), (shell, "C.UTF-8")])
    {
        let (site, mut rmod) = copying_site();
        site.write(
            "home/code",
            rmod.args(["--shell", shell.name, "load", "copy"])
                .output()
                .unwrap()
                .stdout,
        );
        let read = match shell.name {
            "fish" | "tcsh" => "source code",
            "zsh" => "setopt rc_quotes; eval \"$(cat code)\"",
            _ => "eval \"$(cat code)\"",
        };
        let output = site
            .script(&shell.path, &format!("{read}\nenv -0\n"))
            .env("LANG", locale)
            .output()
            .unwrap();
        assert_arrived(
            &output.stdout,
            &format!("{} in {locale}: {}", shell.name, output.stderr.as_bstr()),
        );
        assert!(!site.path("home/ran").exists());
    }
}

#[test]
fn module_carries_hard_values_and_unload_takes_them_back() {
    for shell in shells() {
        let (site, rmod) = copying_site();
        let script = format!(
            "{}\nenv -0 > before\nmodule load copy\nenv -0 > during\nmodule unload copy\nenv -0\n",
            shell.init
        );
        let output = site
            .script(&shell.path, &script)
            .envs(rmod.get_envs().map(|(k, v)| (k, v.unwrap())))
            .output()
            .unwrap();
        let read = |name| std::fs::read(site.path(name)).unwrap();
        assert_arrived(&read("home/during"), shell.name);
        assert!(
            variables(&read("home/before")) == variables(&output.stdout),
            "{}",
            shell.name
        );
    }
}

#[test]
fn python_and_json_carry_the_same_values() {
    let Some(python) = program("python3") else {
        return;
    };
    let readers = [
        ("python", "exec(open('code').read()); assert _mlstatus"),
        (
            "json",
            "import json; os.environ.update(json.load(open('code'))['env'])",
        ),
    ];
    for (format, read) in readers {
        let (site, mut rmod) = copying_site();
        site.write(
            "home/code",
            rmod.args(["load", "copy", "--shell", format])
                .output()
                .unwrap()
                .stdout,
        );
        let output = site
            .script(
                &python,
                &format!("import os\n{read}\nos.execvp('env', ['env', '-0'])"),
            )
            .output()
            .unwrap();
        assert_arrived(&output.stdout, format);
    }
    Site::new(&[]).check(
        r#"
        $ rmod --shell python load absent; rmod load --shell=json --bogus
        _mlstatus = False
        {"ok":false}
        "#,
    );
}

#[test]
fn module_and_ml_work_alike_everywhere() {
    for shell in shells() {
        let site = Site::new(&[
            (
                "a/1.yaml",
                "env: {prepend: {TOOL_PATH: /a}}\naliases: {hello: echo hello}",
            ),
            ("b/1.yaml", "env: {prepend: {TOOL_PATH: /b}}"),
            (
                "breaks/1.yaml",
                "env: {set: {PATH: /nowhere, LD_LIBRARY_PATH: \"${env:HOME}\"}}",
            ),
        ]);
        site.write("home/libc.so.6", "not a library");
        let Shell {
            init, status, name, ..
        } = &shell;
        let expand = if *name == "bash" {
            "shopt -s expand_aliases"
        } else {
            ""
        };
        let both = if ["tcsh"].contains(name) {
            ">& listed"
        } else {
            ">listed 2>&1"
        };
        let script = format!(
            "{init}\n{expand}\nml a\necho {status}\neval hello\nml -a b\nprintenv TOOL_PATH\nmodule load absent\necho {status}\n\
             module is-loaded b\necho {status}\nmodule is-loaded a\necho {status}\nmodule bogus\necho {status}\n\
             module -t list {both}\ncat listed\nml\nmodule load breaks\nmodule purge\nprintenv TOOL_PATH\necho {status}\n"
        );
        let got = site.text(site.script(&shell.path, &script).output().unwrap());
        assert_eq!(got, "0\nhello\n/b\n1\n0\n1\n2\nb/1\n1\n", "{name}");
    }
}

#[test]
fn a_failed_eval_stops_a_strict_script_and_a_cut_one_runs_nothing() {
    for shell in shells().iter().filter(|shell| shell.status == "$?") {
        let site = Site::new(&[("a/1.yaml", "env: {set: {A: 1, B: 2}}")]);
        let run = |script: &str| site.text(site.script(&shell.path, script).output().unwrap());
        for failing in [
            "eval \"$(rmod load absent)\"",
            "eval \"$(rmod lod a)\"",
            "module load absent",
        ] {
            let script = format!(
                "set -eu\n{}\nmodule purge\nmodule load a\necho $A\n{failing}\necho reached",
                shell.init
            );
            assert_eq!(run(&script), "1\n", "{}: {failing}", shell.name);
        }
        assert_eq!(
            run("(trap 'echo ${A-none}' EXIT; eval \"$(rmod load a | head -n 3)\")"),
            "none\n",
            "{}",
            shell.name
        );
    }
}

#[test]
fn init_survives_an_odd_path_and_no_home() {
    for shell in shells() {
        let site = Site::new(&[("a/1.yaml", "env: {set: {A: works}}")]);
        let folder = site.path("it's a $b!n");
        std::fs::create_dir(&folder).unwrap();
        std::os::unix::fs::symlink(RMOD, folder.join("rmod")).unwrap();
        let mut command = site.script(
            &shell.path,
            &format!("{}\nmodule load a\nprintenv A\n", shell.init),
        );
        command.env("PATH", format!("{}:/usr/bin:/bin", folder.display()));
        command.env("HOME", "/dev/null").env("TMPDIR", "/dev/null");
        assert_eq!(
            site.text(command.output().unwrap()),
            "works\n",
            "{}",
            shell.name
        );
    }
}

#[test]
fn an_interactive_shell_gets_listings_on_stdout_in_columns_and_colour() {
    let Some(python) = program("python3") else {
        return;
    };
    let typist = "import os, pty, sys\npid, fd = pty.fork()\nif not pid: os.execv(sys.argv[1], sys.argv[1:])\n\
                  os.write(fd, b'source ./typed; exit\\n' if 'dash' not in sys.argv[1] else b'. ./typed; exit\\n')\n\
                  try:\n  while data := os.read(fd, 4096): sys.stdout.buffer.write(data)\nexcept OSError: pass";
    for shell in shells() {
        let site = Site::new(&[("a/1.yaml", ""), ("a/2.yaml", "")]);
        site.write("home/.zshrc", "");
        site.write("home/.local/share/fish/generated_completions/none", "");
        site.write(
            "home/typed",
            format!(
                "{}\nml a/1\nmodule avail\nmodule -t list | cat > piped\n",
                shell.init
            ),
        );
        let run = |no_color| {
            site.text(
                site.script(&python, typist)
                    .arg(&shell.path)
                    .env("NO_COLOR", no_color)
                    .output()
                    .unwrap(),
            )
        };
        assert!(run("1").contains("  a/1 (L)  a/2 (D)"), "{}", shell.name);
        assert!(run("").contains("\x1b[32ma/1 (L)\x1b[0m"), "{}", shell.name);
        assert_eq!(
            std::fs::read_to_string(site.path("home/piped")).unwrap(),
            "a/1\n",
            "{}",
            shell.name
        );
    }
}

#[test]
fn tcsh_announces_no_job_however_soon_rmod_is_done() {
    for shell in shells().into_iter().filter(|shell| shell.name == "tcsh") {
        let script = format!(
            "{}\n{}printenv A\n",
            shell.init,
            "module load a\nmodule unload a\nml a\n".repeat(20)
        );
        let run = || {
            let site = Site::new(&[("a/1.yaml", "env: {set: {A: works}}")]);
            assert_eq!(
                site.text(site.script(&shell.path, &script).output().unwrap()),
                "works\n"
            );
        };
        // It is a race, which a busy machine loses more often.
        std::thread::scope(|scope| (0..6).for_each(|_| _ = scope.spawn(run)));
    }
}
