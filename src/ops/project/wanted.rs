//! Works out what the user has asked for, and how that stands to the lines of a project file.

use std::rc::Rc;

use super::file::Project;
use crate::glob;
use crate::modulefile::{Bond, Requirement};
use crate::name::{Fit, Request};
use crate::ops::context::Context;
use crate::solve::Universe;
use crate::state::Loaded;

/// The modules that no other has brought along. One that is the project's own file is left out.
pub fn asked_by_user<'m>(modules: &'m [Rc<Loaded>], project: &Project) -> Vec<&'m Loaded> {
    let edges = || modules.iter().flat_map(|module| &module.edges);
    // `always_load` leaves a module that looks like one of the user's.
    let came_along = |module: &Loaded| {
        let mut always = edges().filter(|edge| edge.bond == Bond::Always);
        module.automatic || always.any(|edge| edge.target.as_ref() == Some(&module.id))
    };
    let is_project = |module: &Loaded| {
        let file = module
            .asked
            .is_path()
            .then(|| module.file.canonicalize().ok());
        file.is_some_and(|file| file.is_some() && file == project.path.canonicalize().ok())
    };
    let modules = modules.iter().map(|module| &**module);
    modules
        .filter(|module| !came_along(module) && !is_project(module))
        .collect()
}

/// Whether the site loads the module for everyone, in the words in which it was asked for.
pub fn is_site_default(cx: &Context, module: &Loaded) -> bool {
    cx.settings().default_modules.contains(&module.asked)
}

/// The user's own words for a module, unless they were an alias, which only this site knows.
pub fn request_for(cx: &Context, module: &Loaded) -> Request {
    match module.asked.fit(&module.id, cx.catalog().order()) {
        Fit::Sure | Fit::Leading => module.asked.clone(),
        Fit::No | Fit::Category => module.exactly(),
    }
}

/// Whether a module is what a line of a project file asks for.
pub fn meets(cx: &Context, module: &Loaded, line: &Requirement) -> bool {
    let order = cx.catalog().order();
    let is_named_by = |request: &Request| {
        let matches = |text: &str| glob::matches(request.text().as_bytes(), text.as_bytes());
        request.fit(&module.id, order) != Fit::No
            || matches(module.id.full())
            || matches(module.id.name())
            || cx.catalog().available(request).as_ref() == Some(&module.id)
    };
    line.any_of.iter().any(|request| {
        module.answers(request, order)
            || (is_named_by(request) && module.variants.meet(request.variants()))
    })
}

/// Whether the user has now said more of a module than its line does: a version where the line has
/// only a name, or another variant. A range or a choice of modules stays, since a person wrote it.
pub fn says_more(module: &Loaded, asked: &Request, line: &Requirement) -> bool {
    let [listed] = &*line.any_of else {
        return false;
    };
    let adds_version = listed.text() == module.id.name() && asked.text() != listed.text();
    adds_version || !listed.variants().meet(asked.variants())
}

/// Whether a line is about some version of a module.
pub fn is_about(line: &Requirement, module: &Loaded) -> bool {
    line.any_of.iter().any(|request| {
        let rest = request.path().strip_prefix(module.id.name());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    })
}

/// A line's text, in the form in which it is written.
pub fn text_of(line: &Requirement) -> String {
    let requests: Vec<_> = line.any_of.iter().map(Request::spec).collect();
    requests.join(" | ")
}
