//! One build that holds every suspect's edits, and a number in its PTX that turns one of them on.
//!
//! This is what mutation testing calls mutant schemata. An expression with edits becomes a `match`
//! on that number, which the compiler cannot see through.

use super::suspects::Suspect;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::RangeInclusive;
use warplab::internal::Program;

/// What the switch is set to in the PTX as compiled. No suspect has this number.
const OFF: &str = "1364283673";
const SWITCH: &str = "crate::warplab_switch()";
/// An edit may not compile, as when two variables have different types. The rest are tried again.
const MOST_COMPILES: usize = 3;

pub struct Switchboard {
    ptx: String,
    /// Those whose edits compile, by their places in the list.
    pub suspects: Vec<usize>,
}

impl Switchboard {
    pub fn with(&self, suspect: Option<usize>) -> Option<Program> {
        let setting = suspect.map_or(OFF.into(), |number| number.to_string());
        Program::parse("the edited kernel", self.ptx.replace(OFF, &setting)).ok()
    }
}

pub fn build(
    source: &str,
    all: &[Suspect],
    compile: &dyn Fn(&str) -> Result<String, String>,
) -> Option<Switchboard> {
    let mut suspects: Vec<usize> = (0..all.len()).collect();
    for _ in 0..MOST_COMPILES {
        if suspects.is_empty() {
            break;
        }
        let Wired { text, lines } = wired(source, all, &suspects);
        let errors = match compile(&text) {
            Ok(ptx) => return Some(Switchboard { ptx, suspects }),
            Err(errors) => errors,
        };
        let at_fault: Vec<usize> = errors.lines().filter_map(line_of_error).collect();
        let is_at_fault = |suspect: &usize| {
            let mut own = lines.iter().filter(|it| it.0 == *suspect);
            own.any(|(_, lines)| at_fault.iter().any(|line| lines.contains(line)))
        };
        if !suspects.iter().any(is_at_fault) {
            break;
        }
        suspects.retain(|suspect| !is_at_fault(suspect));
    }
    None
}

/// 12, of `  --> guard.rs:12:5`.
fn line_of_error(line: &str) -> Option<usize> {
    line.trim_start().strip_prefix("--> ")?.rsplit(':').nth(1)?.parse().ok()
}

pub(super) struct Wired {
    pub text: String,
    /// The lines of each edit, which it has to itself, by suspect.
    lines: Vec<(usize, RangeInclusive<usize>)>,
}

/// In the order in which they are written where they meet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Close,
    Statement,
    Open,
}

pub(super) fn wired(source: &str, all: &[Suspect], chosen: &[usize]) -> Wired {
    let mut sites: BTreeMap<_, Vec<(usize, &str)>> = BTreeMap::new();
    for &number in chosen {
        for edit in &all[number].edits {
            sites.entry((edit.bytes.start, edit.bytes.end)).or_default().push((number, &edit.text));
        }
    }
    let mut marks = Vec::new();
    for (&(start, end), edits) in &sites {
        match start == end {
            true => marks.push((start, Mark::Statement, Reverse(end), edits)),
            false => marks.extend([
                (start, Mark::Open, Reverse(end), edits),
                (end, Mark::Close, Reverse(start), edits),
            ]),
        }
    }
    marks.sort_by_key(|&(at, mark, other_end, _)| (at, mark, other_end));

    let mut wired = Wired { text: "#![allow(warnings)]\n".into(), lines: Vec::new() };
    let mut copied = 0;
    for (at, mark, _, edits) in marks {
        wired.text += &source[std::mem::replace(&mut copied, at)..at];
        match mark {
            // The learner's own comes first, so that rustc blames an edit whose type differs.
            Mark::Open => {
                let others: Vec<_> = edits.iter().map(|it| format!("edit != {}", it.0)).collect();
                let _ =
                    write!(wired.text, "(match {SWITCH} {{ edit if {} => ", others.join(" && "));
            }
            Mark::Close => {
                wired.text += ",";
                for &(number, text) in edits {
                    wired.add_edit(number, &format!("{number} => {text},"));
                }
                wired.text += "_ => unsafe { core::hint::unreachable_unchecked() } })";
            }
            Mark::Statement => {
                for &(number, text) in edits {
                    wired.add_edit(number, &format!("if {SWITCH} == {number} {{ {text} }};"));
                }
            }
        }
    }
    wired.text += &source[copied..];
    let _ = write!(
        wired.text,
        "\n#[inline(always)] fn warplab_switch() -> u32 {{ let setting; unsafe {{ core::arch::asm!(\
         \"mov.u32 {{}}, {OFF};\", out(reg32) setting, options(pure, nomem, nostack)) }}; setting }}\n"
    );
    wired
}

impl Wired {
    fn add_edit(&mut self, suspect: usize, code: &str) {
        self.text += "\n";
        let first = self.text.matches('\n').count() + 1;
        self.lines.push((suspect, first..=first + code.matches('\n').count()));
        self.text += code;
        self.text += "\n";
    }
}
