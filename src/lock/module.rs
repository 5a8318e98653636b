//! Turns a loaded module into its entry in a lock, and back.

use std::os::unix::ffi::OsStrExt;

use serde_saphyr::FlowMap;

use super::Error;
use super::format::{LockedModule, Record};
use super::words::{BONDS, text};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest;
use crate::env::Owner;
use crate::modulefile::Requirement;
use crate::name::{ModuleId, Request, Variant, VariantSource};
use crate::state::{Edge, Loaded};

// The words in a record's `flags`.
const DECLARED: &str = "declared";
const STICKY: &str = "sticky";
const UNLOAD_CODE: &str = "unload-code";
const GUARDED: &str = "guarded";

impl LockedModule {
    /// The entry for a module, with the digest that its file has now. It has no container and no
    /// record yet.
    pub fn new(loaded: &Loaded) -> Result<Self> {
        let sha256 = digest::of_file(&loaded.file)
            .map_err(|error| Diagnostic::io("read", &loaded.file, error))?;
        let id = &loaded.id;
        let splits_at_last_slash = ModuleId::from_full(id.full()) == *id;
        Ok(LockedModule {
            module: id.to_string(),
            name: (!splits_at_last_slash).then(|| id.name().to_owned()),
            asked: loaded.asked.to_string(),
            variants: loaded.variants.iter().map(Variant::to_string).collect(),
            automatic: loaded.automatic,
            file: text(loaded.file.as_os_str().as_bytes())?,
            sha256,
            software: Vec::new(),
            container: None,
            record: None,
        })
    }

    /// Adds what a frozen restore must know about the module, if there is anything.
    pub fn add_record(&mut self, loaded: &Loaded) {
        let record = Record {
            flags: flag_words(loaded),
            families: loaded.families.clone(),
            conflicts: loaded.conflicts.iter().map(requirement_words).collect(),
            needs: loaded.edges.iter().map(edge_words).collect(),
            reads: loaded.reads.clone(),
        };
        if record != Record::default() {
            self.record = Some(FlowMap(record));
        }
    }

    /// The module as the state would have it. `all` are the lock's modules.
    pub fn to_loaded(&self, all: &[LockedModule]) -> Result<Loaded> {
        let file = self.file.clone().into();
        let mut loaded = Loaded::new(self.id(), file, self.asked.parse()?, Owner::USER);
        loaded.automatic = self.automatic;
        for word in &self.variants {
            let variant = parse_variant(word, &loaded.asked)?;
            loaded.variants.set(variant);
        }
        let Some(FlowMap(record)) = &self.record else {
            return Ok(loaded);
        };

        let has_flag = |word: &str| record.flags.iter().any(|flag| flag == word);
        loaded.declared = has_flag(DECLARED);
        loaded.sticky = has_flag(STICKY);
        loaded.has_unload_code = has_flag(UNLOAD_CODE);
        loaded.guarded = has_flag(GUARDED);
        loaded.families = record.families.clone();
        loaded.reads = record.reads.clone();
        for words in &record.conflicts {
            loaded.conflicts.push(parse_requirement(words)?);
        }
        for words in &record.needs {
            loaded.edges.push(parse_edge(words, all)?);
        }
        Ok(loaded)
    }

    fn id(&self) -> ModuleId {
        match &self.name {
            Some(name) => ModuleId::split_at(&self.module, name.len()),
            None => ModuleId::from_full(&self.module),
        }
    }
}

fn parse_variant(word: &str, asked: &Request) -> Result<Variant, Error> {
    let mut variant = Variant::parse(word).ok_or_else(|| Error::UnknownWord(word.to_owned()))?;
    if asked.variants().get(&variant.name).is_none() {
        variant.source = VariantSource::Default;
    }
    Ok(variant)
}

fn flag_words(loaded: &Loaded) -> Vec<String> {
    let flags = [
        (DECLARED, loaded.declared),
        (STICKY, loaded.sticky),
        (UNLOAD_CODE, loaded.has_unload_code),
        (GUARDED, loaded.guarded),
    ];
    let set = flags.into_iter().filter(|(_, is_set)| *is_set);
    set.map(|(word, _)| word.to_owned()).collect()
}

fn requirement_words(requirement: &Requirement) -> Vec<String> {
    requirement.any_of.iter().map(Request::to_string).collect()
}

fn parse_requirement(words: &[String]) -> Result<Requirement> {
    let requests = words.iter().map(|word| word.parse::<Request>());
    Ok(Requirement {
        any_of: requests.collect::<Result<_, _>>()?,
        line: None,
    })
}

/// The target is an empty word if the requirement is broken.
fn edge_words(edge: &Edge) -> Vec<String> {
    let target = edge.target.as_ref().map_or("", ModuleId::full);
    let mut words = vec![BONDS.word(edge.bond).to_owned(), target.to_owned()];
    let requests = requirement_words(&edge.requirement);
    if requests != [target] {
        words.extend(requests);
    }
    words
}

fn parse_edge(words: &[String], all: &[LockedModule]) -> Result<Edge> {
    let [bond, target_name, requests @ ..] = words else {
        return Err(Error::ShortNeed.into());
    };
    let locked_target = all.iter().find(|other| other.module == *target_name);
    let target = locked_target.map(LockedModule::id);
    let requirement = match (requests, &target) {
        ([], Some(target)) => Request::exactly(target).into(),
        ([], None) => target_name.parse::<Request>()?.into(),
        _ => parse_requirement(requests)?,
    };
    Ok(Edge {
        requirement,
        bond: BONDS.meaning(bond)?,
        target,
    })
}
