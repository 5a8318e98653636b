//! `load --fit` against brute force, on random sites in every language, with modules loaded already.
//!
//! `FIT_CASES` sets how many sites are tried in each dialect.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::random;
use crate::support::{Site, program};

const NAMES: usize = 5;
const VERSIONS: usize = 3;

/// The version of each name that is loaded, if any is.
type Set = [Option<usize>; NAMES];

/// A name, with one of its versions or with any.
#[derive(Clone, Copy, Debug)]
struct Request(usize, Option<usize>);

/// How a file states its needs.
#[derive(Clone, Copy, Debug)]
enum Style {
    Yaml,
    Lua,
    GuardedLua,
    /// The index does not see them.
    LuaOnlyAtLoad,
    Tcl,
}

#[derive(Clone, Debug)]
struct Module {
    style: Style,
    /// These are all for earlier names.
    needs: Vec<Request>,
    conflict: Option<Request>,
}

impl Request {
    fn text(self) -> String {
        match self.1 {
            Some(version) => format!("p{}/{version}", self.0),
            None => format!("p{}", self.0),
        }
    }

    fn is_met(self, set: &Set) -> bool {
        set[self.0].is_some() && self.1.is_none_or(|version| set[self.0] == Some(version))
    }
}

impl Module {
    /// The file's extension and its text.
    fn file(&self) -> (&'static str, String) {
        let needs: Vec<_> = self.needs.iter().map(|need| need.text()).collect();
        let conflict = self.conflict.map(Request::text);
        let lines =
            |line: &str| -> String { needs.iter().map(|need| line.replace('@', need)).collect() };
        let against = |line: &str| {
            conflict
                .as_ref()
                .map_or(String::new(), |other| line.replace('@', other))
        };
        let lua = |line| (".lua", lines(line) + &against("conflict('@')\n"));
        match self.style {
            Style::Yaml => (
                ".yaml",
                format!("depends: {needs:?}\n{}", against("conflicts: ['@']\n")),
            ),
            Style::Lua => lua("depends_on('@')\n"),
            Style::GuardedLua => lua("if not isloaded('@') then load('@') end\n"),
            Style::LuaOnlyAtLoad => lua("if mode() == 'load' then depends_on('@') end\n"),
            Style::Tcl => (
                "",
                format!(
                    "#%Module\n{}{}",
                    lines("prereq @\n"),
                    against("conflict @\n")
                ),
            ),
        }
    }
}

fn any_request() -> impl Strategy<Value = Request> {
    let version = proptest::option::weighted(0.6, 0..VERSIONS);
    (0..NAMES, version).prop_map(|(name, version)| Request(name, version))
}

fn any_modules() -> impl Strategy<Value = Vec<Module>> {
    use Style::*;
    let style = select(&[Yaml, Lua, GuardedLua, LuaOnlyAtLoad, Tcl][..]);
    let conflict = proptest::option::weighted(0.15, any_request());
    let parts = (style, vec(any_request(), 0..4), conflict);
    vec(parts, NAMES * VERSIONS).prop_map(|all| {
        let modules = all
            .into_iter()
            .enumerate()
            .map(|(number, (style, mut needs, conflict))| {
                needs.retain(|need| need.0 < number / VERSIONS);
                let conflict = conflict.filter(|other| other.0 != number / VERSIONS);
                Module {
                    style,
                    needs,
                    conflict,
                }
            });
        modules.collect()
    })
}

fn is_sound(modules: &[Module], set: &Set) -> bool {
    let mut loaded = (0..NAMES).filter_map(|name| Some(&modules[name * VERSIONS + set[name]?]));
    loaded.all(|module| {
        module.needs.iter().all(|need| need.is_met(set))
            && !module.conflict.is_some_and(|other| other.is_met(set))
    })
}

fn sets_meeting(modules: &[Module], requests: &[Request]) -> Vec<Set> {
    let choices = VERSIONS + 1;
    let digit = |code: usize, name| (code / choices.pow(name as u32) % choices).checked_sub(1);
    let all =
        (0..choices.pow(NAMES as u32)).map(|code| std::array::from_fn(|name| digit(code, name)));
    all.filter(|set| is_sound(modules, set) && requests.iter().all(|one| one.is_met(set)))
        .collect()
}

/// Reads a line such as `0 p0/1:p2/0`, which has a status and the loaded modules.
fn parse(line: &str) -> (bool, Set) {
    let (status, loaded) = line.split_once(' ').unwrap();
    let mut set = [None; NAMES];
    for module in loaded.split_terminator(':') {
        let (name, version) = module[1..].split_once('/').unwrap();
        let earlier = set[name.parse::<usize>().unwrap()].replace(version.parse().unwrap());
        assert_eq!(earlier, None, "two versions in {line}");
    }
    (status == "0", set)
}

fn check(
    dialect: &str,
    modules: &[Module],
    commands: &[Vec<Request>],
) -> Result<(), TestCaseError> {
    let site = Site::new(&[]);
    for (number, module) in modules.iter().enumerate() {
        let (extension, text) = module.file();
        site.write(
            &format!(
                "tree/p{}/{}{extension}",
                number / VERSIONS,
                number % VERSIONS
            ),
            text,
        );
    }
    let mut script = format!("export RMOD_DIALECT={dialect}\n");
    for requests in commands {
        let words: Vec<_> = requests.iter().map(|request| request.text()).collect();
        script += &format!(
            "module -q load --fit {}; echo \"$? $LOADEDMODULES\"\n",
            words.join(" ")
        );
    }
    let printed = site.bash(&script);
    prop_assert_eq!(printed.lines().count(), commands.len());

    let mut before = [None; NAMES];
    let mut asked: Vec<Request> = Vec::new();
    for (requests, line) in commands.iter().zip(printed.lines()) {
        let (has_loaded, after) = parse(line);
        let wanted = [&asked[..], requests].concat();
        let solutions = sets_meeting(modules, &wanted);
        prop_assert_eq!(has_loaded, !solutions.is_empty(), "{}{}", script, printed);
        if !has_loaded {
            prop_assert_eq!(after, before);
            continue;
        }
        prop_assert!(
            solutions.contains(&after),
            "unsound:\n{}{}",
            script,
            printed
        );
        let keeps_all =
            |set: &Set| (0..NAMES).all(|name| before[name].is_none() || set[name] == before[name]);
        prop_assert_eq!(
            keeps_all(&after),
            solutions.iter().any(keeps_all),
            "moved:\n{}{}",
            script,
            printed
        );
        asked.extend(requests.iter().map(|request| Request(request.0, None)));
        before = after;
    }
    Ok(())
}

#[test]
fn a_set_is_loaded_exactly_when_one_exists() {
    if program("tclsh").is_none() {
        return;
    }
    for dialect in ["lmod", "modules"] {
        let cases = (any_modules(), vec(vec(any_request(), 1..3), 3));
        random::check(
            1,
            random::cases("FIT_CASES", 40),
            cases,
            |(modules, commands)| check(dialect, &modules, &commands),
        );
    }
}
