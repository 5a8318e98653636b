//! A host that loads nothing, and notes what a file asks for.

use std::rc::Rc;

use super::Catalog;
use crate::diagnostic::Result;
use crate::env::{Environment, Ledger, Owner, Value};
use crate::modulefile::inventory::{DefaultMark, Entry, Inventory, When};
use crate::modulefile::{Directive, Hiding, Host, Mode, ModuleFile, Properties, WrittenCall};
use crate::name::{Fit, ModuleId, Request};
use crate::solve::Universe;

/// The [`Host`] for a file that is only being described, as for `show`, the index or `lint`.
pub struct Recorder<'a> {
    catalog: &'a Catalog,
    mode: Mode,
    lookups: Lookups,
    /// Whether the file is told of the loaded modules when it asks about one.
    sees_loaded: bool,
    /// Lets the file read back what it has set.
    ledger: Ledger,
    /// The request that the file is run for, from which it takes its variants.
    pub asked: Option<Request>,
    /// The file gets names in place of the values of variables and variants.
    pub shows_placeholders: bool,
    /// All that the file asked for, in order.
    pub directives: Vec<Directive>,
    /// The calls of a script that is being shown, each with the number of directives before it.
    pub calls: Vec<(usize, WrittenCall)>,
}

/// Whether the file may ask which modules exist.
#[derive(Clone, Copy)]
enum Lookups {
    Answered,
    /// Nothing is ever found.
    Unanswered,
}

impl<'a> Recorder<'a> {
    /// A recorder that starts from the command's environment, and gives the file this mode.
    pub fn new(catalog: &'a Catalog, mode: Mode) -> Self {
        Recorder {
            catalog,
            mode,
            lookups: Lookups::Answered,
            sees_loaded: true,
            ledger: Ledger::open(catalog.present_env(), Vec::new()),
            asked: None,
            shows_placeholders: false,
            directives: Vec::new(),
            calls: Vec::new(),
        }
    }

    /// A recorder under which every guarded load takes place.
    pub fn with_nothing_loaded(catalog: &'a Catalog) -> Self {
        Recorder {
            sees_loaded: false,
            ..Recorder::new(catalog, Mode::Spider)
        }
    }

    /// A recorder for rules. A lookup needs those, so they cannot make one in their turn.
    pub fn without_lookups(catalog: &'a Catalog) -> Self {
        Recorder {
            lookups: Lookups::Unanswered,
            ..Recorder::new(catalog, Mode::Spider)
        }
    }

    /// A recorder for the start of the site's code, whose hooks a lookup would need.
    pub(super) fn for_site_code(catalog: &'a Catalog) -> Self {
        Recorder {
            mode: Mode::Load,
            ..Recorder::without_lookups(catalog)
        }
    }
}

impl Host for Recorder<'_> {
    fn mode(&self) -> Mode {
        self.mode
    }

    fn perform(&mut self, directive: Directive) -> Result<()> {
        if let Directive::Edit(key, op) | Directive::Lasting(key, op) = &directive {
            self.ledger.apply(Owner::USER, key, op.clone());
        }
        self.directives.push(directive);
        Ok(())
    }

    fn witness(&mut self, call: WrittenCall) {
        self.calls.push((self.directives.len(), call));
    }

    fn variable(&mut self, name: &str) -> Option<Value> {
        self.ledger.variable(name)
    }

    fn environment(&self) -> Environment {
        self.ledger.environment()
    }

    fn is_reconstructing(&self) -> bool {
        self.mode == Mode::Load
    }

    fn shows_placeholders(&self) -> bool {
        self.shows_placeholders
    }

    fn tags(&self, file: &ModuleFile) -> Vec<String> {
        match self.lookups {
            Lookups::Answered => self.catalog.tags(file),
            Lookups::Unanswered => Vec::new(),
        }
    }

    fn asked(&self) -> Option<Request> {
        self.asked.clone()
    }

    fn loaded(&mut self, request: &Request) -> Option<ModuleId> {
        if !self.sees_loaded {
            return None;
        }
        let order = self.catalog.order();
        let loaded = self.catalog.view.loaded();
        let dialect = &self.catalog.settings().dialect;
        let fits_loosely = |id| match request.fit(id, order) {
            Fit::Category => dialect.categories_load,
            Fit::Leading => dialect.naming.tree_by_tree && dialect.leading_parts,
            Fit::Sure | Fit::No => false,
        };
        let mut modules = loaded.iter();
        let module =
            modules.find(|module| module.answers(request, order) || fits_loosely(&module.id))?;
        Some(module.id.clone())
    }

    fn all_loaded(&self) -> Vec<ModuleFile> {
        let loaded = self.catalog.view.loaded();
        loaded.iter().map(|module| module.modulefile()).collect()
    }

    fn inventory(&self) -> Option<&dyn Inventory> {
        Some(self)
    }

    fn loading(&self) -> Vec<ModuleId> {
        Vec::new()
    }

    fn available(&self, request: &Request) -> Option<ModuleId> {
        match self.lookups {
            Lookups::Answered => self.catalog.available(request),
            Lookups::Unanswered => None,
        }
    }

    fn shadowed(&self, file: &ModuleFile) -> Option<Rc<ModuleFile>> {
        match self.lookups {
            Lookups::Answered => self.catalog.shadowed(file),
            Lookups::Unanswered => None,
        }
    }
}

impl Inventory for Recorder<'_> {
    fn entries(&self, moment: When, name: Option<&str>) -> Vec<Entry> {
        self.catalog.entries(moment, name)
    }

    fn frame(&self, _: usize) -> Option<Entry> {
        None
    }

    fn find(&self, request: &Request) -> Option<Rc<ModuleFile>> {
        match self.lookups {
            Lookups::Answered => self.catalog.best(request).ok(),
            Lookups::Unanswered => None,
        }
    }

    fn rating(&self, file: &ModuleFile) -> (Option<Hiding>, Option<DefaultMark>) {
        match self.lookups {
            Lookups::Answered => self.catalog.rating(file),
            Lookups::Unanswered => (None, None),
        }
    }

    fn resolved_name(&self, name: &str) -> String {
        match self.lookups {
            Lookups::Answered => self.catalog.resolved_name(name),
            Lookups::Unanswered => name.to_owned(),
        }
    }

    fn symbols_of(&self, name: &str) -> Vec<String> {
        match self.lookups {
            Lookups::Answered => self.catalog.symbols_of(name),
            Lookups::Unanswered => Vec::new(),
        }
    }

    fn described_properties(&self) -> Properties {
        let mut properties = Properties::default();
        for directive in &self.directives {
            if let Directive::Property(name, values) = directive {
                properties.add(name, values);
            }
        }
        properties
    }
}
