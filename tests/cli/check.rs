//! `rmod check`: what it finds in a job script, and what it leaves alone.

use crate::support::{Site, assert_same_lines};

const MODULES: &[(&str, &str)] = &[
    ("gcc/12.yaml", "modulepath: ['../.gcc']"),
    (".gcc/mpi/4.yaml", ""),
    ("lib/1.yaml", ""),
    ("lib/2.yaml", ""),
    ("viewer/1.yaml", "depends: [lib/1]"),
    ("editor/1.yaml", "depends: [lib/2]"),
    ("one/1.lua", "depends_on('lib/1')"),
    ("two/1.lua", "depends_on('lib/2')"),
    ("banned/1.yaml", ""),
    ("aged/1.yaml", ""),
    (
        ".modulerc.yaml",
        "forbid: {banned: Licence.}\ndeprecate: {aged: Move on.}",
    ),
    ("trainer/1.yaml", "needs: {gpu: nvidia}"),
    ("CUDA/12.lua", ""),
    (
        "job/1.lua",
        "setenv('WORK', '/scratch/' .. os.getenv('SLURM_JOB_ID'))",
    ),
    ("boxed/1.yaml", "container: {image: /images/gone.sif}"),
    ("remote/1.yaml", "container: {image: 'docker://debian'}"),
    ("scratch/1.yaml", "env: {set: {WORK: '${env:SCRATCHDIR}'}}"),
];

/// A line that ends in `#= error`, `#= advice` or `#= not judged` must get that finding, and no other line any.
#[track_caller]
fn check(script: &str) {
    let (site, script) = (
        Site::new(MODULES),
        textwrap::dedent(script).trim_start().to_owned(),
    );
    site.write("home/job", &script);
    site.write("home/env.sh", "VERSION=2\nmodule load gcc/12\n");
    let marks = script.lines().zip(1..).flat_map(|(line, n)| {
        line.split("#= ")
            .skip(1)
            .map(move |mark| format!("job:{n}: {}\n", mark.trim()))
    });
    let expected = marks.collect::<String>()
        + if script.contains("#= error") {
            "1"
        } else {
            "0"
        };
    assert_same_lines(
        &expected,
        &site.bash(
            "rmod check job >&2; rmod check -t job | cut -d: -f1-3; echo ${PIPESTATUS[0]}; ls ran",
        ),
    );
}

#[test]
fn each_fault_has_its_line_and_a_fix() {
    let site = Site::new(MODULES);
    let lines = "module load lib\nmodule load mpi/4\nml viewer/1 editr/1 editor/1\nmodule load banned/1\nmodule load aged/1 trainer/1\n\
                 module load boxed/1 remote/1\nmodule lod lib\nrmod load lib/1\nmodule purge; module load one/1 two/1";
    site.write(
        "home/job",
        format!("#!/bin/bash\n#SBATCH --time 1\n{lines}\n"),
    );
    site.check(
        r#"
        $ rmod check job; echo $?
        job:3: advice: the job also has whatever is loaded where it is submitted
          fix: put `module purge` before the first load
        job:3: advice: lib is lib/2 today, and may be another version when the job runs
          fix: write lib/2
        job:4: error: mpi/4 lies behind other modules; `load --auto` loads them for you
          fix: module load gcc/12 mpi/4
        job:5: error: no module editr/1 on MODULEPATH
          fix: did you mean editor/1?
        job:5: error: cannot load editor/1 beside viewer/1
          viewer/1 needs lib/1   (~/tree/viewer/1.yaml:1)
          editor/1 needs lib/2   (~/tree/editor/1.yaml:1)
          fix: load them one at a time, with `module purge` in between
        job:6: error: ~/tree/.modulerc.yaml: banned/1 is forbidden: Licence.
        job:7: advice: aged/1 is deprecated: Move on.
        job:7: advice: trainer/1 is for a GPU, and the script asks for none
          fix: add `#SBATCH --gpus=1`
        job:8: error: /images/gone.sif does not exist
          fix: check the path, or make it: rmod container build /images/gone.sif SOURCE
        job:8: advice: docker://debian is not pulled, so the job will need the network
          fix: rmod container pull docker://debian
        job:9: error: unrecognized subcommand 'lod'
          fix: did you mean `load`?
        job:10: error: this only prints code, and changes nothing
          fix: eval "$(rmod load lib/1)"
        job:11: error: ~/tree/one/1.lua:1: one/1 needs lib/1, and lib/2 has replaced it
          fix: load versions that were built together, or `module purge` between them

        Faults: 8. Advice: 5. Not judged: 0.
        1
        $ sed -i 's/$/\r/' job; rmod check -t job | sed -n '1p;4p'
        job:1: error: the lines end in CRLF, which schedulers and shells do not take
        job:4: error: mpi/4 lies behind other modules; `load --auto` loads them for you
        "#,
    );
    assert_eq!(site.json_at("rmod check --json job", "/findings/3/line"), 4);
    assert_eq!(
        site.json_at("rmod check --json absent", "/findings/0/kind"),
        "fault"
    );
}

#[test]
fn variables_loops_and_functions_are_followed() {
    check(
        r#"
        #!/bin/bash
        touch ran; echo "module load nothing"  # module load nothing
        module purge
        V=1; NAME="lib/${V}"; export TOOLS='viewer/1 aged/9'; list=(gcc/12 mpi/4)
        module load "$NAME" 2>/dev/null
        module load $TOOLS                         #= error
        module purge && module load \
            "${list[@]}" lib/${UNSET:-2}
        for name in one/1 lib/7; do
            ml purge; ml "$name"                   #= error
        done
        need() { module load "$@"; }               #= error
        module purge; need lib/1; need lib/8
        module purge; source ./env.sh; module load mpi/4 lib/$VERSION
        module purge; (module load viewer/1); eval "$(rmod load editor/1)"
        srun -n 2 rmod run --purge viewer/2 -- true  #= error
        module purge; export MODULEPATH=$TREE/.gcc:$MODULEPATH; module load mpi/4
        "#,
    );
}

#[test]
fn branches_are_each_played_and_a_way_on_is_no_fault() {
    check(
        r#"
        #!/bin/bash
        module purge
        if [ -d /gpfs ]; then module load viewer/1; else module load editor/1; fi
        module purge
        case $SLURM_CLUSTER_NAME in a) V=1 ;; *) V=3 ;; esac
        module load lib/$V                         #= error
        module purge; MODE=new
        if [ "$MODE" = old ]; then
            module load gone/1                     #= not judged
        fi
        module is-avail gone &&
            module load gone                       #= not judged
        module load gone/1 || module load lib/1    #= advice
        module load gone/2 || exit 1               #= error
        module purge; test -e x && module load gcc/12
        test -e x && module load mpi/4             #= advice
        module load lib/2 | tee log                #= error
        { module load lib/2; ./work; } 2>&1 | tee log
        "#,
    );
}

#[test]
fn what_only_the_job_knows_is_not_judged() {
    check(
        r#"
        #!/bin/bash
        module purge
        module load "$1"                           #= not judged
        module load mpi/4                          #= not judged
        module load gone/1                         #= error
        module load scratch/1                      #= not judged
        srun bash -c 'module load gone/2'          #= not judged
        cp /data/a.sif "$TMPDIR"; cd "$TMPDIR"
        rmod container exec a.sif true             #= not judged
        rmod container exec /data/b.sif echo "$1"  #= error
        module use "$(pwd)/modules"                #= not judged
        module load gone/3                         #= not judged
        loop() { loop; loop; }; loop
        "#,
    );
}

#[test]
fn the_scripts_own_logic_is_respected() {
    check(
        r#"
        #!/bin/bash
        module load one/1                          #= advice
        module load two/1                          #= error
        module purge; source activate mine; stop() { echo "$1"; exit 1; }
        module load gone/1 || stop "no module"     #= error
        if module load gone/2; then :; else exit 1; fi  #= error
        for v in 1 skip; do test $v = skip && continue; module load lib/$v; done
        V=1; f() { local V=3; }; f; module load lib/$V
        if [[ $V -gt 1 && -e x ]]; then V=4; fi; module load lib/$V
        module load lib/1 2>/dev/null gone/3       #= error
        module load job/1                          #= not judged
        ./ml train.py; eval "$(rmod/ load x)"; srun cp ~/bin/rmod /tmp
        module save mine; module restore mine      #= not judged
        "#,
    );
    check("#!/bin/zsh\neval \"$(rmod init zsh)\"; module purge; v=(1 7); module load lib/${v[1]}");
}

#[test]
fn gpus_are_looked_for_in_each_schedulers_directives() {
    for asks in [
        "SBATCH --gres=gpu:a100:2",
        "SBATCH -G1",
        "SBATCH --gpus-per-node 4",
        "PBS -l select=1:ngpus=1",
        "PBS -l nodes=1:gpus=2",
    ] {
        check(&format!(
            "#!/bin/bash\n#{asks}\nmodule purge\nmodule load CUDA/12 trainer/1"
        ));
    }
    for asks in [
        "SBATCH --gpus=0",
        "#SBATCH --gpus=1",
        "SBATCH -p gpu # --gpus=1",
        "PBS -l select=1:ngpus=0",
    ] {
        check(&format!(
            "#!/bin/bash\n#{asks}\nmodule purge\nmodule load CUDA/12 #= advice"
        ));
    }
    check("#!/bin/bash\nmodule purge\n#SBATCH --gpus=1 #= advice\nmodule load trainer/1 #= advice");
}

#[test]
fn other_shells_and_other_ways_of_saving() {
    check(
        r#"
        #!/bin/tcsh
        module purge                #= advice
        set name = lib
        setenv V 3
        if ( -e x && ( $V > 2 ) ) then
            module load $name/1
        else
            module load $name/$V    #= error
        endif
        foreach m ( gcc/12 mpi/5 )
            module load $m          #= error
        end
        "#,
    );
    check("#!/bin/sh\nmodule purge #= advice\nmodule load lib/1");
    check("#!/bin/sh\neval \"$(rmod purge)\"\neval `rmod load lib/1`");
    check("\u{feff}#!/bin/bash #= error\n\tmodule  purge \n\nmodule load lib/1 # é");
}

#[test]
fn a_job_that_inherits_nothing_is_played_from_a_login() {
    Site::new(MODULES).check(
        r#"
        $ module load gcc; try() { printf '%s\n' '#!/bin/bash' "$1" 'module load mpi/4' >job; rmod check -q job >&2; echo $?; }
        $ try '#SBATCH -n 1'; try '#SBATCH --export=NONE'; try '#PBS -N a'; try '#PBS -V'
        0
        1
        1
        0
        "#,
    );
}
