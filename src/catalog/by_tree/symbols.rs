//! What the rules that have been read so far say of a name, which is what `module-info` tells.

use foldhash::HashMap;

use super::scope::last_part;
use crate::catalog::Catalog;
use crate::config::Marker;
use crate::modulefile::{AliasKind, Rule};
use crate::solve::Universe;

/// Where each alias, symbol and default leads. No chain in it is a cycle.
#[derive(Default)]
struct Links {
    targets: HashMap<String, String>,
    /// Each symbol's full name, with the name that it was given to.
    symbols: HashMap<String, String>,
}

impl Catalog {
    /// The name at the end of a chain of aliases, symbols and marked defaults. It need not exist.
    pub fn resolved_name(&self, typed: &str) -> String {
        let links = self.links();
        let last = links.chain(typed).last().unwrap_or(typed);
        let is_automatic = last.ends_with("/default") || last.ends_with("/latest");
        let request = last.parse().ok().filter(|_| is_automatic);
        let module = request.and_then(|request| self.available(&request));
        module.map_or_else(|| last.to_owned(), |id| id.to_string())
    }

    /// The symbolic versions that lead to a name, `default` among them, in order.
    pub fn symbols_of(&self, name: &str) -> Vec<String> {
        let links = self.links();
        let is_this = |link: &str| without_default(link) == without_default(name);
        let mut symbols = Vec::new();
        for (symbol, target) in &links.symbols {
            if links.chain(target).any(is_this) {
                symbols.push(last_part(symbol).to_owned());
            }
        }
        symbols.sort_by(|one, other| self.order().compare(one, other));
        symbols.dedup();
        symbols
    }

    fn links(&self) -> Links {
        let mut links = Links::default();
        for file in self.rule_files_so_far() {
            for rule in file.rules.all().rev() {
                links.add(rule, file.marker);
            }
        }
        links
    }
}

impl Links {
    /// A symbol keeps its first meaning, but `.version` overrides a default.
    fn add(&mut self, rule: &Rule, marker: Marker) {
        match rule {
            Rule::Default { directory, target } => {
                let symbol = format!("{directory}/default");
                if marker == Marker::VersionFile {
                    self.symbols.remove(&symbol);
                }
                if self.add_symbol(&symbol, target) {
                    self.link(directory, target);
                }
            }
            Rule::Alias {
                name, target, kind, ..
            } => {
                match kind {
                    AliasKind::Name => self.link(name, target.text()),
                    AliasKind::Version => self.add_symbol(name, target.text()),
                };
            }
            Rule::Virtual { .. } | Rule::Judge { .. } => {}
        }
    }

    fn add_symbol(&mut self, name: &str, target: &str) -> bool {
        let is_added = !self.symbols.contains_key(name) && self.link(name, target);
        if is_added {
            self.symbols.insert(name.to_owned(), target.to_owned());
        }
        is_added
    }

    /// Returns false, and adds nothing, if the link would close a cycle.
    fn link(&mut self, name: &str, target: &str) -> bool {
        if self.chain(target).any(|link| link == name) {
            return false;
        }
        self.targets.insert(name.to_owned(), target.to_owned());
        true
    }

    /// A name, and each that it leads to in turn.
    fn chain<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(name), |link| {
            self.targets.get(*link).map(String::as_str)
        })
    }
}

/// `NAME/default` and `NAME` have the same symbols.
fn without_default(name: &str) -> &str {
    name.strip_suffix("/default").unwrap_or(name)
}
