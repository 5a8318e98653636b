//! The things that a listing shows beside the modules' names, which `--output` and settings choose.

use super::error::Error;
use super::request::{Form, ListingRequest};
use crate::compat::modules::settings::known::{self, OF_AVAIL, OF_LIST};
use crate::config::OlderSettings;

/// What the long form and JSON show. No setting changes that.
const OF_FIXED_FORMS: &str = "modulepath:header:alias:dirwsym:sym:tag:via";

/// The chosen elements, under Environment Modules' names for them.
pub struct Elements(Vec<String>);

impl Elements {
    /// The elements of `avail`, `spider` or `list`.
    pub fn of(
        command: &str,
        request: &ListingRequest,
        older: &OlderSettings,
    ) -> Result<Self, Error> {
        let option = match (request.form, request.elements) {
            (Form::Columns, _) => format!("{command}_output"),
            (Form::Terse, _) => format!("{command}_terse_output"),
            (Form::Long | Form::Json, None) => return Ok(Elements::fixed(command)),
            (Form::Long | Form::Json, Some(_)) => return Err(Error::OutputOfFixedForm),
        };
        let option = known::named(&option).expect("each listing has these two options");
        let allowed = if command == "list" { OF_LIST } else { OF_AVAIL };

        let mut elements = Elements::from_list(option.default);
        if older.get(option.variable).is_some() {
            // A setting that is wrong is passed over.
            let _ = elements.change(older.text(option.variable).unwrap_or_default(), allowed);
        }
        if let Some(list) = request.elements {
            elements.change(list, allowed)?;
        }
        Ok(elements)
    }

    /// The elements of a listing that has no setting for them.
    pub fn fixed(command: &str) -> Self {
        let mut elements = Elements::from_list(OF_FIXED_FORMS);
        if command == "list" {
            elements.0.retain(|element| element != "alias");
        }
        elements
    }

    /// Whether the element is chosen.
    pub fn has(&self, element: &str) -> bool {
        self.0.iter().any(|chosen| chosen == element)
    }

    fn from_list(list: &str) -> Self {
        let names = list.split(':').filter(|name| !name.is_empty());
        Elements(names.map(String::from).collect())
    }

    /// `+a:b` adds elements, `-a:b` takes them away, and any other list replaces them all.
    fn change(&mut self, list: &str, allowed: &[&str]) -> Result<(), Error> {
        let named = Elements::from_list(list.strip_prefix(['+', '-']).unwrap_or(list));
        if let Some(unknown) = named
            .0
            .iter()
            .find(|name| !allowed.contains(&name.as_str()))
        {
            return Err(Error::UnknownElement {
                element: unknown.clone(),
                known: allowed.join(":"),
            });
        }
        match list.chars().next() {
            Some('+') => self.0.extend(named.0),
            Some('-') => self.0.retain(|element| !named.has(element)),
            _ => *self = named,
        }
        Ok(())
    }
}
