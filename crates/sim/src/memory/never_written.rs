//! What the host is told of bytes that it copies back and that nothing wrote.

use serde::Serialize;
use std::fmt;
use std::ops::Range;
use warplab_grid::grouped;

/// The bytes of a buffer that nothing has written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct NeverWritten {
    pub bytes: u64,
    /// From the start of the buffer.
    pub first_byte: u64,
    /// Present if the gaps repeat evenly, as when every row lacks its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<GapPattern>,
}

/// In every `period` bytes, the `length` from `start` on are missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct GapPattern {
    pub period: u64,
    pub start: u64,
    pub length: u64,
}

impl NeverWritten {
    /// Sums up the `gaps` that were found among `bytes`.
    pub(crate) fn of(bytes: Range<u64>, gaps: impl Iterator<Item = Range<u64>>) -> Option<Self> {
        let mut gaps = gaps.peekable();
        let first = gaps.next()?;
        let length = first.end - first.start;
        let mut period = gaps.peek().map(|second| second.start - first.start);
        let (mut total, mut last) = (length, first.start);
        for gap in gaps {
            period = period.filter(|&period| gap == (last + period..last + period + length));
            (total, last) = (total + gap.end - gap.start, gap.start);
        }
        let throughout =
            |&period: &u64| first.end - bytes.start <= period && last + period >= bytes.end;
        let start = first.start - bytes.start;
        let pattern = period.filter(throughout).map(|period| GapPattern { period, start, length });
        Some(Self { bytes: total, first_byte: first.start, pattern })
    }
}

impl GapPattern {
    /// The same pattern counted in elements of `size` bytes, if it is made of whole ones.
    pub fn in_elements(self, size: u64) -> Option<Self> {
        let whole = |bytes: u64| bytes.is_multiple_of(size).then(|| bytes / size);
        let Self { period, start, length } = self;
        Some(Self { period: whole(period)?, start: whole(start)?, length: whole(length)? })
    }
}

/// `the last 2 of every 30`, for the caller to add the unit.
impl fmt::Display for GapPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [period, start, length] = [self.period, self.start, self.length].map(grouped);
        match self.start {
            0 => write!(f, "the first {length} of every {period}"),
            _ if self.start + self.length == self.period => {
                write!(f, "the last {length} of every {period}")
            }
            _ => write!(f, "{length} after the first {start} of every {period}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(size: u64, starts: &[u64]) -> Option<String> {
        let gaps = starts.iter().map(|&start| start..start + 2);
        NeverWritten::of(0..size, gaps)?.pattern.map(|pattern| pattern.to_string())
    }

    #[test]
    fn only_gaps_that_repeat_from_end_to_end_have_a_pattern() {
        assert_eq!(pattern(90, &[28, 58, 88]).unwrap(), "the last 2 of every 30");
        assert_eq!(pattern(90, &[0, 30, 60]).unwrap(), "the first 2 of every 30");
        assert_eq!(pattern(90, &[5, 35, 65]).unwrap(), "2 after the first 5 of every 30");
        for starts in [&[28][..], &[28, 58], &[58, 88], &[28, 58, 87]] {
            assert_eq!(pattern(90, starts), None);
        }
    }
}
