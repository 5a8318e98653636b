//! Holds the README and the manual to the truth: their examples work, and their links lead
//! somewhere.

mod examples;
mod page;

use std::path::Path;

use crate::support::{Site, checkout, program, skip};
use page::Page;

const TUTORIAL: &str = "docs/tutorial.md";

/// Whether all of the programs are installed. If not, the running test is reported as skipped.
fn has_programs(names: &[&str]) -> bool {
    names.iter().all(|name| {
        if name.contains('/') {
            program(checkout(name)).is_some()
        } else {
            program(name).is_some()
        }
    })
}

/// The pages other than the tutorial that have commands to run.
fn guides() -> Vec<Page> {
    let mut pages = Page::all();
    pages.retain(|page| page.name != TUTORIAL && examples::has_commands(page));
    pages
}

/// Runs each guide on a node of its own, as the reader whom `docs/reader.bash` describes.
fn assert_guides_work(pages: &[Page], services: &str) {
    assert!(!pages.is_empty());
    let reader = include_str!("docs/reader.bash");
    let mut faults = Vec::new();
    for page in pages {
        let site = Site::new(&[]).on_node("root", services);
        faults.extend(examples::run(page, &site, reader));
    }
    assert_no_faults(&faults);
}

#[track_caller]
fn assert_no_faults(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// The tutorial gets no set-up at all, and its job goes to a real Slurm.
#[test]
fn the_tutorial_works_as_written() {
    if !has_programs(&["script", "ip", "munged", "slurmctld", "slurmd", "sbatch"]) {
        return;
    }
    if !rustix::process::geteuid().is_root() {
        skip::<()>("Slurm's daemons need root");
        return;
    }
    let site = Site::new(&[]).on_node("user", "slurm");
    assert_no_faults(&examples::run(&Page::read(TUTORIAL), &site, ""));
}

#[test]
fn the_guides_work_as_written() {
    let lmod = "target/peers/lmod/lmod/lmod/libexec/lmod";
    if !has_programs(&["script", "ip", "python3", lmod]) {
        return;
    }
    let mut pages = guides();
    pages.retain(|page| !examples::uses_containers(page));
    assert_guides_work(&pages, "");
}

#[test]
fn the_guides_that_use_containers_work_as_written() {
    let runtime = "target/peers/apptainer/bin/apptainer";
    let registry = ["docker-registry", "skopeo", "busybox"];
    if !has_programs(&["script", "ip", "python3", runtime]) || !has_programs(&registry) {
        return;
    }
    let mut pages = guides();
    pages.retain(examples::uses_containers);
    assert_guides_work(&pages, "registry");
}

/// A comment on its first line says which file an example is. With none, it is a modulefile.
#[test]
fn every_yaml_example_is_accepted() {
    let mut examples = Vec::new();
    for page in Page::all() {
        // A block that names a file is used by its page's commands.
        let blocks = page.blocks.into_iter();
        examples.extend(blocks.filter(|block| block.language == "yaml" && block.file.is_none()));
    }
    assert!(!examples.is_empty());

    for example in examples {
        let first_line = example.text.lines().next().unwrap();
        let (file, command) = if first_line.ends_with("rmod/config.yaml") {
            ("home/.config/rmod/config.yaml", "rmod config")
        } else if first_line.ends_with("/.modulerc.yaml") {
            ("tree/.modulerc.yaml", "rmod load name/2.1")
        } else if first_line.ends_with(".modulerc.yaml") {
            ("tree/name/.modulerc.yaml", "rmod load name/2.1")
        } else {
            ("tree/name/2.1.yaml", "rmod show name")
        };
        let site = Site::new(&[("name/2.1.yaml", "")]);
        site.write(file, &example.text);
        let messages_and_status = site.bash(&format!("{command} 2>&1 >/dev/null; echo $?"));
        assert_eq!(messages_and_status, "0\n", "{}", example.text);
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut faults = Vec::new();
    for page in Page::all() {
        for link in page.links() {
            if !link.starts_with("https://") && !leads_somewhere(&page, &link) {
                faults.push(format!("{}: {link} leads nowhere", page.name));
            }
        }
    }
    assert_no_faults(&faults);
}

fn leads_somewhere(page: &Page, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() {
        page.name.clone()
    } else {
        let path = Path::new(&page.name).with_file_name(file);
        path.display().to_string()
    };
    if !checkout(&target).exists() {
        return false;
    }
    anchor.is_empty()
        || Page::read(&target)
            .anchors()
            .iter()
            .any(|own| own == anchor)
}

#[test]
fn the_readme_lists_every_page() {
    let links = Page::read("README.md").links();
    for page in Page::all() {
        let is_listed = page.name == "README.md" || links.contains(&page.name);
        assert!(is_listed, "the README does not list {}", page.name);
    }
}

#[test]
fn the_reference_has_every_command() {
    let reference = Page::read("docs/reference/commands.md").prose;
    let commands = Site::new(&[]).bash("rmod __complete rmod ''");
    assert!(commands.lines().any(|command| command == "load"));
    for command in commands.lines() {
        let is_described = reference.contains(&format!("`{command}`"))
            || reference.contains(&format!("| `{command} "));
        assert!(is_described, "the reference lacks the command {command}");
    }
}
