//! What the sections of a transcript mean: the site to build, and the sessions to run in it.

use std::path::PathBuf;

use bstr::ByteVec;
use libtest_mimic::Failed;

use crate::support::{Peer, Site, checkout, find_program};
use crate::transcript::{Choice, Section, Transcript, Variant};

/// One variant of a transcript, ready to run.
#[derive(Default)]
pub struct Scenario {
    pub sessions: Vec<String>,
    files: Vec<File>,
    prelude: String,
    node: Option<Node>,
    programs: Vec<PathBuf>,
    /// The programs to link into the site's `bin`.
    links: Vec<PathBuf>,
    needs_root: bool,
}

struct File {
    name: String,
    content: Vec<u8>,
}

/// How to start `tests/rigs/node`.
struct Node {
    account: String,
    services: String,
}

impl Scenario {
    /// Interprets the sections that apply in a variant.
    pub fn new(transcript: &Transcript, variant: &Variant) -> Result<Self, Failed> {
        let mut scenario = Scenario {
            prelude: format!("CHECKOUT='{}'\n", env!("CARGO_MANIFEST_DIR")),
            ..Scenario::default()
        };
        for Choice { name, value } in &variant.choices {
            scenario.prelude += &format!("{name}='{value}'\n");
        }
        for section in transcript.sections_in(variant)? {
            scenario.add(&section)?;
        }
        if scenario.sessions.is_empty() {
            return Err("the transcript has no session".into());
        }
        Ok(scenario)
    }

    fn add(&mut self, section: &Section) -> Result<(), Failed> {
        let Section { heading, body } = section;
        match section.words()[..] {
            ["bash"] => self.sessions.push(body.clone()),
            ["prelude"] => self.prelude += body,
            ["for", _, "in", _, ..] => {}
            ["needs-root"] => self.needs_root = true,
            ["needs", ref names @ ..] => {
                let programs = names.iter().map(|name| program_path(name));
                self.programs.extend(programs);
            }
            ["link", name] => {
                self.programs.push(program_path(name));
                self.links.push(program_path(name));
            }
            ["peer", "lmod"] => self.add_peer(Peer::Lmod),
            ["peer", "modules"] => self.add_peer(Peer::Modules),
            ["node", account @ ("root" | "user"), ref services @ ..] => {
                self.programs.push("ip".into());
                self.node = Some(Node {
                    account: account.to_owned(),
                    services: services.join(" "),
                });
            }
            ["bytes", name] => self.files.push(File {
                name: name.to_owned(),
                content: Vec::unescape_bytes(body.replace('\n', "")),
            }),
            [start, ..] if start.contains('/') && !start.starts_with('/') => {
                self.files.push(File {
                    name: heading.clone(),
                    content: body.clone().into_bytes(),
                });
            }
            _ => return Err(format!("unknown section `{heading}`").into()),
        }
        Ok(())
    }

    fn add_peer(&mut self, peer: Peer) {
        let program = peer.program();
        self.prelude += &format!("PEER='{}'\n", program.display());
        self.programs.push(program);
    }

    /// Says what this machine lacks for the scenario, if anything.
    pub fn reason_to_skip(&self) -> Option<String> {
        for program in &self.programs {
            if find_program(program).is_none() {
                return Some(format!("{} is missing", program.display()));
            }
        }
        if self.needs_root && !rustix::process::geteuid().is_root() {
            return Some("it needs root".to_owned());
        }
        None
    }

    /// Builds a fresh site for one session.
    pub fn site(&self) -> Site {
        let site = Site::new(&[]).with_prelude(&self.prelude);
        for file in &self.files {
            site.write(&file.name, &file.content);
        }
        for program in self.links.iter().filter_map(find_program) {
            let link = site.path("bin").join(program.file_name().unwrap());
            std::os::unix::fs::symlink(program, link).unwrap();
        }
        match &self.node {
            Some(node) => site.on_node(&node.account, &node.services),
            None => site,
        }
    }
}

/// A name with a slash is a path from the top of the repository. Any other is looked up on PATH.
fn program_path(name: &str) -> PathBuf {
    if name.contains('/') {
        checkout(name)
    } else {
        name.into()
    }
}
