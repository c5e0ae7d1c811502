//! One cell's number, in any country's spelling.

use crate::error::quoted;
use std::borrow::Cow;

pub const EMPTY_CELL: &str = "the cell is empty; write a number there, or nan";

/// The character before a number's fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

/// The cell as Rust would write it, if it is a number when `mark` is the decimal mark.
pub fn plain(cell: &str, mark: Mark) -> Option<Cow<'_, str>> {
    if cell.parse::<f64>().is_ok() && (mark == Mark::Point || !cell.contains('.')) {
        return Some(Cow::Borrowed(cell));
    }
    let (decimal, thousands) = if mark == Mark::Point { ('.', ',') } else { (',', '.') };
    let cell = cell.replace('\u{2212}', "-");
    let unsigned = cell.trim_start_matches(['+', '-']);
    let sign = &cell[..cell.len() - unsigned.len()];
    let (whole, rest) =
        unsigned.split_at(unsigned.find([decimal, 'e', 'E']).unwrap_or(unsigned.len()));
    let groups: Vec<_> =
        whole.split([thousands, ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}']).collect();
    let well_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3)
        && !rest.contains(['e', 'E']);
    if groups.len() > 1 && !well_grouped {
        return None;
    }
    // Fortran writes a double's exponent with a D.
    let text =
        format!("{sign}{}{}", groups.concat(), rest.replace(decimal, ".").replace(['D', 'd'], "e"));
    text.parse::<f64>().is_ok().then_some(Cow::Owned(text))
}

pub fn is_number(cell: &str) -> bool {
    plain(cell, Mark::Point).is_some() || plain(cell, Mark::Comma).is_some()
}

/// The decimal mark that this cell proves: `2,5` and `1.234,5` do, `1,234` and `7` do not.
pub fn proven_mark(cell: &str) -> Option<Mark> {
    match (plain(cell, Mark::Point), plain(cell, Mark::Comma)) {
        (Some(_), None) => Some(Mark::Point),
        (None, Some(_)) => Some(Mark::Comma),
        _ => None,
    }
}

/// `#N/A`, `#DIV/0!` and their like, in any language.
pub fn is_spreadsheet_error(cell: &str) -> bool {
    let name = cell.strip_prefix('#').map(|name| name.trim_start_matches(['¡', '¿']));
    name.is_some_and(|name| {
        let is_capitals = !name.contains(char::is_lowercase);
        name.starts_with(char::is_uppercase)
            && (name.ends_with(['!', '?']) || name == "NV" || is_capitals && name.contains('/'))
    })
}

/// What a spreadsheet shows in place of a number that is too wide for its column.
pub fn is_hashes(cell: &str) -> bool {
    cell.len() >= 3 && cell.bytes().all(|byte| byte == b'#')
}

pub fn not_a_number(cell: &str) -> String {
    let hint = if is_hashes(cell) {
        " but a spreadsheet's mark for one that does not fit, so widen the column and save again"
    } else if cell.contains(['\u{feff}', '\u{1a}']) {
        ": it holds the mark that starts or ends a file, as joining files leaves it; delete the mark"
    } else {
        ""
    };
    format!("{} is not a number{hint}", quoted(cell))
}

/// Whether a cell is a number, a spoilt one or a missing one, rather than a column's name.
pub fn stands_for_a_value(cell: &str) -> bool {
    const MISSING: [&str; 9] = ["na", "n/a", "<na>", "null", "none", "-", "?", "true", "false"];
    let bare = cell.trim_start_matches(|c: char| !c.is_alphanumeric());
    bare.starts_with(char::is_numeric) && bare.chars().filter(|c| c.is_alphabetic()).count() <= 3
        || is_number(cell)
        || is_spreadsheet_error(cell)
        || is_hashes(cell)
        // From .NET, MSVC's `printf` and LibreOffice, and a byte-order mark saved again as Latin-1.
        || cell.trim_start_matches(['+', '-']) == "∞"
        || bare.starts_with("nan(")
        || cell.strip_prefix("Err:").or(cell.strip_prefix("ï»¿")).is_some_and(is_number)
        || MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Reads a file's cells, and holds them all to one decimal mark.
pub struct Notation {
    /// The mark, and the line that proved it.
    proven: Option<(Mark, u64)>,
    semicolons: bool,
    /// How the first cell was read whose mark nothing had proved.
    assumed: Option<String>,
}

impl Notation {
    pub fn new(semicolons: bool) -> Self {
        Self { proven: None, semicolons, assumed: None }
    }

    pub fn learn(&mut self, cell: &str, line: u64) {
        if self.proven.is_none() && cell.contains(['.', ',']) {
            // Cells that were read one way cannot be read again, so the other mark comes too late.
            let allowed = |mark: &Mark| *mark == self.usual() || self.assumed.is_none();
            self.proven = proven_mark(cell).filter(allowed).map(|mark| (mark, line));
        }
    }

    /// Semicolons are what a spreadsheet writes where the comma is the decimal mark.
    fn usual(&self) -> Mark {
        if self.semicolons { Mark::Comma } else { Mark::Point }
    }

    /// What was assumed, unless a later cell proved it.
    pub fn notice(&self) -> Option<String> {
        let reading = self.assumed.as_ref().filter(|_| self.semicolons && self.proven.is_none())?;
        Some(format!("{reading}, since semicolons go with decimal commas"))
    }

    pub fn read<'a>(&mut self, cell: &'a str, line: u64) -> Result<Cow<'a, str>, String> {
        self.learn(cell, line);
        match (plain(cell, self.proven.map_or(self.usual(), |(mark, _)| mark)), self.proven) {
            (Some(text), None) if cell.contains(if self.semicolons { '.' } else { ',' }) => {
                let fraction = cell.replace(',', ".");
                Err(format!(
                    "{} could be thousands or a fraction; write {text} or {fraction}0",
                    quoted(cell)
                ))
            }
            (Some(text), None) if self.assumed.is_none() && cell.contains(['.', ',']) => {
                self.assumed = Some(format!("{} is read as {text}", quoted(cell)));
                Ok(text)
            }
            (Some(text), _) => Ok(text),
            (None, Some((mark, proof))) if is_number(cell) => Err(format!(
                "{} does not go with the decimal {} of line {proof}; use one decimal mark throughout",
                quoted(cell),
                if mark == Mark::Point { "point" } else { "comma" }
            )),
            (None, None) if is_number(cell) => Err(format!(
                "{} does not go with the numbers above it; use one decimal mark throughout",
                quoted(cell)
            )),
            (None, _) => Err(not_a_number(cell)),
        }
    }
}
