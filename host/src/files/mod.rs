//! Refuses a command line whose outputs would replace its sources, its data or each other.
//!
//! It goes by the flags' names and runs before any command, since `--junit` writes at once. A test
//! fails for a flag that takes a file and has no role here.

mod identity;
mod sources;

pub use identity::is_same_file;

use crate::arguments::ArgSpec;
use crate::failure::Failure;
use clap::ArgMatches;
use identity::resolved;
use std::path::{Path, PathBuf};
use warplab_arrays::is_stream;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Data that is read.
    Data,
    /// Data that is written, which may take the place of data that was read.
    Result,
    /// A report or a picture.
    Report,
}

const ROLES: [(&str, Role); 9] = [
    ("input", Role::Data),
    ("expect", Role::Data),
    ("output", Role::Result),
    ("save", Role::Result),
    ("junit", Role::Report),
    ("html", Role::Report),
    ("svg", Role::Report),
    ("csv", Role::Report),
    ("gradescope", Role::Report),
];

struct Named {
    flag: &'static str,
    role: Role,
    path: PathBuf,
}

/// The files that a command line names.
#[derive(Default)]
pub struct Files {
    named: Vec<Named>,
    /// The PTX, Rust file or crate of the kernel.
    kernel: Option<PathBuf>,
    /// The words of the program that `exec` runs, any of which may be its script.
    program: Vec<PathBuf>,
    /// The folder or the zip that `learn grade` reads.
    submissions: Option<PathBuf>,
}

impl Files {
    pub fn of(matches: &ArgMatches) -> Self {
        if let Some((_, inner)) = matches.subcommand() {
            return Self::of(inner);
        }
        let paths = |id| matches.try_get_raw(id).into_iter().flatten().flatten().map(PathBuf::from);
        let mut named = Vec::new();
        for (flag, role) in ROLES {
            let is_numbered = matches!(flag, "save" | "expect");
            named.extend(paths(flag).map(|path| {
                let path = after_equals(&path).filter(|_| is_numbered).unwrap_or(path);
                Named { flag, role, path }
            }));
        }
        let specs = matches.try_get_many::<ArgSpec>("specs").into_iter().flatten().flatten();
        let buffers = specs.filter_map(ArgSpec::path).cloned();
        named.extend(buffers.map(|path| Named { flag: "arg", role: Role::Data, path }));
        let program = paths("command").flat_map(|word| [after_equals(&word), Some(word)]);
        Self {
            named,
            kernel: paths("path").next(),
            program: program.flatten().collect(),
            submissions: paths("submissions").next(),
        }
    }

    pub fn check(&self) -> Result<(), Failure> {
        let is_replaced = |file: &&Named| file.role != Role::Data && !is_stream(&file.path);
        for output in self.named.iter().filter(is_replaced) {
            let Named { flag, role, path } = output;
            let shown = path.display();
            if self.is_source(output)? {
                return Err(Failure::Usage(format!(
                    "--{flag} {shown} would write over a source file. Name another file"
                )));
            }
            let clashes = |other: &&Named| {
                let is_in_place = (*role, other.role) == (Role::Result, Role::Data);
                !std::ptr::eq(*other, output) && !is_in_place && is_same_file(path, &other.path)
            };
            if let Some(other) = self.named.iter().find(clashes) {
                return Err(Failure::Usage(format!(
                    "--{flag} {shown} and --{} {} name one file twice. Give each its own",
                    other.flag,
                    other.path.display()
                )));
            }
        }
        Ok(())
    }

    fn is_source(&self, output: &Named) -> Result<bool, Failure> {
        let target = resolved(&output.path);
        if sources::has_source_extension(&target) {
            return Ok(true);
        }
        if !target.exists() {
            return Ok(false);
        }
        // Only the marks of an earlier run are no learner's work.
        let is_marks = target.extension().is_some_and(|it| it == "csv" || it == "json");
        let holds_it =
            |root: &PathBuf| target.starts_with(resolved(root)) || is_same_file(root, &target);
        if !is_marks && self.submissions.as_ref().is_some_and(holds_it) {
            return Ok(true);
        }
        let is_output = |source: &PathBuf| is_same_file(source, &output.path);
        let is_xml = target.extension().is_some_and(|it| it.eq_ignore_ascii_case("xml"));
        match self.kernel.as_deref().map(sources::of) {
            Some(Ok(sources)) => Ok(sources.iter().any(is_output)),
            // The command will fail the same way, and only `--junit` is written even then.
            Some(Err(unreadable)) if output.flag == "junit" && !is_xml => Err(unreadable),
            // A program may be given the path of its own XML report, which is no script.
            _ => Ok(!is_xml && self.program.iter().any(is_output)),
        }
    }
}

/// The file of `0=FILE` or `--flag=FILE`.
fn after_equals(word: &Path) -> Option<PathBuf> {
    Some(word.to_str()?.split_once('=')?.1.into())
}

#[cfg(test)]
pub fn has_role(flag: &str) -> bool {
    ROLES.iter().any(|(name, _)| *name == flag)
}
