//! Sizes and places as captions write them.

use warplab_grid::{Dim3, Extent, Shape, grouped};

/// `1,000`, `16 × 16`.
pub fn shown(size: Extent) -> String {
    let rank = Shape::new(1, size, Default::default()).rank();
    <[u64; 3]>::from(size).map(grouped)[..rank].join(" × ")
}

/// `7` or `(7, 0)`: a place in `shape`, along the axes that it has.
pub fn position(at: Dim3, shape: Dim3) -> String {
    let parts = <[u32; 3]>::from(at).map(|part| part.to_string());
    match Shape::of_launch(shape).rank() {
        1 => parts[0].clone(),
        rank => format!("({})", parts[..rank].join(", ")),
    }
}
