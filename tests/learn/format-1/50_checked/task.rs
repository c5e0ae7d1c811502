//! Guard the end.
//!
//! Blocks come in handy sizes and data does not, so a launch usually has threads to spare. A
//! GPU lets them write past the end of a buffer, and often says nothing.
//!
//! `a` and `out` have `n` elements, and the one block has at least `n` threads. The sums below
//! are already right. Keep the spare threads away from memory.

use cuda_std::prelude::*;

#[kernel]
pub unsafe fn checked(a: *const f32, out: *mut f32, n: usize) {
    let i = thread::thread_idx_x() as usize;
    // TODO: only some threads have an element.
    *out.add(i) = *a.add(i) + 10.0;
}
