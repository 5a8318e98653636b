//! The table for containers: what rmod adds to a launch, and what a container adds to a load.

use std::fs;
use std::path::Path;

use crate::measure::{Subject, medians};
use crate::{Arguments, Result};

const RMOD: &str = env!("CARGO_BIN_EXE_rmod");

pub fn report(arguments: &Arguments, home: &Path) -> Result<()> {
    let (tree, image) = (
        home.join("tree"),
        home.join("tiny.sif").display().to_string(),
    );
    fs::create_dir(&tree)?;
    fs::write(
        tree.join("plain.yaml"),
        "env: {prepend: {PATH: /opt/plain/bin}}",
    )?;
    fs::write(
        tree.join("boxed.yaml"),
        format!("container: {{image: {image}, commands: [pwd, ls, sh], env: {{A: b}}}}"),
    )?;
    let subject = |label: &str, runtime: &Path, program: &Path, words: &[&str]| {
        let mut subject = Subject::new(label, false, program, words, &tree, home);
        subject
            .env
            .push(("RMOD_CONTAINER_RUNTIME".into(), runtime.into()));
        subject
    };
    let (rmod, real, stand_in) = (Path::new(RMOD), &*arguments.runtime, Path::new("/bin/true"));
    let definition = concat!(env!("CARGO_MANIFEST_DIR"), "/containers/tiny.def");
    subject(
        "build",
        real,
        rmod,
        &["container", "build", &image, definition],
    )
    .milliseconds()?;

    let boxed = subject("load a container module", real, rmod, &["load", "boxed"]);
    let loaded = boxed.environment_after()?;
    let path = loaded
        .iter()
        .find(|(name, _)| name == "PATH")
        .and_then(|(_, path)| path.split(':').next());
    let command = Path::new(path.ok_or("the container module does not load")?).join("pwd");
    let launches = |runtime: &Path| {
        let mut by_module = subject("a container module's command", runtime, &command, &[]);
        by_module.env.extend(
            loaded
                .iter()
                .map(|(name, value)| (name.into(), value.into())),
        );
        by_module
            .env
            .push(("RMOD_CONTAINER_RUNTIME".into(), runtime.into()));
        let mut alone = subject(
            "the runtime alone",
            runtime,
            runtime,
            &["exec", &image, "pwd"],
        );
        alone.env.extend(runtime.parent().map(|bin| {
            (
                "PATH".into(),
                format!("/usr/bin:/bin:{}", bin.display()).into(),
            )
        }));
        vec![
            alone,
            subject(
                "`container exec`",
                runtime,
                rmod,
                &["container", "exec", &image, "pwd"],
            ),
            by_module,
        ]
    };
    // The real runtime's time varies by more than rmod takes, so a program that does nothing stands in for it too.
    let tables = [
        (
            "a launch, with /bin/true as the runtime",
            launches(stand_in),
            40,
        ),
        ("a launch, with the real runtime", launches(real), 8),
        (
            "a load",
            vec![
                subject("load a plain module", real, rmod, &["load", "plain"]),
                boxed,
            ],
            40,
        ),
    ];
    for (title, subjects, runs) in tables {
        println!("\n{title}\n\n| Work | Median | More than the first |\n|---|--:|--:|");
        let times = medians(&subjects, arguments.rounds * runs, 1)?;
        for (subject, time) in subjects.iter().zip(&times) {
            println!(
                "| {} | {time:.2} ms | {:+.2} ms |",
                subject.label,
                time - times[0]
            );
        }
    }
    Ok(())
}
