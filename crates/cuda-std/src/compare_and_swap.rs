//! Compare-and-swap, for each type and scope that `atomic::mid` has.

use crate::gpu_only;
use core::sync::atomic::Ordering;
use paste::paste;

/// One `atom.cas`, and its result.
#[cfg(target_arch = "nvptx64")]
macro_rules! atom_cas {
    ($order:literal, $scope:literal, $bits:literal, $reg:ident, $ptr:expr, $old:expr, $new:expr) => {{
        let before;
        core::arch::asm!(
            concat!("atom.", $order, ".", $scope, ".cas.", $bits, " {}, [{}], {}, {};"),
            out($reg) before,
            in(reg64) $ptr,
            in($reg) $old,
            in($reg) $new,
        );
        before
    }};
}

macro_rules! compare_and_swap {
    ($type:ident, $bits:literal, $reg:ident) => {
        compare_and_swap!($type, $bits, $reg, block, "cta");
        compare_and_swap!($type, $bits, $reg, device, "gpu");
        compare_and_swap!($type, $bits, $reg, system, "sys");
    };
    ($type:ident, $bits:literal, $reg:ident, $among:ident, $scope:literal) => {
        paste! {
            /// Stores `new` if `*ptr` has the bits of `current`, and returns what it held before.
            ///
            #[doc = concat!("It is atomic among the threads of the ", stringify!($among), ".")]
            ///
            /// # Safety
            /// `ptr` is aligned, and valid for reads and writes in global or shared memory.
            #[gpu_only]
            #[inline(always)]
            pub unsafe fn [<atomic_compare_and_swap_ $type _ $among>](
                ptr: *mut $type,
                current: $type,
                new: $type,
                ordering: Ordering,
            ) -> $type {
                match ordering {
                    Ordering::Relaxed => atom_cas!("relaxed", $scope, $bits, $reg, ptr, current, new),
                    Ordering::Acquire => atom_cas!("acquire", $scope, $bits, $reg, ptr, current, new),
                    Ordering::Release => atom_cas!("release", $scope, $bits, $reg, ptr, current, new),
                    Ordering::AcqRel => atom_cas!("acq_rel", $scope, $bits, $reg, ptr, current, new),
                    // PTX has no sequentially consistent `atom`; a fence before it makes it one.
                    _ => {
                        core::arch::asm!(concat!("fence.sc.", $scope, ";"));
                        atom_cas!("acq_rel", $scope, $bits, $reg, ptr, current, new)
                    }
                }
            }
        }
    };
}

compare_and_swap!(u32, "b32", reg32);
compare_and_swap!(i32, "b32", reg32);
compare_and_swap!(f32, "b32", reg32);
compare_and_swap!(u64, "b64", reg64);
compare_and_swap!(i64, "b64", reg64);
compare_and_swap!(f64, "b64", reg64);
