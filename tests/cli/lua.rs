//! What only Lua has: Lmod's helper functions, `.modulerc.lua` and SitePackage.lua.

use crate::support::Site;

#[test]
fn the_helper_functions_answer_as_in_lmod() {
    let checks = r#"
        local function same(got, expected) if got ~= expected then error(tostring(got) .. " ~= " .. tostring(expected), 2) end end
        same(pathJoin("/a/", nil, "./b", 3), "/a/b/3"); same(dirname("/a/b.c"), "/a/"); same(removeExt("/a.x/b.c"), "/a.x/b")
        same(hierarchyA(myModuleFullName(), 1)[1], "gcc/9"); same(myModuleUsrName(), "probe"); same(myModuleVersion(), "1")
        same(myShellName(), "bash"); same(myShellType(), "sh"); same(isPending("probe"), true); same(isAvail("absent"), false)
        same(convertToCanonical(LmodVersion()) > convertToCanonical("8.7"), true); same((" a "):trim(), "a")
        local parts = {}; for part in ("a:b:"):split(":") do parts[#parts + 1] = part end; same(#parts, 3)
        same(lfs.attributes(myFileName(), "mode"), "file"); same(require("posix").stat("/").type, "directory")
        same(posix.uname("%s"), "Linux"); same(isDir("/") and not isFile("/"), true); same(select(3, os.execute("exit 3")), 3)
        local pipe = io.popen("echo one; echo two"); same(pipe:read("*l"), "one"); same(pipe:close(), true)
        local count = 0; for _ in lfs.dir(dirname(myFileName())) do count = count + 1 end; same(count, 3)
        posix.setenv("PRIVATE", "x"); same(subprocess("echo $PRIVATE"), "x\n")
        string.upper = nil; leak = true; load(between("lib", "1", "<3")); same(loaded_modules()[1].fullName, "lib/2")
        prepend_path("LUA_PATH", "/x/?.lua;;", ";"); same(os.getenv("LUA_PATH"), "/x/?.lua;;")
        setenv{"STAYS", "yes", modeA={"load"}}; io.stdout:write("echo code"); print(";", "echo more")"#;
    let library =
        r#"assert(string.upper("a") == "A" and not leak and os.getenv("PRIVATE") == "x")"#;
    Site::new(&[
        ("gcc/9/probe/1.lua", checks),
        ("lib/2.lua", library),
        ("lib/3.lua", ""),
    ])
    .check(
        r#"
        $ MODULEPATH=$TREE/gcc/9:$TREE; module load probe 2>&1; loaded; show PRIVATE
        code
        more
        [lib/2:probe/1]
        PRIVATE=<unset>
        $ module purge >/dev/null; show STAYS
        STAYS=yes
        "#,
    );
}

#[test]
fn a_file_inherits_from_the_one_that_it_hides_or_points_at_another_version() {
    Site::new(&[
        (
            "mine/cc/1.lua",
            "inherit(); setenv('MINE', os.getenv('SITE') .. '+')",
        ),
        ("site/cc/1.lua", "setenv('SITE', 'site')"),
        ("site/cc/0.lua", "setenv('VIA', 'signpost'); load('cc/1')"),
    ])
    .check(
        r#"
        $ MODULEPATH=$TREE/mine:$TREE/site; module load cc/0; loaded; show MINE VIA
        [cc/1]
        MINE=site+
        VIA=signpost
        $ module unload cc; show MINE SITE VIA | xargs
        MINE=<unset> SITE=<unset> VIA=<unset>
        "#,
    );
}

#[test]
fn rules_come_from_folders_the_site_and_the_user_without_tcl() {
    let site = Site::new(&[
        (
            "a/.modulerc.lua",
            r#"module_version("a/1", "default", "old"); module_alias("first", "a/1"); hide_version("a/4")"#,
        ),
        ("b/.version", "#%Module\nset ModulesVersion \"1\""),
        (
            "deep/.modulerc",
            "#%Module\nmodule-version deep/x86/1 default\nmodule-version /x86 default",
        ),
        (
            "../site.lua",
            r#"forbid{name="a/3", message="Old licence."}; forbid{name="a/2", after="2999-01-01"}; hideRegex{name="^b/3"}"#,
        ),
    ]);
    [
        "a/1",
        "a/2",
        "a/3",
        "a/4",
        "b/1",
        "b/2",
        "b/3",
        "deep/x86/1",
        "deep/x86/2",
        "deep/zen/1",
    ]
    .iter()
    .for_each(|name| site.write(&format!("tree/{name}.lua"), ""));
    site.check(
        r#"
        $ export RMOD_TCLSH=/absent LMOD_MODULERCFILE=$TREE/../site.lua; pick() { local n; for n; do (module load $n; loaded); done | xargs; }
        $ pick a a/old first a/2 a/3 a/4 b b/latest deep
        [a/1] [a/1] [a/1] [a/2] [] [a/4] [b/1] [b/2] [deep/x86/1]
        $ echo 'module_version("a/2", "default")' >~/.modulerc.lua; pick a; module load deep deep/zen/1; loaded
        [a/2]
        [deep/zen/1]
        $ mkdir $TREE/c; printf '#%%Module\nif 1 {}' >$TREE/c/1; fails module load c
        error: ~/tree/c/1: cannot run /absent: No such file or directory (os error 2)
        "#,
    );
}

const SITE_PACKAGE: &str = r#"
require("strict"); require("StandardPackage"); require("json")
local hook, helpers = require("Hook"), require("helpers")
sandbox_registration { site_root = helpers.root }
local function log(event)
  return function(t)
    local file = io.open(os.getenv("HOME") .. "/log", "a")
    file:write(event, " ", t.mname:fullName(), " ", tostring(require("FrameStk"):singleton():atTop()), "\n"):close()
  end
end
hook.register("load", log("load"))
hook.register("unload", log("unload"))
hook.register("SiteName", function() return "LAB" end)
hook.register("isVisibleHook", function(t) t.isVisible = t.fullName ~= "a/2" end)
hook.register("msgHook", function(kind, lines) lines[#lines + 1] = "Ask about " .. kind .. ".\n" return lines end)
hook.register("avail", function() end)
"#;

#[test]
fn a_site_package_adds_functions_and_hooks() {
    let site = Site::new(&[
        (
            "a/1.lua",
            "family('cc'); depends_on('y'); setenv('ROOT', site_root())",
        ),
        ("a/2.lua", ""),
        ("y/1.yaml", ""),
    ]);
    site.write("site/SitePackage.lua", SITE_PACKAGE);
    site.write(
        "site/helpers.lua",
        "return { root = function() return '/sw/' .. myModuleName() end }",
    );
    site.check(
        r#"
        $ fails module load a/1
        error: ~/tree/a/1.lua:1: there is no function `site_root`
        hint: if it is the site's own, LMOD_PACKAGE_PATH must lead to its SitePackage.lua
        $ export LMOD_PACKAGE_PATH=$TREE/../site; module load a; show ROOT LAB_FAMILY_CC; module unload a; cat log
        ROOT=/sw/a
        LAB_FAMILY_CC=a
        load y/1 false
        load a/1 true
        unload a/1 true
        unload y/1 true
        $ rmod avail a; rmod config | grep hooks
        ~/tree:
          a/1
        Ask about avail.
        hooks_called      SiteName isVisibleHook load msgHook unload
        hooks_not_called  avail
        "#,
    );
}

#[test]
fn functions_reach_every_shell() {
    for (shell, init) in [
        ("zsh", "eval \"$(rmod init zsh)\""),
        ("dash", "eval \"$(rmod init sh)\""),
        ("ksh", "eval \"$(rmod init ksh)\""),
        ("fish", "rmod init fish | source"),
        ("tcsh", "rmod init tcsh > i\nsource i"),
    ] {
        let Some(path) = crate::support::program(shell) else {
            continue;
        };
        let site = Site::new(&[(
            "f/1.lua",
            r#"set_shell_function("greet", 'echo hello "$@"', "echo hello $*"); set_shell_function("a-b", "true", "true")"#,
        )]);
        let script =
            format!("{init}\nmodule load f\ngreet you\nmodule unload f\ngreet again\necho end\n");
        assert_eq!(
            site.text(site.script(&path, &script).output().unwrap()),
            "hello you\nend\n",
            "{shell}"
        );
    }
}

#[test]
fn time_spent_inside_the_library_is_limited_and_long_texts_still_match() {
    Site::new(&[
        ("backtracks/1.lua", "\npcall(string.match, ('a'):rep(80), ('a-'):rep(30) .. 'b'); setenv('A', '1')"),
        ("copies/1.lua", "local text = ('a'):rep(1e6)\nwhile true do local _ = text:upper(), os.getenv('A') end"),
        ("walks/1.lua", "local text, at = ('a line\\n'):rep(1e5), 0\nwhile at do _, at = text:find('[^\\n]*\\n', at + 1) end"),
        ("unset/1.lua", "\nlocal found = string.match(nil, 'a')"),
        ("parses/1.lua", "for key, value in (('# x\\n'):rep(9000) .. 'A = 1'):gmatch('(%w+)%s*=%s*(%w+)') do setenv(key, value) end"),
        ("torn/1.lua", "\nlocal found = ('a'):find('[a')"),
    ])
    .check(
        r#"
        $ fails module load backtracks >said & fails module load copies; wait; cat said; fails module load torn; fails module load unset; module load parses walks; echo $A
        error: ~/tree/copies/1.lua:2: stopped after 5 s: is this an endless loop?
        error: ~/tree/backtracks/1.lua:2: stopped after 5 s: is this an endless loop?
        error: ~/tree/torn/1.lua:2: malformed pattern (missing ']')
        error: ~/tree/unset/1.lua:2: bad argument #1 to 'match' (string expected, got nil)
        1
        "#,
    );
}
