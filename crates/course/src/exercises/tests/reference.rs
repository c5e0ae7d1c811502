//! What each task asks for, as plain loops over whole arrays that know nothing of threads.

use crate::exercises::Case;

pub fn numbers(case: &Case, contents: &[Vec<u8>]) -> Vec<Vec<f64>> {
    let buffers = case.arrays().map(|array| array.element).zip(contents);
    let read = |(element, bytes): (warplab_arrays::ElementType, &Vec<u8>)| {
        bytes.chunks(element.size()).map(|bytes| element.format(bytes).parse().unwrap()).collect()
    };
    buffers.map(read).collect()
}

/// The last buffer after the launch.
pub fn result(name: &str, case: &Case, contents: &[Vec<u8>]) -> Vec<f64> {
    let buffers = numbers(case, contents);
    let (a, b) = (&buffers[0][..], &buffers[1.min(buffers.len() - 1)][..]);
    let value = |key: &str| case.values[key].to_string().parse::<f64>().unwrap();
    let size = |key: &str| value(key) as usize;
    let block = case.launch.block.x as usize;
    let each =
        |f: &dyn Fn(usize, f64) -> f64| a.iter().enumerate().map(|(i, &v)| f(i, v)).collect();
    let by_block = |f: &dyn Fn(&[f64]) -> Vec<f64>| a.chunks(block).flat_map(f).collect();
    let by_row = |f: &dyn Fn(&[f64]) -> Vec<f64>| a.chunks(size("width")).flat_map(f).collect();
    let before = |i: usize| i.checked_sub(1).map_or(0.0, |i| a[i]);
    match name {
        "first_index" => each(&|i, _| (i * i) as f64),
        "guard" => each(&|_, v| v + 10.0),
        "two_inputs" => each(&|i, v| value("factor") * v + b[i]),
        "many_blocks" => each(&|_, v| v * v),
        "two_dimensions" => each(&|i, v| v + (i / size("width")) as f64),
        "non_square_blocks" => each(&|_, v| 1000.0 - v),
        "column_major" => {
            let b = transposed(b, size("height"));
            each(&|i, v| v - b[i])
        }
        "pitch" => each(&|i, v| if i % size("pitch") < size("width") { 2.0 * v } else { v }),
        "broadcast" => b.iter().flat_map(|price| a.iter().map(move |v| v * price)).collect(),
        "three_dimensions" => {
            a.rchunks(size("width") * size("height")).flatten().copied().collect()
        }
        "grid_stride" => each(&|_, v| 3.0 * v),
        "wide_indices" => each(&|i, _| value("first_block") * block as f64 + i as f64),
        "shared_memory" => {
            by_block(&|v| v.iter().zip(v.iter().rev()).map(|(x, y)| x - y).collect())
        }
        "barrier" => {
            by_block(&|v| (0..block).map(|t| v.iter().cycle().skip(t).take(4).sum()).collect())
        }
        "halo" => each(&|i, v| before(i) + 2.0 * v + 4.0 * a.get(i + 1).unwrap_or(&0.0)),
        "reduction" => by_block(&|v| vec![v.iter().sum()]),
        "scan" => by_block(&|v| (1..=v.len()).map(|end| v[..end].iter().sum()).collect()),
        "coalesced_transpose" | "bank_padding" => transposed(a, size("width")),
        "histogram" | "shared_histogram" => {
            (0..16).map(|bin| a.iter().filter(|&&v| v == f64::from(bin)).count() as f64).collect()
        }
        "tiled_product" => product(a, &transposed(b, size("width")), size("inner")),
        "repair_differences" => each(&|i, v| v - before(i)),
        "repair_barrier" => by_block(&|v| v.iter().map(|x| x - v[0]).collect()),
        "repair_maximum" => by_block(&|v| vec![v.iter().copied().fold(f64::MIN, f64::max)]),
        "repair_reverse" => a.iter().rev().copied().collect(),
        "repair_coalescing" => each(&|i, v| v + b[i % b.len()]),
        "round_up" => each(&|_, v| v + 1.0),
        "empty_input" => each(&|_, v| v / 2.0),
        "whole_warps" => by_row(&|row| row.iter().map(|v| v - row[0]).collect()),
        "grid_2d" => by_row(&|row| row.iter().rev().copied().collect()),
        "grid_3d" => each(&|i, v| v + (i / (size("width") * size("height"))) as f64),
        "tall_matrix" => each(&|i, v| v + (i / size("width")) as f64),
        "one_wave" => each(&|_, v| v - 1.0),
        "several_passes" => {
            by_row(&|row| (0..size("passes")).fold(row.to_vec(), |it, _| gained(&it)))
        }
        "dynamic_shared" => by_row(&|row| [&row[size("shift")..], &row[..size("shift")]].concat()),
        "register_budget" => each(&|_, v| v * v + 2.0 * v),
        "occupancy" => each(&|_, key| b[key as usize % b.len()]),
        "divergence" => each(&|i, v| {
            (0..size("rounds")).fold(v, |v, round| match i < size("width") {
                true => (v * v + 1.0) % 1009.0,
                false => (v / 2.0).floor() + round as f64,
            })
        }),
        "shuffle_sum" => a.chunks(32).map(|warp| warp.iter().sum()).collect(),
        "ballot" => {
            let shift_in = |word: f64, &v: &f64| 2.0 * word + f64::from(v > value("limit"));
            a.chunks(32).map(|warp| warp.iter().rfold(0.0, shift_in)).collect()
        }
        "partial_warp" => by_row(&|row| vec![row.iter().copied().fold(f64::MIN, f64::max)]),
        "warp_scan" => by_row(&|v| (1..=v.len()).map(|end| v[..end].iter().sum()).collect()),
        "row_softmax" => by_row(&|row| {
            row.iter()
                .map(|v| 1.0 / row.iter().map(|other| (other - v).exp()).sum::<f64>())
                .collect()
        }),
        "blur" => each(&|i, _| mean_around(a, size("width"), i).floor()),
        _ => panic!("write a reference for the exercise {name}"),
    }
}

/// Each element but the first, with its left neighbour added.
fn gained(row: &[f64]) -> Vec<f64> {
    std::iter::once(row[0]).chain(row.windows(2).map(|pair| pair[0] + pair[1])).collect()
}

/// Of the pixels that are at most one step from `centre` on both axes.
fn mean_around(image: &[f64], width: usize, centre: usize) -> f64 {
    let steps =
        |i: usize| (i % width).abs_diff(centre % width).max((i / width).abs_diff(centre / width));
    let near: Vec<f64> = (0..image.len()).filter(|&i| steps(i) <= 1).map(|i| image[i]).collect();
    near.iter().sum::<f64>() / near.len() as f64
}

fn transposed(matrix: &[f64], width: usize) -> Vec<f64> {
    (0..width).flat_map(|column| matrix.chunks(width).map(move |row| row[column])).collect()
}

fn product(rows: &[f64], columns: &[f64], inner: usize) -> Vec<f64> {
    let dot = |row: &[f64], column: &[f64]| row.iter().zip(column).map(|(x, y)| x * y).sum();
    rows.chunks(inner).flat_map(|row| columns.chunks(inner).map(move |c| dot(row, c))).collect()
}
