//! A site's own words: admin.list, the file of site messages, and `errWarnMsgHook`.

pub mod admin_list;
pub mod keys;
pub mod site_file;

use std::collections::HashSet;
use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Notice, Outcome};
use crate::lang::Data;
use crate::modulefile::ModuleFile;
use crate::ops::context::Context;
use admin_list::AdminList;
use keys::Keyed;
use site_file::SiteFile;

const HOOK: &str = "errWarnMsgHook";

/// The keys of the texts that stand before and after the notices of admin.list.
pub const AROUND_NOTICES: [&str; 2] = ["m_Module_Msgs", "m_Module_Msgs_close"];

const BORDER_WIDTH: usize = 79;

/// Whether a message ends the command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// An error or a warning as the site would have it.
pub fn in_site_words(cx: &Context, severity: Severity, message: Diagnostic) -> Diagnostic {
    if SiteFile::path(cx).is_none() && cx.settings().site_code.is_empty() {
        return message;
    }
    let Some(keyed) = keys::identify(cx, &message) else {
        return message;
    };
    match site_wording(cx, severity, &keyed, &message) {
        Ok(Some(text)) => message.reworded(text),
        Ok(None) => message,
        // The message itself matters more than a fault in its rewording.
        Err(fault) => {
            cx.warn(fault);
            message
        }
    }
}

/// What a command has to say, in the site's words, and the site's notices on what it has loaded.
pub fn notices(cx: &Context, outcome: &Outcome) -> Vec<Notice> {
    let mut notices = outcome.notices.clone();
    for notice in &mut notices {
        if let Notice::Warning(warning) | Notice::LostRequirement(warning) = notice {
            *warning = in_site_words(cx, Severity::Warning, warning.clone());
        }
    }
    notices.extend(notices_about(cx, || newly_loaded(cx, outcome)));
    notices
}

/// What admin.list says of some modules. They are worked out only if the site has that file.
pub fn notices_about(cx: &Context, modules: impl FnOnce() -> Vec<Rc<ModuleFile>>) -> Vec<Notice> {
    let notices = match AdminList::read(&cx.settings().older) {
        Ok(Some(list)) => admin_notices(cx, &list, &modules()),
        Ok(None) => Ok(Vec::new()),
        Err(fault) => Err(fault),
    };
    notices.unwrap_or_else(|fault| vec![Notice::Warning(fault)])
}

fn site_wording(
    cx: &Context,
    severity: Severity,
    keyed: &Keyed,
    message: &Diagnostic,
) -> Result<Option<String>> {
    let own_text = message.to_string();
    let from_file = SiteFile::read(cx)?.text(keyed.key, &keyed.fields);
    let mut text = from_file.unwrap_or_else(|| own_text.clone());

    if cx.catalog().has_hook(HOOK) {
        let kind = match severity {
            Severity::Error => "lmoderror",
            Severity::Warning => "lmodwarning",
        };
        let fields = keyed
            .fields
            .iter()
            .map(|(name, value)| (*name, value.as_str().into()));
        let fields = Data::table(fields.chain([("msg", keyed.key.into())]));
        let arguments = [kind.into(), keyed.key.into(), text.as_str().into(), fields];
        let answer = cx.catalog().call_hook(HOOK, &arguments)?;
        text = answer
            .and_then(|answer| answer.result().text())
            .unwrap_or(text);
    }
    Ok((text != own_text).then(|| text.trim().to_owned()))
}

fn admin_notices(
    cx: &Context,
    list: &AdminList,
    modules: &[Rc<ModuleFile>],
) -> Result<Vec<Notice>> {
    let mut texts = Vec::new();
    for module in modules {
        if let Some(notice) = list.notice_for(module, cx.catalog().languages()) {
            let indented = textwrap::indent(notice, "  ");
            texts.push(format!(
                "note: from the site, about {}:\n{indented}",
                module.id
            ));
        }
    }
    if !texts.is_empty() {
        let site_file = SiteFile::read(cx)?;
        let border = [("border", "-".repeat(BORDER_WIDTH))];
        let [opening, closing] = AROUND_NOTICES.map(|key| site_file.text(key, &border));
        texts.splice(..0, opening);
        texts.extend(closing);
    }
    Ok(texts.into_iter().map(Notice::Message).collect())
}

/// A module that the user has asked for counts even if it was loaded before.
fn newly_loaded(cx: &Context, outcome: &Outcome) -> Vec<Rc<ModuleFile>> {
    let before = cx.env().text("LOADEDMODULES").unwrap_or_default();
    let before: HashSet<&str> = before.split(':').collect();
    let active = outcome.state.active.iter();
    active
        .filter(|module| !before.contains(module.id.full()) || outcome.named.contains(&module.id))
        .map(|module| Rc::new(module.modulefile()))
        .collect()
}
