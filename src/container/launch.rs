//! The runtime's command line for `shell`, `exec` and `run`.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;
use std::rc::Rc;

use super::binds::{self, Bind};
use super::runtime::{Ability, set_both};
use super::uri::INSTANCE;
use super::{Image, Runtime, Wishes, cuda, isolation};
use crate::diagnostic::{Diagnostic, Result};
use crate::env::{Key, Value};
use crate::machine::{self, Gpu};
use crate::modulefile::ContainerGpu;
use crate::process::CommandLine;
use crate::state::State;

/// How the script that a runtime writes for a Docker image runs its arguments, and how it can be told not to.
const EVALUATES: &str = "eval \"set ${SINGULARITY_OCI_RUN}\"";
const OBEYS_NO_EVAL: &str = "SINGULARITY_NO_EVAL";
const LOCAL_RANKS: [&str; 3] = [
    "OMPI_COMM_WORLD_LOCAL_RANK",
    "MPI_LOCALRANKID",
    "SLURM_LOCALID",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Shell,
    Exec,
    Run,
}

pub struct Launch {
    pub action: Action,
    pub arguments: Vec<OsString>,
    pub gpu: ContainerGpu,
    pub binds: Vec<OsString>,
    /// A module's, which the user's own APPTAINERENV_* win over.
    pub default_env: Vec<(Key, Value)>,
    pub env: Vec<(Key, Value)>,
    /// For the runtime, as typed.
    pub options: Vec<OsString>,
}

impl Launch {
    /// Before an image is pulled for them.
    pub fn check_binds(&self) -> Result<()> {
        self.explicit_binds().map(drop)
    }

    fn explicit_binds(&self) -> Result<Vec<Bind>> {
        let lists: Vec<_> = self
            .binds
            .iter()
            .map(|typed| Bind::parse_list(typed))
            .collect::<Result<_>>()?;
        Ok(lists.into_iter().flatten().collect())
    }

    /// `image` is `None` for a running instance, and for one that a dry run has not pulled.
    pub fn line(
        &self,
        runtime: &Rc<Runtime>,
        state: &State,
        (path, image): (&Path, Option<&Image>),
        warn: &dyn Fn(Diagnostic),
    ) -> Result<CommandLine> {
        let wishes = Wishes {
            env: &runtime.env,
            options: &self.options,
        };
        let mut line = runtime.line(match self.action {
            Action::Shell => "shell",
            Action::Exec => "exec",
            Action::Run => "run",
        });
        line.env = isolation::without_modules(&line.env, state);
        if self.add_gpu(&mut line, wishes) {
            image
                .and_then(|image| old_driver(image, wishes))
                .into_iter()
                .for_each(warn);
        }
        if !path.as_os_str().as_bytes().starts_with(INSTANCE.as_bytes()) {
            self.add_folders(&mut line, wishes, runtime, warn)?;
        }

        let no_eval = wishes.has_option("no-eval")
            || wishes.has_option("oci")
            || (wishes.wants("no-eval", None) || wishes.wants("compat", None))
                && runtime.has(Ability::NoEval)?;
        self.add_variables(&mut line, no_eval);
        line.push(&self.options);
        line.push([path]);
        let runscript =
            match image.filter(|_| self.action == Action::Run && !self.arguments.is_empty()) {
                Some(image) if !wishes.has_option("app") => {
                    image
                        .metadata_by_any_means(|| Ok(runtime.clone()))?
                        .runscript
                }
                _ => String::new(),
            };
        match runscript.contains(EVALUATES) && !(no_eval && runscript.contains(OBEYS_NO_EVAL)) {
            true => line.push(
                self.arguments
                    .iter()
                    .map(|word| OsString::from_vec(escaped(word.as_bytes(), b"\\$`\""))),
            ),
            false => line.push(&self.arguments),
        }
        Ok(line)
    }

    /// True if NVIDIA's driver will be bound. `--nv` with no GPU would still bind the host's GL libraries.
    fn add_gpu(&self, line: &mut CommandLine, wishes: Wishes) -> bool {
        let mut is_nvidia = false;
        for (gpu, name, key) in [(Gpu::Nvidia, "nv", "NV"), (Gpu::Amd, "rocm", "ROCM")] {
            // In a writable image the driver's files would have nowhere to be bound.
            let is_declined = || {
                wishes.switch(key) == Some(false)
                    || wishes.switch(&format!("{key}_OFF")) == Some(true)
                    || wishes.wants(&format!("no-{name}"), None)
                    || wishes.wants("writable", Some('w'))
            };
            match self.gpu {
                ContainerGpu::None => {
                    set_both(&mut line.env, &format!("_{key}"), None);
                    line.push([format!("--no-{name}")]);
                }
                _ if self.gpu == ContainerGpu::Vendor(gpu)
                    || self.gpu == ContainerGpu::Auto && gpu.is_present() && !is_declined() =>
                {
                    line.push([format!("--{name}")]);
                    is_nvidia |= gpu == Gpu::Nvidia;
                }
                _ => {}
            }
        }
        is_nvidia
    }

    fn add_folders(
        &self,
        line: &mut CommandLine,
        wishes: Wishes,
        runtime: &Runtime,
        warn: &dyn Fn(Diagnostic),
    ) -> Result<()> {
        let mut binds = self.explicit_binds()?;
        // With these the user has asked for less of the host, or for an image that gets no new mount points.
        let switches = [
            ("contain", Some('c')),
            ("containall", Some('C')),
            ("compat", None),
            ("writable", Some('w')),
        ];
        let mut start = None;
        if !switches
            .into_iter()
            .any(|(long, letter)| wishes.wants(long, letter))
        {
            let mut refused = wishes
                .values("no-mount")
                .into_iter()
                .chain(wishes.variable("NO_MOUNT"));
            let here = std::env::current_dir()
                .ok()
                .filter(|_| !refused.any(|list| list.split(',').any(|x| x == "cwd")));
            let is_inside = binds::add_automatic(&mut binds, here.as_deref(), wishes, runtime);
            let has_own_start = wishes.has_option("pwd")
                || wishes.has_option("cwd")
                || ["PWD", "CWD", "TARGET_PWD"]
                    .iter()
                    .any(|key| wishes.variable(key).is_some());
            match here.filter(|_| !has_own_start) {
                Some(here) if is_inside || here == Path::new("/") => start = Some(here),
                Some(here) if binds::hides_software(&here) => {
                    let message = format!(
                        "the working folder is not bound: it would hide the image's {}",
                        here.display()
                    );
                    warn(Diagnostic::refused(message));
                    // Else the runtime would bind it. An old one ignores the variable, but would refuse the option.
                    let list: Vec<_> = wishes
                        .variable("NO_MOUNT")
                        .into_iter()
                        .chain(["cwd"])
                        .collect();
                    set_both(&mut line.env, "_NO_MOUNT", Some(list.join(",").into()));
                }
                _ => {}
            }
        }
        for bind in &binds {
            line.push(bind.arguments(runtime)?);
        }
        line.push(
            start
                .iter()
                .flat_map(|folder| ["--pwd".as_ref(), folder.as_os_str()]),
        );
        Ok(())
    }

    /// Not by `--env`, which splits on commas. The runtime reads these as if they stood in double quotes.
    fn add_variables(&self, line: &mut CommandLine, no_eval: bool) {
        let is_users = |key: &Key| {
            ["APPTAINERENV_", "SINGULARITYENV_"]
                .iter()
                .any(|prefix| line.env.get(&format!("{prefix}{key}")).is_some())
        };
        // Else packages in the host's ~/.local win over the image's.
        let no_user_site = [(Key::own("PYTHONNOUSERSITE"), Value::from("1"))];
        let own = no_user_site
            .iter()
            .filter(|(key, _)| line.env.get(key.name()).is_none());
        let all: Vec<_> = own
            .chain(&self.default_env)
            .filter(|(key, _)| !is_users(key))
            .chain(&self.env)
            .collect();
        for (key, value) in all {
            let value = if no_eval {
                value.clone()
            } else {
                escaped(value, b"\\$`").into()
            };
            set_both(&mut line.env, &format!("ENV_{key}"), Some(value));
        }
    }
}

/// For between double quotes. The runtimes' built-in shell takes backslashes off twice where one stands before a
/// special character, so an expansion that is always empty is put between them.
fn escaped(text: &[u8], special: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    for (index, byte) in text.iter().enumerate() {
        out.extend(
            special
                .contains(byte)
                .then_some(b'\\')
                .into_iter()
                .chain([*byte]),
        );
        if *byte == b'\\'
            && text
                .get(index + 1)
                .is_some_and(|next| b"\\$`\"\n".contains(next))
        {
            out.extend(b"${HOME+}");
        }
    }
    out
}

/// Said by one rank a node.
fn old_driver(image: &Image, wishes: Wishes) -> Option<Diagnostic> {
    let is_first = LOCAL_RANKS
        .iter()
        .find_map(|name| wishes.env.text(name))
        .is_none_or(|rank| rank == "0");
    let driver = machine::nvidia_driver().filter(|_| is_first)?;
    let metadata = image.metadata()?;
    let cuda = cuda::version(&metadata)?;
    let least = cuda::least_driver(cuda).filter(|least| cuda::is_older(&driver, least))?;
    let message = format!(
        "the image has CUDA {cuda}, which needs NVIDIA driver {least} or later; this node has {driver}"
    );
    let other_image =
        cuda::newest_for(&driver).map(|cuda| format!(", or an image with CUDA {cuda}"));
    Some(Diagnostic::refused(message).hint(format!(
        "use a node with a newer driver{}",
        other_image.unwrap_or_default()
    )))
}
