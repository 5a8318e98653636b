//! Reads `.modulerc.yaml`: defaults, aliases, and modules that are hidden, forbidden or deprecated.

use std::path::Path;

use super::error::{Error, LineError, LineResult};
use super::node::{Content, Node, Pair};
use super::parse;
use crate::diagnostic::Result;
use crate::modulefile::{AliasKind, Audience, Hiding, Rule, Subject, Verdict};
use crate::name::Request;

const FILE_KEYS: [&str; 5] = ["default", "aliases", "hide", "forbid", "deprecate"];

const RULE_KEYS: [&str; 7] = [
    "reason",
    "after",
    "before",
    "groups",
    "users",
    "except_groups",
    "except_users",
];

/// Adds a file's rules to `rules`, and returns the first fault in it.
///
/// `directory` is the module name whose directory holds the file, and is empty at the top of a
/// tree. A fault loses only the rule that it is in, because a typo must not lift another `forbid`.
pub fn rules(path: &Path, source: &[u8], directory: &str, rules: &mut Vec<Rule>) -> Result<()> {
    let mut reader = Reader {
        directory,
        rules,
        first_fault: None,
    };
    let outcome = reader.read_file(source);
    outcome.map_err(|error| error.in_file(path))
}

struct Reader<'a> {
    directory: &'a str,
    rules: &'a mut Vec<Rule>,
    first_fault: Option<LineError>,
}

impl Reader<'_> {
    fn read_file(&mut self, source: &[u8]) -> LineResult<()> {
        const FILE: &str = "`.modulerc.yaml`";
        let root = parse(source)?;
        for section in root.pairs(FILE)? {
            if let Err(fault) = self.read_section(section) {
                self.first_fault.get_or_insert(fault);
            }
        }
        // The keys are checked last, so that the known ones take effect beside an unknown one.
        let _ = root.fields(FILE, FILE_KEYS.into_iter())?;
        self.first_fault.take().map_or(Ok(()), Err)
    }

    fn read_section(&mut self, section: &Pair) -> LineResult<()> {
        let Pair { key, value, .. } = section;
        match &**key {
            "default" => {
                for item in value.items() {
                    self.add(self.default(item));
                }
            }
            "aliases" => {
                for pair in value.pairs(key)? {
                    self.add_aliases(pair);
                }
            }
            "hide" => {
                for item in value.items() {
                    self.add_hidden(item);
                }
            }
            "forbid" => self.add_verdicts(value.pairs(key)?, Verdict::Forbid),
            "deprecate" => self.add_verdicts(value.pairs(key)?, Verdict::Deprecate),
            _ => {}
        }
        Ok(())
    }

    fn add(&mut self, rule: LineResult<Rule>) {
        match rule {
            Ok(rule) => self.rules.push(rule),
            Err(fault) => {
                self.first_fault.get_or_insert(fault);
            }
        }
    }

    fn default(&self, node: &Node) -> LineResult<Rule> {
        let request = self.request(node.text("default")?, node.line)?;
        let target = request.path().to_owned();
        let Some((name, _version)) = target.rsplit_once('/') else {
            return Err(Error::DefaultWithoutName.at(node.line));
        };
        let directory = match self.directory {
            "" => name,
            directory => directory,
        };
        Ok(Rule::Default {
            directory: directory.into(),
            target,
        })
    }

    /// In a name's directory, `stable: 1.2` makes the alias NAME/stable. If the target is a whole
    /// module, as in `tf: tensorflow/2`, the key alone becomes an alias too.
    fn add_aliases(&mut self, pair: &Pair) {
        let written = match pair.value.request_text(&pair.key) {
            Ok(written) => written,
            Err(fault) => return self.add(Err(fault)),
        };
        let name = self.full_name(&pair.key);
        if is_version(&written) {
            self.add(alias(&name, &self.full_name(&written), pair.line));
            return;
        }
        self.add(alias(&name, &written, pair.line));
        if name != pair.key {
            self.add(alias(&pair.key, &written, pair.line));
        }
    }

    /// An item of `hide` is a request, or requests with sections that say for whom and when.
    fn add_hidden(&mut self, item: &Node) {
        const HIDDEN: Verdict = Verdict::Hide(Hiding::Plain);
        if let Content::Map(pairs) = &item.content
            && pairs.iter().any(|pair| !pair.value.is_empty())
        {
            self.add_verdicts(pairs, |_reason| HIDDEN);
            return;
        }
        let written = item.request_text("hide");
        let modules = written.and_then(|written| self.request(&written, item.line));
        self.add(modules.map(|modules| Rule::for_everyone(modules, HIDDEN)));
    }

    fn add_verdicts(&mut self, pairs: &[Pair], verdict: fn(String) -> Verdict) {
        for pair in pairs {
            self.add(self.verdict(pair, verdict));
        }
    }

    /// Reads `REQUEST: REASON`, or `REQUEST:` with a section.
    fn verdict(&self, pair: &Pair, verdict: fn(String) -> Verdict) -> LineResult<Rule> {
        let terms = Terms::read(pair)?;
        Ok(Rule::Judge {
            subject: Subject::Modules(self.request(&pair.key, pair.line)?),
            verdict: verdict(terms.reason.unwrap_or_default()),
            audience: Box::new(terms.audience),
        })
    }

    fn request(&self, written: &str, line: u32) -> LineResult<Request> {
        parse_request(&self.full_name(written), line)
    }

    /// Supplies the module's name, which may be left out in that name's own directory.
    fn full_name(&self, written: &str) -> String {
        let directory = self.directory;
        let after_name = written.strip_prefix(directory);
        let has_name =
            after_name.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '@']));
        if directory.is_empty() || has_name {
            written.to_owned()
        } else if written.starts_with('@') {
            format!("{directory}{written}")
        } else {
            format!("{directory}/{written}")
        }
    }
}

/// Why a verdict is given, for whom and when.
#[derive(Default)]
struct Terms {
    reason: Option<String>,
    audience: Audience,
}

impl Terms {
    fn read(rule: &Pair) -> LineResult<Self> {
        let mut terms = Terms::default();
        if !matches!(rule.value.content, Content::Map(_)) {
            terms.reason = rule.value.optional_text(&rule.key)?;
            return Ok(terms);
        }
        let audience = &mut terms.audience;
        for Pair { key, value, line } in rule.value.fields("a rule", RULE_KEYS.into_iter())? {
            let date =
                || Audience::parse_date(value.text(key)?).map_err(|why| LineError::new(*line, why));
            match &**key {
                "reason" => terms.reason = value.optional_text(key)?,
                "after" => audience.after = Some(date()?),
                "before" => audience.before = Some(date()?),
                "groups" => audience.groups = value.texts(key)?,
                "users" => audience.users = value.texts(key)?,
                "except_groups" => audience.not_groups = value.texts(key)?,
                "except_users" => audience.not_users = value.texts(key)?,
                _ => unreachable!("a rule has a key that is not read: {key}"),
            }
        }
        Ok(terms)
    }
}

fn alias(name: &str, target: &str, line: u32) -> LineResult<Rule> {
    Ok(Rule::Alias {
        target: parse_request(target, line)?,
        name: parse_request(name, line)?.text().into(),
        kind: AliasKind::Name,
        line: Some(line),
    })
}

fn is_version(written: &str) -> bool {
    written.starts_with(|first: char| first.is_ascii_digit()) && !written.contains('/')
}

fn parse_request(text: &str, line: u32) -> LineResult<Request> {
    text.parse().map_err(|why| LineError::new(line, why))
}
