//! Job scripts under a real Slurm, and as PBS would run them; `run` and `why`.

use crate::support::{Site, checkout, program, skip};

const MODULES: &[(&str, &str)] = &[
    (
        "lib/1.lua",
        "prepend_path('PATH', '/opt/lib/bin'); setenv('LIB', 'a \"b\"')",
    ),
    (
        "app/1.yaml",
        "depends: [lib]\nenv: {prepend: {PATH: /opt/app/bin}}",
    ),
    (
        "old/1",
        "#%Module\nprepend-path PATH /opt/old/bin\nsetenv LIB old",
    ),
    (
        "tensor/1.yaml",
        "container: {image: 'docker://127.0.0.1:5000/ngc/tensor:1', commands: [ash]}",
    ),
];

/// A home whose profiles set rmod up, as a site's would. `probe` says what a job has. `submit` queues a script, and
/// `outputs` waits for all and prints what they wrote.
const HOME: &str = r#"
bin=${PATH%%:*}
printf '%s\n' "export PATH=$bin:\$PATH MODULEPATH=$MODULEPATH" 'eval "$(rmod init bash)"' >~/.bash_profile
echo 'eval "$(rmod init zsh)"' >~/.zshenv
rmod init tcsh >~/.cshrc
printf '%s\n' '#!/bin/sh' 'echo "$LOADEDMODULES" $(echo "$PATH" | tr : "\n" | grep ^/opt/) "$LIB"' >~/probe
chmod +x ~/probe
submit() { printf '%s\n' "${@:2}" >"$1.job"; sbatch --quiet --job-name "$1" --output "$1.%a.out" "$1.job"; }
outputs() { while [ "$(squeue --noheader)" ]; do sleep 0.1; done; grep -H . *.out | sed 's/\.4294967294//'; rm *.out; }
"#;

fn cluster(services: &str) -> Option<Site> {
    [
        "slurmctld",
        "slurmd",
        "sbatch",
        "munged",
        "ip",
        "zsh",
        "tcsh",
    ]
    .into_iter()
    .try_for_each(|name| program(name).map(drop))?;
    if !rustix::process::geteuid().is_root() {
        return skip("Slurm's daemons need root");
    }
    Some(
        Site::new(MODULES)
            .on_node("user", services)
            .with_prelude(HOME),
    )
}

#[test]
fn every_kind_of_script_has_module_under_slurm() {
    let Some(site) = cluster("slurm") else { return };
    site.check(
        r#"
        $ submit bash '#!/bin/bash' 'module load app' ./probe
        $ submit sh '#!/bin/sh' 'eval "$(rmod load app)"' ./probe
        $ submit zsh '#!/bin/zsh' 'module load app' ./probe
        $ submit tcsh '#!/bin/tcsh' 'module load app' ./probe
        $ submit dash '#!/bin/dash' "bash -c 'ml app; ./probe'"
        $ submit steps '#!/bin/bash' '#SBATCH --ntasks 2' 'module load app' 'srun ./probe' "srun -n1 bash -c 'module unload app; ./probe'"
        $ submit array '#!/bin/bash' '#SBATCH --array 0-1' 'names=(app old)' 'module load ${names[$SLURM_ARRAY_TASK_ID]}' ./probe
        $ submit typo '#!/bin/bash' 'set -e' 'module -q load apq 2>/dev/null' ./probe
        $ module load old
        $ submit all '#!/bin/bash' '#SBATCH --export=ALL' ./probe 'module -q swap old app' ./probe
        $ submit none '#!/bin/bash' '#SBATCH --export=NONE' 'module load app' 'unset SLURM_EXPORT_ENV' 'srun ./probe'
        $ module swap old app
        $ submit login '#!/bin/bash -l' ./probe 'module load app' ./probe
        $ submit refresh '#!/bin/bash -l' 'module refresh' ./probe
        $ outputs
        all.out:old/1 /opt/old/bin old
        all.out:lib/1:app/1 /opt/app/bin /opt/lib/bin a "b"
        array.0.out:lib/1:app/1 /opt/app/bin /opt/lib/bin a "b"
        array.1.out:old/1 /opt/old/bin old
        bash.out:lib/1:app/1 /opt/app/bin /opt/lib/bin a "b"
        dash.out:lib/1:app/1 /opt/app/bin /opt/lib/bin a "b"
        login.out:lib/1:app/1 a "b"
        login.out:lib/1:app/1 /opt/app/bin /opt/lib/bin a "b"
        none.out:lib/1:app/1 /opt/app/bin /opt/lib/bin a "b"
        refresh.out:lib/1:app/1 /opt/app/bin /opt/lib/bin a "b"
        sh.out:lib/1:app/1 /opt/app/bin /opt/lib/bin a "b"
        steps.out:lib/1:app/1 /opt/app/bin /opt/lib/bin a "b"
        steps.out:lib/1:app/1 /opt/app/bin /opt/lib/bin a "b"
        steps.out: 
        tcsh.out:lib/1:app/1 /opt/app/bin /opt/lib/bin a "b"
        zsh.out:lib/1:app/1 /opt/app/bin /opt/lib/bin a "b"
        $ squeue --noheader --states=FAILED --format=%j
        typo
        "#,
    );
}

#[test]
fn a_container_command_and_a_frozen_lock_work_under_srun() {
    let runtime = program(checkout("target/peers/apptainer/bin/apptainer"));
    let has_registry = ["docker-registry", "skopeo", "busybox"]
        .into_iter()
        .all(|name| program(name).is_some());
    let (Some(site), Some(runtime), true) = (cluster("registry slurm"), runtime, has_registry)
    else {
        return;
    };
    site.with_prelude(&format!("export RMOD_CONTAINER_RUNTIME='{}' APPTAINER_UNSQUASH=1\n", runtime.display())).check(
        r#"
        $ submit image '#!/bin/bash' '#SBATCH -n 2' 'module load tensor' 'srun ash -c "echo \$SLURM_PROCID /etc/in-the-*" 2>log | sort'; outputs
        image.out:0 /etc/in-the-image
        image.out:1 /etc/in-the-image
        $ (module load app tensor; rmod lock); mv "$TREE"/* /srv
        $ srun -n 2 rmod run --lock rmod.lock --frozen -- ash -c 'echo "$SLURM_NTASKS" /etc/in-the-*'
        2 /etc/in-the-image
        2 /etc/in-the-image
        $ (module restore --lock rmod.lock --frozen; echo changed >>.local/share/rmod/images/*.sif; mv /srv/{app,lib,tensor} "$TREE"; fails rmod lock --check) | grep image
          tensor/1: its image, docker://127.0.0.1:5000/ngc/tensor:1, has changed
        "#,
    );
}

/// The example site, with a `python` that says what it was given.
const EXAMPLE: &str = r#"
unset MODULEPATH
mkdir -p software/tensorflow/2.0.0-gpu/bin submitted scratch
printf '%s\n' '#!/bin/sh' 'echo "$PWD: $* with ${LOADEDMODULES##*:}"' >software/tensorflow/2.0.0-gpu/bin/python
chmod +x software/*/*/bin/python
export RMOD_SOFTWARE=~/software
echo 'unset MODULEPATH; export RMOD_SOFTWARE=~/software' >>~/.bash_profile
"#;

fn with_documented_scripts(site: Site) -> Site {
    let page = std::fs::read_to_string(checkout("docs/jobs.md")).unwrap();
    let scripts: Vec<_> = page
        .split("```bash\n")
        .skip(1)
        .map(|block| block.split("```").next().unwrap())
        .collect();
    assert_eq!(scripts.len(), 3);
    ["slurm", "pbs-pro", "torque"]
        .iter()
        .zip(scripts)
        .for_each(|(name, text)| site.write(&format!("home/{name}.sh"), text));
    site.with_prelude(EXAMPLE)
}

#[test]
fn the_documented_slurm_script_runs() {
    let Some(site) = cluster("slurm") else { return };
    with_documented_scripts(site).check(
        r#"
        $ submit train "$(grep -v -e --gpus slurm.sh)"; outputs
        train.out:~/home: train.py with tensorflow/2.0.0-gpu
        "#,
    );
}

#[test]
fn the_documented_scripts_pass_check_and_run_as_pbs_runs_them() {
    with_documented_scripts(Site::new(&[]).with_prelude(HOME)).check(
        r#"
        $ rmod check slurm.sh pbs-pro.sh torque.sh
        Faults: 0. Advice: 0. Not judged: 0.
        $ chmod +x *.sh; qsub() { echo ~/$1 | env -i HOME=$HOME PATH=/usr/bin:/bin PBS_JOBID=1.server PBS_ENVIRONMENT=PBS_BATCH PBS_O_WORKDIR=$HOME/submitted SCRATCHDIR=$HOME/scratch bash -l; }
        $ qsub pbs-pro.sh; qsub torque.sh
        ~/home/scratch: ~/home/submitted/train.py with tensorflow/2.0.0-gpu
        ~/home/submitted: train.py with tensorflow/2.0.0-gpu
        "#,
    );
}

#[test]
fn init_leaves_the_users_bash_env_alone() {
    Site::new(&[]).check(
        r#"
        $ for shell in bash zsh sh ksh; do BASH_ENV=/dev/null $shell -c "eval \"\$(rmod init $shell)\"; echo \$BASH_ENV"; done | uniq
        /dev/null
        $ unset BASH_ENV; unset -f module ml; rmod init tcsh >init.csh
        $ tcsh -c 'source init.csh; bash -c "type -t module"'; fish -c 'rmod init fish | source; bash -c "type -t ml"'
        function
        function
        "#,
    );
}

#[test]
fn run_gives_one_command_the_modules() {
    let site = Site::new(MODULES);
    site.write(
        "tree/conda.lua",
        "execute{cmd='export BY_CODE=$#', modeA={'load'}}",
    );
    site.write(
        "tree/wrapped.lua",
        "set_shell_function('tool', 'echo \"tool got $2\"', '')",
    );
    site.check(
        r#"
        $ module load old; rmod run app -- printenv LOADEDMODULES; rmod run --purge app -- printenv LOADEDMODULES; loaded
        old/1:lib/1:app/1
        lib/1:app/1
        [old/1]
        $ rmod run app -- printf '<%s>' -l '$(a) "b"' '' -v --help; echo
        <-l><$(a) "b"><><-v><--help>
        $ rmod run conda -- printenv BY_CODE; rmod run wrapped -- tool one '$two'
        0
        tool got $two
        $ rmod run app -- sh -c 'exit 42'; echo $?; rmod run app -- absent 2>&1; echo $?; rmod run apq -- echo started; echo $?
        42
        error: cannot run absent: No such file or directory (os error 2)
        127
        1
        "#,
    );
}

#[test]
fn why_names_the_module_behind_each_thing() {
    let site = Site::new(MODULES);
    site.write(
        "tree/mine/1.yaml",
        "depends: [app]\nenv: {prepend: {PATH: '${env:HOME}/bin'}}\naliases: {hi: echo hi}",
    );
    site.check(
        r#"
        $ mkdir bin; cp /usr/bin/tac bin; module load old mine; rmod why lib; rmod why LIB; rmod why tac; rmod why /opt/app/bin/tool
        The module lib:
          you loaded mine/1, which needs app/1, which needs lib/1
        The variable LIB:
          old/1 set it to old
          lib/1 set it to a "b"
        The command tac:
          is ~/home/bin/tac, from mine/1
          hides /usr/bin/tac, from no module
        The path /opt/app/bin/tool:
          app/1 put /opt/app/bin in PATH
        $ LIB=mine rmod why LIB | tail -1; rmod -t why hi; rmod why HOME
          it has been changed since, and not by a module
        mine/1
        The variable HOME:
          no module set it
        $ fails rmod why minee
        error: minee is not a loaded module, a variable, a command, or a path that a module added
        hint: did you mean mine?
        "#,
    );
}
