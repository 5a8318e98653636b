//! Containers on the three real runtimes, as root and as an ordinary user, with a real registry.

use crate::support::{Site, checkout, program};

const RUNTIMES: [&str; 3] = [
    "apptainer/bin/apptainer",
    "singularityce/bin/singularity",
    "singularity/bin/singularity",
];

const MODULES: &[(&str, &str)] = &[
    (
        "tensor/1.yaml",
        "container:\n  image: docker://127.0.0.1:5000/ngc/tensor:${version}\n  commands: [ls, /bin/ash]\n  \
         bind: ['data,set:/data:ro']\n  env: {GREETING: 'a, \"b\" $(c)', LEVEL: module}",
    ),
    ("tensor/data,set/sample", ""),
    (
        "host/1.yaml",
        "env: {prepend: {PYTHONPATH: /host/lib}, set: {BY_MODULE: 1, APPTAINERENV_PASSED: yes}}",
    ),
    (
        "tool/1.lua",
        "set_shell_function('tool', 'true', 'true'); export_shell_function('tool')",
    ),
];

/// `said` prints rmod's own messages, without the runtime's. `counted` is a runtime that logs its pulls;
/// the real one's helpers, such as `mksquashfs`, lie beside it and need not be on the system.
const SET_UP: &str = r#"
URI=docker://127.0.0.1:5000/ngc/tensor:1
export APPTAINER_UNSQUASH=1
said() { "$@" 2>&1 >/dev/null | grep -a '^error:\|^hint:\|^warning:'; echo "status ${PIPESTATUS[0]}"; }
printf '%s\n' '#!/bin/sh' '[ "$1" != pull ] || echo pull >>~/pulls' 'PATH=$PATH:${RUNTIME%/*} exec "$RUNTIME" "$@"' >/srv/counted
chmod +x /srv/counted
"#;

fn site(runtime: &str, who: &str) -> Option<Site> {
    let runtime = program(checkout("target/peers").join(runtime))?;
    ["docker-registry", "skopeo", "busybox", "ip", "cc"]
        .into_iter()
        .try_for_each(|name| program(name).map(drop))?;
    let site = Site::new(MODULES).on_node(who, "registry");
    std::os::unix::fs::symlink(&runtime, site.path("bin").join(runtime.file_name()?)).unwrap();
    Some(site.with_prelude(&format!(
        "export RUNTIME='{}' CHECKOUT='{}'{SET_UP}",
        runtime.display(),
        checkout("").display()
    )))
}

fn check_as(users: &[&str], transcript: &str) {
    for (runtime, who) in RUNTIMES
        .iter()
        .flat_map(|runtime| users.iter().map(move |who| (runtime, who)))
    {
        #[allow(clippy::print_stderr)]
        {
            eprintln!("--- {runtime} as {who}");
        }
        site(runtime, who).inspect(|site| site.check(transcript));
    }
}

fn check_everywhere(transcript: &str) {
    check_as(&["root", "user"], transcript);
}

#[test]
fn a_sandbox_an_image_and_a_shell_with_the_gpu_bound() {
    check_everywhere(
        r#"
        $ rmod container build --sandbox tensor $URI && rmod container build tensor.simg tensor; ls -A | grep -v '^\.[a-z]'
        tensor
        tensor.simg
        $ echo 'ls /etc/in-the-image; echo $CUDA_VERSION; exit 7' | rmod container shell tensor.simg; echo $?
        /etc/in-the-image
        12.2.1
        7
        $ gpu() { "$CHECKOUT/tests/rigs/gpu" "$@"; }; driver='ls /.singularity.d/libs | grep -c libcuda.so.1'
        $ echo "$driver" | gpu 535.104.05 rmod container shell tensor.simg
        1
        $ gpu 535.104.05 rmod container exec --no-gpu tensor sh -c "$driver"
        0
        $ APPTAINER_NV=0 gpu 535.104.05 rmod container exec tensor sh -c "$driver"
        0
        $ for option in '' --nv --rocm; do rmod container shell -n $option tensor | grep -ow -e --nv -e --rocm; done
        --nv
        --rocm
        $ said gpu 535.104.05 rmod container exec tensor true
        status 0
        $ for image in tensor.simg tensor; do said gpu 470.57.02 rmod container exec $image true; done | sort -u
        hint: use a node with a newer driver, or an image with CUDA 11
        status 0
        warning: the image has CUDA 12.2.1, which needs NVIDIA driver 525 or later; this node has 470.57.02
        $ rmod container inspect tensor.simg | grep '^format\|^cuda\|^least'
        format        SIF
        cuda          12.2.1
        least_driver  525
        $ rmod container exec tensor sh -c 'trap "exit 9" TERM; touch up; while :; do sleep 0.1; done' & job=$!
        $ until [ -e up ]; do sleep 0.05; done; kill $job; wait $job; echo $?
        9
        "#,
    );
}

#[test]
fn words_values_and_folders_arrive_as_typed() {
    check_everywhere(
        r#"
        $ rmod container build -s box $URI; odd='a, "b" $(echo c) `d` \e \\ \" \$x \` '\''f'
        $ rmod container run box "$odd" '' -l -v --help -n; echo
        <a, "b" $(echo c) `d` \e \\ \" \$x \` 'f><><-l><-v><--help><-n>
        $ rmod container exec --env "ODD=$odd" box sh -c 'printf "%s\n" "$ODD" "$@"' sh "$odd" -o -s --quiet
        a, "b" $(echo c) `d` \e \\ \" \$x \` 'f
        a, "b" $(echo c) `d` \e \\ \" \$x \` 'f
        -o
        -s
        --quiet
        $ eval "$(rmod container exec --dry-run --env "ODD=$odd" box printenv ODD 2>&1 | sed 's/printenv ODD/env/')" | grep ^ODD
        ODD=a, "b" $(echo c) `d` \e \\ \" \$x \` 'f
        $ for name in 'a b' a,b a:b 'a"b' 'x,y,z^$(q)'; do mkdir "/srv/$name"; (cd "/srv/$name"; touch here; rmod container exec ~/box sh -c 'echo "$PWD" *'); done
        /srv/a b here
        /srv/a,b here
        /srv/a:b here
        /srv/a"b here
        /srv/x,y,z^$(q) here
        $ mkdir -p /srv/disk/{job,tmp,work}; ln -s disk/job /srv/scratch; ln -s /srv/disk/work link; touch /srv/disk/{job/j,tmp/t}
        $ (cd link; SCRATCHDIR=/srv/scratch SCRATCH=/gone TMPDIR=/srv/disk/tmp rmod container exec ~/box sh -c 'pwd; cd $SCRATCHDIR; ls j $TMPDIR/t')
        /srv/disk/work
        /srv/disk/tmp/t
        j
        $ rmod container exec --bind /srv/a,b --bind '/srv/a b:/one,../../../srv/disk/job:/two' box ls /srv/a,b/here /one/here /two/j
        /one/here
        /srv/a,b/here
        /two/j
        $ (cd /srv/disk/work; APPTAINER_BIND=/srv/disk:/srv/disk:ro rmod container exec ~/box sh -c 'pwd; touch new 2>&1')
        /srv/disk/work
        touch: new: Read-only file system
        $ (cd /srv/disk/work; rmod container exec -X--containall ~/box sh -c '[ -e /srv/disk/job ] || echo contained')
        contained
        $ (cd /srv/disk/work; rmod container exec -X --writable ~/box touch /etc/changed); ls box/etc/changed
        box/etc/changed
        $ mkdir -p box/usr/lib/own; (cd /usr/lib; said rmod container exec ~/box ls /usr/lib/own)
        warning: the working folder is not bound: it would hide the image's /usr/lib
        status 0
        "#,
    );
}

#[test]
fn a_module_gives_programs_and_host_modules_stay_outside() {
    check_everywhere(
        r#"
        $ export RMOD_CONTAINER_RUNTIME=/srv/counted PYTHONPATH=/mine BASH_ENV=/dev/null CUDA_VISIBLE_DEVICES=3; before=$PATH
        $ mkdir -p tensor/bin; module load host tool tensor; [ -e pulls ] || rmod container list
        No images in ~/home/.local/share/rmod/images
        $ echo /etc/in-the-image /data/sample | xargs ls
        /data/sample
        /etc/in-the-image
        $ echo input | APPTAINERENV_LEVEL=user ash -c 'cat; echo "$GREETING $LEVEL $PASSED"'
        input
        a, "b" $(c) user yes
        $ rmod container exec tensor env | grep -a '^PYTHON\|^BY_MOD\|^BASH_\|RMOD_STATE\|^LOADED\|^CUDA_VIS\|^LEVEL' | sort
        CUDA_VISIBLE_DEVICES=3
        LEVEL=module
        PYTHONNOUSERSITE=1
        PYTHONPATH=/mine
        $ rmod container prune --yes
        Nothing to remove
        $ queued=$(command -v ash); module purge; [ "$PATH" = "$before" ] && env -i HOME=$HOME PATH=$PATH APPTAINER_UNSQUASH=1 "$queued" -c 'echo $LEVEL'
        module
        $ rmod container exec --env LEVEL=typed tensor sh -c 'echo $LEVEL'; cat pulls
        typed
        pull
        "#,
    );
}

#[test]
fn sixteen_pulls_convert_once_and_prune_removes_only_its_own() {
    check_everywhere(
        r#"
        $ export RMOD_CONTAINER_RUNTIME=/srv/counted RMOD_IMAGE_STORE=/srv/store
        $ for n in {1..16}; do { rmod container pull $URI || echo failed; } & done | sort | uniq -c | sed 's/-[0-9a-f]\{32\}//'; cat pulls
             16 /srv/store/tensor-1.sif
        pull
        $ ls -A /srv/store | wc -l; sum=$(sha256sum /srv/store/*.sif); rmod container list --json | grep -c "sha256:${sum%% *}"
        2
        1
        $ other() { RMOD_IMAGE_STORE=~/own RMOD_SHARED_IMAGES=/srv/store rmod container "$@"; }
        $ other exec $URI echo shared; other prune --yes; other -t list; cat pulls
        shared
        Nothing to remove
        docker://127.0.0.1:5000/ngc/tensor:1
        pull
        $ rmod container pull --force tensor >/dev/null; wc -l <pulls
        2
        $ (cd /srv/store; cp *.sif mine.sif; cp *.json mine.json; mkdir notes)
        $ rmod container prune | cut -c1-38; ls /srv/store | wc -l
        To remove from /srv/store:
          docker://127.0.0.1:5000/ngc/tensor:1
        5
        $ rmod container prune --yes >/dev/null; ls -A /srv/store
        mine.json
        mine.sif
        notes
        $ cp ../node/registry/image.tar .; for n in 1 2; do rmod container pull docker-archive:image.tar >/dev/null; done; wc -l <pulls
        3
        $ touch image.tar; rmod container exec docker-archive:image.tar true; wc -l <pulls
        4
        "#,
    );
}

#[test]
fn a_killed_build_leaves_no_image_and_the_next_is_good() {
    check_everywhere(
        r#"
        $ # The real runtime, after which the image is cut short and the process hangs.
        $ printf '%s\n' '#!/bin/bash' '/srv/counted "$@" && echo whole >>~/made; truncate -s 50000 "${@: -2:1}"; touch ~/cut; exec sleep 100' >/srv/stuck
        $ chmod +x /srv/stuck; mkdir /srv/out; export RMOD_IMAGE_STORE=/srv/out
        $ stop() { RMOD_CONTAINER_RUNTIME=/srv/stuck rmod container "${@:2}" >&2 & until rm cut 2>/dev/null; do sleep 0.05; done; kill -$1 $!; wait $!; }
        $ stop TERM build /srv/out/a.sif $URI; echo $?; ls -A /srv/out
        1
        $ stop KILL build /srv/out/a.sif $URI; stop KILL pull $URI; ls /srv/out; rmod container prune -n | grep -c unfinished
        2
        $ rmod container build /srv/out/a.sif $URI; rmod container exec /srv/out/a.sif echo built; rmod container exec $URI echo pulled
        built
        pulled
        $ ls -A /srv/out | wc -l; before=$(sha256sum /srv/out/a.sif)
        3
        $ stop KILL build --force /srv/out/a.sif $URI; echo "$before" | sha256sum -c
        /srv/out/a.sif: OK
        $ wc -l <made
        4
        "#,
    );
}

#[test]
fn bad_input_names_the_cause_and_loses_nothing() {
    check_everywhere(
        r#"
        $ rmod container build a.sif $URI; head -c 60000 a.sif >cut.sif; mkdir project; touch project/thesis empty.sif
        $ said rmod container shell cut.sif | sed 's/of [0-9]*/of N/'
        error: the image cut.sif is truncated: it has 60000 of N bytes
        hint: check the free space, and copy or build it again
        status 1
        $ for target in empty.sif b.sif project tensro host; do said rmod container shell $target | grep -v status; done
        error: the image empty.sif is truncated: it has 0 bytes
        hint: check the free space, and copy or build it again
        error: b.sif does not exist
        hint: check the path, or make it: rmod container build b.sif SOURCE
        error: project is neither an image nor a sandbox
        error: tensro is not an image here, a URI or a module
        hint: did you mean tensor?
        error: the module host has no `container`
        $ said rmod container shell --bind /gone:/data a.sif
        error: cannot bind /gone: it does not exist on this node
        hint: create it, or take it out of `--bind` or `bind:`
        status 1
        $ said rmod container build a.sif $URI; said rmod container build --force --sandbox project a.sif; ls project
        error: a.sif exists already
        hint: choose another name, or replace it with --force
        status 1
        error: project exists and is not an image or a sandbox, so not even --force replaces it
        hint: choose another name
        status 1
        thesis
        $ for uri in 5001/ngc/tensor:1 5000/ngc/tensor:2 5002/ngc/tensor:1; do said rmod container build -f a.sif docker://127.0.0.1:$uri | grep -v hint; done
        error: cannot build a.sif: the registry refuses access
        status 1
        error: cannot build a.sif: the registry has no such image
        status 1
        error: cannot build a.sif: the registry cannot be reached
        status 1
        $ RMOD_IMAGE_STORE=/srv/small said rmod container pull $URI | grep -v hint; ls -A /srv/small
        error: cannot pull docker://127.0.0.1:5000/ngc/tensor:1: the disk is full, or over its quota
        status 1
        $ printf '%s\n' '#!/bin/sh' 'echo FATAL: exec: \"mksquashfs\": executable file not found in PATH; exit 255' >/srv/bare; chmod +x /srv/bare
        $ RMOD_CONTAINER_RUNTIME=/srv/bare said rmod container pull $URI | grep -v hint
        error: cannot pull docker://127.0.0.1:5000/ngc/tensor:1: the runtime finds no mksquashfs or unsquashfs
        status 1
        $ rmod container build -s box $URI; touch box/old; rmod container build -sf box $URI; ls box/old box/etc/in-the-image
        box/etc/in-the-image
        "#,
    );
}

#[test]
fn the_tiny_definition_builds_however_it_is_saved() {
    check_as(
        &["root"],
        r#"
        $ { printf '\357\273\277'; sed 's/$/\r/' "$CHECKOUT/containers/tiny.def"; } >windows.def
        $ for file in "$CHECKOUT/containers/tiny.def" windows.def; do rmod container build -f tiny.sif "$file"; rmod container run tiny.sif '$(x) "y"'; done
        Hello from a container: $(x) "y"
        Hello from a container: $(x) "y"
        $ said rmod container build --force windows.def tiny.sif | head -1
        error: windows.def exists and is not an image or a sandbox, so not even --force replaces it
        $ rmod container build -s box windows.def; touch box/kept; printf 'Bootstrap: scratch\n%%setup\ntouch $SINGULARITY_ROOTFS/added\n' >more.def
        $ rmod container build -s -X--update box more.def; ls box/kept box/added
        box/added
        box/kept
        $ mount --bind /srv/small box/tmp; said rmod container build -sf box windows.def | head -1
        error: something is mounted inside box, and would be emptied with it
        "#,
    );
}

#[test]
fn the_runtime_is_found_by_a_setting_or_missed_by_the_doctor() {
    check_as(
        &["root"],
        r#"
        $ rm "$(command -v "${RUNTIME##*/}")"; export PATH=${PATH%%:*}:/usr/bin
        $ said rmod container pull $URI | grep -v hint
        error: no container runtime: neither apptainer nor singularity is on PATH
        status 1
        $ rmod container doctor >report; echo $?; grep -A1 ^fault report | cut -c1-45
        1
        fault   runtime          no container runtime
                                 fix: load its module
        $ echo "env: {prepend: {PATH: '${RUNTIME%/*}'}}" >"$TREE/runtime.yaml"; export RMOD_CONTAINER_RUNTIME_MODULE=runtime
        $ rmod container exec tensor echo started; loaded
        started
        []
        $ "$CHECKOUT/tests/rigs/gpu" 450.80.02 rmod container doctor >report; echo $?; grep -c "$("$RUNTIME" --version)" report; grep GPU report
        0
        1
        ok      GPU              NVIDIA, driver 450.80.02: runs images up to CUDA 11
        $ RMOD_IMAGE_STORE=/srv/small rmod container doctor | grep -A1 'warning store'
        warning store            /srv/small: 204.8 kB free, quotas aside
                                 fix: set RMOD_IMAGE_STORE to a folder of yours with 15.0 GB free
        "#,
    );
}

#[test]
fn loading_needs_no_runtime_and_ml_still_loads_a_module_named_container() {
    let site = Site::new(&[
        (
            "container/1.yaml",
            "container: {image: a.sif, commands: [tool]}",
        ),
        ("bad.yaml", "container: {image: a, commands: [..]}"),
    ]);
    site.check(
        r#"
        $ ml container; tail -1 "$(command -v tool)"
        exec ~/bin/rmod container exec ~/tree/container/a.sif -- tool "$@"
        $ fails module load bad
        error: ~/tree/bad.yaml:1: ".." is not a command
        "#,
    );
}
