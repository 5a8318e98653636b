//! The site that is compiled in, on a machine with no set-up.

use crate::support::Site;

#[test]
fn the_main_job_needs_no_set_up() {
    Site::new(&[]).check(
        r#"
        $ unset MODULEPATH; eval "$(rmod load tensorflow 2>said)"; loaded; cat said; show MODULEPATH
        [cuda/10.0:cudnn/7.6.4-cuda10.0:python/3.6.2:tensorflow/2.0.0-gpu]
        warning: tensorflow/2.0.0-gpu: its root, /opt/software/tensorflow/2.0.0-gpu, does not exist
        MODULEPATH=<unset>
        $ module purge; module load bask-apps/live; module use -a $TREE; show MODULEPATH
        MODULEPATH=~/home/.local/share/rmod/modulefiles/.apps:~/tree:~/home/.local/share/rmod/modulefiles
        $ module purge; module unuse $TREE; show MODULEPATH; env | grep -c ^__RMOD
        MODULEPATH=<unset>
        0
        $ MODULEPATH= fails module load tensorflow
        error: no module tensorflow on MODULEPATH
        hint: MODULEPATH is empty: add a tree with `module use FOLDER`
        $ unset HOME; export TMPDIR=$TREE; module load intelpython; stat -c %a ${_LMFILES_%/modulefiles/*}
        700
        "#,
    );
}

#[test]
fn every_example_module_and_alias_loads() {
    let said = Site::new(&[]).bash(
        r#"unset MODULEPATH; module load hype-apps
        for name in $(rmod -t avail | sed '/[:/]$/d; s/(@.*//'); do (module load $name && echo ok || echo $name); done"#,
    );
    assert!(
        said.lines().count() > 25 && said.lines().all(|line| line == "ok"),
        "{said}"
    );
}
