//! The file that LMOD_SITE_MSG_FILE names, with the site's texts for Lmod's messages.

use std::collections::BTreeMap;
use std::path::Path;

use crate::catalog::Recorder;
use crate::compat::lmod::lmodrc::fields;
use crate::diagnostic::Result;
use crate::modulefile::ModuleFile;
use crate::name::ModuleId;
use crate::ops::context::Context;

/// The site's texts, by Lmod's key for each. `%{name}` in a text stands for a value.
#[derive(Default)]
pub struct SiteFile(BTreeMap<String, String>);

impl SiteFile {
    /// The file's path, if the site has named one.
    pub fn path<'a>(cx: &'a Context) -> Option<&'a Path> {
        cx.settings().older.path("LMOD_SITE_MSG_FILE")
    }

    /// Runs the file. As in Lmod, one that is not there has no texts.
    pub fn read(cx: &Context) -> Result<Self> {
        let Some(path) = Self::path(cx).filter(|path| path.exists()) else {
            return Ok(SiteFile::default());
        };
        let file = ModuleFile::new(ModuleId::from_full(""), path.to_owned());
        let mut host = Recorder::without_lookups(cx.catalog());
        let languages = cx.catalog().languages().value_of(&file, &mut host)?;
        let texts = fields(languages.field("site"));
        let texts = texts.filter_map(|(key, text)| Some((key.clone(), text.text()?)));
        Ok(SiteFile(texts.collect()))
    }

    /// The keys for which the site has a text.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The site's text for a key, with the values filled in. One that rmod lacks is left empty.
    pub fn text(&self, key: &str, values: &[(&str, String)]) -> Option<String> {
        let mut rest = self.0.get(key)?.as_str();
        let mut text = String::new();
        while let Some((before, opened)) = rest.split_once("%{")
            && let Some((name, after)) = opened.split_once('}')
        {
            text.push_str(before);
            let value = values.iter().find(|(known, _)| *known == name);
            text.extend(value.map(|(_, value)| value.as_str()));
            rest = after;
        }
        Some(text + rest)
    }
}
