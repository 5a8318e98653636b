//! Reads a table, from its source or from the variables that a shell keeps it in.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::catalog::Catalog;
use crate::diagnostic::Result;
use crate::env::{Environment, Value};
use crate::lang::{Data, Languages};
use crate::modulefile::Properties;
use crate::name::ModuleId;

/// A shell's table is in base64, cut into `_ModuleTable001_`, `_ModuleTable002_` and so on.
const PART_PREFIX: &str = "_ModuleTable";
const FIRST_PART: &str = "_ModuleTable001_";
const PART_COUNT: &str = "_ModuleTable_Sz_";
const PART_SIZE: usize = 512;

/// What rmod reads of a table.
pub struct ModuleTable {
    /// The modules, in the order in which they were loaded.
    pub entries: Vec<Entry>,
    pub modulepath: Vec<String>,
    /// MODULEPATH as Lmod's first command in the shell found it, unless that was empty.
    pub site_modulepath: Option<String>,
}

/// One module of a table.
pub struct Entry {
    pub id: ModuleId,
    /// The name by which it was asked for.
    pub asked: String,
    /// It is in effect. An inactive module waits for a MODULEPATH on which it can be found.
    pub active: bool,
    /// Another module loaded it.
    pub automatic: bool,
    pub properties: Properties,
    /// The entries that it has added to MODULEPATH.
    pub opens: Vec<String>,
    /// The entries that it has removed from MODULEPATH.
    pub closes: Vec<String>,
    /// Lmod has noted a digest of the modules that it loads, as it does in a collection.
    pub has_hash: bool,
    load_order: u64,
}

impl ModuleTable {
    /// Reads a table from its Lua source.
    pub fn parse(source: &[u8], languages: &Languages) -> Result<Self> {
        let table = languages.lmod_table(source)?;
        let modules = fields(table.field("mT"));
        let mut entries: Vec<_> = modules
            .map(|(name, entry)| Entry::read(name, entry))
            .collect();
        entries.sort_by_key(|entry| entry.load_order);
        let site_modulepath = table.field("systemBaseMPATH").text();
        Ok(ModuleTable {
            entries,
            modulepath: texts(table.field("mpathA")).collect(),
            site_modulepath: site_modulepath.filter(|path| !path.is_empty()),
        })
    }

    /// The table that the shell has, if it has one that can be read.
    pub fn of_shell(catalog: &Catalog) -> Option<Self> {
        let source = source_in(catalog.env())?;
        ModuleTable::parse(&source, catalog.languages()).ok()
    }
}

impl Entry {
    fn read(name: &str, entry: &Data) -> Self {
        let number = |key| match entry.field(key) {
            Data::Integer(number) => *number,
            _ => 0,
        };
        let full = entry.field("fullName").text();
        let full = full.unwrap_or_else(|| name.to_owned());
        // Before release 7, Lmod noted only whether the name had been given without a version.
        let old_asked = if number("default") == 1 { name } else { &full };
        let asked = entry.field("userName").text();

        let mut properties = Properties::default();
        for (property, values) in fields(entry.field("propT")) {
            for (value, _) in fields(values) {
                properties.add(property, value);
            }
        }
        let actions: Vec<_> = texts(entry.field("actionA")).collect();
        let (removals, additions): (Vec<_>, Vec<_>) = actions
            .iter()
            .partition(|line| line.starts_with("remove_path"));
        Entry {
            id: ModuleId::split_at(&full, name.len()),
            asked: asked.unwrap_or_else(|| old_asked.to_owned()),
            active: entry.field("status").text().as_deref() == Some("active"),
            automatic: number("stackDepth") > 0 || entry.field("ref_count").is_true(),
            properties,
            opens: trees_in(&additions),
            closes: trees_in(&removals),
            has_hash: entry.field("hash").is_true(),
            // Lmod negates the place of an inactive module.
            load_order: number("loadOrder").unsigned_abs(),
        }
    }
}

/// The trees in lines such as `prepend_path("MODULEPATH","/apps/gcc")`.
fn trees_in(lines: &[&String]) -> Vec<String> {
    let lists = lines.iter().filter_map(|line| {
        let (_, rest) = line.split_once("(\"MODULEPATH\",\"")?;
        rest.strip_suffix("\")")
    });
    let trees = lists.flat_map(|list| list.split(':'));
    trees.map(String::from).collect()
}

fn fields(table: &Data) -> impl Iterator<Item = (&String, &Data)> {
    let fields = match table {
        Data::Table(fields) => Some(fields),
        _ => None,
    };
    fields.into_iter().flatten()
}

fn texts(list: &Data) -> impl Iterator<Item = String> {
    list.items().iter().filter_map(Data::text)
}

/// Whether the shell has a table.
pub fn is_in(env: &Environment) -> bool {
    env.get(FIRST_PART).is_some()
}

/// The Lua source of the shell's table, if it has one.
pub fn source_in(env: &Environment) -> Option<Vec<u8>> {
    // When the table shrinks, Lmod may leave its last parts behind.
    let count = env.text(PART_COUNT).and_then(|count| count.parse().ok());
    let numbers = 1..=count.unwrap_or(usize::MAX);
    let parts = numbers.map_while(|number| env.get(&part_name(number)));
    let encoded = bstr::concat(parts.map(|part| &**part));
    let source = BASE64_STANDARD.decode(encoded).ok()?;
    (!source.is_empty()).then_some(source)
}

/// The variables that hold a table with this source.
pub fn variables_for(source: &str) -> Vec<(String, Value)> {
    let encoded = BASE64_STANDARD.encode(source);
    let parts = encoded.as_bytes().chunks(PART_SIZE);
    let mut variables = vec![(PART_COUNT.to_owned(), parts.len().to_string().into())];
    for (part, number) in parts.zip(1..) {
        variables.push((part_name(number), part.into()));
    }
    variables
}

/// Whether a variable is one of those that hold a table.
pub fn is_part(variable: &str) -> bool {
    let rest = variable.strip_prefix(PART_PREFIX);
    let number = rest.and_then(|rest| rest.strip_suffix('_'));
    variable == PART_COUNT || number.is_some_and(|number| number.parse::<u32>().is_ok())
}

fn part_name(number: usize) -> String {
    format!("{PART_PREFIX}{number:03}_")
}
