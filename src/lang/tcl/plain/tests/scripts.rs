//! Scripts for the tests: the forms that EasyBuild and Spack write, and random ones.

use fastrand::Rng;

pub const ENVIRONMENT: [(&str, &str); 6] = [
    ("HOME", "/usr"),
    ("LMOD_VERSION", "8.10.2"),
    ("EMPTY", ""),
    ("TILDE", "~root/"),
    ("ODD", "a {b\\ $é"),
    ("YES", "yes"),
];

pub const GENERATED: [&str; 17] = [
    "#%Module\nproc ModulesHelp { } {\n  puts stderr {a \\[b\\]\n}\n}\nmodule-whatis {x {y} $z}\n\
     set root /a\nsetenv\tA \"$root/b c${root}\"\nprepend-path -d \" \" P $root/bin {}\n",
    "if { ![ is-loaded a/1 ] } {\n    module unload a\n    module load a/1\n}\n",
    "if {![is-loaded a/1]} {module load a/1}",
    "if { [ module-info mode remove ] || ![ is-loaded a/1 ] } {\n    module load a/1\n}\n",
    "if { ![ is-loaded a/1 ] && ![ is-loaded a/2 ] } {\n    module load a/1\n}\n",
    "if { [ module-info mode remove ] || [ is-loaded a/2 ] || [ is-loaded a/3 ] } {\n\
     depends-on a\n} else {\n    depends-on a/1\n}\n",
    "if { ![ is-loaded a/1 ] } {\n    if { [ is-loaded a ] } {\n  module unload a\n    }\n\n}\n",
    "if { [ is-loaded a ] } {\n    module swap a/1\n} else {\n    module load a/1\n}\n",
    "if [ module-info mode load ] {\n  puts stderr \"Set \\$A to \\\"b\\\"\"\n}\n",
    "if { ![ module-info usergroups load ] } {\n    error \"You are not part of 'a'\"\n}\n",
    "if { [ info exists ::env(LMOD_VERSION) ] && [ string equal [lindex [lsort -dictionary \
     [list 8.2.8 $::env(LMOD_VERSION)]] 0] 8.2.8 ] } {\n    extensions a/1 b/2\n}\n",
    "if { [ info exists ::ModuleToolVersion ] && [ string equal [lindex [lsort -dictionary \
     [list 5.1.0 $::ModuleToolVersion]] 0] 5.1.0 ] } {\n    extensions a/1\n}\n",
    "if { [ file isdirectory [ file join [if { [info exists ::env(HOME)] } { concat $::env(HOME) } \
     else { concat \"NO_HOME\" } ] [ file join \"lib\" ] ] ] } {\n\
     module use [ file join [getenv HOME \"x\"] \"lib\" ]\n}\n",
    "if {\"a/1\" eq [module-info version a/1]} {\nmodule-version a/1.2 1\n}\n",
    "if {![info exists ::env(LMOD_VERSION_MAJOR)]} {\n  module load a\n} else {\n  depends-on a\n}",
    "if { [ module-info mode load ] && ![ is-loaded a ] } {\n    puts stderr \"Autoloading a\"\n\
     module load a\n}\n",
    "if {![llength [info commands depends-on]]} {\n    proc depends-on {args} {\n\
     module load {*}$args\n    }\n}\ndepends-on a\n",
];

/// A grammar. `<x>` stands for any one of the texts that are listed for `x`. The first of them
/// leads to no further choice of its own kind.
#[rustfmt::skip]
const GRAMMAR: [(&str, &[&str]); 8] = [
    ("script", &["<command>", "<command>\n<script>", "\n  <command>; <script>\n", "# c\n<script>"]),
    ("command", &[
        "setenv A <word>", "setenv \\\n A <word> <word>", "set a <word>", "set b <word>",
        "set a 1", "module load <name>", "module-whatis <word>", "puts stderr <word>",
        "set ModulesVersion <word>", "module load <name>", "<ending>",
        "if {<test>} {<script>}", "if { <test> } then {\n<script>\n} else {\n<script>}",
        "if {<test>\n} {<script>} elseif {<test>} {\n<script>} else {<script>}",
        "if ![is-loaded <name>] {\n<script>\n} elseif {\n<test>} {<script>}",
        "if [file exists <word>] {\n<script>}", "foreach a {x 1\n /usr} {\n<script>}",
        "p <word>", "setenv Q [q <word> <word>]",
    ]),
    ("ending", &["puts <word>", "return", "return <word>", "break", "error <word>", "module load broken"]),
    ("test", &[
        "[is-loaded <name>]", "![ is-loaded <name> ]", "[module-info mode load]", "!(<test>)",
        "[info exists ::env(<variable>)]", "<test> && <test>", "<test>||\n<test>", "(<test>)",
        "<operand> == <operand>", "<operand>!=<operand>", "<operand> eq <operand>",
        "<operand> ne <operand>", "<operand>", "!<operand>", "[file isdirectory <word>]",
        "[file isfile <word>]", "[string equal <word> <word>]", "[info exists ::ModuleTool]",
    ]),
    ("operand", &[
        "1", "0", "12", "$a", "\"$a\"", "\"1.0\"", "{01}", "\"\"", "\"nan\"", "\"Inf\"", "\"load\"",
        "{1.2.3}", "\" 1\"", "$::env(<variable>)", "[module-info mode]", "[concat <word>]",
        "(<operand>)", "(<test>)",
    ]),
    ("word", &[
        "x", "1", "/usr", "/etc/passwd", "/etc/passwd/", "/absent/../usr", "/", "//a", "./a", "a/b",
        "{}", "{a b}", "$a", "${a}/lib", "\"$::a\n\\t\\$\"", "$b", "$::env(<variable>)",
        "$env(HOME)/bin", "$::ModulesCurrentModulefile", "$::ModuleTool", "[getenv <word>]",
        "[file join <word> <word>]", "[file dirname <word>]", "[file tail <word>]",
        "[list <word> <word>]", "[lindex <word> 1]", "[llength <word>]", "[concat <word> <word>]",
        "[lsort -dictionary {8.10 8.2.8 8.2 10 8.2.0}]", "[if {<test>} {concat <word>}]",
    ]),
    ("name", &["a", "b", "c/1"]),
    ("variable", &["HOME", "HOME", "EMPTY", "TILDE", "ODD", "YES", "UNSET"]),
];

const FILE: &str = "#%Module\nset a 0\nif {[is-loaded <name>]} {set b 1}\n\
    proc ModulesHelp {} {puts stderr \"a\\tb\"; puts c}\n\
    proc p a {\n global env b\n <script>\n}\nproc q {a b} {global env\n<script>}\n\
    <script>\nset b 2\n<script>\n<script>";

/// The script for a seed.
pub fn random(seed: u64) -> String {
    let mut text = String::new();
    expand(FILE, 0, &mut Rng::with_seed(seed), &mut text);
    text
}

fn expand(mut pattern: &str, depth: usize, random: &mut Rng, text: &mut String) {
    while let Some((before, rest)) = pattern.split_once('<') {
        let (kind, after) = rest.split_once('>').unwrap();
        let (_, choices) = GRAMMAR.iter().find(|(name, _)| *name == kind).unwrap();
        let count = if depth < 5 { choices.len() } else { 1 };
        text.push_str(before);
        expand(choices[random.usize(..count)], depth + 1, random, text);
        pattern = after;
    }
    text.push_str(pattern);
}
