//! How much of the heap a GPU's `malloc` takes for a block.
//!
//! NVIDIA does not describe its allocator. This model is fitted to how many blocks of each size an
//! H200 gave: chunks are cut into 24 units, which are the chunks of the level below. A block takes
//! whole units of one chunk, and the units that are too few for another such block go unused.

const HEADER_BYTES: u64 = 16;
const UNITS_PER_CHUNK: u64 = 24;
const LARGEST_CHUNK: u64 = 1_279_008;
/// For each level, the bytes that a unit holds and those that its chunk takes.
const LEVELS: [(u64, u64); 3] = [(80, 2_220), (2_220, 53_292), (53_292, LARGEST_CHUNK)];

pub fn charge(size: u64) -> u64 {
    let bytes = size + HEADER_BYTES;
    let share =
        |(unit, chunk): (u64, u64)| chunk.checked_div(UNITS_PER_CHUNK / bytes.div_ceil(unit));
    LEVELS.into_iter().find_map(share).unwrap_or(bytes.next_multiple_of(LARGEST_CHUNK))
}

#[cfg(test)]
mod tests {
    /// Sizes, each with the blocks that an H200 with driver 580 gave from 8 MiB.
    #[rustfmt::skip]
    const MEASURED: [(u64, u64); 32] = [
        (8, 90_670), (64, 90_670), (65, 45_335), (144, 45_335), (145, 30_223), (256, 22_667),
        (304, 22_667), (305, 15_112), (400, 15_111), (512, 11_334), (700, 7_556), (900, 7_555),
        (1_000, 3_778), (2_048, 3_777), (2_500, 1_888), (4_096, 1_888), (5_000, 1_259),
        (8_192, 944), (12_000, 629), (16_384, 472), (24_000, 314), (32_768, 157), (50_000, 157),
        (65_536, 78), (131_072, 52), (262_144, 26), (524_288, 13), (700_000, 6), (2 << 20, 3),
        (3 << 20, 2), (7_674_032, 1), (7_674_033, 0),
    ];

    #[test]
    fn the_heap_gives_a_gpus_blocks_and_at_most_a_hundredth_more() {
        for (size, on_gpu) in MEASURED {
            let here = (8 << 20) / super::charge(size);
            assert!(
                (on_gpu..=on_gpu + on_gpu / 100).contains(&here),
                "{size}: {here}, not {on_gpu}"
            );
        }
    }
}
