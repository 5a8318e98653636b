//! The former interface, which forwards to the present one until its last caller has moved.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::*;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Key, Value};
use crate::modulefile::ContainerGpu;
use crate::process::CommandLine;
use crate::state::State;

#[deprecated = "use StoredImage"]
pub type Stored = StoredImage;

#[deprecated = "use LaunchRequest, LaunchPlan::new and Runtime::launch_line"]
pub struct Launch {
    pub action: Action,
    pub arguments: Vec<OsString>,
    pub gpu: ContainerGpu,
    pub binds: Vec<OsString>,
    pub default_env: Vec<(Key, Value)>,
    pub env: Vec<(Key, Value)>,
    pub options: Vec<OsString>,
}

impl Launch {
    pub fn check_binds(&self) -> Result<()> {
        Bind::parse_all(&self.binds).map(drop)
    }

    pub fn line(
        &self,
        runtime: &Rc<Runtime>,
        state: &State,
        (path, image): (&Path, Option<&Image>),
        warn: &dyn Fn(Diagnostic),
    ) -> Result<CommandLine> {
        let request = LaunchRequest {
            action: self.action,
            arguments: self.arguments.clone(),
            gpu: self.gpu,
            binds: Bind::parse_all(&self.binds)?,
            default_env: self.default_env.clone(),
            env: self.env.clone(),
            runtime_options: self.options.clone(),
        };
        let target = match (image, Uri::parse(path.as_os_str())) {
            (Some(image), _) => LaunchTarget::Image(image.clone()),
            (None, Some(uri)) => LaunchTarget::Instance(uri),
            (None, None) => LaunchTarget::NotPulled(path.to_owned()),
        };
        let plan = LaunchPlan::new(request, target, runtime, state);
        plan.warnings.iter().cloned().for_each(warn);
        runtime.launch_line(&plan)
    }
}

#[deprecated = "use Pull or Build"]
pub struct Converter<'a> {
    pub runtime: &'a Runtime,
    pub listener: &'a dyn Listener,
    pub no_https: bool,
    pub options: &'a [OsString],
    pub may_read_input: bool,
    pub again: bool,
}

impl Converter<'_> {
    fn transport(&self) -> Transport {
        [Transport::Https, Transport::Http][usize::from(self.no_https)]
    }

    fn pull<'a>(&'a self, uri: &'a Uri) -> Pull<'a> {
        Pull {
            uri,
            if_exists: [IfExists::Keep, IfExists::Replace][usize::from(self.again)],
            transport: self.transport(),
            input: [Input::Closed, Input::Inherited][usize::from(self.may_read_input)],
            runtime_options: self.options,
        }
    }
}

impl Store {
    #[deprecated = "use Pull::command_line"]
    pub fn plan(converter: &Converter, uri: &Uri, output: &Path) -> CommandLine {
        let store = Store {
            own: output.parent().unwrap_or(output).to_owned(),
            shared: None,
        };
        converter.pull(uri).command_line(&store, converter.runtime)
    }

    #[deprecated = "use Pull::run"]
    pub fn pull(&self, uri: &Uri, converter: &Converter) -> Result<PathBuf> {
        let pull = converter.pull(uri);
        pull.run(self, converter.runtime, converter.listener)
    }
}

impl Image {
    #[deprecated = "use Image::metadata, and then Runtime::read_metadata"]
    pub fn metadata_by_any_means(
        &self,
        runtime: impl FnOnce() -> Result<Rc<Runtime>>,
    ) -> Result<Metadata> {
        match self.metadata() {
            Some(metadata) => Ok(metadata),
            None => runtime()?.read_metadata(self),
        }
    }
}

pub mod build {
    use super::*;

    #[deprecated = "use container::Source"]
    pub type Source = crate::container::Source;

    #[deprecated = "use container::Build"]
    pub struct Build<'a> {
        pub output: &'a Path,
        pub source: Source,
        pub sandbox: bool,
        pub fakeroot: bool,
        pub force: bool,
    }

    impl Build<'_> {
        fn present<'a>(&'a self, converter: &'a Converter) -> crate::container::Build<'a> {
            crate::container::Build {
                output: self.output,
                source: &self.source,
                form: [OutputForm::File, OutputForm::Sandbox][usize::from(self.sandbox)],
                privilege: [Privilege::User, Privilege::Fakeroot][usize::from(self.fakeroot)],
                if_exists: [IfExists::Keep, IfExists::Replace][usize::from(self.force)],
                transport: converter.transport(),
                runtime_options: converter.options,
            }
        }

        pub fn plan(&self, converter: &Converter) -> Result<CommandLine> {
            self.present(converter).command_line(converter.runtime)
        }

        pub fn run(&self, converter: &Converter) -> Result<()> {
            let build = self.present(converter);
            build.run(converter.runtime, converter.listener)
        }
    }
}
