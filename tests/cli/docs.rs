//! The examples in the README and the docs. Each `sh` block runs, and each `yaml` block is read as what it is.

use crate::support::{Site, checkout, program};

/// Blocks that start so build or test rmod itself, which `.ci/run` does.
const BUILDING: [&str; 3] = ["cargo ", ".ci/", "packaging/"];

fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(checkout(page)).unwrap();
    text.split(&format!("```{language}\n"))
        .skip(1)
        .map(|block| block.split("```").next().unwrap().to_owned())
        .collect()
}

fn pages() -> Vec<String> {
    let docs = std::fs::read_dir(checkout("docs"))
        .unwrap()
        .map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    docs.chain(["README.md".to_owned()]).collect()
}

/// What the examples take a reader to have. The registry on loopback stands in for NVIDIA's, and stand-ins for the
/// scheduler's commands run a job at once.
const READER: &str = r#"
export RMOD_CONTAINER_RUNTIME=$CHECKOUT/target/peers/apptainer/bin/apptainer
export LMOD_CMD=$CHECKOUT/target/peers/lmod/lmod/lmod/libexec/lmod
unset MODULEPATH; rmod avail >/dev/null
sed -i 's|nvcr.io/nvidia/tensorflow:.*|127.0.0.1:5000/ngc/tensor:1|; s|^  commands:.*|  commands: [ls]|' .local/share/rmod/modulefiles/ngc-*/*
mkdir -p /srv/apps/modules/tool .local/bin .cargo/bin ../bin; cp -r "$CHECKOUT/containers" .
echo 'setenv("TOOL", "1")' >/srv/apps/modules/tool/1.lua
printf '#!/bin/sh\n' | tee ../bin/python >.local/bin/hello; chmod +x ../bin/python .local/bin/hello
python3 -m venv --without-pip venv
printf '#!/bin/bash\nmodule purge\n' >job.sh; sbatch() { bash "$@"; }; srun() { "$@"; }
set -eo pipefail
"#;

#[test]
fn every_shell_example_runs() {
    let peers = ["apptainer/bin/apptainer", "lmod/lmod/lmod/libexec/lmod"]
        .map(|peer| checkout("target/peers").join(peer));
    if peers.iter().any(|peer| program(peer).is_none())
        || ["docker-registry", "skopeo", "busybox", "python3"]
            .iter()
            .any(|name| program(name).is_none())
    {
        return;
    }
    let mut count = 0;
    for page in pages() {
        let examples: Vec<_> = blocks(&page, "sh")
            .into_iter()
            .filter(|block| !BUILDING.iter().any(|start| block.starts_with(start)))
            .collect();
        count += examples.len();
        // Root needs no --fakeroot, and this root can have none.
        let script = examples
            .concat()
            .replace(
                "nvcr.io/nvidia/tensorflow:19.09-py3",
                "127.0.0.1:5000/ngc/tensor:1",
            )
            .replace("/apps/", "/srv/apps/")
            .replace(" --fakeroot", "");
        if !script.is_empty() {
            let site = Site::new(&[])
                .on_node("root", "registry")
                .with_prelude(&format!("CHECKOUT='{}'{READER}", checkout("").display()));
            // A failure before `&&` does not stop a script, so each is caught here.
            let checked: String = script
                .lines()
                .map(|line| format!("{{ {line}\n}} >&2 || exit\n"))
                .collect();
            assert_eq!(
                site.bash(&format!("{checked}echo done")),
                "done\n",
                "in {page}"
            );
        }
    }
    assert!(count > 10);
}

#[test]
fn every_yaml_example_is_read() {
    let examples: Vec<_> = pages()
        .iter()
        .flat_map(|page| blocks(page, "yaml"))
        .collect();
    assert!(examples.len() > 4);
    for example in examples {
        let site = Site::new(&[("name/2.1.yaml", "")]);
        let (file, command) = match example.lines().next().unwrap() {
            "# /etc/rmod/config.yaml" => ("home/.config/rmod/config.yaml", "rmod config"),
            "# .modulerc.yaml" => ("tree/name/.modulerc.yaml", "rmod load name/2.1"),
            _ => ("tree/name/2.1.yaml", "rmod show name"),
        };
        site.write(file, &example);
        assert_eq!(
            site.bash(&format!("{command} 2>&1 >/dev/null; echo $?")),
            "0\n",
            "{example}"
        );
    }
}
