//! Ceilings on the instructions and the file-system calls of a load. Unlike times, these are the
//! same in every run, so speed cannot erode unseen.
//!
//! The instructions are those of the unoptimised build, and their ceilings are a fifth above what
//! was measured.

use crate::support::{RMOD, Site, program};

/// What a load may cost in one language.
struct Ceilings {
    language: &'static str,
    instructions_for_50_modules: u64,
    calls_for_each_further_module: u64,
}

const CEILINGS: [Ceilings; 3] = [
    Ceilings {
        language: "yaml",
        instructions_for_50_modules: 38_000_000,
        calls_for_each_further_module: 6,
    },
    Ceilings {
        language: "lua",
        instructions_for_50_modules: 52_000_000,
        calls_for_each_further_module: 8,
    },
    Ceilings {
        language: "tcl",
        instructions_for_50_modules: 39_000_000,
        calls_for_each_further_module: 9,
    },
];
const CALLS_FOR_ONE_MODULE: u64 = 29;

/// The lists that each module adds to.
const LISTS: [&str; 4] = ["PATH", "CPATH", "LIBRARY_PATH", "LD_LIBRARY_PATH"];

/// A program that watches a load, and the command that then prints its count.
struct Counter {
    watch: &'static str,
    print: &'static str,
}

const INSTRUCTIONS: Counter = Counter {
    watch: "valgrind -q --tool=callgrind --callgrind-out-file=counts",
    print: "sed -n 's/^summary: //p' counts",
};
const FILE_CALLS: Counter = Counter {
    watch: "strace -f -o calls -e trace=%file,%fstat,read,getdents64,lseek,close",
    // Only root asks who owns HOME, and the ceilings are for users.
    print: r#"grep -cvF "\"$HOME\"," calls"#,
};

#[test]
fn a_load_stays_within_its_instructions() {
    if program("valgrind").is_none() {
        return;
    }
    let site = site(250);
    for ceilings in CEILINGS {
        let language = ceilings.language;
        let for_50 = INSTRUCTIONS.count(&site, language, 50);
        let for_250 = INSTRUCTIONS.count(&site, language, 250);
        let counts = format!("{language}: {for_50} instructions for 50 modules, {for_250} for 250");
        assert!(for_50 < ceilings.instructions_for_50_modules, "{counts}");
        assert!(for_250 < for_50 * 8, "{counts}");
    }
}

#[test]
fn a_load_stays_within_its_file_system_calls() {
    if program("strace").is_none() {
        return;
    }
    let site = site(250);
    for ceilings in CEILINGS {
        let language = ceilings.language;
        let for_one = FILE_CALLS.count(&site, language, 1);
        let for_50 = FILE_CALLS.count(&site, language, 50);
        let counts = format!("{language}: {for_one} calls for one module, {for_50} for 50");
        assert!(for_one <= CALLS_FOR_ONE_MODULE, "{counts}");
        let allowed = for_one + 49 * ceilings.calls_for_each_further_module;
        assert!(for_50 <= allowed, "{counts}");
    }
}

impl Counter {
    /// Counts a load of that many modules.
    fn count(&self, site: &Site, language: &str, modules: usize) -> u64 {
        let Counter { watch, print } = self;
        let top = modules - 1;
        let printed = site.bash(&format!(
            "export MODULEPATH=$TREE/../{language} RMOD_READ_AHEAD=0
             {watch} '{RMOD}' load m{top}/1 >code
             {print}"
        ));
        let code = std::fs::read_to_string(site.path("home/code")).unwrap();
        assert!(code.contains("export M0='/m0'"), "the load failed");
        printed.trim().parse().unwrap()
    }
}

/// A site with a tree for each language. As in EasyBuild's trees, each module needs several earlier
/// ones, and sets a variable and some paths.
fn site(modules: usize) -> Site {
    let site = Site::new(&[]);
    for number in 0..modules {
        let needs: Vec<_> = [1, 2, 5]
            .into_iter()
            .filter_map(|distance| number.checked_sub(distance))
            .map(|earlier| format!("m{earlier}/1"))
            .collect();
        site.write(&format!("yaml/m{number}/1.yaml"), yaml(number, &needs));
        site.write(&format!("lua/m{number}/1.lua"), lua(number, &needs));
        site.write(&format!("tcl/m{number}/1"), tcl(number, &needs));
    }
    site
}

fn yaml(number: usize, needs: &[String]) -> String {
    let mut text = format!("root: /m{number}\n");
    if !needs.is_empty() {
        text += "depends:\n";
    }
    for module in needs {
        text += &format!("- {module}\n");
    }
    text += &format!("env:\n  set:\n    M{number}: ${{root}}\n  prepend:\n");
    for list in LISTS {
        text += &format!("    {list}: ${{root}}/{list}\n");
    }
    text
}

fn lua(number: usize, needs: &[String]) -> String {
    let mut text = format!("local root = '/m{number}'\n");
    for module in needs {
        text += &format!("depends_on('{module}')\n");
    }
    text += &format!("setenv('M{number}', root)\n");
    for list in LISTS {
        text += &format!("prepend_path('{list}', pathJoin(root, '{list}'))\n");
    }
    text
}

fn tcl(number: usize, needs: &[String]) -> String {
    let mut text = format!("#%Module\nset root /m{number}\n");
    for module in needs {
        text += &format!("depends-on {module}\n");
    }
    text += &format!("setenv M{number} $root\n");
    for list in LISTS {
        text += &format!("prepend-path {list} $root/{list}\n");
    }
    text
}
