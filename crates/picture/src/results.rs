//! Whether the results are right, and where they are not.

use crate::capture::Compared;
use crate::scene::Array;
use std::collections::HashSet;
use warplab_grid::{counted, grouped};

/// With code in backticks, as in a finding.
pub fn verdict(compared: &Compared) -> String {
    let &Compared { ref array, checked, wrong, .. } = compared;
    match (wrong, checked) {
        (0, 1) => "The result is right.".into(),
        (0, _) => format!("All {} in `{array}` are right.", counted(checked, "result")),
        (_, 1) => "The result is wrong.".into(),
        _ => {
            let verb = if wrong == 1 { "is" } else { "are" };
            format!(
                "{} of {} in `{array}` {verb} wrong.",
                grouped(wrong),
                counted(checked, "result")
            )
        }
    }
}

pub fn about_first_wrong(compared: &Compared) -> Option<String> {
    let element = format!("The first is `{}[{}]`", compared.array, compared.places.first()?);
    Some(match &compared.first_values {
        Some([expected, actual]) => {
            format!("{element}, which is {actual} and should be {expected}.")
        }
        None => element + ".",
    })
}

pub fn first_wrong(array: &Array) -> Option<i64> {
    Some(*array.compared?.places.first()? as i64)
}

/// The wrong elements but those that nothing wrote, which are hatched already.
pub fn written_wrongly(array: &Array) -> HashSet<i64> {
    let bytes = array.shape.element_bytes;
    let is_written = |&&index: &&u64| {
        array.coverage.is_some_and(|it| it.written.count(index * bytes..(index + 1) * bytes) > 0)
    };
    let places = array.compared.into_iter().flat_map(|compared| &compared.places);
    places.filter(is_written).map(|&index| index as i64).collect()
}
