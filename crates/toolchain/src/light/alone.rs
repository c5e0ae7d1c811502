//! Holds a confined compile to its one file.
//!
//! Macros can spell `include!` in endless ways, so the evidence is rustc's own list of what it read.
//! A compile that read anything else is refused in words of ours, as rustc's may quote what it read.

use std::fs;
use std::path::Path;
use std::process::Output;

use crate::error::{Error, Result};
use crate::source::KernelCrate;

/// Where rustc is told to write its list, from the folder that it runs in.
pub(super) const LIST: &str = "read.d";

/// A comment in Hebrew or Arabic may hold marks of direction, and must cost no mark.
pub(super) const ANY_COMMENT: [&str; 2] =
    ["-Atext_direction_codepoint_in_comment", "-Atext_direction_codepoint_in_literal"];

/// The simulator holds a module's statics in this process.
const MOST_STATIC_BYTES: u64 = 16 << 20;

/// Nothing reads a file unless one of these is spelt out. The last two could forge the others.
const READERS: [&str; 7] =
    ["include", "include_str", "include_bytes", "mod", "debugger_visualizer", "feature", "paste"];

const RULE: &str = "An answer must stand alone in one file, with no `include!`, `include_str!`, \
    `include_bytes!`, `env!`, `#[path]` or `mod name;`";

/// Gives rustc's outcome only if it is sure to come from the file `name` in `folder` alone.
/// `parse` runs rustc again, only to parse that file.
pub(super) fn vetted(
    outcome: Result<Output>,
    folder: &Path,
    name: &str,
    parse: impl FnOnce() -> Result<Output>,
) -> Result<Output> {
    let list = fs::read(folder.join(LIST)).ok();
    let _ = fs::remove_file(folder.join(LIST));
    if let Some(list) = list {
        let lacks_module =
            |it: &Output| String::from_utf8_lossy(&it.stderr).contains("error[E0583]");
        if !names_only(&String::from_utf8_lossy(&list), name)
            || outcome.as_ref().is_ok_and(lacks_module)
        {
            return Err(reaches_outside());
        }
        return outcome;
    }
    // rustc writes no list when it gives up early: at bad syntax, a bad import or an unreadable file.
    let output = outcome?;
    let source = fs::read_to_string(folder.join(name)).unwrap_or_default();
    let Some(word) = possible_reader(&source) else { return Ok(output) };
    Some(parse()?).filter(|parsed| !parsed.status.success()).ok_or_else(|| {
        Error::Compile(format!(
            "error: the compiler stopped at an import, a macro or another file. Its words are \
             withheld, since `{word}` may have read outside this file. {RULE}"
        ))
    })
}

/// What inline assembly or a static could still do once the PTX runs.
pub(super) fn check_ptx(ptx: &str, kernel: &KernelCrate, compiler: &Path) -> Result<()> {
    // Whoever runs it says why it cannot be read.
    let Ok(module) = warplab_ptx::parse(ptx) else { return Ok(()) };
    let bytes = module.variables.iter().fold(0, |sum, it| it.size.saturating_add(sum));
    if bytes > MOST_STATIC_BYTES {
        return Err(Error::Input(format!(
            "error: its statics take {} MiB, over the limit of {} MiB. Make them smaller",
            bytes.div_ceil(1 << 20),
            MOST_STATIC_BYTES >> 20
        )));
    }
    // A finding quotes the file that the line table names.
    let compiler = compiler.canonicalize().unwrap_or(compiler.into());
    let is_outside = |file: &String| {
        !kernel.is_users_file(file)
            && kernel
                .dir
                .join(file)
                .canonicalize()
                .is_ok_and(|it| it.is_file() && !it.starts_with(&compiler))
    };
    if module.files.iter().any(is_outside) { Err(reaches_outside()) } else { Ok(()) }
}

fn reaches_outside() -> Error {
    Error::Input(format!("error: it reads another file, or the environment. {RULE}"))
}

/// The list is a makefile: a rule for each output, an empty one for each file that was read, and a
/// comment for each variable.
fn names_only(list: &str, name: &str) -> bool {
    let name = name.replace(' ', "\\ ");
    let (own, outputs) = (format!("{name}:"), format!(": {name}"));
    list.lines().all(|line| {
        line.is_empty() || line == own || (line.ends_with(&outputs) && !line.starts_with('#'))
    })
}

fn possible_reader(source: &str) -> Option<&str> {
    // Such a line is a comment, or else lies wholly inside a comment or a string.
    let is_comment = |line: &&str| {
        line.trim_start().starts_with("//") && !line.contains('"') && !line.contains("*/")
    };
    let code = source.lines().filter(|line| !is_comment(line));
    let mut words =
        code.flat_map(|line| line.split(|c: char| !c.is_ascii_alphabetic() && c != '_'));
    words.find(|word| READERS.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_may_name_the_file_and_nothing_else() {
        let alone = "read.d: my\\ k.rs\n\n/tmp/k.bc: my\\ k.rs\n\nmy\\ k.rs:\n";
        assert!(names_only(alone, "my k.rs"));
        for more in ["../other.rs:\n", "\n# env-dep:HOME\n", "# env-dep:A=: my\\ k.rs\n"] {
            assert!(!names_only(&format!("{alone}{more}"), "my k.rs"), "{more}");
        }
    }

    #[test]
    fn a_comment_reads_nothing() {
        assert_eq!(possible_reader("//! Sums include the last.\nlet model = 1;"), None);
        assert_eq!(possible_reader("const A: &str = \"\n// \"; include!(\"a\");"), Some("include"));
        assert_eq!(possible_reader("/*\n// */ mod a;"), Some("mod"));
    }
}
