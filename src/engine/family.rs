//! Families: only one member is loaded at a time, and variables say which one it is.

use super::Session;
use super::error::Error;
use crate::config::Second;
use crate::diagnostic::Result;
use crate::env::{Key, Kind, Op};
use crate::name::ModuleId;

/// Both older tools set the family variables that have this prefix.
const COMMON_PREFIX: &str = "LMOD";

/// The variable that names a family's loaded member.
pub fn family_variable(prefix: &str, family: &str) -> String {
    format!("{prefix}_FAMILY_{}", family.to_uppercase())
}

impl Session<'_> {
    /// Makes the module that is being loaded the member of a family.
    pub(super) fn join_family(&mut self, family: String) -> Result<()> {
        if let Some(rival) = self.member_of_family(&family)
            && !self.is_family_waived(&family, [&self.frame().module, rival])
        {
            self.meet_rival(rival.id.clone(), &family)?;
        }
        self.set_family_variables(&family)?;
        self.frame_mut().module.families.push(family);
        Ok(())
    }

    fn meet_rival(&mut self, rival: ModuleId, family: &str) -> Result<()> {
        let module = &self.frame().module;
        if !module.declared && self.dialect().second_in_family == Second::StaysBeside {
            return Ok(());
        }
        let replaces = module.declared || self.dialect().second_in_family == Second::Replaces;
        let refusal = Error::SameFamily {
            new: module.id.to_string(),
            rival: rival.to_string(),
            family: family.to_owned(),
            swap_helps: !replaces,
        };
        if !replaces && self.unloads_conflicts() {
            let rival = self.member_of_family(family).cloned();
            return rival.map_or(Ok(()), |rival| self.unload_rival(&rival));
        }
        if !replaces {
            return self.refuse_unless_forced(refusal);
        }
        // The error stops the file, which is started again once the rival has gone.
        self.frame_mut().rival = Some(rival);
        Err(refusal.into())
    }

    fn set_family_variables(&mut self, family: &str) -> Result<()> {
        let id = self.frame().module.id.clone();
        let is_script = !self.frame().module.declared;
        let tools_prefix = self.dialect().family_prefix.filter(|_| is_script);
        let (name, version) = if is_script && tools_prefix.is_none() {
            self.name_and_version_in_lmod(&id)
        } else {
            (id.name(), id.version())
        };
        let site_name = self.site_name()?;
        let second_prefix = tools_prefix.or(site_name.as_deref());
        let second_prefix = second_prefix.filter(|prefix| *prefix != COMMON_PREFIX);

        for prefix in [COMMON_PREFIX].into_iter().chain(second_prefix) {
            let variable = family_variable(prefix, family);
            self.set_family_variable(&variable, name)?;
            // Environment Modules has no variable for the version.
            if let (Some(version), None) = (version, tools_prefix) {
                self.set_family_variable(&format!("{variable}_VERSION"), version)?;
            }
        }
        Ok(())
    }

    /// To Lmod a file beside directories is a name with no version, and no version reads as `false`.
    fn name_and_version_in_lmod<'i>(&self, id: &'i ModuleId) -> (&'i str, Option<&'i str>) {
        let has_no_version = match id.version() {
            None => true,
            // The usual NAME/1.2 is not worth listing a directory for.
            Some(version) if !id.name().contains('/') && version.starts_with(char::is_numeric) => {
                false
            }
            Some(_) => {
                let file = &self.frame().module.file;
                self.catalog().stands_beside_names(id, file)
            }
        };
        if has_no_version {
            (id.full(), Some("false"))
        } else {
            (id.name(), id.version())
        }
    }

    fn set_family_variable(&mut self, name: &str, value: &str) -> Result<()> {
        let key = Key::new(Kind::Variable, name)?;
        self.edit_value(&key, Op::Set(value.into()))
    }

    /// The site's name, from its hook or else from its settings.
    fn site_name(&mut self) -> Result<Option<String>> {
        let catalog = self.catalog();
        let from_hook = match catalog.languages().site_package() {
            Some(site) => site.site_name(self)?,
            None => None,
        };
        Ok(from_hook.or_else(|| catalog.settings().site_name.clone()))
    }
}
