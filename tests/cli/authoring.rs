//! `convert` and `new`.

use crate::support::{Site, program};

const CONVERTIBLE: &[(&str, &str)] = &[
    (
        "base/1",
        "#%Module\nproc ModulesHelp {} { puts stderr {Open a\nfile with it.} }\nmodule-whatis {The base}\nconflict base\nsetenv BASE 1.10",
    ),
    ("base/2", "#%Module\nsetenv BASE no"),
    ("base/.version", "#%Module\nset ModulesVersion 1"),
    (
        "app/1.lua",
        r#"whatis("Description: An app: 'os' and io") -- capture
if not isloaded("base") then load("base") end
local root = pathJoin("/apps", myModuleName(), myModuleVersion())
prepend_path("PATH", root .. "/bin"); prepend_path("PATH", root .. "/sbin"); append_path("LUA_PATH", "/a/?.lua", ";")
if isDir("/usr") then prepend_path("SOME", "/usr") end
if isDir("/absent") then
  prepend_path("SOME", "/absent")
end
setenv("ODD", "${x} $(y)\n  #z: "); set_alias("hi", "echo 'hi'"); family("apps")"#,
    ),
    (
        "mine/1",
        "#%Module\nsetenv DATA $env(HOME)/data\nprepend-path PATH ~/bin\nif {[module-info mode load]} { puts stderr Welcome }",
    ),
];
const OTHERS: &[(&str, &str)] = &[
    ("runs/1.lua", "setenv('NOW', capture('echo'))"),
    (
        "decides/1.lua",
        "if os.getenv('CLUSTER') == 'a' then setenv('A', '1') end",
    ),
    (
        "decides/2",
        "#%Module\nif {[is-loaded base]} { setenv A 1 }",
    ),
    (
        "decides/3",
        "#%Module\nif {[file exists /a]} { setenv A 1 }",
    ),
    ("early/1.lua", "prepend_path('PATH', '/a'); load('base')"),
    (
        "leaving/1.lua",
        "if mode() == 'unload' then execute{cmd='true', modeA={'unload'}} end",
    ),
    (
        "ordered/1.lua",
        "append_path('P', '/a'); remove_path('P', '/a')",
    ),
    ("wrapper/1.lua", "set_shell_function('f', 'true', '')"),
    ("README", "Not a module.\n"),
];

#[test]
fn a_converted_tree_gives_the_same_shell_and_says_what_it_copied() {
    Site::new(&[CONVERTIBLE, OTHERS].concat()).check(
        r#"
        $ chmod 640 "$TREE/base/2"; rmod convert "$TREE" --output out | sed 's|^/.*/tree/||'
        decides/1.lua: copied as it is: it reads a variable, and may decide by its value
        decides/2: copied as it is: what it does depends on what is loaded
        decides/3: copied as it is: it looks at files (`file`)
        early/1.lua: copied as it is: it changes PATH before it loads another module
        leaving/1.lua: copied as it is: it runs a program (`execute`)
        ordered/1.lua: copied as it is: YAML's fixed order of steps would give P another value
        runs/1.lua: copied as it is: it runs a program (`capture`)
        wrapper/1.lua: copied as it is: it defines the shell function or completion f

        Converted: 4 of 12 modulefiles. Copied as they are: 8.
        $ cat out/mine/1.yaml out/base/{1.yaml,.modulerc.yaml} out/README; grep '{root}\|if_folder' out/app/1.yaml; stat -c %a out/base/2.yaml
        message: Welcome
        env:
          set:
            DATA: ${env:HOME}/data
          prepend:
            PATH: ${env:HOME}/bin
        description: The base
        help: |-
          Open a
          file with it.
        env:
          set:
            BASE: "1.10"
        default: "1"
        Not a module.
            - ${root}/sbin
            - ${root}/bin
            - if_folder: /absent
            - if_folder: /usr
        640
        $ shell() { (MODULEPATH=$1; module load $2; snapshot | grep -av '^__RMOD_\|^_LMFILES_\|^MODULEPATH'); }
        $ for name in $(rmod -t avail | grep '/.*[0-9]$' | grep -v ^/) base; do HOME=/other diff <(shell "$TREE" $name) <(shell ~/out $name); done
        $ echo edited >out/base/2.yaml; fails rmod convert "$TREE/base/2" -o out; cat out/base/2.yaml
        error: nothing is written, since these files exist
          out/base/2.yaml
        hint: choose an empty folder for --output
        edited
        $ rmod convert "$TREE" -o "$TREE" | tail -1; ls -A "$TREE/base" | xargs
        Converted: 4 of 12 modulefiles. Copied as they are: 8.
        .modulerc.yaml .version 1 1.yaml 2 2.yaml
        "#,
    );
}

#[test]
fn what_yaml_would_get_wrong_is_copied() {
    let scripts = [
        ("a/1.lua", "setenv('R', dirname(os.getenv('HOME')))"),
        (
            "a/2.lua",
            "local t = {x = '/x'}; setenv('R', pathJoin('/a', t[os.getenv('USER')]))",
        ),
        ("a/3", "#%Module\nlassign $env(LIST) a b\nsetenv R $a$b"),
        (
            "a/4.lua",
            "setenv('R', pathJoin('/a', os.getenv('MAYBE'), 'bin'))",
        ),
        (
            "a/5.lua",
            "local old = os.getenv('CC'); load('b'); setenv('R', old .. '')",
        ),
        ("a/6.lua", "conflict('b'); load('b/1')"),
        (
            "a/7",
            "#%Module\nsource [file dirname $ModulesCurrentModulefile]/.common",
        ),
        ("a/.common", "#%Module\nsetenv R 1"),
        ("inner/tree/mpi/4.lua", "setenv('R', myModuleFullName())"),
        (
            "b/1.lua",
            "prepend_path('MODULEPATH', '/inner/tree'); setenv('R', os.getenv('ROOT') .. '/b')",
        ),
    ];
    Site::new(&scripts).check(
        r#"
        $ ln -s b "$TREE/B"; chmod 664 "$TREE/b/1.lua"; (umask 077; rmod convert "$TREE" -o "$TREE" >&2); find "$TREE" -name '*.yaml' -printf '%P %m\n'
        b/1.yaml 664
        $ touch -d tomorrow "$TREE/b/1.lua"; rmod lint -t "$TREE" | grep -c 'b/1.lua.*is newer than 1.yaml'
        1
        "#,
    );
}

#[test]
fn new_writes_a_working_module_for_a_prefix_a_script_or_an_image() {
    let (Some(_), Some(_)) = (program("cc"), program("python3")) else {
        return;
    };
    let site = Site::new(&[]);
    site.write("home/lib.c", "int answer(void) { return 42; }");
    site.write(
        "home/use.c",
        "#include <answer.h>\nint main(void) { return answer(); }",
    );
    site.write("home/my ${app}/include/answer.h", "int answer(void);");
    site.write(
        "home/my ${app}/lib/python3.11/site-packages/mine.py",
        "print('from mine')",
    );
    site.write(
        "home/vendor.sh",
        "export TARGET=$1 PATH=/vendor/bin:$PATH LD_LIBRARY_PATH=/vendor/lib:$LD_LIBRARY_PATH\nhelper() { :; }",
    );
    site.check(
        r#"
        $ cc -shared -o 'my ${app}/lib/libanswer.so' lib.c; rmod new answer/1.0 --prefix 'my ${app}'; cat "$TREE/answer/1.0.yaml"
        ~/tree/answer/1.0.yaml
        description: answer 1.0
        root: ~/home/my $${app}
        env:
          prepend:
            LD_LIBRARY_PATH: ${root}/lib
            LIBRARY_PATH: ${root}/lib
            CPATH: ${root}/include
            CMAKE_PREFIX_PATH: ${root}
            PYTHONPATH: ${root}/lib/python3.11/site-packages
        $ module load answer; cc use.c -lanswer; ./a.out; echo $?; python3 -Bc 'import mine'; module purge
        42
        from mine
        $ python3 -m venv --without-pip venv; rmod new env/1 --script venv/bin/activate >/dev/null; rmod run env -- python -c 'import sys; print(sys.prefix)'
        ~/home/venv
        $ SECRET=x rmod new -n vendor/1 --script vendor.sh -- intel64 2>&1
        note: YAML has no functions or completions, so these are left out: helper
        description: vendor 1
        env:
          set:
            TARGET: intel64
          prepend:
            LD_LIBRARY_PATH: /vendor/lib
            PATH: /vendor/bin
        $ printf 'export A=1\nif then\nexport B=2' >torn.sh; rmod new -n torn/1 --script torn.sh 2>&1 | grep ^note
        note: torn.sh ended with a failure, so check that the module has all that it should
        $ (unset MODULEPATH; rmod new samtools/1.9 --image docker://biocontainers/samtools:v1.9 2>&1; module use modulefiles; module load samtools; type -t samtools)
        note: to load it: module use ~/home/modulefiles; module load samtools/1.9
        note: new shells find it once that `module use` is in your start-up file
        ~/home/modulefiles/samtools/1.9.yaml
        file
        $ for words in answer/1.0 ../x 'x/1 --prefix absent' 'x/1 --script /dev/null'; do fails rmod new $words | grep -c '^error\|^status'; done | uniq
        1
        "#,
    );
}
