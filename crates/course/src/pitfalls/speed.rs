//! Pitfalls that give the right answer slowly.

use super::experiment::Experiment;
use super::{Harm, Measure, Pitfall, Setting};
use warplab_grid::samples::small_whole_number;
use warplab_grid::{Dim3, Extent};

/// Turns of a kernel's inner loop: enough that arithmetic, not memory, takes the time.
const ROUNDS: u32 = 256;

pub const PITFALLS: &[Pitfall] = &[
    Pitfall {
        name: "divergence",
        title: "The lanes of a warp take different branches",
        harm: Harm::Speed(Measure::ActiveLanes),
        why: "A warp runs one instruction at a time for its 32 lanes. When they disagree it runs both \
              sides, each with some lanes switched off.",
        fix: "Arrange the work so that a whole warp takes the same side. Different warps differ for free.",
        experiment: divergence,
    },
    Pitfall {
        name: "partial-warp",
        title: "The block is no multiple of 32",
        harm: Harm::Speed(Measure::ActiveLanes),
        why: "A block is cut into warps of 32. A block of 40 is two warps, and the second has 24 idle \
              lanes through every instruction.",
        fix: "Make the block a multiple of 32.",
        experiment: |setting| {
            let n = setting.length(setting.scaled(10_240, 1 << 22));
            let block = Dim3::line(setting.threads(setting.pick(40, 128)));
            Experiment::new("long_sum", line(n), block, |input, i| climb(input[i]))
                .scalars(&[n, ROUNDS])
                .host_code(setting.pick("let block = 40;", "let block = 128;"))
        },
    },
    Pitfall {
        name: "tiny-blocks",
        title: "Blocks of 32 hit the limit on blocks per SM",
        harm: Harm::Speed(Measure::Occupancy),
        why: "An SM holds only 16 to 32 blocks, however small. With one warp in each, half its room for \
              warps or more stays empty, and there are eight times as many blocks to start.",
        fix: "Use 128 to 512 threads a block.",
        experiment: |setting| {
            let n = setting.length(setting.scaled(1 << 16, 1 << 25));
            Experiment::doubling("double", n, setting.threads(setting.pick(32, 256)))
                .host_code(setting.pick("let block = 32;", "let block = 256;"))
        },
    },
    Pitfall {
        name: "strided-access",
        title: "Neighbouring threads are a row apart",
        harm: Harm::Speed(Measure::SectorsPerRequest),
        why: "Global memory moves in sectors of 32 bytes. A warp on 32 neighbouring floats needs 4 of \
              them. Going down a column it needs 32, and uses an eighth of each.",
        fix: "Let x, along which a warp lies, follow the axis that is contiguous in memory.",
        experiment: |setting| {
            let (width, height) =
                setting.matrix(setting.scaled(256, 8192), setting.scaled(128, 4096));
            let block = setting.flat_block(32, 8);
            let kernel = setting.pick("double_down_columns", "double_along_rows");
            let size = Extent::new(width.into(), height.into(), 1);
            Experiment::new(kernel, size, block, |input, i| input[i] * 2.0)
                .grid(setting.pick(
                    Dim3::new(height.div_ceil(block.x), width.div_ceil(block.y), 1),
                    Dim3::new(width.div_ceil(block.x), height.div_ceil(block.y), 1),
                ))
                .scalars(&[width, height])
        },
    },
    Pitfall {
        name: "bank-conflicts",
        title: "A column of a shared tile lies in one bank",
        harm: Harm::Speed(Measure::BankConflicts),
        why: "Shared memory has 32 banks, each serving one word at a time, and word w is in bank w % 32. \
              In a tile 32 wide a whole column shares a bank, so a warp reads it in 32 turns.",
        fix: "Make the tile 33 wide. The spare word shifts each row by one bank.",
        experiment: |setting| {
            let n = setting.scaled(1 << 15, 1 << 25);
            let turned =
                |input: &[f32], i: usize| input[i / 1024 * 1024 + i % 32 * 32 + i / 32 % 32];
            Experiment::new(
                setting.pick("turn_tiles", "turn_padded_tiles"),
                line(n),
                Dim3::new(32, 8, 1),
                turned,
            )
            .grid(Dim3::line(n / 1024))
        },
    },
    Pitfall {
        name: "shared-starvation",
        title: "A large shared array crowds out other blocks",
        harm: Harm::Speed(Measure::Occupancy),
        why: "A block holds its whole shared array whether it uses it or not. At 40 KB, an SM with 100 KB \
              fits 2 blocks and one with 228 KB fits 5: too few warps to work while others wait for memory.",
        fix: "Size the array for the block, or take dynamic shared memory and size it at the launch.",
        experiment: |setting| {
            let kernel = setting.pick("reverse_in_huge_tile", "reverse_in_fitted_tile");
            Experiment::new(
                kernel,
                line(setting.scaled(1 << 16, 1 << 25)),
                Dim3::line(128),
                |input, i| input[i ^ 127],
            )
        },
    },
    Pitfall {
        name: "register-pressure",
        title: "A rare path costs every thread its registers",
        harm: Harm::Speed(Measure::Occupancy),
        why: "Every thread gets the registers of the kernel's hungriest path, and an SM has 65,536. Here \
              one element in 100,000 needs that path, and all the others run at its occupancy.",
        fix: "A launch bound caps the registers, and the rare path spills to memory. Measure it: where the \
              hungry path is the common one, spills cost more than occupancy gains.",
        experiment: register_pressure,
    },
    Pitfall {
        name: "too-few-blocks",
        title: "Most SMs get no block",
        harm: Harm::Speed(Measure::SmsWithWork),
        why: "A block runs on one SM. A grid-stride loop is right with any grid, so nothing warns that 4 \
              blocks leave all but 4 SMs idle.",
        fix: "Launch at least as many blocks as the GPU holds at once.",
        experiment: |setting| {
            let (n, block) =
                (setting.length(setting.scaled(1 << 18, 1 << 24)), setting.threads(256));
            Experiment::doubling("double_grid_stride", n, block)
                .grid(Dim3::line(setting.pick(4, setting.resident_threads / block)))
                .host_code(setting.pick("let grid = 4;", "let grid = sms * blocks_per_sm;"))
        },
    },
    Pitfall {
        name: "too-many-threads",
        title: "A block is launched for every element",
        harm: Harm::Speed(Measure::WarpInstructions),
        why: "The grid counts blocks, not threads. Given n, it starts 256 threads for each element. The \
              guard keeps the result right, but every spare warp must still be started to find that out.",
        fix: "Divide by the block size, rounding up.",
        experiment: |setting| {
            let (n, block) = (setting.length(setting.scaled(1000, 1 << 20)), setting.threads(256));
            Experiment::doubling("double", n, block)
                .grid(Dim3::line(setting.pick(n, n.div_ceil(block))))
                .host_code(setting.pick("let grid = n;", "let grid = n.div_ceil(block);"))
        },
    },
];

fn line(n: u32) -> Extent {
    Extent::line(n.into())
}

fn climb(value: f32) -> f32 {
    (0..ROUNDS).fold(value, |value, _| value + 0.1)
}

fn divergence(setting: Setting) -> Experiment {
    let (kernel, group) = setting.pick(("branch_by_thread", 1), ("branch_by_warp", 32));
    let expected = move |input: &[f32], i: usize| match i / group % 2 {
        0 => climb(input[i]),
        _ => (0..ROUNDS).fold(input[i], |value, _| value * 1.01),
    };
    Experiment::new(kernel, line(setting.scaled(8192, 1 << 22)), Dim3::line(256), expected)
        .scalars(&[ROUNDS])
}

fn register_pressure(setting: Setting) -> Experiment {
    const STIRS: u32 = 3;
    let expected = |input: &[f32], i: usize| {
        if input[i] >= 0.0 {
            return input[i] * 2.0;
        }
        let (mut state, mut carry) = ([input[i].to_bits(); 64], 1u32);
        for word in (0..64).cycle().take(64 * STIRS as usize) {
            carry = carry.wrapping_mul(state[word]) ^ 0x9e37_79b9;
            state[word] = carry;
        }
        (carry >> 8) as f32
    };
    let rarely_negative = |operand, index| match index % 100_000 {
        7 => -0.3,
        _ => small_whole_number(operand, index),
    };
    let n = setting.scaled(1 << 16, 1 << 25);
    Experiment::new(
        setting.pick("rare_path", "rare_path_bounded"),
        line(n),
        Dim3::line(256),
        expected,
    )
    .input(n, rarely_negative)
    .scalars(&[STIRS])
}
