//! clap's value parsers. Those for numbers and shapes are shared with the course.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use warplab_grid::Major;
pub use warplab_grid::parse::*;

/// `row` or `column`.
pub fn layout() -> impl TypedValueParser<Value = Major> {
    let row = PossibleValue::new("row").alias("row-major");
    let column = PossibleValue::new("column").alias("column-major");
    PossibleValuesParser::new([
        row.help("Each row is contiguous, as in C, Rust and NumPy"),
        column.help("Each column is contiguous, as in Fortran, MATLAB and cuBLAS"),
    ])
    .map(|name| if name.starts_with("row") { Major::Row } else { Major::Column })
}
