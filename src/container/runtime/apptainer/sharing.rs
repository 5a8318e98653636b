//! Apptainer's `--sharens`: whether it is needed and can work, and how a rank is started with it.

use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};

use super::options::UserOptions;
use super::variables;
use super::version::Feature;
use crate::container::contents::Contents;
use crate::container::ranks::{Reason, Sharing};
use crate::container::{Action, LaunchPlan, Runtime};

const RANK_SCRIPT: &str = include_str!("rank.sh");
const SHELL: &str = "/bin/sh";
const RUNSCRIPT: &str = "/.singularity.d/runscript";

/// With these, the ranks would not see their roster, or would all be killed when the first ends.
const CLOSING_SWITCHES: [&str; 4] = ["contain", "containall", "compat", "pid"];
/// With these, even a setuid runtime makes a user namespace.
const UNPRIVILEGED_SWITCHES: [&str; 2] = ["userns", "fakeroot"];
/// A setting that came in the same release as `--sharens`.
const SETTING_AS_OLD: &str = "allow monitoring";

/// What the user's options and the installation say.
pub fn sharing(runtime: &Runtime, words: &[OsString]) -> Sharing {
    let options = UserOptions::new(runtime, words);
    if options.is_on("sharens") {
        return Sharing::Requested;
    }
    if options.has("sharens") || variables::get(&runtime.env, "SHARENS").is_some() {
        return Sharing::Declined;
    }
    let is_any_on = |switches: &[&str]| switches.iter().any(|name| options.is_on(name));
    let installation = Installation::of(runtime);
    if installation.is_setuid() && !is_any_on(&UNPRIVILEGED_SWITCHES) {
        return Sharing::NotNeeded;
    }
    if !installation.has_sharens(runtime) {
        return Sharing::Impossible(Reason::RuntimeCannot);
    }
    if is_any_on(&CLOSING_SWITCHES) {
        return Sharing::Impossible(Reason::ClosedOff);
    }
    Sharing::Possible
}

/// The first rank records its container in the user's settings. If it cannot, the others hang.
pub fn check_ready(runtime: &Runtime) -> Result<(), Reason> {
    let directory = settings_directory(runtime);
    let records = records_directory(runtime);
    let existing = records.ancestors().find(|above| above.exists());
    // The `.` makes this fail if a file is in the way.
    let existing = existing.unwrap_or(Path::new("")).join(".");
    access(existing, Access::WRITE_OK).map_err(|error| Reason::SettingsUnwritable {
        directory,
        error: error.into(),
    })
}

/// Removes what a killed job has left, which would stop a launcher with the same process number.
pub fn forget_container(runtime: &Runtime, launcher: i32) -> io::Result<()> {
    let name = format!("sharens_instance_{launcher}");
    let unless_absent = |outcome: io::Result<()>| match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    };
    unless_absent(fs::remove_file(Path::new("/dev/shm").join(&name)))?;
    let users = fs::read_dir(records_directory(runtime));
    for user in users.into_iter().flatten().flatten() {
        unless_absent(fs::remove_dir_all(user.path().join(&name)))?;
    }
    Ok(())
}

/// The words that go between the image and the plan's arguments, for the runtime's `exec`.
///
/// `None` if the launch cannot be put that way. The first rank then does not wait for the others.
pub fn rank_command(runtime: &Runtime, plan: &LaunchPlan) -> Option<Vec<OsString>> {
    let shared = plan.shared.as_ref()?;
    let contents = Contents::open(plan.target.image()?)?;
    let has_app = UserOptions::new(runtime, &plan.runtime_options).has("app")
        || variables::get(&runtime.env, "APP").is_some()
        || variables::get(&runtime.env, "APPNAME").is_some();
    let program = match plan.action {
        Action::Exec => None,
        Action::Run if !has_app && contents.is_program(Path::new(RUNSCRIPT)) => Some(RUNSCRIPT),
        Action::Run | Action::Shell => return None,
    };
    if !contents.is_program(Path::new(SHELL)) {
        return None;
    }

    let lines = RANK_SCRIPT.lines().filter(|line| !line.starts_with('#'));
    let script = lines.collect::<Vec<_>>().join("\n");
    let mut words = Vec::from([SHELL, "-c", &script, "rmod"].map(OsString::from));
    words.push(shared.roster.clone().into());
    words.push(std::process::id().to_string().into());
    words.push(shared.ranks.unwrap_or(0).to_string().into());
    words.extend(program.map(OsString::from));
    Some(words)
}

fn settings_directory(runtime: &Runtime) -> PathBuf {
    if let Some(directory) = variables::get(&runtime.env, "CONFIGDIR") {
        return directory.into();
    }
    let home = runtime.env.path("HOME").unwrap_or(Path::new("/"));
    home.join(".apptainer")
}

/// The directory in which the runtime records this node's running containers, by user.
fn records_directory(runtime: &Runtime) -> PathBuf {
    let node = rustix::system::uname();
    let node = node.nodename().to_string_lossy();
    settings_directory(runtime).join(format!("instances/app/{node}"))
}

/// A runtime's files. They answer at once what the runtime itself would take 80 ms to say.
struct Installation {
    /// The program's name, behind any links.
    name: String,
    prefix: PathBuf,
    /// The text of its configuration file, or nothing if that was not found.
    configuration: String,
}

impl Installation {
    fn of(runtime: &Runtime) -> Self {
        let program = runtime.path.canonicalize().unwrap_or_default();
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        let prefix = program.ancestors().nth(2).unwrap_or(Path::new("/"));
        let root = if prefix == "/usr" {
            Path::new("/")
        } else {
            prefix
        };
        let configuration = fs::read_to_string(root.join(format!("etc/{name}/{name}.conf")));
        Installation {
            name: name.into_owned(),
            prefix: prefix.to_owned(),
            configuration: configuration.unwrap_or_default(),
        }
    }

    fn setting(&self, name: &str) -> Option<&str> {
        let lines = self.configuration.lines();
        let mut settings = lines.filter_map(|line| line.split_once('='));
        settings.find_map(|(key, value)| (key.trim() == name).then(|| value.trim()))
    }

    fn is_setuid(&self) -> bool {
        let debian = format!("lib/{}-linux-gnu", std::env::consts::ARCH);
        let has_starter = |libexec: &str| {
            let own = self.prefix.join(libexec).join(&self.name);
            own.join("bin/starter-suid").exists()
        };
        self.setting("allow setuid") != Some("no")
            && ["libexec", &debian].into_iter().any(has_starter)
    }

    /// Only a runtime whose files give no answer, such as a site's wrapper, is asked.
    fn has_sharens(&self, runtime: &Runtime) -> bool {
        if self.name == "singularity" && !self.configuration.is_empty() {
            return false;
        }
        self.setting(SETTING_AS_OLD).is_some() || Feature::ShareNs.is_in(runtime).unwrap_or(false)
    }
}
