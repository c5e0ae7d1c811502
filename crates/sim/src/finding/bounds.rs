//! The words for an access outside its buffer.

use super::phrases::listed;
use super::{Buffer, Clues, Inputs, Target, Touch, Wording};
use crate::memory::Space;
use warplab_grid::{counted, grouped};

/// An index no further from 0 than this is a slip, and no overflow.
const SMALL: i64 = 1 << 20;
const WRAP: i64 = 1 << 32;

pub(super) fn out_of_bounds(who: &str, touch: &Touch, clues: Clues) -> Wording {
    let noun = touch.action.noun();
    let label = format!("{who} {}", touch.describe());
    let (buffer, offset) = match &touch.target {
        Target::Buffer { buffer, offset } => (buffer, *offset),
        Target::Null { .. } => {
            let help = "pass an allocated buffer; an empty one is null, and so is `malloc`'s once the heap is full (`CU_LIMIT_MALLOC_HEAP_SIZE`, 8 MiB by default)";
            return Wording::new(format!("{noun} through a null pointer"), label, help);
        }
        Target::Wild { .. } => {
            let help = "check the index, and that the pointer is device memory, not the host's";
            return Wording::new(format!("{noun} outside every buffer"), label, help);
        }
    };
    if buffer.freed {
        let help = "free it only after its last use";
        return Wording::new(format!("{noun} of {buffer} after it was freed"), label, help);
    }
    let size = u64::from(touch.element_bytes);
    let holds = match buffer.bytes % size {
        0 if size > 1 => format!("{} of {size} bytes", counted(buffer.bytes / size, "element")),
        _ => counted(buffer.bytes, "byte"),
    };
    let (title, distance) = if offset < 0 {
        ("before the start", format!("starts {} before it", counted(offset.unsigned_abs(), "byte")))
    } else {
        let over = (offset as u64 + u64::from(touch.bytes)).saturating_sub(buffer.bytes);
        ("past the end", format!("ends {} past it", counted(over, "byte")))
    };
    let help = wrapped(buffer, offset, size as i64)
        .unwrap_or_else(|| missing_guard(buffer.space, offset < 0, clues));
    Wording::new(format!("{noun} {title} of {buffer}"), label, help)
        .note(format!("it holds {holds}, and the {noun} {distance}"))
}

/// The help for an index that 32 bits could not hold.
fn wrapped(buffer: &Buffer, offset: i64, size: i64) -> Option<String> {
    const WIDEN: &str = "widen it to 64 bits before multiplying";
    let index = offset / size;
    if (WRAP - SMALL..WRAP).contains(&index) {
        let index = index - WRAP;
        return Some(format!(
            "the index is {index} wrapped around in `u32`; check it before subtracting"
        ));
    }
    let far_below = (-WRAP / 2..-SMALL).contains(&index);
    if far_below && ((index + WRAP) * size).unsigned_abs() < buffer.bytes {
        let meant = grouped((index + WRAP) as u64);
        return Some(format!("the index is {meant} after an overflow of `i32`; {WIDEN}"));
    }
    far_below.then(|| format!("an index this far below 0 suggests an overflow of `i32`; {WIDEN}"))
}

/// Advises a guard only along an axis that the index uses and no condition tests.
fn missing_guard(space: Space, below: bool, Clues { index, guards, .. }: Clues) -> String {
    let (tested, untested): (Vec<_>, Vec<_>) =
        index.axes().into_iter().partition(|&axis| guards.intersects(Inputs::along(axis)));
    let from_memory = index.contains(Inputs::MEMORY);
    let unclear = (index | guards).contains(Inputs::UNKNOWN) || from_memory;
    match space {
        _ if from_memory && !index.intersects(Inputs::POSITION | Inputs::UNKNOWN) => {
            "the address comes from a value in memory: check that value against the length".into()
        }
        _ if below && (unclear || untested.is_empty()) => {
            "keep the index from falling below 0: check what is subtracted, and the lower bound".into()
        }
        _ if below && tested.is_empty() => {
            "guard the first threads, whose index falls below 0".into()
        }
        Space::Shared => {
            "keep the index below the length, or make the array larger; a dynamic one is sized in bytes at launch".into()
        }
        Space::Local | Space::Const | Space::Param => "keep the index below the array's length".into(),
        _ if unclear || index.axes().is_empty() => {
            "compare the index, and any bound that is put on it, with the buffer's length".into()
        }
        _ if untested.is_empty() => {
            "the kernel's guard lets this through: check its bound, the index and the buffer's length".into()
        }
        _ if !tested.is_empty() => {
            format!("the kernel tests {} but not {}: guard that too", listed(&tested), listed(&untested))
        }
        _ if untested.len() > 1 => format!("guard the access along {}", listed(&untested)),
        _ => "guard the access, as in `if i < n`".into(),
    }
}
