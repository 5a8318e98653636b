//! The words of a command, as far as plain variables decide them.

use std::rc::Rc;

use tree_sitter::Node;

use super::{Doubt, UNKNOWN, World};

/// These have other values in the job than in the shell that checks it.
const JOB_PREFIXES: [&str; 6] = [
    "SLURM",
    "PBS_",
    "SCRATCHDIR",
    "TMPDIR",
    "HOSTNAME",
    "CUDA_VISIBLE_DEVICES",
];
const SUBMIT_FOLDERS: [&str; 2] = ["SLURM_SUBMIT_DIR", "PBS_O_WORKDIR"];
/// A loop can double a value in every turn.
const VALUE_LIMIT: usize = 64 << 10;

pub fn unknown() -> Vec<String> {
    vec![UNKNOWN.into()]
}

pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk())
        .filter(|child| child.kind() != "comment")
        .collect()
}

pub fn field<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk())
        .filter(Node::is_named)
        .collect()
}

impl World {
    /// `None` if it is not set here. A profile on the node may yet set it.
    pub(super) fn value(&self, name: &str) -> Option<Vec<String>> {
        let of_folder = |folder: Option<&std::path::Path>| {
            folder.map_or_else(unknown, |path| vec![path.display().to_string()])
        };
        let is_the_jobs = || {
            JOB_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
                || !name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        };
        match self.variables.get(name) {
            Some(own) => Some(own.clone()),
            None if name == "PWD" => Some(of_folder(self.folder.as_deref())),
            None if SUBMIT_FOLDERS.contains(&name) => {
                Some(of_folder(std::env::current_dir().ok().as_deref()))
            }
            None if is_the_jobs() => Some(unknown()),
            None => self.env.get(name).map(|value| vec![value.to_string()]),
        }
    }

    /// `None` unsets it.
    pub(super) fn assign(&mut self, name: &str, value: Option<Vec<String>>, exports: bool) {
        let is_small = |items: &Vec<String>| {
            items.iter().map(|item| item.len() + 1).sum::<usize>() < VALUE_LIMIT
        };
        let value = value.map(|items| Some(items).filter(is_small).unwrap_or_else(unknown));
        let text = value.as_ref().map(|items| items.join(" "));
        let is_known = !text.as_ref().is_some_and(|text| text.contains(UNKNOWN));
        self.variables.remove(name);
        if name == "MODULEPATH" && !is_known {
            self.doubt = Doubt::Trees;
        }
        // In the environment, where modules read and change it.
        let is_exported = exports || self.env.get(name).is_some();
        if is_exported {
            Rc::make_mut(&mut self.env).set(name, text.map(Into::into));
        }
        let is_the_jobs = JOB_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        self.variables.extend(
            value
                .filter(|_| !is_exported || is_the_jobs)
                .map(|items| (name.to_owned(), items)),
        );
    }

    pub(super) fn set_arguments(&mut self, arguments: Option<&[String]>) {
        self.variables.retain(|name, _| {
            name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        });
        if let Some(arguments) = arguments {
            let numbered = (1..10).map(|n: usize| {
                (
                    n.to_string(),
                    arguments.get(n - 1).cloned().into_iter().collect(),
                )
            });
            self.variables.extend(
                numbered.chain(["@", "*"].map(|name| (name.to_owned(), arguments.to_vec()))),
            );
        }
    }
}

/// Words being put together from their parts.
pub struct Words<'a> {
    source: &'a str,
    world: &'a World,
    done: Vec<String>,
    open: Option<String>,
}

impl<'a> Words<'a> {
    pub fn of(nodes: &[Node], source: &'a str, world: &'a World) -> Vec<String> {
        let mut words = Words {
            source,
            world,
            done: Vec::new(),
            open: None,
        };
        for node in nodes {
            words.add(*node, false);
            words.close();
        }
        words.done
    }

    /// As in an assignment, where nothing is split.
    pub fn whole(node: Node, source: &'a str, world: &'a World) -> String {
        let mut words = Words {
            source,
            world,
            done: Vec::new(),
            open: None,
        };
        words.add(node, true);
        words.close();
        words.done.join(" ")
    }

    fn close(&mut self) {
        self.done.extend(self.open.take());
    }

    fn put(&mut self, text: &str) {
        self.open.get_or_insert_default().push_str(text);
    }

    fn put_escaped(&mut self, text: &str, escapes: impl Fn(char) -> bool) {
        let (open, mut chars) = (self.open.get_or_insert_default(), text.chars().peekable());
        while let Some(c) = chars.next() {
            match chars.next_if(|next| c == '\\' && (*next == '\n' || escapes(*next))) {
                Some('\n') => {}
                escaped => open.push(escaped.unwrap_or(c)),
            }
        }
    }

    fn add(&mut self, node: Node, is_quoted: bool) {
        let text = &self.source[node.byte_range()];
        match node.kind() {
            "word" | "number" | "extglob_pattern" | "regex" => {
                match text.strip_prefix('~').filter(|_| self.open.is_none()) {
                    _ if !is_quoted && (text.contains(['*', '?']) || text == "{") => {
                        self.put(&format!("{text}{UNKNOWN}"))
                    }
                    Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                        self.put(&self.world.value("HOME").unwrap_or_else(unknown).concat());
                        self.put_escaped(rest, |_| true);
                    }
                    Some(_) => self.put(&UNKNOWN.to_string()),
                    None => self.put_escaped(text, |_| true),
                }
            }
            "raw_string" => self.put(text.trim_matches('\'')),
            "string" => {
                let mut at = node.start_byte() + 1;
                let parts = children(node)
                    .into_iter()
                    .filter(|part| part.kind() != "string_content");
                for part in parts.map(Some).chain([None]) {
                    // The parser counts blanks before a `$` as a part of what follows.
                    let start = part.map_or(node.end_byte() - 1, |part| {
                        part.end_byte() - self.source[part.byte_range()].trim_start().len()
                    });
                    self.put_escaped(self.source.get(at..start).unwrap_or_default(), |c| {
                        "$`\"\\".contains(c)
                    });
                    part.inspect(|part| self.add(*part, true));
                    at = part.map_or(at, |part| part.end_byte());
                }
            }
            // `$name[1]`, which zsh and csh read as a subscript.
            "concatenation"
                if self.world.counts_from_one
                    && children(node)
                        .iter()
                        .any(|part| self.source[part.byte_range()].starts_with('[')) =>
            {
                self.put(&UNKNOWN.to_string())
            }
            "concatenation" | "command_name" => children(node)
                .into_iter()
                .for_each(|part| self.add(part, is_quoted)),
            "simple_expansion" | "expansion" => {
                for (index, item) in self.expansion(node, text.trim_start()).iter().enumerate() {
                    if index > 0 {
                        self.close();
                    }
                    self.put_split(item, is_quoted);
                }
            }
            _ => self.put(&UNKNOWN.to_string()),
        }
    }

    fn put_split(&mut self, value: &str, is_quoted: bool) {
        for (index, piece) in value
            .split(|c: char| !is_quoted && c.is_ascii_whitespace())
            .enumerate()
        {
            if index > 0 {
                self.close();
            }
            if is_quoted || !piece.is_empty() {
                self.put(piece);
            }
        }
    }

    /// `$NAME`, `${NAME}`, `${NAME[@]}`, `${NAME[1]}`, and `${NAME:-default}` with its kin.
    fn expansion(&self, node: Node, text: &str) -> Vec<String> {
        let inner = text
            .strip_prefix("${")
            .and_then(|text| text.strip_suffix('}'))
            .unwrap_or(&text[1..]);
        let length = inner
            .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .unwrap_or(inner.len());
        let (name, rest) = if inner.len() == 1 {
            (inner, "")
        } else {
            inner.split_at(length)
        };
        let value = self.world.value(name);
        let index = rest
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'));
        let default = || Words::of(&children(node)[1..], self.source, self.world).join(" ");
        match (value, index, rest.trim_start_matches(':').chars().next()) {
            (Some(items), Some("@" | "*"), _) | (Some(items), _, None | Some('?')) => items,
            (Some(items), Some(index), _) => index
                .parse()
                .ok()
                .and_then(|index: usize| {
                    items.get(index.checked_sub(self.world.counts_from_one.into())?)
                })
                .map_or_else(unknown, |item| vec![item.clone()]),
            (Some(items), _, Some('-' | '='))
                if !items.concat().is_empty() || !rest.starts_with(':') =>
            {
                items
            }
            (_, _, Some('-' | '=')) if !children(node).is_empty() => vec![default()],
            _ => unknown(),
        }
    }
}
