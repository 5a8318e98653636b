//! What happens before any operation: the settings are read, and the site's code runs.

use std::rc::Rc;

use super::hooks::show_output;
use super::listener::Listener;
use super::setup::{Auto, BadSettings, Setup, SiteCodeTiming, Verbosity};
use crate::catalog::Catalog;
use crate::collection::{Collections, Place};
use crate::config::{Dependent, OlderSettings, PassedOver, Settings};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::Environment;
use crate::lang::Languages;

/// Gives the catalog that an operation works with, and the faults that it is to go on in spite of.
pub(super) fn open_catalog(
    env: Rc<Environment>,
    setup: Setup,
    listener: &dyn Listener,
) -> Result<(Catalog, Vec<Diagnostic>)> {
    let (settings, mut faults) = read_settings(&env, setup, &OlderSettings::default());
    let mut catalog = Catalog::new(env.clone(), settings, setup.invocation);

    if setup.site_code == SiteCodeTiming::First {
        let site_fault = start_site_code(&catalog, listener).err();
        let assigned = catalog.languages().assigned_settings();
        if !assigned.is_empty() {
            let settings;
            (settings, faults) = read_settings(&env, setup, &assigned);
            catalog = catalog.with_settings(settings);
        }
        faults.extend(site_fault);
        faults.extend(catalog.run_global_rules().err());
        show_output(&catalog, listener);
    }

    offer_collections(catalog.languages(), setup);

    if setup.bad_settings == BadSettings::LeaveOut {
        return Ok((catalog, faults));
    }
    for fault in faults {
        if fault.cause::<PassedOver>().is_none() {
            return Err(fault);
        }
        if !catalog.settings().quiet {
            listener.warning(&fault);
        }
    }
    Ok((catalog, Vec::new()))
}

/// Lets modulefiles ask which collections the user has saved.
fn offer_collections(languages: &Languages, setup: Setup) {
    let formats = setup.older_tools.collections;
    let has_collection = move |languages: &Languages, name: Option<&str>| {
        let (env, settings) = languages.surroundings();
        let place = Place {
            env,
            settings,
            languages,
        };
        let collections = Collections::new(place, formats);
        match name {
            Some(name) => collections.file_of(name).is_some(),
            None => !collections.names().is_empty(),
        }
    };
    languages
        .has_collection
        .get_or_init(|| Box::new(has_collection));
}

/// Runs the site's code, and passes on what it has to say.
fn start_site_code(catalog: &Catalog, listener: &dyn Listener) -> Result<()> {
    catalog.languages().start_site_tcl()?;
    if catalog.settings().site_code.is_empty() {
        return Ok(());
    }
    let outcome = catalog.start_site_code();
    show_output(catalog, listener);
    outcome
}

/// The settings, as the site's code and the command's own options have changed them.
fn read_settings(
    env: &Environment,
    setup: Setup,
    assigned: &OlderSettings,
) -> (Settings, Vec<Diagnostic>) {
    let sources = setup.older_tools.settings;
    let (mut settings, faults) = Settings::read_for(setup.typed, assigned, env, sources);
    settings.quiet |= setup.verbosity == Verbosity::Quiet;
    apply_auto(&mut settings, setup.auto);
    (settings, faults)
}

fn apply_auto(settings: &mut Settings, auto: Auto) {
    let (prereq_loads, dependent) = match auto {
        Auto::Usual => return,
        Auto::On => (true, Dependent::Follows),
        Auto::Off => (false, Dependent::Objects),
    };
    settings.dialect.prereq_loads = prereq_loads;
    // A dialect that only warns a module's dependents has no such switch for them.
    if settings.dialect.dependent != Dependent::IsWarned {
        settings.dialect.dependent = dependent;
    }
}
