//! Instructions and file-system calls, which unlike times are the same in every run, so that speed cannot erode unseen.
//!
//! The instructions are those of the unoptimised build, and their ceilings are a fifth above what was measured.

use crate::support::{RMOD, Site, program};

/// As in EasyBuild's trees, each module needs several earlier ones, and sets some variables and paths.
fn site(modules: usize) -> Site {
    let site = Site::new(&[]);
    for n in 0..modules {
        let needs = |form: fn(String) -> String| {
            [1, 2, 5]
                .iter()
                .filter_map(|back| n.checked_sub(*back))
                .map(|other| form(format!("m{other}/1")))
                .collect::<String>()
        };
        let paths = |form: fn(&str) -> String| {
            ["PATH", "CPATH", "LIBRARY_PATH", "LD_LIBRARY_PATH"]
                .map(form)
                .concat()
        };
        let depends = if n > 0 { "depends:\n" } else { "" };
        site.write(
            &format!("yaml/m{n}/1.yaml"),
            format!(
                "root: /m{n}\n{depends}{}env:\n  set:\n    M{n}: ${{root}}\n  prepend:\n{}",
                needs(|m| format!("- {m}\n")),
                paths(|list| format!("    {list}: ${{root}}/{list}\n"))
            ),
        );
        site.write(
            &format!("lua/m{n}/1.lua"),
            format!(
                "local root = '/m{n}'\n{}setenv('M{n}', root)\n{}",
                needs(|m| format!("depends_on('{m}')\n")),
                paths(|list| format!("prepend_path('{list}', pathJoin(root, '{list}'))\n"))
            ),
        );
        site.write(
            &format!("tcl/m{n}/1"),
            format!(
                "#%Module\nset root /m{n}\n{}setenv M{n} $root\n{}",
                needs(|m| format!("depends-on {m}\n")),
                paths(|list| format!("prepend-path {list} $root/{list}\n"))
            ),
        );
    }
    site
}

/// The number that the script `wrapper` prints, having given `load` a tool to run under.
fn count(site: &Site, language: &str, modules: usize, wrapper: &str) -> u64 {
    let script = format!(
        "export MODULEPATH=$TREE/../{language} RMOD_READ_AHEAD=0; load() {{ \"$@\" '{RMOD}' load m{}/1 >code; }}; {wrapper}",
        modules - 1
    );
    let number = site.bash(&script).trim().parse().unwrap();
    assert!(site.bash("cat code").contains("export M0='/m0'"));
    number
}

const INSTRUCTIONS: &str = "load valgrind -q --tool=callgrind --callgrind-out-file=counts; sed -n 's/^summary: //p' counts";
const FILE_CALLS: &str =
    "load strace -f -o calls -e trace=%file,%fstat,read,getdents64,lseek,close; wc -l <calls";

#[test]
fn a_load_stays_within_its_instructions_and_calls() {
    let (Some(_), Some(_)) = (program("valgrind"), program("strace")) else {
        return;
    };
    let site = site(250);
    for (language, millions, calls_each) in [("yaml", 38, 6), ("lua", 52, 8), ("tcl", 39, 9)] {
        let [few, many] = [50, 250].map(|modules| count(&site, language, modules, INSTRUCTIONS));
        assert!(few < millions * 1_000_000, "{language}: {few} instructions");
        assert!(
            many < few * 8,
            "{language}: {few} instructions for 50 modules, and {many} for 250"
        );
        let [one, fifty] = [1, 50].map(|modules| count(&site, language, modules, FILE_CALLS));
        assert!(
            one <= 26 && fifty - one <= 49 * calls_each,
            "{language}: {one} calls for one module, and {fifty} for 50"
        );
    }
}
