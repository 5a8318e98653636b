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
const PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/peers");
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

    /// Builds an image with MPICH 4 and glibc, and writes a module for MPICH 5 on the host.
    fn build_for_mpi(&self, runtime: &Path) -> Result<PathBuf> {
        let definition = self.rmod.home.join("mpi.def");
        let image = self.rmod.home.join("mpi.sif");
        let system = format!("/lib/{}-linux-gnu", std::env::consts::ARCH);
        let lines = [
            format!("Bootstrap: localimage\nFrom: {}", self.image.display()),
            "%files".to_owned(),
            format!("{PEERS}/mpich-4/lib/libmpi.so.12 /opt/mpi/lib/libmpi.so.12"),
            format!("{system}/libc.so.6 {system}/libc.so.6"),
            format!("{system}/libm.so.6 {system}/libm.so.6\n"),
        ];
        fs::write(&definition, lines.join("\n"))?;
        let module = format!("env: {{prepend: {{LD_LIBRARY_PATH: {PEERS}/mpich/lib}}}}");
        fs::write(self.tree.join("mpich.yaml"), module)?;

        let build = self.rmod.command(&self.tree, &["container", "build"]);
        let build = build.argument(&image).argument(&definition);
        build.variable(RUNTIME_SETTING, runtime).run()?;
        Ok(image)
    }

    /// A launch of the image with MPI: without rmod, with it, and with the host's MPI.
    fn mpi_launches(&self, image: &Path, runtime: &Path) -> Result<[Subject; 3]> {
        let shell = self.rmod.shell_with(&self.tree, "mpich")?;
        let launch = |words: &[&str]| {
            let launch = self.rmod.command(&self.tree, words).in_shell(&shell);
            let launch = launch.argument(image).argument("pwd");
            launch.variable(RUNTIME_SETTING, runtime)
        };
        Ok([
            self.runtime_alone(image, runtime),
            launch(&["container", "exec"]).labelled("`container exec`"),
            launch(&["container", "exec", "--mpi"]).labelled("`container exec --mpi`"),
        ])
    }

    /// The same launch without rmod, and then the two with it.
    fn launches_after_runtime_alone(&self, runtime: &Path) -> Vec<Subject> {
        let mut subjects = vec![self.runtime_alone(&self.image, runtime)];
        subjects.extend(self.launches(runtime));
        subjects
    }

    fn runtime_alone(&self, image: &Path, runtime: &Path) -> Subject {
        let helpers = runtime.with_file_name("");
        Subject::new(runtime, &self.tree, &self.rmod.home)
            .argument("exec")
            .argument(image)
            .argument("pwd")
            .variable("PATH", format!("/usr/bin:/bin:{}", helpers.display()))
            .labelled("the runtime alone")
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
    print_table("a load", &containers.loads(), rounds * 40)?;

    if !Path::new(PEERS).join("mpich-4").exists() {
        println!("\nThe tables for `--mpi` need the MPICH that .ci/install installs.");
        return Ok(());
    }
    let image = containers.build_for_mpi(runtime)?;
    let stand_in = containers.mpi_launches(&image, Path::new(STAND_IN))?;
    let title = format!("an image with MPI, with {STAND_IN} as the runtime");
    print_table(&title, &stand_in, rounds * 40)?;
    let real = containers.mpi_launches(&image, runtime)?;
    print_table(
        "an image with MPI, with the real runtime",
        &real,
        rounds * 8,
    )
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
