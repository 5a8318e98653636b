//! The commands that tell.

use crate::support::{Site, program};

fn site() -> Site {
    Site::new(&[
        (
            "lib/1.yaml",
            "description: \"A \\e[31mlibrary\"\nprovides: [numpy/1.17]",
        ),
        ("lib/2.yaml", "description: A library\ndepends: [zip]"),
        ("zip/1.yaml", ""),
        ("tool/1.yaml", "depends: [lib]"),
        (
            "App/1.yaml",
            "description: An app\nhelp: |\n  Run it.\ndepends: [lib, tool]\nenv: {set: {A: \"${env:LATER}\"}, prepend: {P: /a}}",
        ),
    ])
}

#[test]
fn listings_are_plain_in_a_pipe_and_in_columns_at_a_width() {
    site().check(
        r#"
        $ module load tool; rmod list; rmod -t list lib
        Currently Loaded Modules:
          1) zip/1
          2) lib/2
          3) tool/1
        lib/2
        $ rmod avail --width 40
        ~/tree:
          App/1  lib/2 (L,D)  zip/1 (L)
          lib/1  tool/1 (L)

        L: loaded   D: default
        $ rmod avail -d LIB; module avail 2>/dev/null; module --redirect -t list zip
        ~/tree:
          lib/2 (L,D)
        zip/1
        $ module is-avail App lib/1 && ! module is-avail App absent && module is-loaded lib@2: && echo yes
        yes
        $ rmod spider lib/1; rmod -t spider | xargs; fails rmod spider tol
        lib/1
          A \u{1b}[31mlibrary

        To load it:
          module load lib/1

        Provides:
          numpy/1.17
        App/ App/1 lib/ lib/1 lib/2 tool/ tool/1 zip/ zip/1
        error: no module matches tol
        hint: did you mean tool?
        "#,
    );
}

#[test]
fn show_help_and_whatis_load_nothing() {
    site().check(
        r#"
        $ rmod show App
        ~/tree/App/1.yaml:
        whatis("Description: An app")
        help([[Run it.
        ]])
        depends_on("lib")
        depends_on("tool")
        setenv("A","${env:LATER}")
        prepend_path("P","/a")
        $ rmod help App; rmod whatis App lib; rmod help swap | head -1
        App/1
        Run it.
        App/1: Description: An app
        lib/2: Description: A library
        Replace a loaded module with another
        "#,
    );
}

#[test]
fn tree_draws_each_module_once() {
    let site = site();
    site.check(
        r#"
        $ LATER=1 rmod tree App; loaded
        App/1
        ├── lib/2
        │   └── zip/1
        └── tool/1
            └── lib/2 (see above)
        []
        "#,
    );
    if program("dot").is_some() {
        site.write("tree/q\"\\.yaml", "depends: [lib]");
        assert_eq!(
            site.bash(r#"module load 'q"\'; rmod tree --dot | dot -Tplain | grep -c ^edge"#),
            "2\n"
        );
    }
}

#[test]
fn every_listing_has_a_json_form() {
    let site = site();
    for (command, pointer, expected) in [
        ("list", "/loaded/2/depends/0", "lib/2"),
        ("avail lib", "/modules/1/version", "2"),
        ("spider lib", "/modules/0/provides/0", "numpy/1.17"),
        ("show App", "/modules/0/calls/2/call", "depends_on"),
        ("whatis App", "/modules/0/whatis/0", "Description: An app"),
        ("tree", "/roots/0", "tool/1"),
    ] {
        assert_eq!(
            site.json_at(&format!("module load tool; rmod {command} --json"), pointer),
            expected,
            "{command}"
        );
    }
}
