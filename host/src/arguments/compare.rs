//! Holding a buffer against what it should contain.

use crate::failure::Failure;
use crate::memory;
use serde::Serialize;
use warplab::Buffer;
use warplab_arrays::ElementType;

#[derive(Serialize)]
pub struct Difference {
    pub index: usize,
    pub expected: String,
    pub actual: String,
}

/// How many elements differ, and the first. `tolerance` is for floats: relative above 1, absolute below.
pub fn differences(
    element: ElementType,
    expected: &[u8],
    actual: &[u8],
    tolerance: f64,
) -> (u64, Option<Difference>) {
    if expected == actual {
        return (0, None);
    }
    let float = |bytes: &[u8]| element.float(bytes);
    let near = |(expected, actual): (f64, f64)| {
        let allowed = tolerance * expected.abs().max(1.0);
        expected.is_nan() && actual.is_nan()
            || expected.is_finite() && (expected - actual).abs() <= allowed
    };
    let pairs = expected.chunks(element.size()).zip(actual.chunks(element.size())).enumerate();
    let mut wrong =
        pairs.filter(|&(_, (a, b))| a != b && !float(a).zip(float(b)).is_some_and(near));
    let first_wrong = wrong.next().map(|(index, (expected, actual))| Difference {
        index,
        expected: element.format(expected),
        actual: element.format(actual),
    });
    (u64::from(first_wrong.is_some()) + wrong.count() as u64, first_wrong)
}

/// A clap value parser.
pub fn tolerance(text: &str) -> Result<f64, &'static str> {
    let value = text.parse().ok().filter(|value| (0.0..f64::INFINITY).contains(value));
    value.ok_or("give a number from 0 up, such as 1e-6")
}

/// The buffer's first bytes.
pub fn download(buffer: &Buffer<u8>, most: u64) -> Result<Vec<u8>, Failure> {
    let mut bytes = memory::zeros(buffer.bytes().min(most))?;
    buffer.read(0, &mut bytes)?;
    Ok(bytes)
}
