//! Times whole rmod processes: beside Lmod and Environment Modules, or beside another build of
//! rmod. The commands of one table take turns within one run. See docs/performance.md.

#![allow(clippy::print_stdout, clippy::print_stderr, clippy::disallowed_methods)]

mod against;
mod arguments;
mod care;
mod compilers;
mod containers;
mod fitting;
mod growth;
mod hooks;
mod jobs;
mod linear;
mod loading;
mod logic;
mod login;
mod network;
mod rewrite;
mod searching;
mod seeded;
mod site;
mod slow;
mod subject;
mod tenfold;
mod timing;
mod tools;
mod unloading;

use clap::Parser;

use arguments::Arguments;
use site::Workload;
use tools::Tools;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let scratch = tempfile::tempdir()?;
    let scratch = scratch.path();
    if let Some(other) = &arguments.against {
        return against::report(&arguments, other, scratch);
    }

    if arguments.care {
        return care::report(&arguments, scratch);
    }

    if arguments.tenfold {
        return tenfold::report(&arguments, scratch);
    }

    let tools = Tools::new(&arguments, scratch)?;
    let rounds = arguments.rounds;
    if arguments.containers {
        return containers::report(&tools.rmod, &arguments.runtime, rounds);
    }
    if arguments.linear {
        linear::report(&tools.rmod, scratch, rounds)?;
        if arguments.slow_peers {
            slow::report_hierarchy(&tools, scratch)?;
        }
        return Ok(());
    }
    if arguments.scale {
        return growth::report_larger_site(&tools.rmod, &arguments, scratch);
    }

    let workload = Workload::new(&arguments, scratch)?;
    let site = &workload.site;
    if let Some(large) = workload
        .large
        .as_ref()
        .filter(|_| !arguments.fit.is_empty())
    {
        fitting::report(
            &tools.rmod,
            &site.lua,
            &arguments.fit,
            &large.module,
            rounds,
        )?;
    }
    for module in &workload.modules {
        loading::report(&tools, site, module, rounds)?;
    }
    if let Some(typical) = workload.modules.last() {
        unloading::report(&tools.rmod, site, typical, rounds)?;
        if arguments.logic {
            logic::report(&tools, site, typical, rounds)?;
        }
        if arguments.login {
            login::report(&tools, &site.lua, typical)?;
        }
        if arguments.network {
            network::report(&tools, site, typical)?;
        }
        jobs::report(&tools.rmod, site, typical, rounds)?;
        if let Some(large) = &workload.large {
            growth::report_large_load(&tools.rmod, site, typical, large, rounds)?;
            if arguments.slow_peers {
                slow::report_one_more(&tools, site, large)?;
            }
        }
    }
    if let Some(word) = &workload.search {
        searching::report(&tools, &site.lua, word, rounds)?;
    }
    Ok(())
}
