//! Real tools that take rmod for Lmod, and the languages in which they read its output.

use crate::support::{Site, checkout, program};

const MODULES: &[(&str, &str)] = &[
    (
        "lib/1.yaml",
        "description: A library\nenv: {set: {LIB: one}}\nmodulepath: [../../behind]",
    ),
    (
        "../behind/app/2.lua",
        "whatis('Description: An app'); depends_on('lib'); setenv('APP', 'two')",
    ),
];

/// With the tool on PATH, which is in the Python environment that `.ci/install` makes.
fn with_tool(name: &str) -> Option<Site> {
    let tool = program(checkout("target/peers/tools/bin").join(name))?;
    program("ip")?;
    Some(
        Site::new(MODULES)
            .on_node("user", "")
            .with_prelude(&format!(
                "PATH=$PATH:'{}'; export USER=user\n",
                tool.parent()?.display()
            )),
    )
}

#[test]
fn easybuild_builds_on_a_dependency_and_its_module_loads() {
    let (Some(site), Some(_)) = (with_tool("eb"), program("cc")) else {
        return;
    };
    site.write(
        "home/hello.c",
        "#include <stdio.h>\nint main(void) { puts(WORD); }",
    );
    site.write(
        "tree/words/1.yaml",
        "env: {set: {EBROOTWORDS: /words, EBVERSIONWORDS: 1, WORD: built-with-words}}",
    );
    site.write(
        "home/hello-1.0.eb",
        r#"easyblock = 'CmdCp'
name = 'hello'
version = '1.0'
homepage = 'https://example.org'
description = 'Says a word'
toolchain = SYSTEM
dependencies = [('words', '1')]
sources = [{'filename': 'hello.c', 'extract_cmd': 'cp %s .'}]
cmds_map = [('.*', r'cc -DWORD=\"$WORD\" -o hello hello.c')]
files_to_copy = [(['hello'], 'bin')]
sanity_check_paths = {'files': ['bin/hello'], 'dirs': []}
sanity_check_commands = ['hello']
"#,
    );
    site.check(
        r#"
        $ eb --prefix ~/easybuild hello-1.0.eb >&2; echo $?
        0
        $ module use ~/easybuild/modules/all; module load hello; loaded; hello
        [words/1:hello/1.0]
        built-with-words
        "#,
    );
}

#[test]
fn reframe_loads_a_tests_modules() {
    let Some(site) = with_tool("reframe") else {
        return;
    };
    site.write(
        "home/test.py",
        r#"import reframe as rfm
import reframe.utility.sanity as sn

@rfm.simple_test
class HasApp(rfm.RunOnlyRegressionTest):
    valid_systems = valid_prog_environs = ['*']
    modules = ['lib', 'app']
    executable = 'printenv APP'

    @sanity_function
    def has_it(self):
        return sn.assert_found('^two$', self.stdout)
"#,
    );
    site.write(
        "home/site.yaml",
        "systems: [{name: here, hostnames: ['.*'], modules_system: lmod, partitions: [{name: all, scheduler: local, launcher: local, environs: [plain]}]}]\n\
         environments: [{name: plain}]",
    );
    site.check(
        r#"
        $ reframe -C site.yaml -c test.py --purge-env -m lib --nocolor -r | tee /dev/stderr | grep -o 'PASSED.*(0 failure'
        PASSED  ] Ran 1/1 test case(s) from 1 check(s) (0 failure
        "#,
    );
}

#[test]
fn snakemake_loads_a_rules_modules() {
    let Some(site) = with_tool("snakemake") else {
        return;
    };
    site.write(
        "home/Snakefile",
        "rule a:\n    output: 'out'\n    envmodules: 'lib', 'app/2'\n    shell: 'echo $APP $LOADEDMODULES >{output}'\n",
    );
    site.check(
        r#"
        $ snakemake --cores 1 --sdm env-modules >&2; cat out
        two lib/1:app/2
        "#,
    );
}

#[test]
fn jupyter_lmod_and_lmods_own_python_file_list_and_load() {
    let Some(site) = with_tool("python") else {
        return;
    };
    site.write(
        "home/notebook.py",
        r#"import asyncio, os, module
async def main():
    print(await module.list(), await module.avail())
    await module.load('lib')
    print(await module.list(), await module.avail(), os.environ['LIB'])
asyncio.run(main())
"#,
    );
    site.check(
        r#"
        $ python notebook.py
        [] ['lib/1']
        ['lib/1'] ['app/2', 'lib/1'] one
        $ PYTHONPATH=$MODULESHOME/init python -Bc 'from env_modules_python import *; print(module("load", "lib app")[0], os.environ["APP"])'
        0 two
        "#,
    );
}

#[test]
fn lmods_calling_convention() {
    let site = Site::new(MODULES);
    site.check(
        r#"
        $ $LMOD_CMD --version 2>&1 | sed '1s/ .*//'; rmod --version | wc -l
        rmod
        Modules based on Lua: Version 9.0.0 is the interface that rmod offers. This is not Lmod.
        1
        $ for words in 'load lib' '-t avail' 'load absent' 'is-loaded lib' '--no-such-option' ''; do $LMOD_CMD python $words | tail -1; done
        _mlstatus = True
        _mlstatus = True
        _mlstatus = False
        _mlstatus = False
        _mlstatus = False
        _mlstatus = False
        $ $LMOD_CMD python show lib 2>&1 >/dev/null | sed -n '1p;3p'
        ~/tree/lib/1.yaml:
        setenv("LIB","one")
        $ eval "$($LMOD_CMD bash load lib)"; loaded; unset -f module
        [lib/1]
        $ for shell in sh zsh; do $shell -c ". $MODULESHOME/init/$shell; module load app; echo \$APP"; done
        two
        two
        "#,
    );
    let (spider, file) = (
        "$LMOD_DIR/spider -o spider-json",
        site.path("behind/app/2.lua"),
    );
    let app = &site.json_at(spider, "/app")[file
        .to_str()
        .unwrap()
        .replace(site.path("").to_str().unwrap(), "~/")];
    assert_eq!(app["parentAA"], serde_json::json!([["lib/1"]]));
    assert_eq!(
        [&app["fullName"], &app["Version"], &app["Description"]],
        ["app/2", "2", "An app"]
    );
    assert_eq!(
        site.bash(&format!("{spider} $TREE")),
        site.bash("rmod spider -o spider-json")
    );
}

#[test]
fn a_value_stays_text_in_every_language() {
    if ["perl", "Rscript", "cmake", "python3"]
        .iter()
        .any(|name| program(name).is_none())
    {
        return;
    }
    let site = Site::new(&[(
        "odd/1.lua",
        r#"setenv("ODD", "'\" \\ $x ${y} @z@ `id` #{w}; ]] é\255\r\n)\n\\"); unsetenv("GONE")"#,
    )]);
    site.write(
        "home/a.cmake",
        "include(code)\nexecute_process(COMMAND sh -c \"printenv ODD GONE\")\nmessage(${_mlstatus})",
    );
    site.check(
        r#"
        $ export GONE=here; rmod run odd -- printenv ODD GONE >wanted; wc -l <wanted
        3
        $ rmod perl load odd >code; perl -e 'do "./code"; system "printenv ODD GONE"; die unless $_mlstatus' | cmp - wanted
        $ rmod R load odd >code; Rscript -e 'source("code"); system("printenv ODD GONE"); stopifnot(mlstatus)' | cmp - wanted
        $ rmod cmake load odd >code; cmake -P a.cmake | cmp - wanted
        $ rmod python load odd >code; python3 -c 'exec(open("code").read()); os.system("printenv ODD GONE")' | cmp - wanted
        $ for language in perl R cmake; do rmod $language load absent; done
        $main::_mlstatus = 0;
        mlstatus <- FALSE
        set(_mlstatus FALSE)
        "#,
    );
}

#[test]
fn the_schema_takes_what_rmod_takes() {
    let Some(site) = with_tool("python") else {
        return;
    };
    site.write(
        "home/validate.py",
        "import json, sys, jsonschema, yaml\nschema = jsonschema.Draft7Validator(json.load(open('schema')))\n\
         for path in sys.argv[1:]: print(schema.is_valid(yaml.safe_load(open(path))))",
    );
    site.write(
        "tree/rich.yaml",
        "depends:\n- lib@1:\nx-a: 1\nsticky: yes\nenv: {set: {A: 1.10, B: }, prepend: {P: [a, {if_folder: /b}]}}",
    );
    [
        "depend: [a]",
        "env: {set: {A: [b]}}",
        "container: {gpu: auto}",
        "needs: {gpu: intel}",
    ]
    .iter()
    .zip(1..)
    .for_each(|(text, n)| site.write(&format!("home/bad/{n}.yaml"), text));
    site.check(
        r#"
        $ rmod schema >schema; (unset MODULEPATH; rmod avail >/dev/null); rmod run rich -- true; echo $?
        0
        $ python validate.py $TREE/rich.yaml $(find .local/share/rmod/modulefiles -name '[!.]*.yaml') | uniq
        True
        $ python validate.py bad/* | uniq; rmod lint -t bad | wc -l
        False
        4
        "#,
    );
}
