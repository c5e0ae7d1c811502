//! Formatting brings much code with it, so these kernels have a file of their own.

use cuda_std::prelude::*;

#[derive(Debug)]
#[allow(dead_code)]
struct Sample<'a> {
    values: &'a [f32],
    label: Option<&'a str>,
}

#[kernel]
pub unsafe fn floats(x: f32) {
    println!("{x:.2} is 100%s of {}", f64::from(x));
}

#[kernel]
pub unsafe fn nested(values: &[f32]) {
    println!("{:?}", Sample { values, label: Some("a") });
}
