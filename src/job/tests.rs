//! Tests of following a script, with a visitor that only writes down what it is shown.

use std::path::Path;
use std::rc::Rc;

use super::visitor::MODULE_COMMANDS;
use super::{Call, Header, Script, ShellState, Status, Syntax, UNKNOWN, Unjudged, Visitor, follow};
use crate::diagnostic::Place;

/// One line for each module command and each line that is not judged. `?` is an unknown part.
struct Log(Vec<String>);

impl Visitor for Log {
    fn module_command(&mut self, call: &Call, shell: &mut ShellState) -> Status {
        assert!(MODULE_COMMANDS.contains(&call.words[0].as_str()));
        let mut line = call.words.join(" ").replace(UNKNOWN, "?");
        if call.is_tested {
            line += " (tested)";
        }
        for (name, _) in shell.env.to_environment().iter() {
            line += &format!(" (with {name})");
        }
        self.0.push(line);
        Status::Unknown
    }

    fn other_command(&mut self, _words: &[String]) {}

    fn unjudged(&mut self, _place: Place, reason: Unjudged) {
        self.0.push(format!("{reason:?}"));
    }
}

fn log_of(text: impl AsRef<[u8]>) -> Vec<String> {
    let script = Script::from_bytes(Path::new("job"), text.as_ref());
    let header = Header::of(&script.text);
    let start = ShellState::new(Rc::default(), None);
    let mut log = Log(Vec::new());
    follow(script, &header, start, &mut log);
    log.0
}

#[test]
fn fuzz_scripts() {
    let samples = [
        "#!/bin/bash -l\n#SBATCH -G1 --export=NONE\n\
         v=(a \"b $c\"); f() { local x+=${1:-d}; ml \"$@\" || exit; }\n\
         for i in ${v[@]}; do f ~/$i${v[1]}; done",
        "if [[ $a -gt 1 && ! -z 'b' ]]; then eval \"$(rmod load x)\"; elif x; then :; fi\n\
         case $1 in a|b) srun rmod run -- y >z w;; esac",
        "#!/bin/tcsh\n#PBS -l gpus=1\nset a = (b c)\nif ($a == 1) module load $a[1]\n\
         foreach x (y)\nsetenv V $x\nend",
    ];
    crate::fuzz::run(&samples.map(str::as_bytes), 2000, |input| {
        !log_of(input).is_empty()
    });
}

#[test]
fn only_the_word_all_exports_everything() {
    let starts_afresh = |list| Header::of(&format!("#SBATCH --export={list}")).starts_afresh;
    assert!(!starts_afresh("ALL"));
    assert!(!starts_afresh("all,A=1"));
    assert!(starts_afresh("ALLOCATION=7"));
    assert!(starts_afresh("NONE"));
}

#[test]
fn only_a_resource_that_is_a_gpu_counts_as_one() {
    for directive in [
        "#SBATCH --gres=scratch:10,gpu:a100:2",
        "#SBATCH --gres gpu",
        "#SBATCH --gres=shard:1",
        "#SBATCH --tres-per-task=gres/gpu=1",
        "#SBATCH --tres-per-task=gres:gpu:1",
        "#SBATCH --gpus-per-node=1",
        "#PBS -l select=1:ngpus=1",
        "#PBS -l select=ngpus=1",
        "#PBS -l nodes=1:gpus=2,walltime=1:00",
    ] {
        assert!(Header::of(directive).has_gpu, "{directive}");
    }
    for directive in [
        "#SBATCH --gres=gpu:0",
        "#SBATCH --gres=nogpu:1",
        "#SBATCH --gres=gpumem:10g",
        "#SBATCH --gres=scratch:sharded:1",
        "#PBS -l select=1:ngpus=0",
        "#PBS -l select=1:has_gpus=false",
    ] {
        assert!(!Header::of(directive).has_gpu, "{directive}");
    }
}

#[test]
fn an_interpreter_is_known_by_its_whole_name() {
    let syntax = |interpreter| Header::of(&format!("#!{interpreter}")).syntax();
    assert_eq!(syntax("/usr/bin/env -S LC_ALL=C bash -e"), Syntax::Bourne);
    assert_eq!(syntax("/bin/tcsh -f"), Syntax::Csh);
    assert_eq!(syntax("/usr/bin/tclsh"), Syntax::Other);
    assert_eq!(syntax("/usr/bin/scsh"), Syntax::Other);
}

#[test]
fn a_word_in_a_message_is_not_a_command() {
    let stops = "quit() { echo 'load returned 1'; exit 1; }\nml a || quit";
    assert_eq!(log_of(stops), ["ml a"]);
    let goes_on = "quit() { [ -n \"$1\" ] && return; exit 1; }\nml a || quit";
    assert_eq!(log_of(goes_on), ["ml a (tested)"]);

    let own = "ml() { python evaluate.py; }\nml a";
    assert_eq!(log_of(own), ["NotReached"; 2]);
    let real = "module() { eval \"$($LMOD_CMD bash \"$@\")\"; }\nmodule load a";
    assert_eq!(log_of(real), ["module load a"]);
}

#[test]
fn only_an_option_of_a_declaration_exports() {
    assert_eq!(log_of("declare A='tar -x -f'\nml a"), ["ml a"]);
    assert_eq!(log_of("declare -rx A=1\nml a"), ["ml a (with A)"]);
}

#[test]
fn unsetting_a_function_leaves_the_variable_of_its_name() {
    assert_eq!(log_of("v=1\nunset -f v\nml a/$v"), ["ml a/1"]);
}

#[test]
fn a_program_in_a_directory_is_no_builtin_or_function() {
    assert_eq!(log_of("./exit\nml a"), ["ml a"]);
    assert_eq!(log_of("./test a = b && ml a"), ["ml a"]);
    assert_eq!(log_of("run() { exit; }\nbin/run\nml a"), ["ml a"]);
    assert_eq!(log_of("/bin/false && ml a"), Vec::<String>::new());
}

#[test]
fn only_a_module_tools_init_file_is_passed_over() {
    assert_eq!(log_of(". /apps/lmod/init/bash"), Vec::<String>::new());
    assert_eq!(log_of(". project/init/tools.sh"), ["UnreadableSource"]);
    assert_eq!(log_of(". project/conda.sh"), ["UnreadableSource"]);
}

#[test]
fn only_the_jobs_own_variables_are_distrusted() {
    let mut shell = ShellState::default();
    for name in ["HOSTNAME", "HOSTNAME_TOOL", "SLURM_JOB_ID", "SLURMTOOLS"] {
        shell.env.set(name, Some("here".into()));
    }
    let is_known = |name| shell.value(name).unwrap() == ["here"];
    assert!(is_known("HOSTNAME_TOOL") && is_known("SLURMTOOLS"));
    assert!(!is_known("HOSTNAME") && !is_known("SLURM_JOB_ID"));
}

#[test]
fn a_substring_is_not_a_default() {
    assert_eq!(log_of("v=1.25\nml a/${v::-1} b/${v:-2}"), ["ml a/? b/1.25"]);
}

#[test]
fn a_csh_keyword_is_a_whole_word() {
    let script = "#!/bin/csh\nif ($a) thence\nif ($b) then\nelse iftop\nendif\nml a";
    assert_eq!(
        super::csh::as_bourne(script),
        "#!/bin/csh\ncsh_condition && thence\nif csh_condition; then :\nelse :\nfi\nml a\n"
    );
}
