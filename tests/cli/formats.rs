//! What earlier releases stored must open whole. The files in `tests/formats` are never edited or written anew.

use crate::support::{Site, checkout, program};

/// The files name their tree as /srv/tree.
fn check(format: u32, transcript: &str) {
    let Some(_) = program("ip") else { return };
    let folder = checkout(&format!("tests/formats/{format}"));
    let prelude = format!("cp -a '{}'/. .; mv tree /srv\n", folder.display());
    let rmod = "rmod() { ~/../bin/rmod \"$@\"; }\n";
    Site::new(&[])
        .on_node("root", "")
        .with_prelude(&[rmod, &prelude].concat())
        .check(transcript);
}

#[test]
fn the_state_of_a_queued_job_in_format_1() {
    check(
        1,
        r#"
        $ unset LANG; (source ./small-state.sh; rm -r /srv/tree/compiler; module purge; show PATH LANG CC MODULEPATH)
        PATH=/usr/bin:/bin:/usr/games
        LANG=C
        CC=<unset>
        MODULEPATH=/srv/tree
        $ source ./large-state.sh; rmod tree; module refresh; greet; alias build
        compiler/1
        library/2
        └── tool/3
        hello
        alias build='make -j'
        $ module unload library; loaded; show PATH LUA_PATH MANPATH FLAGS
        [compiler/1]
        PATH=/mine:/opt/compiler/bin:/usr/bin:/bin
        LUA_PATH=<unset>
        MANPATH=<unset>
        FLAGS=<unset>
        "#,
    );
}

#[test]
fn a_collection_in_format_1() {
    check(
        1,
        r#"
        $ mkdir -p .config/rmod/collections; cp collection.yaml .config/rmod/collections/kept.yaml; cp /srv/tree/tool/{3,9}
        $ module restore kept; loaded; module unload library; loaded; show MODULEPATH
        [compiler/1:tool/3:library/2]
        [compiler/1]
        MODULEPATH=/srv/tree/.compiler:/srv/tree
        "#,
    );
}

#[test]
fn a_lock_in_format_1() {
    for frozen in ["", "--frozen"] {
        let transcript = r#"
            $ module restore --lock rmod.lock FROZEN; loaded; show CC LANG LUA_PATH MANPATH; greet; echo ${PATH%%:*}
            [compiler/1:tool/3:library/2:boxed/4]
            CC=cc 'é'
            LANG=<unset>
            LUA_PATH=/opt/library/?.lua
            MANPATH=/opt/tool/man:
            hello
            /opt/library/bin
            $ grep -o 'container exec.*' "$(command -v boxed)"; module unload library; loaded
            container exec --no-gpu --bind=/srv --default-env=A=b /srv/tree/image.sif -- boxed "$@"
            [compiler/1:boxed/4]
            "#;
        check(1, &transcript.replace("FROZEN", frozen));
    }
}
