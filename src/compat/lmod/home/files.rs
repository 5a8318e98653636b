//! The files of the directory that stands in for an installation of Lmod.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::{fs, io};

use crate::config::LMOD_VERSION;
use crate::config::installation::LINK_NAMES;
use crate::shell::{Shell, template};

/// The directory's own name. Scripts reach it as `$LMOD_ROOT/lmod`.
pub const NAME: &str = "lmod";

/// A script of `shells/lmod/init`, and the names that it has in `init/`.
struct InitFile {
    text: &'static str,
    /// The language in which its placeholders are quoted.
    language: Shell,
    names: &'static [&'static str],
    /// Under these further names it also sets MODULEPATH, as a login profile.
    profile_names: &'static [&'static str],
}

macro_rules! init_file {
    ($script:literal, $language:ident, $names:expr, $profile_names:expr) => {
        InitFile {
            text: include_str!(concat!("../../../../shells/lmod/init/", $script)),
            language: Shell::$language,
            names: &$names,
            profile_names: &$profile_names,
        }
    };
}

#[rustfmt::skip]
const INIT_FILES: [InitFile; 15] = [
    init_file!("bourne.sh", Sh, ["bash", "zsh", "ksh", "sh"], ["profile"]),
    init_file!("c-shell.csh", Tcsh, ["tcsh", "csh"], ["cshrc"]),
    init_file!("fish.fish", Fish, ["fish"], ["profile.fish"]),
    init_file!("rc.rc", Rc, ["rc"], ["profile.rc"]),
    init_file!("nushell.nu", Nushell, ["nushell"], []),
    init_file!("job.bash", Bash, ["job.bash"], []),
    init_file!("function.ksh", Ksh, KSH_FUNCTIONS, []),
    init_file!("completions.bash", Bash, ["lmod_bash_completions"], []),
    init_file!("completions.fish", Fish, ["fish_tab_completion/module.fish"], []),
    init_file!("env_modules_python.py", Python, ["env_modules_python.py"], []),
    init_file!("ruby.rb", Ruby, ["env_modules_ruby.rb"], []),
    init_file!("perl.pl", Perl, ["perl"], []),
    init_file!("r.R", R, ["R"], []),
    init_file!("cmake.cmake", Cmake, ["cmake"], []),
    init_file!("emacs.el", Lisp, ["lisp"], []),
];

const KSH_FUNCTIONS: [&str; 4] = [
    "ksh_funcs/module",
    "ksh_funcs/ml",
    "ksh_funcs/clearMT",
    "ksh_funcs/clearLmod",
];

/// All that the files are made from, other than paths. It differs when a release changes them.
pub fn sources() -> String {
    let mut sources = format!("{LMOD_VERSION} {LINK_NAMES:?}");
    for file in INIT_FILES {
        sources += &format!("{:?} {:?} {}", file.names, file.profile_names, file.text);
    }
    sources
}

/// Fills a directory with the files of `init/`, and with Lmod's programs as links to `rmod`.
///
/// `final_place` is where the directory will stay, if that is known. Without it, each file has to
/// find its own path when it is read.
pub fn lay_out(home: &Path, rmod: &Path, final_place: Option<&Path>) -> io::Result<()> {
    lay_out_for(Owner::Lmod, home, rmod, final_place)
}

/// The tool for whose installation a directory stands in.
#[derive(Clone, Copy)]
pub enum Owner {
    Lmod,
    Modules,
}

/// Like [`lay_out`], for either tool's directory.
pub fn lay_out_for(
    owner: Owner,
    home: &Path,
    rmod: &Path,
    final_place: Option<&Path>,
) -> io::Result<()> {
    let (directory, as_file, as_profile) = match owner {
        Owner::Lmod => (NAME, "file", "profile"),
        Owner::Modules => ("modules", "modules-file", "modules-file"),
    };
    for file in INIT_FILES {
        for (names, from) in [(file.names, as_file), (file.profile_names, as_profile)] {
            for name in names {
                let name = Path::new("init").join(name);
                let path = final_place.map(|place| place.join(&name));
                let text = file.filled_in(&path.unwrap_or_default(), directory, from);
                write(&home.join(name), &text)?;
            }
        }
    }
    let libexec = home.join("libexec");
    fs::create_dir_all(&libexec)?;
    for name in LINK_NAMES {
        std::os::unix::fs::symlink(rmod, libexec.join(name))?;
    }
    Ok(())
}

impl InitFile {
    fn filled_in(&self, own_path: &Path, directory: &str, from: &str) -> Vec<u8> {
        // In Python the word stands in quotes, so that the script can be checked as it is.
        let word_for_path = match self.language {
            Shell::Python => "\"@FILE@\"",
            _ => "@FILE@",
        };
        let placeholders = [
            (word_for_path, own_path.as_os_str().as_bytes()),
            ("@HOME@", directory.as_bytes()),
            ("@FROM@", from.as_bytes()),
            ("@VERSION@", LMOD_VERSION.as_bytes()),
        ];
        let code = template::file(self.language, self.text, &placeholders);
        code.as_bytes().to_vec()
    }
}

fn write(path: &Path, text: &[u8]) -> io::Result<()> {
    if let Some(directory) = path.parent() {
        fs::create_dir_all(directory)?;
    }
    fs::write(path, text)
}
