//! From what the user typed to an image and a runtime, loading modules for the purpose where they are needed.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Context, Fetching};
use crate::catalog::Recorder;
use crate::container::build::Source;
use crate::container::{Converter, Image, Runtime, Store, anchored};
use crate::diagnostic::{Category, Diagnostic, Result};
use crate::engine::Session;
use crate::env::Environment;
use crate::modulefile::{Container, Directive, Mode};
use crate::name::Request;
use crate::state::{Loaded, State};

/// A target that ends so is a file, whether or not it exists.
const FILE_ENDINGS: [&str; 6] = [".sif", ".simg", ".img", ".sqsh", ".squashfs", ".def"];

pub struct Target {
    pub source: Source,
    pub module: Option<Container>,
}

/// The modules and the environment in which the runtime will start.
pub struct Bench<'a> {
    pub cx: &'a Context<'a>,
    pub state: State,
    env: Environment,
    /// Loaded for this command alone.
    extra: Vec<Request>,
    runtime: Option<Rc<Runtime>>,
}

impl<'a> Bench<'a> {
    pub fn new(cx: &'a Context) -> Self {
        let state = State::read(cx.catalog.env())
            .inspect_err(|error| cx.warn(error))
            .unwrap_or_default();
        Bench {
            cx,
            state,
            env: Environment::clone(cx.catalog.env()),
            extra: Vec::new(),
            runtime: None,
        }
    }

    /// Gives the module's container, if it has one. What is loaded on the host is no reason to refuse.
    fn load(&mut self, request: &Request) -> Result<Option<Container>> {
        let state = self
            .cx
            .with_strangers(State::read(self.cx.catalog.env()).unwrap_or_default())
            .0;
        let mut session = Session::open(self.cx.catalog, state, true);
        if let Some(module) = session.loaded(request) {
            return container_of(self.cx, module);
        }
        session.load(&[&self.extra[..], std::slice::from_ref(request)].concat())?;
        self.extra.push(request.clone());
        let container = session
            .named()
            .last()
            .and_then(|id| session.container(id))
            .cloned();
        let outcome = session.finish()?;
        self.env = self.cx.catalog.env().with(&outcome.difference.changes);
        self.state = outcome.state;
        Ok(container)
    }

    /// A path that exists comes before a module of the same name, unless it is a folder that no runtime made.
    pub fn resolve(&mut self, typed: &Path) -> Result<Target> {
        let (source, text) = (Source::of(typed), typed.as_os_str().as_bytes());
        let is_file = FILE_ENDINGS
            .iter()
            .any(|ending| text.ends_with(ending.as_bytes()));
        let is_path =
            is_file || typed.is_absolute() || typed.starts_with(".") || typed.starts_with("..");
        let request = typed
            .to_str()
            .and_then(|text| text.parse::<Request>().ok())
            .filter(|_| !is_path);
        if matches!(source, Source::Uri(_))
            || typed.is_file()
            || typed.join(".singularity.d").is_dir()
            || typed.exists() && request.is_none()
        {
            return Ok(Target {
                source,
                module: None,
            });
        }
        let Some(request) = request else {
            let hint = format!(
                "check the path, or make it: rmod container build {} SOURCE",
                typed.display()
            );
            let missing = Diagnostic::fault(format!("{} does not exist", typed.display()));
            return Err(missing.hint(Some(hint).filter(|_| !text.ends_with(b".def"))));
        };
        match self.load(&request) {
            Ok(Some(module)) => Ok(Target {
                source: Source::of(module.image.as_path()),
                module: Some(module),
            }),
            _ if typed.exists() => Ok(Target {
                source,
                module: None,
            }),
            Ok(None) => Err(Diagnostic::fault(format!(
                "the module {request} has no `container`"
            ))),
            Err(error) if error.category == Category::Missing => {
                let message = format!("{request} is not an image here, a URI or a module");
                let registry = format!("an image in a registry is written docker://{request}");
                let near = error
                    .hint
                    .clone()
                    .filter(|hint| hint.starts_with("did you mean"));
                Err(Diagnostic::new(Category::Missing, message).hint(near.unwrap_or(registry)))
            }
            Err(error) => Err(error),
        }
    }

    pub fn runtime(&mut self) -> Result<Rc<Runtime>> {
        if let Some(runtime) = &self.runtime {
            return Ok(runtime.clone());
        }
        let settings = self.cx.catalog.settings();
        if let Some(module) = &settings.container_runtime_module {
            self.load(module).map_err(|error| {
                error.chain(["for the setting `container_runtime_module`".to_owned()])
            })?;
        }
        let runtime = Runtime::find(
            settings.container_runtime.as_deref(),
            self.env.clone(),
            self.cx.catalog.env().clone(),
        )?;
        Ok(self.runtime.insert(Rc::new(runtime)).clone())
    }

    pub fn store(&self) -> Result<Store> {
        Store::new(self.cx.catalog.env(), self.cx.catalog.settings())
    }

    pub fn converter<'r>(&self, runtime: &'r Runtime, fetching: &'r Fetching) -> Converter<'r>
    where
        'a: 'r,
    {
        let Fetching {
            no_https,
            runtime_args: options,
        } = fetching;
        let again = self.cx.options.force;
        Converter {
            runtime,
            listener: self.cx,
            no_https: *no_https,
            options,
            may_read_input: true,
            again,
        }
    }

    /// Pulls it if need be. A dry run prints the pull instead, and gives no image.
    pub fn image(&mut self, source: &Source, no_https: bool) -> Result<(PathBuf, Option<Image>)> {
        let uri = match source {
            Source::Path(path) => {
                return Image::open(path).map(|image| (image.path.clone(), Some(image)));
            }
            Source::Uri(uri) if uri.is_instance() => return Ok((uri.as_str().into(), None)),
            Source::Uri(uri) => uri,
        };
        let store = self.store()?;
        let path = match store.find(uri) {
            Some(path) => path,
            None => {
                let (runtime, fetching) = (
                    self.runtime()?,
                    Fetching {
                        no_https,
                        runtime_args: Vec::new(),
                    },
                );
                let converter = Converter {
                    may_read_input: false,
                    again: false,
                    ..self.converter(&runtime, &fetching)
                };
                if self.cx.options.dry_run {
                    self.cx
                        .print_command(&Store::plan(&converter, uri, &store.own_place(uri)))?;
                    return Ok((store.own_place(uri), None));
                }
                store.pull(uri, &converter)?
            }
        };
        let image = Image::open(&path)
            .map_err(|error| error.hint(format!("rmod container pull --force {uri}")))?;
        Ok((path, Some(image)))
    }
}

/// A loaded module's container, as its file has it now.
pub fn container_of(cx: &Context, module: &Loaded) -> Result<Option<Container>> {
    let (file, mut recorder) = (module.modulefile(), Recorder::new(cx.catalog, Mode::Load));
    if module.declared {
        cx.catalog.languages().evaluate(&file, &mut recorder)?;
    }
    Ok(recorder
        .directives
        .into_iter()
        .find_map(|directive| match directive {
            Directive::Container(container) => Some(anchored(*container, file.folder())),
            _ => None,
        }))
}
