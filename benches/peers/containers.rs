//! The tables for containers: what rmod adds to a launch, and what a container adds to a load.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::subject::{Subject, Variables};
use crate::timing::{Turns, medians};
use crate::tools::Rmod;

/// The real runtime's time varies by more than rmod takes, so a program that does nothing stands in
/// for it too.
pub const STAND_IN: &str = "/bin/true";

const DEFINITION: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/containers/tiny.def");
const RUNTIME_SETTING: &str = "RMOD_CONTAINER_RUNTIME";

/// A tiny image, and a tree that has a container module for it and a plain module.
pub struct Containers<'a> {
    rmod: &'a Rmod,
    tree: PathBuf,
    image: PathBuf,
    /// The shell that has loaded the container module.
    shell: Variables,
}

impl<'a> Containers<'a> {
    /// Builds the image with a runtime, and writes the modules, all in rmod's home.
    pub fn build(rmod: &'a Rmod, runtime: &Path) -> Result<Self> {
        let tree = rmod.home.join("tree");
        let image = rmod.home.join("tiny.sif");
        fs::create_dir(&tree)?;
        let plain = "env: {prepend: {PATH: /opt/plain/bin}}";
        fs::write(tree.join("plain.yaml"), plain)?;
        let boxed = format!(
            "container: {{image: {}, commands: [pwd, ls, sh], env: {{A: b}}}}",
            image.display()
        );
        fs::write(tree.join("boxed.yaml"), boxed)?;

        rmod.command(&tree, &["container", "build"])
            .argument(&image)
            .argument(DEFINITION)
            .variable(RUNTIME_SETTING, runtime)
            .run()?;
        let shell = rmod.shell_with(&tree, "boxed")?;
        Ok(Containers {
            rmod,
            tree,
            image,
            shell,
        })
    }

    /// The two ways in which rmod launches `pwd` in the image.
    pub fn launches(&self, runtime: &Path) -> [Subject; 2] {
        let exec = self.rmod.command(&self.tree, &["container", "exec"]);
        let exec = exec.argument(&self.image).argument("pwd");
        // The module has put the directory of its commands first on PATH.
        let commands = self.shell["PATH"].split(':').next().unwrap_or_default();
        let command = Subject::new(Path::new(commands).join("pwd"), &self.tree, &self.rmod.home);
        let command = command.in_shell(&self.shell);
        let launches = [
            exec.labelled("`container exec`"),
            command.labelled("a container module's command"),
        ];
        launches.map(|launch| launch.variable(RUNTIME_SETTING, runtime))
    }

    /// The load of the plain module, and of the container module.
    pub fn loads(&self) -> [Subject; 2] {
        let load = |module| self.rmod.load(&self.tree, module);
        [
            load("plain").labelled("load a plain module"),
            load("boxed").labelled("load a container module"),
        ]
    }

    /// The same launch without rmod, and then the two with it.
    fn launches_after_runtime_alone(&self, runtime: &Path) -> Vec<Subject> {
        let helpers = runtime.with_file_name("");
        let alone = Subject::new(runtime, &self.tree, &self.rmod.home)
            .argument("exec")
            .argument(&self.image)
            .argument("pwd")
            .variable("PATH", format!("/usr/bin:/bin:{}", helpers.display()))
            .labelled("the runtime alone");
        let mut subjects = vec![alone];
        subjects.extend(self.launches(runtime));
        subjects
    }
}

/// Prints the tables.
pub fn report(rmod: &Rmod, runtime: &Path, rounds: usize) -> Result<()> {
    let containers = Containers::build(rmod, runtime)?;
    let stand_in = containers.launches_after_runtime_alone(Path::new(STAND_IN));
    let title = format!("a launch, with {STAND_IN} as the runtime");
    print_table(&title, &stand_in, rounds * 40)?;
    let real = containers.launches_after_runtime_alone(runtime);
    print_table("a launch, with the real runtime", &real, rounds * 8)?;
    print_table("a load", &containers.loads(), rounds * 40)
}

fn print_table(title: &str, subjects: &[Subject], runs: usize) -> Result<()> {
    let times = medians(subjects, Turns::even(runs))?;
    println!("\n{title}\n");
    println!("| Work | Median | More than the first |");
    println!("|---|--:|--:|");
    for (subject, time) in subjects.iter().zip(&times) {
        let more = time - times[0];
        println!("| {} | {time:.2} ms | {more:+.2} ms |", subject.label);
    }
    Ok(())
}
