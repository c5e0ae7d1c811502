//! The command line, and the way from it to a command.

mod help;

use crate::commands;
use crate::failure::Failure;
use crate::files::Files;
use crate::options::Global;
use crate::picture::Drawn;
use crate::render::Report;
use clap::error::ErrorKind;
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use std::ffi::OsString;

/// Write, run, check and learn CUDA kernels in Rust.
#[derive(Parser)]
#[command(name = "warplab", bin_name = "warplab", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    pub global: Global,
    #[arg(skip)]
    files: Files,
}

#[derive(Subcommand)]
enum Command {
    /// Multiply a vector by a number: a 1D or grid-stride launch
    Scale(Drawn<commands::scale::Args>),
    /// Add two vectors
    Add(Drawn<commands::add::Args>),
    /// Add two matrices: a 2D launch
    MatrixAdd(Drawn<commands::matrix_add::Args>),
    /// Add x + 10y + 100z to each element of a volume: a 3D launch
    Volume(Drawn<commands::volume::Args>),
    /// Sum a vector: shared memory, barriers and warp shuffles
    Reduce(Drawn<commands::reduce::Args>),
    /// Transpose a matrix: coalescing and bank conflicts
    Transpose(Drawn<commands::transpose::Args>),
    /// Run any kernel, from PTX, a Rust file or a crate
    Run(Drawn<commands::run::Args>),
    /// Step through a kernel on the simulator, forwards and backwards
    Debug(commands::debug::Args),

    /// Write a new rust-cuda project: a kernel crate, a cust host and a test
    New(commands::new::Args),
    /// Compile a kernel crate to PTX
    Build(commands::build::Args),
    /// Install the Rust-to-PTX compiler, or see what is installed
    Toolchain(commands::toolchain::Args),
    /// Run any CUDA program with the simulator as its driver, and check every launch
    Exec(commands::exec::Args),
    /// Check the driver, the GPU, the compiler and the disk
    Doctor,
    /// Print the script that completes these commands in a shell
    Completions(commands::completions::Args),

    /// List the devices and their limits
    Devices,
    /// Verify and time every variant of the built-in kernels on a GPU
    Bench(commands::bench::Args),
    /// Try a kernel at many block shapes
    Tune(commands::tune::Args),
    /// Measure on a GPU what a launch costs
    Overhead(commands::overhead::Args),

    /// Work out a launch: its grid, its idle threads, and who takes which element
    Explain(Drawn<commands::explain::Args>),
    /// Work out how many blocks an SM holds, and what limits them
    Occupancy(commands::occupancy::Args),
    /// Run a kernel with a classic mistake, and its fix
    Pitfall(Drawn<commands::pitfall::Args>),
    /// Learn to write kernels: a course of graded exercises
    Learn(commands::learn::Args),
    /// Practise launch arithmetic, or print a sheet and its key
    Quiz(commands::quiz::Args),
}

impl Cli {
    pub fn is_launch_command(&self) -> bool {
        use Command::*;
        matches!(
            self.command,
            Scale(_) | Add(_) | MatrixAdd(_) | Volume(_) | Reduce(_) | Transpose(_)
        )
    }

    pub fn run(&self) -> Result<Box<dyn Report>, Failure> {
        self.files.check()?;
        let global = &self.global;
        Ok(match &self.command {
            Command::Scale(args) => args.run(global, commands::scale::run)?,
            Command::Add(args) => args.run(global, commands::add::run)?,
            Command::MatrixAdd(args) => args.run(global, commands::matrix_add::run)?,
            Command::Volume(args) => args.run(global, commands::volume::run)?,
            Command::Reduce(args) => args.run(global, commands::reduce::run)?,
            Command::Transpose(args) => args.run(global, commands::transpose::run)?,
            Command::Run(args) => args.run(global, commands::run::run)?,
            Command::Debug(args) => commands::debug::run(args, global)?,

            Command::New(args) => Box::new(commands::new::run(args)?),
            Command::Build(args) => Box::new(commands::build::run(args)?),
            Command::Toolchain(args) => Box::new(commands::toolchain::run(args)?),
            Command::Exec(args) => Box::new(commands::exec::run(args, global)?),
            Command::Doctor => Box::new(commands::doctor::run(global)?),
            Command::Completions(args) => {
                Box::new(commands::completions::run(args, Cli::command()))
            }

            Command::Devices => Box::new(commands::devices::run(global)?),
            Command::Bench(args) => Box::new(commands::bench::run(args, global)?),
            Command::Tune(args) => Box::new(commands::tune::run(args, global)?),
            Command::Overhead(args) => Box::new(commands::overhead::run(args, global)?),

            Command::Explain(args) => args.run(global, commands::explain::run)?,
            Command::Occupancy(args) => Box::new(commands::occupancy::run(args, global)?),
            Command::Pitfall(args) => args.run(global, commands::pitfall::run)?,
            Command::Learn(args) => commands::learn::run(args, global)?,
            Command::Quiz(args) => Box::new(commands::quiz::run(args, global)?),
        })
    }
}

pub fn parse() -> Result<Cli, clap::Error> {
    let matches = matches()?;
    Ok(Cli { files: Files::of(&matches), ..Cli::from_arg_matches(&matches)? })
}

fn matches() -> Result<ArgMatches, clap::Error> {
    Cli::command().try_get_matches().or_else(|error| match error.kind() {
        ErrorKind::UnknownArgument => {
            Cli::command().try_get_matches_from(with_negatives_attached())
        }
        ErrorKind::DisplayHelp | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            Err(help::grouped(Cli::command()).try_get_matches().err().unwrap_or(error))
        }
        _ => Err(error),
    })
}

/// clap takes the `-5` of `--n -5` for an unknown flag. As `--n=-5` it reaches the option's own parser.
fn with_negatives_attached() -> Vec<OsString> {
    let mut words: Vec<OsString> = Vec::new();
    for word in std::env::args_os() {
        let is_negative = matches!(word.as_encoded_bytes(), [b'-', b'0'..=b'9' | b'.', ..]);
        match words.last_mut() {
            Some(flag) if is_negative && matches!(flag.as_encoded_bytes(), [b'-', b'-', _, ..]) => {
                flag.push("=");
                flag.push(word);
            }
            _ => words.push(word),
        }
    }
    words
}

/// For a command line that does not parse, whose error must still be JSON.
pub fn asks_for_json() -> bool {
    std::env::args_os().take_while(|word| word != "--").any(|word| word == "--json")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_flag_that_takes_a_file_is_guarded() {
        let mut commands = vec![Cli::command()];
        while let Some(command) = commands.pop() {
            for arg in command.get_arguments() {
                let names = arg.get_value_names().unwrap_or_default();
                let id = arg.get_id().as_str();
                if !arg.is_positional()
                    && names.iter().any(|name| name.rsplit('=').next() == Some("FILE"))
                {
                    assert!(crate::files::has_role(id), "give --{id} a role in files/mod.rs");
                }
            }
            commands.extend(command.get_subcommands().cloned());
        }
    }
}
