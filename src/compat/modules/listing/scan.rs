//! Looks inside a modulefile, for a listing that shows or asks for what the file declares.

use super::pattern::Pattern;
use crate::catalog::{Catalog, Recorder};
use crate::compat::modules::show::{Statement, statements};
use crate::modulefile::{Mode, ModuleFile};
use crate::name::{Variant, VersionOrder};

/// What one modulefile says.
pub struct Scan(Vec<Statement>);

/// A variant that a file declares, with the values that it allows. None means any.
struct Declared<'a> {
    name: &'a str,
    values: Vec<&'a str>,
    default: Option<&'a str>,
    is_boolean: bool,
}

impl Scan {
    /// Evaluates the file. What it says before any fault still counts.
    pub fn of(catalog: &Catalog, file: &ModuleFile) -> Self {
        let mut recorder = Recorder::new(catalog, Mode::Show);
        let _ = catalog.languages().evaluate(file, &mut recorder);
        Scan(statements(&recorder))
    }

    /// Whether the file has the variants, and does the things, that the pattern asks for.
    pub fn meets(&self, pattern: &Pattern, tags: &[String]) -> bool {
        let declared = self.variants();
        let is_offered = |wanted: &Variant| declared.iter().any(|own| own.allows(wanted));
        let mut specifiers = pattern.specifiers.iter();
        pattern.variants.iter().all(is_offered)
            && specifiers.all(|specifier| specifier.holds(&self.0, tags))
    }

    /// The other names that the file gives its module.
    pub fn provided_names(&self) -> Vec<&str> {
        let gives_names = |statement: &&Statement| {
            matches!(&*statement.command, "family" | "provide" | "extensions")
        };
        let statements = self.0.iter().filter(gives_names);
        statements.flat_map(Statement::operands).collect()
    }

    /// The variants as they stand after a name, such as `{cc=gcc,intel:debug=on,off}`.
    pub fn label(&self, catalog: &Catalog) -> String {
        let syntax = catalog.settings().dialect.variants.as_ref();
        let mut declared = self.variants();
        declared.sort_by(|one, other| VersionOrder::Dictionary.compare(one.name, other.name));
        let mut words = Vec::new();
        for variant in declared {
            let values = match (variant.is_boolean, &variant.values[..], variant.default) {
                (true, ..) => "on,off".to_owned(),
                (false, [], Some(default)) => format!("{default},*"),
                (false, [], None) => "*".to_owned(),
                (false, values, _) => values.join(","),
            };
            words.push(match syntax.and_then(|it| it.shortcut_for(variant.name)) {
                Some(shortcut) => format!("{shortcut}{values}"),
                None => format!("{}={values}", variant.name),
            });
        }
        if words.is_empty() {
            return String::new();
        }
        format!("{{{}}}", words.join(":"))
    }

    fn variants(&self) -> Vec<Declared<'_>> {
        let mut declared = Vec::new();
        for statement in self.0.iter().filter(|it| it.command == "variant") {
            let operands = statement.operands();
            let Some((name, values)) = operands.split_first() else {
                continue;
            };
            let mut from_default = statement.words.iter().skip_while(|it| *it != "--default");
            declared.push(Declared {
                name,
                values: values.to_vec(),
                default: from_default.nth(1).map(String::as_str),
                is_boolean: statement.words.iter().any(|word| word == "--boolean"),
            });
        }
        declared
    }
}

impl Declared<'_> {
    /// Of several values with commas between them, one is enough.
    fn allows(&self, wanted: &Variant) -> bool {
        let is_allowed = |value: &str| {
            if self.is_boolean {
                return matches!(value, "0" | "1") || Variant::truth_word(value).is_some();
            }
            self.values.is_empty() || self.values.contains(&value)
        };
        self.name == wanted.name && wanted.value.split(',').any(is_allowed)
    }
}
