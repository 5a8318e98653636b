//! rmod against the real Lmod and Environment Modules, on seeded random sequences of commands.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::support::{Site, program};

#[derive(Clone, Copy, PartialEq)]
pub enum Peer {
    Lmod,
    Modules,
}

impl Peer {
    /// The bash that defines the peer's `module`.
    pub fn init(self) -> Option<String> {
        let (variable, installed) = match self {
            Peer::Lmod => ("PEER_LMOD", "target/peers/lmod/lmod/lmod/libexec/lmod"),
            Peer::Modules => ("PEER_MODULES", "target/peers/modules/libexec/modulecmd.tcl"),
        };
        let path = std::env::var_os(variable).map_or_else(
            || Path::new(env!("CARGO_MANIFEST_DIR")).join(installed),
            PathBuf::from,
        );
        Some(format!(
            "module() {{ eval \"$('{}' bash \"$@\")\"; }}",
            program(path)?.display()
        ))
    }

    pub fn dialect(self) -> &'static str {
        if self == Peer::Lmod {
            "lmod"
        } else {
            "modules"
        }
    }
}

/// Each module with its steps: a hierarchy two deep, a family, and dependencies that are shared.
#[rustfmt::skip]
const MODULES: &[(&str, &[&str])] = &[
    ("core/gcc/9", &["family compiler", "opens gcc9"]),
    ("core/gcc/10", &["family compiler", "opens gcc10"]),
    ("core/icc/19", &["family compiler", "opens icc19"]),
    ("gcc9/mpi/1", &["opens gcc9-mpi"]), ("gcc10/mpi/1", &["opens gcc10-mpi"]), ("gcc10/mpi/2", &[]),
    ("gcc9/fft/3", &[]), ("gcc10/fft/3", &[]), ("icc19/fft/4", &[]),
    ("gcc9-mpi/hdf/1", &["depends fft"]), ("gcc10-mpi/hdf/1", &[]),
    ("core/zlib/1.10", &[]), ("core/png/1", &["depends zlib/1.10"]), ("core/tiff/4", &["depends zlib/1.10", "depends png/1"]),
    ("core/editor/1.9", &["shares"]), ("core/editor/1.10", &["shares"]), ("core/editor/2.0rc1", &[]),
    ("core/viewer/1", &["depends png/1", "shares"]), ("core/plugin/1", &["prereq editor"]), ("core/rival/1", &["conflict viewer"]),
    ("core/bundle/1", &["load part/1"]), ("core/part/1", &[]), ("extra/editor/3", &[]), ("extra/tool/1", &[]),
];
#[rustfmt::skip]
const REQUESTS: &[&str] = &[
    "gcc", "gcc/9", "icc", "mpi", "mpi/1", "fft", "hdf", "tiff", "png", "viewer", "editor", "editor/1.9", "editor/1",
    "plugin", "rival", "bundle", "tool",
];

fn write_tree(site: &Site, is_lua: bool) {
    for (path, steps) in MODULES {
        let name = path.split('/').nth(1).unwrap();
        let mut calls = vec![vec!["conflict".to_owned(), name.to_owned()]];
        for step in *steps {
            let words: Vec<&str> = match step.split_once(' ').unwrap_or((step, "")) {
                ("opens", tree) => {
                    vec![
                        "prepend-path",
                        "MODULEPATH",
                        site.path("tree")
                            .join(tree)
                            .to_str()
                            .unwrap()
                            .to_owned()
                            .leak(),
                    ]
                }
                ("shares", _) => vec!["append-path", "SHARED", "/shared"],
                ("depends", other) => vec!["depends-on", other],
                ("load", other) => vec![if is_lua { "load" } else { "module load" }, other],
                (verb, other) => vec![verb, other],
            };
            calls.push(words.into_iter().map(String::from).collect());
        }
        calls.push(
            ["setenv", &format!("{name}_FROM"), path]
                .map(String::from)
                .into(),
        );
        calls.push(
            ["prepend-path", "LIST", &format!("/{path}")]
                .map(String::from)
                .into(),
        );
        let line = |call: &Vec<String>| match is_lua {
            true => format!(
                "{}(\"{}\")\n",
                call[0].replace('-', "_"),
                call[1..].join("\", \"")
            ),
            false => call.join(" ") + "\n",
        };
        let (ending, magic) = if is_lua {
            (".lua", "")
        } else {
            ("", "#%Module\n")
        };
        site.write(
            &format!("tree/{path}{ending}"),
            magic.to_owned() + &calls.iter().map(line).collect::<String>(),
        );
    }
}

/// Lmod's `restore` can leave the old modules' values behind, so a purge comes first. Environment Modules'
/// leaves trees on MODULEPATH for good, so its collections open none.
fn random_commands(rng: &mut Rng, peer: Peer) -> Vec<String> {
    let save: &[_] = if peer == Peer::Lmod {
        &["load part", "save kept"]
    } else {
        &["purge", "load tiff editor", "save kept"]
    };
    let mut commands: Vec<_> = save
        .iter()
        .chain(&["load gcc"])
        .map(ToString::to_string)
        .collect();
    while commands.len() < 20 {
        match rng.u8(..10) {
            0 => commands.extend(
                [save, &["purge", "restore kept"]][rng.usize(..3).min(1)]
                    .iter()
                    .map(ToString::to_string),
            ),
            _ => commands.push(random_command(rng)),
        }
    }
    commands
}

fn random_command(rng: &mut Rng) -> String {
    let request = REQUESTS[rng.usize(..REQUESTS.len())];
    let name = request.split('/').next().unwrap();
    match rng.u8(..17) {
        0..=9 => format!("load {request}"),
        10..=12 => format!("unload {name}"),
        13 => format!("swap {name} {request}"),
        14 => format!(
            "swap {}",
            ["gcc icc", "icc gcc/9", "gcc gcc/10"][rng.usize(..3)]
        ),
        15 => "purge".into(),
        _ => format!("{} $TREE/extra", ["use", "use -a", "unuse"][rng.usize(..3)]),
    }
}

/// The shell after each command, and whether that succeeded.
fn record(site: &Site, init: &str, commands: &[String]) -> Vec<(bool, BTreeMap<String, String>)> {
    let steps: String = commands
        .iter()
        .map(|command| format!("module {command} >/dev/null 2>&1; echo \"== $?\"; env\n"))
        .collect();
    let output = site.bash(&format!(
        "export MODULEPATH=$TREE/core LMOD_PIN_VERSIONS=yes MODULES_COLLECTION_PIN_VERSION=1\n{init}\n{steps}"
    ));
    let is_compared = |name: &str| {
        ["LIST", "SHARED", "MODULEPATH", "LOADEDMODULES", "_LMFILES_"].contains(&name)
            || name.ends_with("_FROM")
            || name.contains("_FAMILY_")
    };
    let shell = |text: &str| {
        let pairs = text
            .lines()
            .filter_map(|line| line.split_once('='))
            .filter(|(name, value)| is_compared(name) && !value.is_empty());
        (
            text.starts_with("0\n"),
            pairs
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .collect(),
        )
    };
    output.split("== ").skip(1).map(shell).collect()
}

fn agree(peer: Peer, is_lua: bool) {
    let Some(init) = peer.init() else { return };
    let seeds = std::env::var("PEER_SEEDS").map_or(6, |count| count.parse().unwrap());
    let (mut compared, mut differences) = (0, Vec::new());
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed + if is_lua { 0 } else { 1000 });
        let commands = random_commands(rng, peer);
        let site = Site::new(&[]);
        write_tree(&site, is_lua);
        let theirs = record(&site, &init, &commands);
        let ours = record(
            &site,
            &format!("export RMOD_DIALECT={}", peer.dialect()),
            &commands,
        );
        assert_eq!((theirs.len(), ours.len()), (commands.len(), commands.len()));
        for step in 1..commands.len() {
            // Where a command fails in part, rmod changes nothing, on purpose; the two have then parted.
            if !ours[step].0
                && theirs[step].1 != theirs[step - 1].1
                && (!theirs[step].0 || commands[step].starts_with("swap"))
            {
                assert_eq!(ours[step].1, ours[step - 1].1);
                break;
            }
            let (theirs, ours) = (&theirs[step].1, &ours[step].1);
            if let Some(name) = ["LOADEDMODULES"]
                .into_iter()
                .chain(theirs.keys().chain(ours.keys()).map(String::as_str))
                .find(|name| theirs.get(*name) != ours.get(*name))
            {
                let sequence = commands[..=step].join("; ");
                differences.push(format!(
                    "seed {seed}: {sequence}\n  {name}\n  peer {:?}\n  rmod {:?}",
                    theirs.get(name),
                    ours.get(name)
                ));
                break;
            }
            compared += 1;
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(compared > seeds * 8, "only {compared} steps were compared");
}

#[test]
fn lua_trees_agree_with_lmod() {
    agree(Peer::Lmod, true);
}

#[test]
fn tcl_trees_agree_with_lmod() {
    agree(Peer::Lmod, false);
}

#[test]
fn tcl_trees_agree_with_environment_modules() {
    agree(Peer::Modules, false);
}

#[test]
fn a_takeover_undoes_a_sourced_script_and_keeps_inactive_modules() {
    let Some(init) = Peer::Lmod.init() else {
        return;
    };
    let site = Site::new(&[
        (
            "core/vendor/1.lua",
            "source_sh('bash', os.getenv('TREE') .. '/vars.sh')",
        ),
        ("vars.sh", "export VENDOR=1 PATH=/v:$PATH"),
    ]);
    write_tree(&site, true);
    site.check(&format!(
        r#"
        $ export MODULEPATH=$TREE/core; {init}; module load vendor gcc/9 mpi; module swap gcc icc; eval "$(rmod init bash)"
        $ module unload vendor; module swap icc gcc/9; loaded; show VENDOR PATH
        [gcc/9:mpi/1]
        VENDOR=<unset>
        PATH=~/bin:/usr/bin:/bin
        "#
    ));
}

#[test]
fn a_peers_collections_restore() {
    for peer in [Peer::Lmod, Peer::Modules] {
        let Some(init) = peer.init() else { continue };
        let site = Site::new(&[]);
        write_tree(&site, false);
        site.check(&format!(
            r#"
            $ export MODULEPATH=$TREE/core RMOD_DIALECT={}; ({init}; module load gcc/9 fft png; module save)
            $ module restore; loaded; module unload png; loaded; module save mine; module save 'old~'; rmod -t savelist | xargs; rmod -t describe mine | xargs
            [gcc/9:fft/3:zlib/1.10:png/1]
            [gcc/9:fft/3]
            default mine old~
            gcc/9 fft/3
            $ module disable default; fails module restore default | head -1; fails module save ../x | cut -c-18
            error: there is no collection default
            error: "../x" is n
            "#,
            peer.dialect()
        ));
    }
}

#[test]
fn a_shell_that_a_peer_has_used_is_taken_over() {
    for peer in [Peer::Lmod, Peer::Modules] {
        let Some(init) = peer.init() else { continue };
        let site = Site::new(&[(
            "core/brush/1",
            "#%Module\npushenv BRUSH wide\nset-alias paint true\nappend-path SHARED /mine\nprepend-path MANPATH /man",
        )]);
        write_tree(&site, false);
        site.check(&format!(
            r#"
            $ export MODULEPATH=$TREE/core BRUSH=narrow SHARED=/mine RMOD_DIALECT={}; before=$(snapshot | grep -v '^LMOD_\|^MODULES')
            $ {init}; module load brush gcc/9 fft tiff; eval "$(rmod init bash)"
            $ rmod -t list | xargs; module is-loaded png && echo yes
            brush/1 gcc/9 fft/3 zlib/1.10 png/1 tiff/4
            yes
            $ module unload tiff; loaded; show LIST
            [brush/1:gcc/9:fft/3]
            LIST=/gcc9/fft/3:/core/gcc/9
            $ module purge; diff <(echo "$before") <(snapshot | grep -v '^LMOD_\|^MODULES\|^ModuleTool')
            "#,
            peer.dialect()
        ));
    }
}
