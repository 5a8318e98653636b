//! The mistakes that a newcomer makes, and what rmod says to them.

use crate::support::{Site, program};

#[test]
fn a_request_that_is_nearly_right_gets_the_right_one() {
    let site = Site::new(&[
        ("cuda/10.0.yaml", "env: {set: {V: '${version}'}}"),
        ("cuda/10.0.yaml.bak", ""),
        ("lua/1.yaml", ""),
        ("lua/1.lua", "setenv('W', myModuleVersion())"),
        ("needy/1.lua", "setenv('A', os.getenv('SCRATCH') .. '/a')"),
    ]);
    site.write("home/modulefiles/mine/1.yaml", "");
    site.check(
        r#"
        $ module load cuda/10.0.yaml lua/1.lua; echo $LOADEDMODULES $V $W
        cuda/10.0:lua/1 10.0 1
        $ for words in cuda/3 cuda-10.0 cuda==10.0 'cuda 10.0' mine modulefiles/mine/1.yaml avial lock needy /absent; do fails ml $words | tail -n1; done
        hint: there is cuda/10.0
        hint: did you mean cuda/10.0?
        hint: did you mean cuda/10.0?
        hint: write NAME/10.0, as one word
        hint: it is in a tree that is not in use: module use ~/modulefiles
        hint: for the file, write ./modulefiles/mine/1.yaml
        hint: for the command, type `module avail`
        hint: for the command, type `module lock`
        hint: the last variable that it read, SCRATCH, is not set
        hint: check the path; the file must be a modulefile that you can read
        $ for words in lod clear 'container exec --cleanenv a.sif true' 'container exec --bnd a a.sif true' 'restore rmod.lock'; do module $words 2>&1 | grep -m1 -o 'tip: .*\|hint: .*'; done
        tip: did you mean `load`?
        tip: rmod does not support `clear`; `module --force purge` unloads everything
        tip: to give it to the runtime, write -X--cleanenv
        tip: a similar argument exists: '--bind'
        hint: for a lock: module restore --lock rmod.lock
        "#,
    );
}

#[test]
fn shell_habits_in_a_yaml_path_are_pointed_out() {
    Site::new(&[
        (
            "a/1.yaml",
            "env:\n  set: {PROMPT: $USER}\n  prepend:\n    PATH: [~/bin, $root/bin]\n    LD_RUN_PATH: [$ORIGIN/lib, /a$b, /$1]",
        ),
        ("b/1.yaml", "env: {set: {MY_PATH: '/a:$MY_PATH'}}"),
    ])
    .check(
        r#"
        $ module load a 2>&1
        warning: ~/tree/a/1.yaml:4: `~` stays as it is typed: no shell expands it
        hint: write ${env:HOME}
        warning: ~/tree/a/1.yaml:4: `$root` stays as it is typed: no shell expands it
        hint: write ${root}
        $ module purge; rmod lint "$TREE/b/1.yaml"
        ~/tree/b/1.yaml:1: warning: `$MY_PATH` stays as it is typed: no shell expands it
          fix: write ${env:MY_PATH}

        Modules: 1. Errors: 0. Warnings: 1.
        $ cp "$TREE/b/1.yaml" .; fails rmod lint 1.yaml
        error: 1.yaml is in no tree on MODULEPATH, so its name and dependencies are unknown
        hint: lint its tree, or `module use` that first
        "#,
    );
}

#[test]
fn a_set_up_script_that_loads_modules_gives_dependencies() {
    for (shell, ending, set) in [
        ("bash", "sh", "export A="),
        ("tcsh", "csh", "setenv A "),
        ("fish", "fish", "set -gx A "),
    ] {
        let Some(_) = program(shell) else { continue };
        let site = Site::new(&[]);
        site.write(
            &format!("home/env.{ending}"),
            format!("ml old\nmodule purge\nmodule use /more\nml av\nmodule load gcc/8 mpi > /dev/null\nmodule swap gcc gcc/9\nml fft\n{set}1\n# $GCC_ROOT/a\n"),
        );
        site.check(
            r#"
            $ rmod new -n mine/1 --script env.* 2>&1
            note: `module use /more` is left out
            note: it was sourced with no GCC_ROOT, so values made from that are wrong: in them, write ${env:GCC_ROOT}
            description: mine 1
            depends:
            - mpi
            - gcc/9
            - fft
            env:
              set:
                A: "1"
            $ echo 'eval "$('$(command -v rmod)' init bash)"' >own.sh; fails rmod new mine/1 --script own.sh | head -1
            error: own.sh: it sets `module` up, which a module must not do
            "#,
        );
    }
}

#[test]
fn a_script_that_is_hidden_by_its_yaml_says_so_to_convert() {
    Site::new(&[("a/1.lua", ""), ("a/1.yaml", "")]).check(
        r#"
        $ rmod convert "$TREE/a/1.lua" -o out | head -1
        ~/tree/a/1.lua: copied as it is: ~/tree/a/1.yaml wins over it; remove that to convert it
        "#,
    );
}

#[test]
fn a_screen_is_not_flooded_and_a_pipe_gets_everything() {
    let Some(_) = program("script") else { return };
    let site = Site::new(&[("R/1.yaml", ""), ("gcc/1.lua", ""), ("gcc/2.lua", "")]);
    (0..30).for_each(|n| site.write(&format!("tree/user{n}/1.lua"), "depends_on('gcc/1')"));
    site.check(
        r#"
        $ screen() { script -qec "$*" /dev/null | tr -d '\r'; }; export NO_COLOR=1
        $ screen rmod spider R | grep -i 'user\|other'; rmod spider R | grep -c '^user'
        30 other names hold `R`: `module -r spider R` lists them
        30
        $ module load user{0..29}; screen 'rmod load gcc/2 >/dev/null' | grep -c ^warning; rmod load gcc/2 2>&1 | grep -c ^warning
        4
        30
        "#,
    );
}
