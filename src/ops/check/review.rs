//! What `check` looks for in a command that works: loose versions, broken requirements, images
//! and GPUs.

use std::path::Path;

use super::checker::{Checker, Topic};
use super::findings::Severity;
use super::problem::Problem;
use crate::diagnostic::Diagnostic;
use crate::engine::{Notice, Outcome};
use crate::job::{Call, ShellState, UNKNOWN};
use crate::modulefile::{ContainerGpu, Directive};
use crate::name::{ModuleId, Request};
use crate::ops::change::request::Change;
use crate::ops::container::launch::uri_to_pull;
use crate::ops::context::Auto;
use crate::ops::names::parse_requests;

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

/// Reviews a change that has succeeded. `state` is the shell as it was before the change.
pub fn change(
    checker: &mut Checker,
    call: &Call,
    state: &ShellState,
    change: &Change,
    outcome: &Outcome,
) {
    let asked_for = change.modules_to_load();
    if !asked_for.is_empty() && !state.is_purged && checker.close_topic(Topic::Purging) {
        checker.advise(call, Problem::NoPurge);
    }
    for request in parse_requests(asked_for).unwrap_or_default() {
        version_is_named(checker, call, &request, outcome);
    }
    notices(checker, call, state, change, outcome);
    for (_, fact) in &outcome.facts {
        if let Directive::Container(container) = fact {
            image(checker, call, state, container.image.as_path(), Auto::Usual);
        }
    }
    if let Some(module) = module_for_gpu(state, outcome) {
        gpu_is_requested(checker, call, module.full());
    }
}

fn version_is_named(checker: &mut Checker, call: &Call, request: &Request, outcome: &Outcome) {
    let mut named = outcome
        .state
        .active
        .iter()
        .filter(|module| outcome.named.contains(&module.id));
    let answer =
        named.find(|module| module.asked == *request || module.id.name() == request.text());
    let Some(module) = answer else {
        return;
    };
    let exact = module.exactly();
    if exact.text() != request.text() && exact.text() != request.text().replace('@', "/") {
        let problem = Problem::LooseVersion {
            request: request.to_string(),
            module: module.id.to_string(),
        };
        checker.advise(call, problem);
    }
}

/// A load that breaks a requirement of the script's own modules is a fault. The rest is advice.
fn notices(
    checker: &mut Checker,
    call: &Call,
    state: &ShellState,
    change: &Change,
    outcome: &Outcome,
) {
    let is_load = matches!(change, Change::Load { .. });
    let mut broken: Vec<&Diagnostic> = Vec::new();
    for notice in &outcome.notices {
        match notice {
            Notice::LostRequirement(loss) if is_load && !is_inherited(checker, state, loss) => {
                broken.push(loss)
            }
            Notice::LostRequirement(warning) | Notice::Warning(warning) => {
                checker.advise(call, warning.clone())
            }
            Notice::SideEffect(what) if is_load && broken.is_empty() => {
                checker.advise(call, Problem::SideEffect { what: what.clone() });
            }
            _ => {}
        }
    }
    if let Some(&first) = broken.first() {
        let others = broken.len() - 1;
        let fault = first.clone().also(Problem::BrokenRequirements { others });
        checker
            .findings
            .add(Severity::Fault, call.place.clone(), fault);
    }
}

/// Whether the module that has lost a requirement comes from the submitting shell, which may have
/// other modules on the day.
fn is_inherited(checker: &Checker, state: &ShellState, loss: &Diagnostic) -> bool {
    let Some(place) = &loss.place else {
        return false;
    };
    let inherited_files = checker.cx.env().text("_LMFILES_").unwrap_or_default();
    !state.is_purged
        && inherited_files
            .split(':')
            .any(|file| Path::new(file) == place.file)
}

/// A module that the command has loaded, and that is meant for a GPU.
fn module_for_gpu<'a>(state: &ShellState, outcome: &'a Outcome) -> Option<&'a ModuleId> {
    if let Some((module, _)) = outcome.facts.iter().find(|(_, fact)| needs_gpu(fact)) {
        return Some(module);
    }
    let loaded_before = state.env.text("LOADEDMODULES").unwrap_or_default();
    let mut modules = outcome.state.active.iter().map(|module| &module.id);
    modules.find(|id| {
        let is_new = || loaded_before.split(':').all(|old| old != id.full());
        GPU_NAMES.contains(&id.name().to_lowercase().as_str()) && is_new()
    })
}

fn needs_gpu(fact: &Directive) -> bool {
    match fact {
        Directive::Needs(needs) => needs.gpu.is_some(),
        Directive::Property(name, values) => {
            name == "arch" && values.split(':').any(|value| value == "gpu")
        }
        Directive::Container(container) => matches!(container.gpu, ContainerGpu::Vendor(_)),
        _ => false,
    }
}

/// Advises a script that uses `what`, which is for a GPU, to ask the scheduler for one.
pub fn gpu_is_requested(checker: &mut Checker, call: &Call, what: &str) {
    if !checker.header.has_gpu && checker.close_topic(Topic::RequestingGpu) {
        let problem = Problem::NoGpuRequested {
            what: what.to_owned(),
            scheduler: checker.header.meant_for,
        };
        checker.advise(call, problem);
    }
}

/// Advises a script whose `--export` keeps the loaded modules from the programs of `srun`.
pub fn srun_passes_modules_on(checker: &mut Checker, call: &Call, state: &ShellState) {
    let may_export = |word: &String| word.starts_with("--export") || word == "rmod";
    let loaded = state.env.text("LOADEDMODULES").unwrap_or_default();
    if checker.header.srun_drops_environment
        && !loaded.is_empty()
        && !call.words.iter().any(may_export)
        && checker.close_topic(Topic::ExportingToSrun)
    {
        checker.advise(call, Problem::SrunDropsModules);
    }
}

/// Checks that a container's image is there, or has been pulled.
pub fn image(checker: &mut Checker, call: &Call, state: &ShellState, target: &Path, auto: Auto) {
    if target.to_string_lossy().contains(UNKNOWN) {
        checker.note_unknown_value(call);
        return;
    }
    let may_be_made = checker.may_be_made_earlier(target);
    let is_somewhere_unknown = state.directory().is_none() && target.is_relative();
    match checker.try_out(state, auto, |cx| uri_to_pull(cx, target)) {
        Ok(Some(uri)) if !may_be_made => checker.advise(
            call,
            Problem::NotPulled {
                uri: uri.to_string(),
            },
        ),
        Ok(_) => {}
        Err(_) if may_be_made || is_somewhere_unknown => checker.note_unknown_value(call),
        Err(error) => {
            // The command's own words would be taken for a success, since a load of it has worked.
            let about_image = Call {
                words: &[],
                place: call.place.clone(),
                ..*call
            };
            checker.fail(&about_image, &mut state.clone(), &error);
        }
    }
}

/// Advises a script whose shell will not have `module` to define it.
pub fn module_is_defined(checker: &mut Checker, call: &Call, state: &ShellState) {
    let shell = checker.header.shell.as_deref().unwrap_or("bash");
    if checker.header.is_login {
        return;
    }
    if shell == "bash" {
        if checker.header.inherits_nothing {
            checker.advise(call, Problem::ModuleNotExported);
        }
        return;
    }
    let home = state.env.path("HOME").unwrap_or(Path::new("/"));
    if !start_up_files(shell)
        .iter()
        .any(|file| mentions_rmod(&home.join(file)))
    {
        let shell = shell.to_owned();
        checker.advise(call, Problem::ModuleNotInherited { shell });
    }
}

/// Whether a start-up file names rmod, or a file of rmod's, outside its comments.
fn mentions_rmod(file: &Path) -> bool {
    let text = std::fs::read_to_string(file).unwrap_or_default();
    let code = text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    let mut words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric()));
    words.any(|word| word == "rmod")
}

/// The files that a shell reads even when it only runs a script.
fn start_up_files(shell: &str) -> &'static [&'static str] {
    match shell {
        "zsh" => &[".zshenv", "/etc/zshenv", "/etc/zsh/zshenv"],
        "csh" | "tcsh" => &[
            ".tcshrc",
            ".cshrc",
            "/etc/csh.cshrc",
            "/etc/csh/cshrc.d/rmod.csh",
            "/etc/profile.d/rmod.csh",
        ],
        _ => &[],
    }
}
