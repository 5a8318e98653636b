//! What `check` looks for beyond a command's failure: loose versions, broken requirements, images and GPUs.

use std::path::Path;
use std::rc::Rc;

use super::findings::Weight;
use super::play::Checker;
use crate::cli::args::{Change, Options, requests};
use crate::cli::container;
use crate::diagnostic::Diagnostic;
use crate::engine::{Notice, Outcome};
use crate::job::{Call, Doubt, Player, Scheduler, UNKNOWN, World};
use crate::machine::Gpu;
use crate::modulefile::{ContainerGpu, Directive, Needs};

/// Modules that are of use only with a GPU, whatever their files say.
const GPU_NAMES: [&str; 7] = [
    "cuda",
    "cudacore",
    "cudatoolkit",
    "cuda-toolkit",
    "cudnn",
    "nccl",
    "rocm",
];

impl Checker<'_> {
    /// What is worth saying of a command that works.
    pub(super) fn review(
        &mut self,
        call: &Call,
        world: &World,
        change: &Change,
        outcome: &Outcome,
    ) {
        let asked = match change {
            Change::Load { modules, .. }
            | Change::TryLoad { modules }
            | Change::LoadAny { modules } => &modules[..],
            Change::Swap { modules } => &modules[modules.len() - 1..],
            _ => &[],
        };
        if !asked.is_empty() && !world.is_purged && self.is_new("purge") {
            let message = "the job also has whatever is loaded where it is submitted".into();
            self.advise(call, message, "put `module purge` before the first load");
        }
        for request in requests(asked).unwrap_or_default() {
            let mut loaded = outcome
                .state
                .active
                .iter()
                .filter(|module| outcome.named.contains(&module.id));
            let is_it = |module: &&Rc<crate::state::Loaded>| {
                module.asked == request || module.id.name() == request.text()
            };
            if let Some(module) = loaded
                .find(is_it)
                .filter(|module| module.exactly().text() != request.text().replace('@', "/"))
            {
                let message = format!(
                    "{request} is {} today, and may be another version when the job runs",
                    module.id
                );
                self.advise(call, message, &format!("write {}", module.id));
            }
        }
        let (is_load, mut losses) = (matches!(change, Change::Load { .. }), Vec::new());
        for notice in &outcome.notices {
            match notice {
                Notice::Loss(loss) if is_load && !self.is_inherited(loss, world) => {
                    losses.push(loss)
                }
                Notice::Loss(warning) | Notice::Warning(warning) => {
                    self.findings
                        .add(Weight::Advice, call.place.clone(), warning.clone())
                }
                Notice::Upheaval(text) if is_load && losses.is_empty() => self.advise(
                    call,
                    text.clone(),
                    "if that is meant, say so with `module swap`",
                ),
                _ => {}
            }
        }
        if let [first, rest @ ..] = &losses[..] {
            let more = (!rest.is_empty())
                .then(|| format!("and {} more requirements are broken so", rest.len()));
            let fix =
                "load versions that were built together, or `module purge` between them".to_owned();
            self.findings.add(
                Weight::Fault,
                call.place.clone(),
                (*first).clone().chain(more).hint(fix),
            );
        }
        let mut for_gpu = None;
        for (module, fact) in &outcome.facts {
            let needs_gpu = match fact {
                Directive::Needs(Needs { gpu, .. }) => gpu.is_some(),
                Directive::Property(name, values) => {
                    name == "arch" && values.split(':').any(|value| value == "gpu")
                }
                Directive::Container(container) => {
                    self.image(call, world, Options::default(), container.image.as_path());
                    matches!(container.gpu, ContainerGpu::Vendor(Gpu::Nvidia | Gpu::Amd))
                }
                _ => false,
            };
            for_gpu = for_gpu.or(needs_gpu.then_some(module));
        }
        let was_loaded = |id: &str| {
            world
                .env
                .text("LOADEDMODULES")
                .is_some_and(|all| all.split(':').any(|old| old == id))
        };
        let mut new = outcome
            .state
            .active
            .iter()
            .map(|module| &module.id)
            .filter(|id| !was_loaded(id.full()));
        if let Some(module) = for_gpu
            .or_else(|| new.find(|id| GPU_NAMES.contains(&id.name().to_lowercase().as_str())))
        {
            self.ask_for_gpu(call, module.full());
        }
    }

    /// Whether the module that has lost something is the submitting shell's, which may have others on the day.
    fn is_inherited(&self, loss: &Diagnostic, world: &World) -> bool {
        let is_holder = |file: &str| {
            loss.place
                .as_ref()
                .is_some_and(|place| place.file == Path::new(file))
        };
        !world.is_purged && self.inherited.split(':').any(is_holder)
    }

    pub(super) fn check_module_is_defined(&mut self, call: &Call, world: &World) {
        let shell = self.header.shell.as_deref().unwrap_or("bash");
        let start_up: &[&str] = match shell {
            "zsh" => &[".zshenv", "/etc/zshenv", "/etc/zsh/zshenv"],
            "csh" | "tcsh" => &[
                ".tcshrc",
                ".cshrc",
                "/etc/csh.cshrc",
                "/etc/csh/cshrc.d/rmod.csh",
                "/etc/profile.d/rmod.csh",
            ],
            _ => &[],
        };
        let text = |file: &&str| {
            std::fs::read_to_string(world.env.path("HOME").unwrap_or("/".as_ref()).join(file)).ok()
        };
        if shell != "bash"
            && !self.header.is_login
            && !start_up
                .iter()
                .filter_map(text)
                .any(|text| text.contains("rmod"))
        {
            let fix = format!(
                "start the script with #!/bin/bash, or set `module` up in it with `rmod init {shell}`"
            );
            self.advise(
                call,
                format!("only bash inherits `module`, and the script is for {shell}"),
                &fix,
            );
        }
    }

    fn ask_for_gpu(&mut self, call: &Call, what: &str) {
        if !self.header.has_gpu && self.is_new("gpu") {
            let fix = match self.header.scheduler {
                Some(Scheduler::Pbs) => {
                    "add ngpus=1 to `#PBS -l select=…`, or on Torque gpus=1 to `nodes=…`"
                }
                _ => "add `#SBATCH --gpus=1`",
            };
            self.advise(
                call,
                format!("{what} is for a GPU, and the script asks for none"),
                fix,
            );
        }
    }

    pub(super) fn is_made_earlier(&self, path: &Path) -> bool {
        !path.exists()
            && self
                .mentioned
                .iter()
                .any(|word| Path::new(word).file_name() == path.file_name())
    }

    pub(super) fn container(
        &mut self,
        call: &Call,
        world: &World,
        options: Options,
        command: &container::ContainerCommand,
    ) {
        if let Some((target, wants_gpu)) = command.launched() {
            self.image(call, world, options, target);
            if wants_gpu {
                self.ask_for_gpu(call, "this container");
            }
        } else {
            self.pass(call.words);
        }
    }

    fn image(&mut self, call: &Call, world: &World, options: Options, target: &Path) {
        let mut world = world.clone();
        let is_made = self.is_made_earlier(target);
        match self.within(&world, options, |cx| container::not_pulled(cx, target)) {
            _ if target.to_string_lossy().contains(UNKNOWN) => {
                _ = self.give_up(call, &mut world, Doubt::None)
            }
            Ok(Some(uri)) if !is_made => {
                let fix = format!("rmod container pull {uri}");
                self.advise(
                    call,
                    format!("{uri} is not pulled, so the job will need the network"),
                    &fix,
                );
            }
            Ok(_) => {}
            Err(_) if is_made || world.folder.is_none() && target.is_relative() => {
                _ = self.give_up(call, &mut world, Doubt::None)
            }
            // With no words, since the load itself has worked.
            Err(error) => {
                _ = self.fail(
                    &Call {
                        words: &[],
                        place: call.place.clone(),
                        ..*call
                    },
                    &mut world,
                    error,
                )
            }
        }
    }
}
