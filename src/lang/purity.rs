//! Whether a script could say something else on another day, on another node or for another user, judged from its text.
//!
//! A script that names none of these things always does the same, so running it once shows all that it does.

use std::sync::LazyLock;

use regex_lite::Regex;

/// What a word makes a script depend on.
type Table = [(&'static str, &'static str)];

#[rustfmt::skip]
const LUA: &Table = &[
    ("runs a program", "capture subprocess execute popen source_sh"),
    ("looks at files", "io lfs posix isFile isDir realpath abspath mkdir_recursive"),
    ("includes other code", "require dofile loadfile loadstring inherit package _G _ENV rawget setmetatable getmetatable debug"),
    ("asks where it lies", "myFileName hierarchyA"),
    ("asks about the user, the shell or the machine", "os random userInGroup userInGroups myShellName myShellType myModuleUsrName requireFullName pairs next"),
];
#[rustfmt::skip]
const TCL: &Table = &[
    ("runs a program", "exec system source-sh lsb-release"),
    ("looks at files", "file glob open cd pwd"),
    ("includes other code", "source package load eval uplevel subst interp rename"),
    ("asks about the user, the shell or the machine", "info module-info uname clock pid socket gets read require-fullname"),
];
/// These only join text, or pass it on. With any other, what a script does may depend on a variable's value.
const LUA_PLAIN: &str = "getenv pathJoin setenv pushenv unsetenv prepend_path append_path remove_path set_alias family conflict \
    load depends_on prereq help whatis extensions add_property myModuleName myModuleVersion myModuleFullName LmodMessage module_version";
const TCL_PLAIN: &str = "set global puts setenv pushenv unsetenv prepend-path append-path remove-path set-alias family conflict \
    module depends-on prereq module-whatis module-info module-version";

pub struct Reading {
    /// It decides or cuts text somewhere.
    pub has_logic: bool,
}

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed")
}

pub fn read(text: &str, is_lua: bool) -> Result<Reading, String> {
    static HARMLESS_IN_LUA: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\bos\s*\.\s*getenv\b|\bio\s*\.\s*stderr\b"));
    static HARMLESS_IN_TCL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^\s*#.*[^\\]$|\bmodule-info\s+(?:mode|name)\b|\bfile\s+(?:join|dirname|tail)\s",
        )
    });
    static TCL_COMMAND: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?m)(?:^|[\[;{])\s*(?:::)?([\w-]+)|\[\s*(\$)"#));
    let (code, table) = match is_lua {
        true => (
            HARMLESS_IN_LUA
                .replace_all(&lua_code(text), " getenv")
                .into_owned(),
            LUA,
        ),
        false => (without_descriptions(text), TCL),
    };
    let words = |code: &str| -> Vec<String> {
        match is_lua {
            true => code
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .filter(|word| !word.is_empty())
                .map(String::from)
                .collect(),
            false => TCL_COMMAND
                .captures_iter(code)
                .map(|found| found.get(1).map_or("eval", |word| word.as_str()).into())
                .collect(),
        }
    };
    let is_in = |list: &str, word: &str| list.split_whitespace().any(|listed| listed == word);
    // Tests of the mode and of what is loaded are judged by running the script each way.
    static OWN_TESTS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"\bif\s*\{\s*!?\s*\[\s*(?:module-info mode|is-loaded)\s[^\[\]$]*\]\s*\}|\bif\s+not\s*\(?\s*isloaded\([\s']*\)\s*\)?\s*then\b"#,
        )
    });
    static COMMENT_OR_BRACED_NAME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^\s*#.*|\$\{\w+\}"));
    static LUA_LOGIC: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"[\[#<>:]|[=~]=|\b(?:if|while|repeat|for|and|or|not|function)\b|(\w+)\s*[({']")
    });
    let rest = OWN_TESTS.replace_all(&code, "");
    let has_logic = match is_lua {
        true => LUA_LOGIC.captures_iter(&rest).any(|found| {
            found
                .get(1)
                .is_none_or(|called| !is_in(LUA_PLAIN, called.as_str()))
        }),
        false => words(&COMMENT_OR_BRACED_NAME.replace_all(&rest, ""))
            .iter()
            .any(|word| !is_in(TCL_PLAIN, word)),
    };
    let code = if is_lua {
        code
    } else {
        HARMLESS_IN_TCL.replace_all(&code, "set ").into_owned()
    };
    let variables = [
        ("ModulesCurrentModulefile", "asks where it lies"),
        ("tcl_platform", "asks about the machine"),
        ("rand(", "draws a random number"),
    ];
    if let Some((word, why)) = variables.iter().find(|(word, _)| code.contains(word)) {
        return Err(format!("it {why} (`{word}`)"));
    }
    let found = words(&code)
        .into_iter()
        .find_map(|word| Some((table.iter().find(|(_, list)| is_in(list, &word))?.0, word)));
    found.map_or(Ok(Reading { has_logic }), |(why, word)| {
        Err(format!("it {why} (`{word}`)"))
    })
}

/// Without its comments, and with a lone `'` for each string.
fn lua_code(mut text: &str) -> String {
    let mut code = String::new();
    while let Some(at) = text.find(['-', '"', '\'', '[']) {
        code.push_str(&text[..at]);
        text = &text[at..];
        let after_dashes = text.strip_prefix("--").unwrap_or(text);
        let level = after_dashes
            .strip_prefix('[')
            .map(|rest| &rest[..rest.len() - rest.trim_start_matches('=').len()]);
        let past = |end: &str| text.find(end).map_or(text.len(), |at| at + end.len());
        let length = match (
            level.filter(|level| after_dashes[1 + level.len()..].starts_with('[')),
            text.as_bytes()[0],
        ) {
            (Some(level), _) => past(&format!("]{level}]")),
            _ if text.starts_with("--") => past("\n"),
            (_, quote @ (b'"' | b'\'')) => {
                let mut is_escaped = false;
                let closes = |byte: u8| {
                    !std::mem::replace(&mut is_escaped, false) && {
                        is_escaped = byte == b'\\';
                        byte == quote
                    }
                };
                text.bytes()
                    .skip(1)
                    .position(closes)
                    .map_or(text.len(), |at| at + 2)
            }
            _ => 1,
        };
        code.push_str(if text.starts_with("--") {
            " "
        } else if length > 1 {
            "'"
        } else {
            &text[..1]
        });
        text = &text[length..];
    }
    code + text
}

/// Without the body of `ModulesHelp`, and the braced text of `module-whatis`: they are prose, and change no shell.
fn without_descriptions(mut text: &str) -> String {
    static START: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^\s*(?:proc\s+ModulesHelp\s*\{\s*\}|module-whatis)\s*\{"));
    let mut code = String::new();
    while let Some(start) = START.find(text) {
        let (mut depth, mut is_escaped) = (1, false);
        let closes = |byte: u8| {
            if !std::mem::replace(&mut is_escaped, false) {
                is_escaped = byte == b'\\';
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            }
            depth == 0
        };
        let Some(length) = text[start.end()..].bytes().position(closes) else {
            break;
        };
        code.push_str(&text[..start.start()]);
        text = &text[start.end() + length + 1..];
    }
    code + text
}
