//! What a test can hold a budget on.

use std::fmt;
use warplab_sim::counters::Counters;

macro_rules! counters {
    ($($(#[$doc:meta])* $variant:ident = $field:ident,)*) => {
        /// Work that the simulator counts. A request is one warp's access, and atomics count apart
        /// from loads and stores.
        ///
        /// It displays as its key in the command line's JSON.
        ///
        /// ```
        /// assert_eq!(warplab::Counter::GlobalLoadSectors.to_string(), "global_load_sectors");
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Counter {
            $($(#[$doc])* $variant,)*
        }

        impl Counter {
            pub(super) fn of(self, counters: &Counters) -> u64 {
                match self {
                    $(Self::$variant => counters.$field,)*
                }
            }
        }

        impl fmt::Display for Counter {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self {
                    $(Self::$variant => stringify!($field),)*
                })
            }
        }
    };
}

counters! {
    /// Loads from global memory.
    GlobalLoadRequests = global_load_requests,
    /// The 32-byte sectors that each load touches, summed. Coalesced loads touch the fewest.
    GlobalLoadSectors = global_load_sectors,
    /// The bytes that threads loaded from global memory.
    GlobalLoadBytes = global_load_bytes,
    /// Stores to global memory.
    GlobalStoreRequests = global_store_requests,
    /// The 32-byte sectors that each store touches, summed.
    GlobalStoreSectors = global_store_sectors,
    /// The bytes that threads stored to global memory.
    GlobalStoreBytes = global_store_bytes,
    /// Atomics on global memory.
    GlobalAtomicRequests = global_atomic_requests,
    /// Loads from shared memory.
    SharedLoadRequests = shared_load_requests,
    /// Bank conflicts of loads: passes over the banks beyond the fewest possible.
    SharedLoadConflicts = shared_load_conflicts,
    /// Stores to shared memory.
    SharedStoreRequests = shared_store_requests,
    /// Bank conflicts of stores.
    SharedStoreConflicts = shared_store_conflicts,
    /// Atomics on shared memory.
    SharedAtomicRequests = shared_atomic_requests,
    /// Conditional branches of the PTX, per warp.
    Branches = branches,
    /// Branches at which a warp's lanes went different ways.
    DivergentBranches = divergent_branches,
    /// PTX instructions, per warp.
    WarpInstructions = warp_instructions,
    /// PTX instructions, per active lane.
    ThreadInstructions = thread_instructions,
}
