//! When the machine fails rmod, or a file asks too much of it: no shell is damaged, and nothing saved is lost.

use crate::support::{Site, program};

const MODULES: &[(&str, &str)] = &[
    ("a/1.yaml", "env: {set: {A: 1}}"),
    ("b/1.lua", "depends_on('a'); setenv('B', 'two')"),
    ("c/1", "#%Module\nif 1 { setenv C 3 }"),
];

#[test]
fn a_full_disk_loses_no_saved_file() {
    let Some(_) = program("ip") else { return };
    Site::new(MODULES).on_node("user", "").check(
        r#"
        $ export HOME=/srv/small; cd; module load a; module save; rmod lock; cat /dev/zero >filler; before=$(cat rmod.lock .config/rmod/*/*)
        $ module load b; fails module save; fails rmod lock; [ "$before" = "$(cat rmod.lock .config/rmod/*/*)" ] && find . -name '.#*'
        error: cannot write /srv/small/.config/rmod/collections/default.yaml: No space left on device (os error 28)
        error: cannot write rmod.lock: No space left on device (os error 28)
        $ rmod -t spider b; (unset MODULEPATH; eval "$(TMPDIR=/srv rmod init bash)"; TMPDIR=/srv module -q load cuda/10.0; echo $?)
        b/1
        0
        $ rmod load c 2>&1 >/dev/full
        error: cannot print: No space left on device (os error 28)
        "#,
    );
}

#[test]
fn a_home_that_is_missing_closed_or_anothers_and_a_deleted_folder() {
    let Some(_) = program("ip") else { return };
    Site::new(MODULES).on_node("user", "").check(
        r#"
        $ export TMPDIR=/srv; try() { (eval "$(rmod init bash)"; module load b c; rmod -t spider c; echo $A$B$C ${MODULESHOME%-$UID/*}) | xargs; }
        $ mkdir -m 500 closed; HOME=/absent try; HOME=~/closed try; (unset HOME; try)
        c/1 1two3 /srv/rmod
        c/1 1two3 /srv/rmod
        c/1 1two3 /srv/rmod
        $ mkdir gone; cd gone; rmdir ../gone; try | cut -d' ' -f1,2; module load a; fails rmod lock | cut -d: -f1,2
        c/1 1two3
        error: cannot write rmod.lock
        "#,
    );
}

#[test]
fn wrappers_and_images_of_another_user_are_not_picked_up() {
    if !rustix::process::geteuid().is_root() {
        return crate::support::skip("only root can make a file of another user's").unwrap_or(());
    }
    Site::new(&[("boxed/1.yaml", "container: {image: /a.sif, commands: [tool]}")]).check(
        r#"
        $ mkdir ../tmp; export TMPDIR=$TREE/../tmp; where() { rmod run boxed -- sh -c 'command -v tool' | cut -d/ -f4-6; rmod config | grep -c "image_store.*home"; }
        $ where; chown -R 54321 .local; where
        home/.local/share
        1
        tree/../tmp
        0
        "#,
    );
}

#[test]
fn an_interrupt_a_closed_pipe_or_a_changing_tree_applies_nothing() {
    let rude = [
        (
            "slow/1.lua",
            "setenv('SLOW', '1'); os.execute('kill -INT $PPID')",
        ),
        (
            "changing/1.lua",
            "load('a'); os.execute('rm -r $TREE/a $TREE/b'); load('b')",
        ),
    ];
    Site::new(&[MODULES, &rude].concat()).check(
        r#"
        $ before=$(snapshot)
        $ (trap : INT; module load a slow; echo $?; loaded; eval "$(rmod load a slow)"; loaded); [ "$before" = "$(snapshot)" ]
        130
        []
        []
        $ code=$(rmod load b c); for size in $(seq 1 7 $((${#code} - 1))); do (eval "${code:0:size}" 2>/dev/null; echo "[$A$B$C]"); done | uniq
        []
        $ for words in 'load b' avail; do rmod $words 2>&1 > >(exit) | wc -c; done
        0
        0
        $ fails module load c changing | grep -v '^ \|^hint'
        error: no module b on MODULEPATH
        "#,
    );
}

#[test]
fn past_a_limit_there_is_a_refusal_within_two_gigabytes() {
    let site = Site::new(&[
        (
            "greedy.lua",
            "local all = {}; while true do all[#all + 1] = string.rep('x', 1 << 20) .. #all end",
        ),
        (
            "doubling",
            &format!(
                "#%Module\nset a xxxxxxxxxxxxxxxx\n{}setenv A $a",
                "set a $a$a\n".repeat(40)
            ),
        ),
        (
            "swelling.yaml",
            &format!(
                "env:\n  set:\n    V0: xxxxxxxx\n{}",
                (1..40)
                    .map(|n| format!("    V{n}: ${{env:V{0}}}${{env:V{0}}}\n", n - 1))
                    .collect::<String>()
            ),
        ),
        (
            "growing.lua",
            "setenv('A', 'x'); for i = 1, 60 do prepend_path('A', string.rep('y', 1 << 26) .. i) end",
        ),
        ("huge.yaml", &"# filler\n".repeat(1 << 20)),
    ]);
    // One more pigeon than there are holes, which no search settles quickly.
    for (pigeon, hole) in (0..12).flat_map(|pigeon| (0..11).map(move |hole| (pigeon, hole))) {
        site.write(
            &format!("tree/pigeon{pigeon}/{hole}.yaml"),
            format!("family: hole{hole}"),
        );
    }
    site.write(
        "tree/flock.yaml",
        format!(
            "depends: [{}]",
            (0..12)
                .map(|n| format!("pigeon{n}"))
                .collect::<Vec<_>>()
                .join(", ")
        ),
    );
    site.check(
        r#"
        $ ulimit -v 2000000; for name in greedy doubling swelling growing huge flock; do fails module load $name | grep '^error\|^status\|the shell$' | sed 's/pigeon[0-9]*/pigeon/g'; done
        error: ~/tree/greedy.lua: stopped at 256 MiB of memory
        error: ~/tree/doubling: stopped at 512 MiB of memory
        error: ~/tree/swelling.yaml:24: stopped at 16 MiB of values and messages
        error: ~/tree/growing.lua:1: stopped at 16 MiB of values and messages
        error: cannot read ~/tree/huge.yaml: it is over the limit of 8 MiB
        error: gave up looking for versions that meet pigeon
        "#,
    );
}

#[test]
fn no_secret_reaches_an_index_a_lock_or_a_log() {
    Site::new(&[
        ("a/1.lua", "if os.getenv('TOKEN') then prepend_path('MODULEPATH', '/b') end; setenv('TOKEN', 'its own'); prepend_path('LIST', '/a')"),
        ("b/1", "#%Module\nif {$env(TOKEN) ne {}} { setenv B 1 }"),
        ("c/1", "#%Module\nopen /absent/$env(TOKEN)"),
    ])
    .check(
        r#"
        $ export TOKEN=hunter2 LIST=/hunter2 RMOD_USAGE_LOG=~/log RMOD_SHARED_INDEX=~/shared; rmod index build; rmod index build --shared
        $ module load a b; rmod lock; module save; until [ -s log ]; do sleep 0.02; done; find . -type f -name '*.index' | wc -l; grep -rl hunter2 .
        2
        "#,
    );
}

#[test]
fn reading_ahead_changes_no_result() {
    let site = Site::new(&[
        (
            "top/1.lua",
            "depends_on('b/1', 'c/1', 'deep/er/1') -- load absent/1\nsetenv('TOP', '1')",
        ),
        ("b/1.yaml", "depends:\n- a/1\nenv: {set: {B: first}}"),
        ("a/1", "#%Module\nprepend-path LIST /a"),
        ("../later/b/1.lua", "setenv('B', 'later')"),
        ("../later/c/1.lua", "depends_on('a/1')"),
        ("../later/deep/er/1.lua", ""),
        ("../later/deep/.modulerc.yaml", "deprecate: {er/1: Old.}"),
    ]);
    site.check(
        r#"
        $ for MODULEPATH in "$TREE" "$TREE:$TREE/../later"; do for n in {1..10}; do diff <(RMOD_READ_AHEAD=0 rmod load top 2>&1) <(RMOD_READ_AHEAD=1 rmod load top 2>&1); done; done
        $ RMOD_READ_AHEAD=1 module load top; loaded; show B
        [a/1:b/1:c/1:deep/er/1:top/1]
        B=first
        $ echo "os.execute('sleep 0.2; echo setenv B new >>$TREE/a/1'); load('a/1')" >"$TREE/writer.lua"; module purge
        $ sed -i '$a\' "$TREE/a/1"; RMOD_READ_AHEAD=1 module load writer; show B
        B=new
        "#,
    );
}

#[test]
fn a_long_chain_of_scripts_loads() {
    let site = Site::new(&[("m0", "#%Module")]);
    for n in 1..=3000 {
        match n {
            ..300 => site.write(
                &format!("tree/m{n}"),
                format!("#%Module\nif 1 {{ depends-on m{} }}", n - 1),
            ),
            300..1000 => site.write(
                &format!("tree/m{n}"),
                format!("#%Module\ndepends-on m{}", n - 1),
            ),
            _ => site.write(
                &format!("tree/m{n}.lua"),
                format!("help([==[\n]==])\ndepends_on('m{}')", n - 1),
            ),
        }
    }
    site.check(
        r#"
        $ module load m3000; rmod -t list | wc -l; module purge; rm "$TREE/m2999.lua"; fails module load m3000 | grep needs
        3001
          m3000 needs m2999   (~/tree/m3000.lua:3)
        "#,
    );
}

#[test]
fn carriage_returns_alone_end_a_line_of_tcl() {
    Site::new(&[
        ("plain", "#%Module\rsetenv A 1\r"),
        ("full", "#%Module\rif 1 { setenv B 2 }\r"),
    ])
    .check(
        r#"
        $ module load plain full; echo $A$B
        12
        "#,
    );
}

#[test]
fn forty_thousand_variables_do_not_crash_bash() {
    Site::new(&[("many.lua", "for n = 1, 40000 do setenv('V' .. n, 'x') end")]).check(
        r#"
        $ module load many; echo $V1$V40000
        xx
        "#,
    );
}
