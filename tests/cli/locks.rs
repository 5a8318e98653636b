//! Locks give the same environment or name what drifted, and neither they nor collections take damage lightly.

use crate::support::{Site, program};

const MODULES: &[(&str, &str)] = &[
    (
        "lib/1.yaml",
        "env: {set: {LIB: '${env:PREFIX:-/opt}/lib'}, prepend: {PATH: /lib/bin}}\nmodulepath: ['../.behind']",
    ),
    (
        ".behind/app/1.lua",
        "prepend_path('PATH', '/early'); load('tool'); append_path('LIST', 'a', ';'); family('apps')\nset_alias('hi', 'echo hi')",
    ),
    (
        "tool/1",
        "#%Module\nprepend-path PATH /tool/bin\nsetenv ODD \"no\\n\\t'#,]\\$(x) é\\u0001 \"\nunsetenv LANG",
    ),
    (
        "boxed/1.yaml",
        "container: {image: ../a.sif, commands: [prog]}",
    ),
    ("a.sif", "one"),
];
const SAME: &str = "values() { snapshot | grep -av '^__RMOD_'; }\n";

#[test]
fn a_lock_gives_the_same_shell_from_the_files_or_frozen() {
    Site::new(MODULES).with_prelude(SAME).check(
        r#"
        $ start=$(values); SECRET=hunter2 PATH=$PATH:/hunter2 bash -c 'module load lib app; rmod lock'; grep -c hunter2 rmod.lock
        0
        $ module load lib app boxed; rmod lock; then=$(values); module purge; grep -A2 ^requests rmod.lock
        requests:
        - lib
        - app
        $ cp "$TREE/tool/1" "$TREE/tool/2"; module load tool
        $ module restore --lock rmod.lock; diff <(values) <(echo "$then"); echo "${PATH#*:}" | cut -d: -f1-3
        /tool/bin:/early:/lib/bin
        $ mv "$TREE" gone; rm -r .local/share/rmod/container-commands
        $ module restore --lock rmod.lock --frozen; diff <(values) <(echo "$then"); basename "$(command -v prog)"
        prog
        $ mv gone "$TREE"; module unload app; loaded; module purge; diff <(values) <(echo "$start")
        [lib/1:boxed/1]
        "#,
    );
}

#[test]
fn drift_is_named_and_nothing_changes() {
    Site::new(MODULES).check(
        r#"
        $ module load lib app boxed; rmod lock; module purge; rmod lock --check; echo $?; cp -a "$TREE" was
        0
        $ drift() { fails module restore --lock rmod.lock | grep -v ^hint; rm -r "$TREE"; cp -a was "$TREE"; }
        $ echo '# edited' >>"$TREE/tool/1"; echo two >"$TREE/a.sif"; drift
        error: the modules have drifted from rmod.lock
          tool/1: ~/tree/tool/1 has changed
          boxed/1: its image, ~/tree/boxed/../a.sif, has changed
        $ echo 'sticky: false' >"$TREE/tool/1.yaml"; drift
        error: the modules have drifted from rmod.lock
          tool/1: ~/tree/tool/1.yaml has taken the place of ~/tree/tool/1
        $ mv "$TREE/tool/1" "$TREE/tool/1.5"; drift | grep -o 'tool/1\b' | head -1
        tool/1
        $ export PREFIX=/other; drift
        error: the modules have drifted from rmod.lock
          lib/1: for LIB it gave "/opt/lib", and now gives "/other/lib"
        $ rmod lock --check --force; echo $?; rmod run --force --lock rmod.lock -- printenv LIB; rmod run --lock rmod.lock --frozen -- printenv LIB
        1
        /other/lib
        /opt/lib
        $ module load lib; rmod lock --no-effects -o loose.lock; PREFIX=/third rmod run --lock loose.lock -- printenv LIB
        /third/lib
        $ echo 'env: {set: {LIB: edited}}' >"$TREE/lib/1.yaml"; fails rmod lock | sed -n '1p;$p'
        error: the modules' files no longer give what this shell has
        hint: `module update` loads them again; --force locks what they give now
        "#,
    );
}

#[test]
fn a_damaged_or_newer_file_is_refused() {
    Site::new(MODULES).check(
        r#"
        $ module load lib; rmod lock; module save good; module swap lib tool; try() { fails module restore --lock x --frozen | grep -v ^hint; }
        $ sed 's|/opt/lib|/opt/lid|' rmod.lock >x; try; sed 's/^format: 1/format: 2/' rmod.lock >x; try
        error: x: the lock is damaged or has been edited: its checksum is wrong
        error: x: a newer rmod wrote this lock, in format 2
        $ for size in $(seq 0 23 $(($(wc -c <rmod.lock) - 2))); do head -c $size rmod.lock >x; try | grep -c 'lock'; done | uniq
        1
        $ { printf '\357\273\277'; sed 's/$/\r/' rmod.lock; echo '# mine'; } >x; rmod run --lock x -- printenv LOADEDMODULES
        lib/1
        $ echo 'checksum: rmod lock' >notes; fails rmod lock -o notes | head -1; fails rmod lock -o /proc/x | cut -d: -f1,2; cat notes
        error: notes exists, and is not a lock of this release's
        error: cannot write /proc/x
        checksum: rmod lock
        $ cd .config/rmod/collections; sed 's/^format: 1/format: 2/' good.yaml >newer.yaml; sed s,lib/1,lib/9, good.yaml >lost.yaml; echo '[' >torn.yaml; cd
        $ for name in newer lost torn ../x; do fails module restore $name | grep -c '^error\|^status\|changed the shell'; done | uniq
        1
        $ XDG_CONFIG_HOME=/proc fails module save | cut -d: -f1,2
        error: cannot write /proc/rmod/collections/default.yaml
        "#,
    );
}

#[test]
fn a_frozen_lock_touches_no_tree() {
    let Some(_) = program("strace") else { return };
    Site::new(MODULES).check(
        r#"
        $ module load lib app; rmod lock
        $ calls() { strace -f -e trace=%file -o calls rmod run --lock rmod.lock "$@" -- /bin/true; grep -q "$TREE" calls; echo $?; }
        $ calls; calls --frozen
        0
        1
        "#,
    );
}
