//! Pitfalls in which threads and elements do not match up.

use super::experiment::Experiment;
use super::{Harm, Pitfall};
use warplab_grid::{Dim3, Extent};

pub const PITFALLS: &[Pitfall] = &[
    Pitfall {
        name: "missing-guard",
        title: "The last block runs past the end",
        harm: Harm::Correctness,
        why: "Blocks come whole, so a grid has more threads than the data has elements. With no guard \
              the spare ones read and write whatever lies next in memory. Every result is right, and a \
              GPU says nothing unless they reach a page that is not mapped.",
        fix: "Pass the length, and let a thread work only if its index is below it.",
        // 896 floats are a multiple of 512 bytes, so a GPU puts the next buffer right behind them.
        experiment: |setting| {
            Experiment::doubling(
                setting.pick("double_unguarded", "double"),
                setting.length(896),
                setting.threads(256),
            )
        },
    },
    Pitfall {
        name: "grid-rounded-down",
        title: "The last elements get no thread",
        harm: Harm::Correctness,
        why: "Integer division rounds down, which drops the partial block at the end. It passes every \
              test whose size is a multiple of the block.",
        fix: "Round up, and keep the guard for the spare threads.",
        experiment: |setting| {
            let (n, block) = (setting.length(1000), setting.threads(256));
            Experiment::doubling("double", n, block)
                .grid(Dim3::line(setting.pick(n / block, n.div_ceil(block))))
                .host_code(setting.pick("let grid = n / block;", "let grid = n.div_ceil(block);"))
        },
    },
    Pitfall {
        name: "swapped-axes",
        title: "The grid is given as (rows, columns)",
        harm: Harm::Correctness,
        why: "A matrix is described rows first, but a launch x first, and x runs along a row. Swapped, \
              the grid is too narrow and too tall; the guard hides the second, and a square matrix both.",
        fix: "Give the width first, in the grid as in the block.",
        experiment: |setting| {
            let ((width, height), block) = (setting.matrix(512, 64), setting.flat_block(16, 16));
            let (across, down) = (width.div_ceil(block.x), height.div_ceil(block.y));
            row_numbers("add_row_number", (width, height), block)
                .grid(setting.pick(Dim3::new(down, across, 1), Dim3::new(across, down, 1)))
                .host_code(setting.pick(
                    "let grid = (height.div_ceil(16), width.div_ceil(16));",
                    "let grid = (width.div_ceil(16), height.div_ceil(16));",
                ))
        },
    },
    Pitfall {
        name: "wrong-axis",
        title: "The row is scaled by the block's width",
        harm: Harm::Correctness,
        why: "The line for the row was copied from the line for the column, and one x stayed. With a \
              square block nothing shows. With 32 x 8, each block skips 24 rows.",
        fix: "Use one axis throughout: block_idx_y * block_dim_y + thread_idx_y.",
        experiment: |setting| {
            row_numbers(
                setting.pick("add_row_number_wrong_axis", "add_row_number"),
                setting.matrix(64, 64),
                setting.flat_block(32, 8),
            )
        },
    },
    Pitfall {
        name: "wrong-layout",
        title: "A row-major matrix is indexed as column-major",
        harm: Harm::Correctness,
        why: "Both formulas reach every element exactly once, so no check on memory can object. But each \
              thread works on another element than it thinks. Only a result that depends on the \
              position, held against a reference, shows it.",
        fix: "Row-major is row * width + column. Column-major is column * height + row.",
        experiment: |setting| {
            let kernel = setting.pick("add_row_number_column_major", "add_row_number");
            row_numbers(kernel, setting.matrix(40, 25), setting.flat_block(16, 16))
        },
    },
    Pitfall {
        name: "index-overflow",
        title: "An offset is computed in 32 bits",
        harm: Harm::Correctness,
        why: "Thread indices are u32, and a kernel's arithmetic wraps in silence. Here each thread works \
              out where its row starts, with rows 2^28 elements apart: from row 16 on it is back at the \
              top. index_1d() itself wraps the same way at 2^32 threads.",
        fix: "Widen before the multiplication. A cast after it comes too late.",
        experiment: |setting| {
            const STRIDE: u32 = 1 << 28;
            let start = |_: &[f32], row: usize| (row as u64 * u64::from(STRIDE)) as f32;
            Experiment::new(
                setting.pick("row_starts_in_u32", "row_starts"),
                Extent::line(24),
                Dim3::line(24),
                start,
            )
            .scalars(&[STRIDE])
        },
    },
    Pitfall {
        name: "println-overrun",
        title: "Finding an overrun with println!",
        harm: Harm::Correctness,
        why: "A kernel can print, which works on any GPU. Print only under the condition that should be \
              impossible: a million threads flood the driver's buffer, and their lines come in any \
              order. Here the one line shows that the guard lets element n through.",
        fix: "The last element is n - 1, so the guard is i < n. Then take the println! out: it costs registers.",
        experiment: |setting| {
            Experiment::doubling(
                setting.pick("double_off_by_one", "double"),
                setting.length(896),
                setting.threads(256),
            )
        },
    },
];

fn row_numbers(kernel: &'static str, (width, height): (u32, u32), block: Dim3) -> Experiment {
    let size = Extent::new(width.into(), height.into(), 1);
    Experiment::new(kernel, size, block, move |input, i| input[i] + (i / width as usize) as f32)
        .scalars(&[width, height])
}
