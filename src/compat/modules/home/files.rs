//! The files of the directory that stands in for an installation of Environment Modules.
//!
//! It has Lmod's files too, because scripts have found those under MODULESHOME in every dialect.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::{fs, io};

use crate::compat::lmod::home::{Owner, lay_out_for};
use crate::shell::{Shell, ShellCode, template};

/// The directory's own name.
pub const NAME: &str = "modules";

/// The program behind `module`, which MODULES_CMD names.
pub const PROGRAM: &str = "libexec/modulecmd.tcl";

/// The directory in which the same program is `modulecmd`.
pub const BIN: &str = "bin";

/// The script that defines `module` in a language that is not a shell.
struct Script {
    language: Shell,
    text: &'static str,
    /// The line with which its file then sets up the first environment.
    first_call: &'static str,
    names: &'static [&'static str],
}

macro_rules! script {
    ($file:literal, $language:ident, $first_call:literal, $names:expr) => {
        Script {
            language: Shell::$language,
            text: include_str!(concat!("../../../../shells/modules/init/", $file)),
            first_call: $first_call,
            names: &$names,
        }
    };
}

#[rustfmt::skip]
const SCRIPTS: [Script; 6] = [
    script!("python.py", Python, "module(\"autoinit\")", ["python.py", "env_modules.py"]),
    script!("perl.pm", Perl, "module(\"autoinit\");\n1;", ["perl.pm"]),
    script!("ruby.rb", Ruby, "ENVModule.module(\"autoinit\")", ["ruby.rb"]),
    script!("r.R", R, "module(\"autoinit\")", ["r.R"]),
    script!("tcl.tcl", Tcl, "module autoinit", ["tcl"]),
    script!("cmake.cmake", Cmake, "module(autoinit)", ["cmake"]),
];

/// Environment Modules' names for files that Lmod has too, each with Lmod's name.
const OTHER_NAMES: [(&str, &str); 4] = [
    ("profile.sh", "profile"),
    ("profile.csh", "cshrc"),
    ("ksh-functions", "ksh_funcs"),
    ("bash_completion", "lmod_bash_completions"),
];

/// All that the files are made from, beyond Lmod's. It differs when a release changes them.
pub(super) fn sources() -> String {
    let scripts =
        SCRIPTS.map(|script| format!("{:?}{}{}", script.names, script.text, script.first_call));
    format!("{OTHER_NAMES:?}{}", scripts.concat())
}

/// Fills a directory. `final_place` is where it will stay, if that is known.
pub fn lay_out(home: &Path, rmod: &Path, final_place: Option<&Path>) -> io::Result<()> {
    lay_out_for(Owner::Modules, home, rmod, final_place)?;
    let init = home.join("init");
    for (name, lmods_name) in OTHER_NAMES {
        symlink(lmods_name, init.join(name))?;
    }
    for script in SCRIPTS {
        for name in script.names {
            let path = final_place.map(|place| place.join("init").join(name));
            let mut code = script.filled_in(&path.unwrap_or_default());
            code.append(format!("\n{}\n", script.first_call).as_bytes());
            fs::write(init.join(name), code.as_bytes())?;
        }
    }
    fs::create_dir(home.join(BIN))?;
    symlink(rmod, home.join(BIN).join("modulecmd"))?;
    symlink(rmod, home.join(PROGRAM))
}

/// The code that defines `module` in a language that is not a shell.
pub fn definition(language: Shell, home: &Path) -> Option<ShellCode> {
    let script = SCRIPTS.iter().find(|script| script.language == language)?;
    Some(script.filled_in(&home.join("init").join(script.names[0])))
}

impl Script {
    fn filled_in(&self, own_path: &Path) -> ShellCode {
        // In Python the word stands in quotes, so that the script can be checked as it is.
        let word = match self.language {
            Shell::Python => "\"@FILE@\"",
            _ => "@FILE@",
        };
        template::file(
            self.language,
            self.text,
            &[(word, own_path.as_os_str().as_bytes())],
        )
    }
}
