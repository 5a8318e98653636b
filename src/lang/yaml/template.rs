//! Text with `${…}` substitutions. Nothing in it is ever passed to a shell to expand.

use std::os::unix::ffi::OsStrExt;

use super::node::{Node, Shape};
use super::{Fault, Parsed};
use crate::env::{Key, Kind, Value};
use crate::lang::{TEXT_LIMIT, too_much_text};
use crate::modulefile::{Host, Mode, ModuleFile};

const NESTING_LIMIT: usize = 16;

pub struct Template {
    pub line: u32,
    parts: Vec<Part>,
    /// It counts only where its value is a folder.
    if_folder: bool,
}

enum Part {
    Text(String),
    Root,
    Name,
    Version,
    Dir,
    Env {
        name: Key,
        default: Option<Vec<Part>>,
    },
}

/// What the substitutions stand for.
pub struct Scope<'a> {
    pub file: &'a ModuleFile,
    pub root: Option<Value>,
    pub host: &'a mut dyn Host,
    /// The bytes that substitutions have given so far.
    pub text: usize,
}

impl Template {
    pub fn read(node: &Node, what: &str) -> Parsed<Self> {
        let mut text = node.text(what)?;
        Ok(Template {
            line: node.line,
            parts: parse(&mut text, 0, node.line)?,
            if_folder: false,
        })
    }

    /// A variable's value or entry, which may be written `if_folder: PATH`.
    pub fn read_entry(node: &Node, what: &str) -> Parsed<Self> {
        match &node.shape {
            Shape::Map(pairs) if pairs.len() == 1 && pairs[0].key == "if_folder" => Ok(Template {
                if_folder: true,
                ..Template::read(&pairs[0].value, "if_folder")?
            }),
            _ => Template::read(node, what),
        }
    }

    pub fn counts(&self, value: &[u8], scope: &Scope) -> bool {
        !self.if_folder || scope.host.is_folder(&value.into())
    }

    /// For a path: what a shell would expand in it and YAML does not, and how to write that.
    pub fn shell_habit(&self) -> Option<(String, String)> {
        let text = |index: usize| {
            if let Some(Part::Text(text)) = self.parts.get(index) {
                text.as_str()
            } else {
                ""
            }
        };
        if text(0).starts_with("~/")
            || (0..self.parts.len()).any(|index| text(index).contains(":~/"))
        {
            return Some(("~".into(), "${env:HOME}".into()));
        }
        let starts_a_word = |index: usize| index == 0 || text(index - 1).ends_with([':', '/']);
        (0..self.parts.len())
            .filter(|index| text(*index) == "$" && starts_a_word(*index))
            .find_map(|index| {
                let name = text(index + 1)
                    .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                    .next()?;
                let meant = match name {
                    // The dynamic linker expands these.
                    "ORIGIN" | "LIB" | "PLATFORM" => return None,
                    _ if !name.starts_with(char::is_alphabetic) => return None,
                    "root" | "name" | "version" | "dir" => format!("${{{name}}}"),
                    _ => format!("${{env:{name}}}"),
                };
                Some((format!("${name}"), meant))
            })
    }

    pub fn expand(&self, scope: &mut Scope, out: &mut Vec<u8>) -> Parsed<()> {
        expand(&self.parts, scope, out, self.line)
    }

    pub fn value(&self, scope: &mut Scope) -> Parsed<Value> {
        let mut out = Vec::with_capacity(128);
        self.expand(scope, &mut out)?;
        Ok(out.into())
    }
}

/// Reads to the end of the text or, within a default, past the `}` that closes it.
fn parse(rest: &mut &str, depth: usize, line: u32) -> Parsed<Vec<Part>> {
    let unclosed =
        || Fault::new(line, "`${` is never closed").hint("write `$${` for the text `${`");
    if depth > NESTING_LIMIT {
        return Err(Fault::new(
            line,
            format!("substitutions nest more than {NESTING_LIMIT} deep"),
        ));
    }
    let mut parts = Vec::with_capacity(2);
    loop {
        let stop = rest
            .bytes()
            .position(|byte| byte == b'$' || depth > 0 && byte == b'}')
            .unwrap_or(rest.len());
        if stop > 0 {
            parts.push(Part::Text(rest[..stop].to_owned()));
        }
        *rest = &rest[stop..];
        let mut eat = |prefix| {
            rest.strip_prefix(prefix)
                .map(|after| *rest = after)
                .is_some()
        };
        if eat("$${") {
            parts.push(Part::Text("${".into()));
        } else if eat("${env:") {
            let end = rest.find([':', '}']).ok_or_else(unclosed)?;
            let name =
                Key::new(Kind::Variable, &rest[..end]).map_err(|why| Fault::new(line, why))?;
            let has_default = rest[end..].starts_with(":-");
            if !has_default && rest[end..].starts_with(':') {
                return Err(Fault::new(
                    line,
                    format!("a default is written ${{env:{name}:-default}}"),
                ));
            }
            *rest = &rest[end + if has_default { 2 } else { 1 }..];
            parts.push(Part::Env {
                name,
                default: has_default
                    .then(|| parse(rest, depth + 1, line))
                    .transpose()?,
            });
        } else if eat("${") {
            let (word, after) = rest.split_once('}').ok_or_else(unclosed)?;
            parts.push(fixed(word, line)?);
            *rest = after;
        } else if eat("$") {
            parts.push(Part::Text("$".into()));
        } else if eat("}") || depth == 0 {
            return Ok(parts);
        } else {
            return Err(unclosed());
        }
    }
}

fn fixed(word: &str, line: u32) -> Parsed<Part> {
    let unknown = || Fault::new(line, format!("unknown substitution ${{{word}}}"));
    match word {
        "root" => Ok(Part::Root),
        "name" => Ok(Part::Name),
        "version" => Ok(Part::Version),
        "dir" => Ok(Part::Dir),
        _ if word.starts_with(char::is_uppercase) && !word.contains('.') => Err(unknown().hint(
            format!("write ${{env:{word}}} for the variable, or $${{{word}}} for that text"),
        )),
        _ => Err(unknown().expected(word, &["root", "name", "version", "dir", "env:VAR"])),
    }
}

fn expand(parts: &[Part], scope: &mut Scope, out: &mut Vec<u8>, line: u32) -> Parsed<()> {
    for part in parts {
        let before = out.len();
        match part {
            Part::Text(text) => out.extend(text.as_bytes()),
            Part::Name => out.extend(scope.file.id.name().as_bytes()),
            Part::Version => out.extend(scope.file.id.version().unwrap_or_default().as_bytes()),
            Part::Dir => out.extend(scope.file.folder().as_os_str().as_bytes()),
            Part::Root => match &scope.root {
                Some(root) => out.extend_from_slice(root),
                None => {
                    return Err(Fault::new(
                        line,
                        "${root} has no value here: it is what the `root` key gives",
                    ));
                }
            },
            Part::Env { name, default } => match (scope.host.variable(name.name()), default) {
                (Some(value), _) if !value.is_empty() || default.is_none() => {
                    out.extend_from_slice(&value)
                }
                (_, Some(default)) => expand(default, scope, out, line)?,
                // A dependency may set it, and none is loaded for `show` or a search.
                _ if scope.host.mode() != Mode::Load => {
                    out.extend(format!("${{env:{name}}}").bytes())
                }
                _ => {
                    let hint = format!("set it first, or give a default: ${{env:{name}:-default}}");
                    return Err(
                        Fault::new(line, format!("the variable {name} is not set")).hint(hint)
                    );
                }
            },
        }
        scope.text += out.len() - before;
        if scope.text > TEXT_LIMIT {
            return Err(Fault {
                line,
                error: too_much_text(),
            });
        }
    }
    Ok(())
}

#[test]
fn fuzz_substitutions() {
    crate::fuzz::run(
        &[b"${root}/a$b$${c}", b"${env:A:-${env:B:-${dir}}/x}${name}"],
        20_000,
        |input| {
            let text = String::from_utf8_lossy(input);
            // Any text comes back whole once its `${` are escaped.
            let escaped = text.replace("$", "\u{e000}").replace("\u{e000}{", "$${");
            let literal = |part: &Part| {
                if let Part::Text(text) = part {
                    text.clone()
                } else {
                    panic!("a substitution is left")
                }
            };
            let back: String = parse(&mut &*escaped, 0, 1)
                .ok()
                .unwrap()
                .iter()
                .map(literal)
                .collect();
            assert_eq!(back.replace('\u{e000}', "$"), text.replace('\u{e000}', "$"));
            parse(&mut &*text, 0, 1).is_ok()
        },
    );
}
