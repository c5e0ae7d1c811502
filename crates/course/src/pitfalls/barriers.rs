//! Pitfalls of shared memory and barriers.

use super::experiment::Experiment;
use super::{Harm, Pitfall};
use warplab_grid::samples::small_whole_number;
use warplab_grid::{Dim3, Extent};

pub const PITFALLS: &[Pitfall] = &[
    Pitfall {
        name: "missing-barrier",
        title: "Shared memory is read before it is written",
        harm: Harm::Correctness,
        why: "The warps of a block run in any order, so a thread may read its partner's slot before the \
              partner has filled it. It often comes out right, until the GPU or its load changes.",
        fix: "Put sync_threads() between writing shared memory and reading what others wrote.",
        experiment: |setting| {
            one_block(setting.pick("reverse_without_barrier", "reverse"), |input, t| input[63 - t])
        },
    },
    Pitfall {
        name: "barrier-in-branch",
        title: "Only some threads reach the barrier",
        harm: Harm::Correctness,
        why: "The barrier sits inside the guard, so the threads past the end skip it, and go on to read \
              shared memory. That is undefined. It may hang, but more often it does not, and the \
              numbers are wrong only sometimes.",
        fix: "Guard the access, not the barrier: every thread of the block must reach the same one.",
        experiment: |setting| {
            one_block(setting.pick("repeat_barrier_in_branch", "repeat"), |input, t| {
                input[t % input.len()]
            })
            .input(10, small_whole_number)
            .scalars(&[10])
        },
    },
    Pitfall {
        name: "barrier-in-loop",
        title: "Threads go round a barrier different numbers of times",
        harm: Harm::Correctness,
        why: "The loop's condition depends on the thread, so it is a branch like any other. With 160 \
              elements and 64 threads, the first warp goes round three times and the second twice, and \
              the last round reads stale slots. compute-sanitizer does not report the barrier.",
        fix: "Loop on something that the whole block agrees on, and guard the access inside.",
        experiment: |setting| {
            let mirrored_sum =
                |input: &[f32], t: usize| input.iter().skip(63 - t).step_by(64).sum();
            one_block(setting.pick("fold_uneven_loop", "fold"), mirrored_sum)
                .input(160, small_whole_number)
                .scalars(&[160])
        },
    },
    Pitfall {
        name: "uninitialized-shared",
        title: "A slot of shared memory is never written",
        harm: Harm::Correctness,
        why: "Shared memory starts with whatever the last block left there. On a quiet GPU that is often \
              zero, so the sum of the partial last block looks right in a test and goes wrong in use.",
        fix: "Have the threads past the end write the neutral value: 0 for a sum.",
        experiment: |setting| {
            let block_sum =
                |input: &[f32], block: usize| input.iter().skip(8 * block).take(8).sum();
            Experiment::new(
                setting.pick("block_sums_uninitialized", "block_sums"),
                Extent::line(2),
                Dim3::line(8),
                block_sum,
            )
            .grid(Dim3::line(2))
            .input(15, |_, index| index as f32)
            .scalars(&[15])
        },
    },
];

fn one_block(kernel: &'static str, expected: fn(&[f32], usize) -> f32) -> Experiment {
    Experiment::new(kernel, Extent::line(64), Dim3::line(64), expected)
}
