//! Tells which variables name a package's directory or its libraries, such as `TACC_GSL_DIR`.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::compat::lmod::companions::error::Error;
use crate::diagnostic::Result;
use crate::lang::{Data, LuaPattern};
use crate::ops::context::Context;

/// What a variable's value is to a reverse map.
#[derive(Clone, Copy)]
pub struct Meaning {
    pub is_directory: bool,
    pub is_library: bool,
}

/// The site's two Lua patterns for the names of such variables.
pub struct Patterns {
    directory: LuaPattern,
    library: LuaPattern,
    /// Most names occur in many modules.
    known: RefCell<HashMap<String, Meaning>>,
}

impl Patterns {
    /// The patterns that start with the site's name, as the hook `packagebasename` leaves them.
    pub fn of_site(cx: &Context) -> Result<Self> {
        let named = cx.catalog().call_hook("SiteName", &[])?;
        let by_hook = named.and_then(|answer| answer.result().text());
        let site = by_hook.or_else(|| cx.settings().site_name.clone());
        let site = site.as_deref().unwrap_or("LMOD");

        let mut table = Data::table([
            ("patDir", format!("^{site}_.*_DIR").into()),
            ("patLib", format!("^{site}_.*_LIB").into()),
        ]);
        let hook = "packagebasename";
        if let Some(mut answer) = cx.catalog().call_hook(hook, std::slice::from_ref(&table))? {
            table = answer.arguments.remove(0);
        }
        let expected = "text in patDir and patLib";
        let pattern = |key| table.field(key).text();
        let patterns = pattern("patDir").zip(pattern("patLib"));
        let (directory, library) = patterns.ok_or(Error::HookAnswer { hook, expected })?;
        Ok(Patterns {
            directory: LuaPattern::new(&directory).map_err(Error::BadPattern)?,
            library: LuaPattern::new(&library).map_err(Error::BadPattern)?,
            known: RefCell::default(),
        })
    }

    /// What the variable of this name holds.
    pub fn meaning(&self, variable: &str) -> Result<Meaning> {
        if let Some(meaning) = self.known.borrow().get(variable) {
            return Ok(*meaning);
        }
        let meaning = Meaning {
            is_directory: self.directory.is_found_in(variable),
            is_library: self.library.is_found_in(variable),
        };
        if let Some(fault) = self.directory.fault().or(self.library.fault()) {
            return Err(Error::BadPattern(fault.to_owned()).into());
        }
        self.known.borrow_mut().insert(variable.into(), meaning);
        Ok(meaning)
    }
}
