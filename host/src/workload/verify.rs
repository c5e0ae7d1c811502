//! Holds a result against the CPU's.

use crate::failure::Failure;
use approx::abs_diff_eq;
use rayon::prelude::*;
use serde::Serialize;
use warplab_picture::Compared;

/// Elements worked out at a time, few enough to stay in a core's cache.
const STRETCH: usize = 1 << 17;

pub enum Reference<'a> {
    /// Each element must have the very bits that IEEE arithmetic gives on any machine.
    Exact(Box<Fill<'a>>),
    /// One number, whose rounding depends on the order of the additions.
    Near { expected: f64, tolerance: f64, may_overflow: bool },
}

/// Fills a stretch with what the result must hold, from the given index on.
type Fill<'a> = dyn Fn(usize, &mut [f32]) -> Result<(), Failure> + Sync + 'a;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Verdict {
    pub checked: u64,
    pub wrong: u64,
    pub first_wrong: Option<Mismatch>,
    /// Right, but infinite or NaN.
    pub not_finite: u64,
    /// `None` when the match must be exact.
    pub tolerance: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Mismatch {
    pub index: u64,
    pub expected: f64,
    pub actual: f32,
}

impl<'a> Reference<'a> {
    /// From a function that fills a stretch of the result, given the index of its first element.
    pub fn by_stretch(fill: impl Fn(usize, &mut [f32]) -> Result<(), Failure> + Sync + 'a) -> Self {
        Self::Exact(Box::new(fill))
    }

    pub fn by_element(element: impl Fn(usize) -> f32 + Sync + 'a) -> Self {
        Self::by_stretch(move |first, values| {
            (first..).zip(values).for_each(|(index, value)| *value = element(index));
            Ok(())
        })
    }

    /// Checks a whole result, on all cores.
    pub fn check(&self, actual: &[f32]) -> Result<Verdict, Failure> {
        let pieces = actual.par_chunks(STRETCH).enumerate();
        (pieces.map(|(piece, actual)| self.check_piece(piece * STRETCH, actual)))
            .try_reduce(Verdict::default, |a, b| Ok(a.merged(b)))
    }

    /// Checks the piece of the result that starts at index `first`, on this core.
    pub fn check_piece(&self, first: usize, actual: &[f32]) -> Result<Verdict, Failure> {
        let mut verdict = Verdict { checked: actual.len() as u64, ..Verdict::default() };
        match *self {
            Self::Exact(ref fill) => {
                let mut expected = vec![0.0; STRETCH.min(actual.len())];
                for (first, actual) in (first..).step_by(STRETCH).zip(actual.chunks(STRETCH)) {
                    let expected = &mut expected[..actual.len()];
                    fill(first, expected)?;
                    verdict.compare(first, expected, actual);
                }
            }
            Self::Near { expected, tolerance, .. } => {
                verdict.tolerance = Some(tolerance);
                for (index, &actual) in (first..).zip(actual) {
                    let near = actual.is_finite()
                        && abs_diff_eq!(expected, actual.into(), epsilon = tolerance);
                    let right = near || identical(expected as f32, actual);
                    verdict.count(right, Mismatch { index: index as u64, expected, actual });
                }
            }
        }
        Ok(verdict)
    }
}

/// A GPU does not keep a NaN's payload, so any NaN matches any other, and nothing else.
fn identical(expected: f32, actual: f32) -> bool {
    expected.to_bits() == actual.to_bits() || (expected.is_nan() && actual.is_nan())
}

impl Verdict {
    /// As a picture shows it, which holds none of a user's values.
    pub fn compared(&self, array: &str) -> Compared {
        let places = self.first_wrong.iter().map(|first| first.index).collect();
        let Self { checked, wrong, .. } = *self;
        Compared { array: array.into(), checked, wrong, places, first_values: None }
    }

    fn compare(&mut self, first: usize, expected: &[f32], actual: &[f32]) {
        // Nearly every stretch is right and finite, and with no branch this loop vectorises.
        let pairs = || expected.iter().zip(actual);
        let is_plain = |(a, b): (&f32, &f32)| (a.to_bits() == b.to_bits()) & b.is_finite();
        if pairs().fold(true, |all, pair| all & is_plain(pair)) {
            return;
        }
        for (index, (&expected, &actual)) in (first as u64..).zip(pairs()) {
            let element = Mismatch { index, expected: expected.into(), actual };
            self.count(identical(expected, actual), element);
        }
    }

    fn count(&mut self, right: bool, element: Mismatch) {
        if right {
            self.not_finite += u64::from(!element.actual.is_finite());
        } else {
            self.wrong += 1;
            self.first_wrong.get_or_insert(element);
        }
    }

    /// Of two pieces, in either order.
    pub fn merged(self, other: Self) -> Self {
        let mismatches = self.first_wrong.into_iter().chain(other.first_wrong);
        Self {
            checked: self.checked + other.checked,
            wrong: self.wrong + other.wrong,
            first_wrong: mismatches.min_by_key(|mismatch| mismatch.index),
            not_finite: self.not_finite + other.not_finite,
            tolerance: self.tolerance.or(other.tolerance),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrong(reference: &Reference, actual: f32) -> bool {
        reference.check(&[actual]).unwrap().wrong == 1
    }

    fn near(expected: f64, tolerance: f64) -> Reference<'static> {
        Reference::Near { expected, tolerance, may_overflow: false }
    }

    #[test]
    fn exact_means_the_same_bits() {
        assert!(!wrong(&Reference::by_element(|_| 1.0), 1.0));
        assert!(wrong(&Reference::by_element(|_| 1.0), 1f32.next_up()));
        assert!(wrong(&Reference::by_element(|_| 0.0), -0.0));
    }

    #[test]
    fn nan_never_passes_for_a_number_nor_a_number_for_nan() {
        assert!(wrong(&Reference::by_element(|_| 1.0), f32::NAN));
        assert!(wrong(&Reference::by_element(|_| f32::NAN), 1.0));
        assert!(wrong(&near(1.0, f64::INFINITY), f32::NAN));
        assert!(wrong(&near(f64::NAN, f64::INFINITY), 1.0));
        assert!(!wrong(&Reference::by_element(|_| f32::NAN), -f32::NAN));
    }

    #[test]
    fn near_keeps_to_its_tolerance() {
        let reference = near(100.0, 0.5);
        assert!(!wrong(&reference, 100.25));
        assert!(wrong(&reference, 101.0));
    }

    #[test]
    fn the_first_wrong_element_is_named_whichever_core_finds_it() {
        let mut actual = vec![1.0; 300_000];
        (actual[70_000], actual[299_999]) = (2.0, 3.0);
        let verdict = Reference::by_element(|_| 1.0).check(&actual).unwrap();
        assert_eq!((verdict.checked, verdict.wrong), (300_000, 2));
        assert_eq!(
            verdict.first_wrong,
            Some(Mismatch { index: 70_000, expected: 1.0, actual: 2.0 })
        );
    }

    #[test]
    fn pieces_may_arrive_in_any_order() {
        let reference = Reference::by_element(|i| if i == 11 { f32::INFINITY } else { i as f32 });
        let late = reference.check_piece(50, &[50.0, 0.0]).unwrap();
        let early = reference.check_piece(10, &[10.0, f32::INFINITY, 0.0]).unwrap();
        let Verdict { checked, wrong, not_finite, first_wrong, .. } = late.merged(early);
        assert_eq!((checked, wrong, not_finite, first_wrong.unwrap().index), (5, 2, 1, 12));
    }
}
