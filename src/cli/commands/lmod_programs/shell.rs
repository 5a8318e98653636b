//! Lmod's programs for shell scripts: `addto`, `clearLMOD_cmd`, `ml_cmd` and `sh_to_modulefile`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgAction, Args};

use crate::cli::app::App;
use crate::cli::command::{Command, Status};
use crate::cli::console::Stream;
use crate::compat::lmod::command_line::ml::{self, Echo};
use crate::compat::lmod::companions::addto::{self, Action, AddtoRequest};
use crate::compat::lmod::companions::clear::{self, Extent};
use crate::compat::lmod::companions::error::Warning;
use crate::compat::lmod::companions::script_calls::Language;
use crate::compat::lmod::companions::sh_to_modulefile::{self, ConversionRequest, Surroundings};
use crate::config::whole_file;
use crate::diagnostic::{Diagnostic, Result};
use crate::env::End;
use crate::shell::Shell;

/// `addto`.
#[derive(Args)]
#[command(override_usage = "addto [OPTIONS] VARIABLE [PATHS]...")]
pub struct Addto {
    /// Add at the back. Otherwise each path goes to the front, so that the last comes first
    #[arg(long)]
    append: bool,
    /// Add only directories that exist
    #[arg(short, long, alias = "exist")]
    exists: bool,
    /// Take the paths out of the list
    #[arg(short, long)]
    delete: bool,
    /// Take doubled and trailing slashes out of all entries
    #[arg(long)]
    clean: bool,
    /// What to print between the entries
    #[arg(long, alias = "delim", default_value = ":")]
    sep: OsString,
    /// Also print the list on stderr
    #[arg(short, long, short_alias = 'D', alias = "debug", action = ArgAction::Count)]
    verbose: u8,
    variable: String,
    paths: Vec<OsString>,
}

impl Command for Addto {
    fn run(self, app: &App) -> Result<Status> {
        let action = match (self.delete, self.append) {
            (true, _) => Action::Delete,
            (_, true) => Action::Add(End::Back),
            _ => Action::Add(End::Front),
        };
        let request = AddtoRequest {
            paths: self.paths,
            action,
            only_existing: self.exists,
            cleans_slashes: self.clean,
            separator: self.sep,
        };
        let line = addto::run(app.env.get(&self.variable), &request);
        if self.verbose > 0 {
            Stream::Stderr.write(&line)?;
        }
        Stream::Stdout.write(&line)?;
        Ok(Status::Success)
    }
}

/// `clearLMOD_cmd`.
#[derive(Args)]
#[command(override_usage = "clearLMOD_cmd [OPTIONS]")]
pub struct Clear {
    /// The shell that will evaluate the code
    #[arg(short, long, default_value = "bash", hide_possible_values = true)]
    shell: Shell,
    /// Only forget which modules are loaded. This is the default
    #[arg(long, overrides_with = "full")]
    simple: bool,
    /// Remove all the variables and functions of the module tool
    #[arg(long)]
    full: bool,
    /// Do not say that `module` is gone
    #[arg(short, long)]
    quiet: bool,
}

impl Command for Clear {
    fn run(self, app: &App) -> Result<Status> {
        let extent = if self.full {
            Extent::Tool
        } else {
            Extent::Record
        };
        app.console
            .code(&clear::code(&app.env, self.shell, extent)?)?;
        if self.full && !self.quiet {
            app.console
                .say("This shell no longer has `module`, `ml` or their variables.\n");
        }
        Ok(Status::Success)
    }
}

/// `ml_cmd`, which an `ml` that was inherited from Lmod calls. All its words are those of `ml`.
#[derive(Args)]
#[command(disable_help_flag = true)]
pub struct Ml {
    /// Print the arguments of `module` as a JSON array. This must be the first word
    #[arg(long)]
    as_json: bool,
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<OsString>,
}

impl Command for Ml {
    fn run(self, app: &App) -> Result<Status> {
        let expansion = ml::expand(&self.words, &app.env, app.vocabulary)?;
        let line = expansion.line() + "\n";
        if expansion.echo != Echo::No {
            app.console.say(&line);
        }
        if self.as_json {
            let words = expansion.words.iter().map(|word| word.to_string_lossy());
            let array: serde_json::Value = words.collect();
            app.print_file(&format!("{array}\n"))?;
        } else if expansion.echo != Echo::Only {
            app.print_file(&line)?;
        }
        Ok(Status::Success)
    }
}

/// `sh_to_modulefile`.
#[derive(Args)]
#[command(override_usage = "sh_to_modulefile [OPTIONS] SCRIPT [ARGUMENTS]...")]
pub struct ShToModulefile {
    /// Write the modulefile here, and not to stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The language of the modulefile
    #[arg(long, default_value = "lua", ignore_case = true)]
    to: Language,
    /// The shell that the script is for: bash, zsh, ksh, sh, csh, tcsh or fish
    #[arg(long, default_value = "bash", value_name = "SHELL")]
    from: String,
    /// Run the script with almost no variables
    #[arg(long = "cleanEnv")]
    clean_env: bool,
    #[arg(short = 'D', action = ArgAction::Count, hide = true)]
    debug: u8,
    /// The script. All that follows it is for the script
    #[arg(required = true, trailing_var_arg = true, value_name = "SCRIPT")]
    words: Vec<OsString>,
}

impl Command for ShToModulefile {
    fn run(self, app: &App) -> Result<Status> {
        let request = ConversionRequest {
            script: PathBuf::from(&self.words[0]),
            arguments: self.words[1..].to_vec(),
            shell: self.from.to_lowercase(),
            language: self.to,
            surroundings: if self.clean_env {
                Surroundings::Clean
            } else {
                Surroundings::Present
            },
        };
        let text = app.run(&[], |cx| {
            if self.debug > 0 {
                cx.warn(Warning::NoEffect { option: "-D" });
            }
            sh_to_modulefile::run(cx, &request)
        })?;
        match &self.output {
            Some(file) => {
                let saved = whole_file::save(file, &text);
                saved.map_err(|error| Diagnostic::io("write", file, error))?;
            }
            None => Stream::Stdout.write(&text)?,
        }
        Ok(Status::Success)
    }
}
