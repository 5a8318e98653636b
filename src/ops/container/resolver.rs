//! From what the user typed to an image and a runtime.
//!
//! Either may come from a module. Such modules are loaded for the one command, and not in the shell.

use std::ffi::OsString;
use std::path::Path;
use std::rc::Rc;

use super::error::Error;
use crate::catalog::{NotFound, Recorder};
use crate::container::{
    IfExists, Image, Input, LaunchTarget, Pull, Runtime, Source, Store, Transport, Uri, anchored,
};
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::engine::Force;
use crate::env::Environment;
use crate::modulefile::{Container, Directive, Mode};
use crate::name::Request;
use crate::ops::context::Context;
use crate::process::CommandLine;
use crate::state::{Loaded, State};

/// A target with one of these endings is a file, whether or not it exists.
const FILE_ENDINGS: [&str; 6] = ["sif", "simg", "img", "sqsh", "squashfs", "def"];

/// How the runtime is to reach a registry, and what else the user has to tell it.
pub struct RuntimeOptions {
    pub transport: Transport,
    /// Words that go to the runtime as they were typed.
    pub words: Vec<OsString>,
}

/// What a typed target stands for.
pub struct Target {
    pub source: Source,
    /// The `container` section, if the target is a module.
    pub module: Option<Container>,
}

/// Finds images and the runtime for one command.
pub struct Resolver<'a> {
    cx: &'a Context<'a>,
    /// The loaded modules and the environment, with the extra modules in them.
    state: State,
    env: Environment,
    /// The modules that have been loaded for this command alone.
    extra_modules: Vec<Request>,
    runtime: Option<Rc<Runtime>>,
    /// In a dry run, the pulls that would have been made.
    pub skipped_pulls: Vec<CommandLine>,
}

impl<'a> Resolver<'a> {
    /// A damaged record of the loaded modules is no reason not to start a container.
    pub fn new(cx: &'a Context) -> Self {
        let state = State::read(cx.env()).unwrap_or_else(|damage| {
            cx.warn(damage);
            State::default()
        });
        Resolver {
            cx,
            state,
            env: Environment::clone(cx.env()),
            extra_modules: Vec::new(),
            runtime: None,
            skipped_pulls: Vec::new(),
        }
    }

    /// The modules that are loaded where the runtime will start.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The store of pulled images.
    pub fn store(&self) -> Result<Store> {
        Store::new(self.cx.env(), self.cx.settings())
    }

    /// Decides whether a word is a URI, a path or a module.
    ///
    /// A file or a sandbox comes before a module of the same name. Any other directory comes after.
    pub fn target(&mut self, typed: &Path) -> Result<Target> {
        let plain = Target {
            source: Source::of(typed),
            module: None,
        };
        if plain.source.uri().is_some() || typed.is_file() || typed.join(".singularity.d").is_dir()
        {
            return Ok(plain);
        }
        let Some(request) = as_module_request(typed) else {
            let path = typed.to_owned();
            return if typed.exists() {
                Ok(plain)
            } else {
                Err(Error::NoSuchFile { path }.into())
            };
        };
        let name = request.to_string();
        match self.load(&request) {
            Ok(Some(container)) => Ok(Target {
                source: Source::of(container.image.as_path()),
                module: Some(container),
            }),
            _ if typed.exists() => Ok(plain),
            Ok(None) => Err(Error::NotAContainerModule { name }.into()),
            Err(error) if error.category == Category::Missing => {
                let nearest = error
                    .cause::<NotFound>()
                    .and_then(NotFound::nearest)
                    .map(String::from);
                Err(Error::UnknownTarget { name, nearest }.into())
            }
            Err(error) => Err(error),
        }
    }

    /// The runtime, which the module `container_runtime_module` may have to put on PATH first.
    pub fn runtime(&mut self) -> Result<Rc<Runtime>> {
        if let Some(runtime) = &self.runtime {
            return Ok(runtime.clone());
        }
        let settings = self.cx.settings();
        if let Some(module) = &settings.container_runtime_module {
            self.load(module)
                .map_err(|error| error.also(Error::InRuntimeModule))?;
        }
        let named = settings.container_runtime.as_deref();
        let runtime = Rc::new(Runtime::find(
            named,
            self.env.clone(),
            self.cx.env().clone(),
        )?);
        self.runtime = Some(runtime.clone());
        Ok(runtime)
    }

    /// Opens an image, and pulls it first if the store lacks it. A dry run only notes the pull.
    pub fn open(&mut self, source: &Source, transport: Transport) -> Result<LaunchTarget> {
        let uri = match source {
            Source::Path(path) => return Ok(LaunchTarget::Image(Image::open(path)?)),
            Source::Uri(uri) if uri.is_instance() => {
                return Ok(LaunchTarget::Instance(uri.clone()));
            }
            Source::Uri(uri) => uri,
        };
        let store = self.store()?;
        if let Some(path) = store.find(uri) {
            return open_stored(&path, uri);
        }
        let runtime = self.runtime()?;
        let pull = Pull {
            uri,
            if_exists: IfExists::Keep,
            transport,
            // The input is meant for the container, and not for the pull.
            input: Input::Closed,
            runtime_options: &[],
        };
        if self.cx.is_dry_run() {
            self.skipped_pulls.push(pull.command_line(&store, &runtime));
            return Ok(LaunchTarget::NotPulled(store.own_place(uri)));
        }
        open_stored(&pull.run(&store, &runtime, self.cx)?, uri)
    }

    /// Loads a module for this command, and gives its container if it has one.
    fn load(&mut self, request: &Request) -> Result<Option<Container>> {
        // What is loaded on the host is no reason to refuse.
        let in_shell = State::read(self.cx.env()).unwrap_or_default();
        let mut session = self.cx.session(in_shell, Force::On);
        if let Some(module) = session.loaded(request) {
            return container_of(self.cx, module);
        }
        let mut modules = self.extra_modules.clone();
        modules.push(request.clone());
        session.load(&modules)?;
        let container = session
            .named()
            .last()
            .and_then(|id| session.container(id))
            .cloned();
        let outcome = session.finish()?;

        self.extra_modules = modules;
        self.env = self.cx.env().with(&outcome.difference.changes);
        self.state = outcome.state;
        Ok(container)
    }
}

/// `None` if the word looks like a path.
fn as_module_request(typed: &Path) -> Option<Request> {
    let ending = typed.extension().and_then(|ending| ending.to_str());
    let has_file_ending = ending.is_some_and(|ending| FILE_ENDINGS.contains(&ending));
    if has_file_ending || typed.is_absolute() || typed.starts_with(".") || typed.starts_with("..") {
        return None;
    }
    typed.to_str()?.parse().ok()
}

fn open_stored(path: &Path, uri: &Uri) -> Result<LaunchTarget> {
    let suggest_pulling = |error: Diagnostic| {
        let uri = uri.to_string();
        error.also(Error::DamagedStoredImage { uri })
    };
    Ok(LaunchTarget::Image(
        Image::open(path).map_err(suggest_pulling)?,
    ))
}

/// A loaded module's container, as its file has it now. Only a YAML module can have one.
pub fn container_of(cx: &Context, module: &Loaded) -> Result<Option<Container>> {
    if !module.declared {
        return Ok(None);
    }
    let file = module.modulefile();
    let mut recorder = Recorder::new(cx.catalog(), Mode::Load);
    cx.catalog().languages().evaluate(&file, &mut recorder)?;
    for directive in recorder.directives {
        if let Directive::Container(container) = directive {
            return Ok(Some(anchored(*container, file.directory())));
        }
    }
    Ok(None)
}
