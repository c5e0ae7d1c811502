//! What parts the cells of a line.

use super::lines::Line;
use super::number::is_number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// Each one ends a cell, so a cell can be empty.
    Single(char),
    /// Any run of spaces and tabs.
    Blanks,
}

impl Separator {
    /// Excel's way to name the separator: a first line of `sep=;`.
    pub fn declared(line: &Line) -> Option<Self> {
        let mut rest = line.text.trim_matches('"').strip_prefix("sep=")?.chars();
        Some(rest.next().filter(|&c| c != ' ').map_or(Self::Blanks, Self::Single))
    }

    /// The separator that makes rows of numbers of the most lines or, where none does, finds a number in the most.
    /// On a tie the earlier wins: `1,2` is two cells before it is one and a fifth.
    pub fn detect(sample: &[Line]) -> Self {
        let score = |separator: Self| {
            let (mut rows, mut numbers) = (0, 0);
            for line in sample {
                let cells = || separator.cells(&line.text).filter(|cell| !cell.is_empty()).take(64);
                let found = cells().filter(|cell| is_number(cell)).count();
                rows += usize::from(found > 0 && found == cells().count());
                numbers += usize::from(found > 0);
            }
            // A number in a title or a name must not decide between two that both fit the rows.
            (rows, if rows == 0 { numbers } else { 0 })
        };
        let candidates =
            [Self::Single(';'), Self::Single('\t'), Self::Single(','), Self::Single('|')];
        let splits = |separator: &Self| {
            let has_number = |line: &&Line| separator.cells(&line.text).take(64).any(is_number);
            sample
                .iter()
                .filter(has_number)
                .any(|line| separator.cells(&line.text).nth(1).is_some())
        };
        let present = candidates.into_iter().filter(splits).chain([Self::Blanks]);
        present.rev().max_by_key(|&separator| score(separator)).unwrap_or(Self::Blanks)
    }

    /// The cells of a line, without their padding and quotes.
    pub fn cells(self, line: &str) -> impl Iterator<Item = &str> {
        let mut in_quotes = false;
        let parts = line.split(move |c| {
            in_quotes ^= c == '"';
            !in_quotes && self.is(c)
        });
        parts.map(str::trim).filter(move |cell| self != Self::Blanks || !cell.is_empty()).map(
            |cell| {
                cell.strip_prefix('"')
                    .and_then(|rest| rest.strip_suffix('"'))
                    .map_or(cell, str::trim)
            },
        )
    }

    fn is(self, character: char) -> bool {
        match self {
            Self::Single(separator) => character == separator,
            Self::Blanks => character == ' ' || character == '\t',
        }
    }
}
