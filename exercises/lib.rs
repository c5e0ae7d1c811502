//! The solutions as one crate. Clippy reads it, and its PTX gives the grader its expected values.
// Each task says what its kernel may assume of the launch.
#![allow(clippy::missing_safety_doc, improper_ctypes_definitions)]

#[path = "41_ballot/solution.rs"]
pub mod ballot;
#[path = "19_bank_padding/solution.rs"]
pub mod bank_padding;
#[path = "14_barrier/solution.rs"]
pub mod barrier;
#[path = "45_blur/solution.rs"]
pub mod blur;
#[path = "09_broadcast/solution.rs"]
pub mod broadcast;
#[path = "18_coalesced_transpose/solution.rs"]
pub mod coalesced_transpose;
#[path = "07_column_major/solution.rs"]
pub mod column_major;
#[path = "39_divergence/solution.rs"]
pub mod divergence;
#[path = "36_dynamic_shared/solution.rs"]
pub mod dynamic_shared;
#[path = "29_empty_input/solution.rs"]
pub mod empty_input;
#[path = "01_first_index/solution.rs"]
pub mod first_index;
#[path = "31_grid_2d/solution.rs"]
pub mod grid_2d;
#[path = "32_grid_3d/solution.rs"]
pub mod grid_3d;
#[path = "11_grid_stride/solution.rs"]
pub mod grid_stride;
#[path = "02_guard/solution.rs"]
pub mod guard;
#[path = "15_halo/solution.rs"]
pub mod halo;
#[path = "20_histogram/solution.rs"]
pub mod histogram;
#[path = "04_many_blocks/solution.rs"]
pub mod many_blocks;
#[path = "06_non_square_blocks/solution.rs"]
pub mod non_square_blocks;
#[path = "38_occupancy/solution.rs"]
pub mod occupancy;
#[path = "34_one_wave/solution.rs"]
pub mod one_wave;
#[path = "42_partial_warp/solution.rs"]
pub mod partial_warp;
#[path = "08_pitch/solution.rs"]
pub mod pitch;
#[path = "16_reduction/solution.rs"]
pub mod reduction;
#[path = "37_register_budget/solution.rs"]
pub mod register_budget;
#[path = "24_repair_barrier/solution.rs"]
pub mod repair_barrier;
#[path = "27_repair_coalescing/solution.rs"]
pub mod repair_coalescing;
#[path = "23_repair_differences/solution.rs"]
pub mod repair_differences;
#[path = "25_repair_maximum/solution.rs"]
pub mod repair_maximum;
#[path = "26_repair_reverse/solution.rs"]
pub mod repair_reverse;
#[path = "28_round_up/solution.rs"]
pub mod round_up;
#[path = "44_row_softmax/solution.rs"]
pub mod row_softmax;
#[path = "17_scan/solution.rs"]
pub mod scan;
#[path = "35_several_passes/solution.rs"]
pub mod several_passes;
#[path = "21_shared_histogram/solution.rs"]
pub mod shared_histogram;
#[path = "13_shared_memory/solution.rs"]
pub mod shared_memory;
#[path = "40_shuffle_sum/solution.rs"]
pub mod shuffle_sum;
#[path = "33_tall_matrix/solution.rs"]
pub mod tall_matrix;
#[path = "10_three_dimensions/solution.rs"]
pub mod three_dimensions;
#[path = "22_tiled_product/solution.rs"]
pub mod tiled_product;
#[path = "05_two_dimensions/solution.rs"]
pub mod two_dimensions;
#[path = "03_two_inputs/solution.rs"]
pub mod two_inputs;
#[path = "43_warp_scan/solution.rs"]
pub mod warp_scan;
#[path = "30_whole_warps/solution.rs"]
pub mod whole_warps;
#[path = "12_wide_indices/solution.rs"]
pub mod wide_indices;

include!("launch_kernel.rs");

launch_kernel!(round_up_launch = round_up::launch(n));
launch_kernel!(empty_input_launch = empty_input::launch(n));
launch_kernel!(whole_warps_launch = whole_warps::launch(width, height));
launch_kernel!(grid_2d_launch = grid_2d::launch(width, height));
launch_kernel!(grid_3d_launch = grid_3d::launch(width, height, depth));
launch_kernel!(tall_matrix_launch = tall_matrix::launch(width, height, max_grid_y));
launch_kernel!(one_wave_launch = one_wave::launch(sms, threads_per_sm));
launch_kernel!(several_passes_launch = several_passes::launch(width, height));
launch_kernel!(dynamic_shared_launch = dynamic_shared::launch(width, height));
launch_kernel!(
    register_budget_launch =
        register_budget::launch(n, registers, registers_per_sm, max_threads_per_block)
);
launch_kernel!(
    occupancy_launch = occupancy::launch(
        n,
        entries,
        registers,
        threads_per_sm,
        blocks_per_sm,
        registers_per_sm,
        shared_per_sm
    )
);
launch_kernel!(divergence_launch = divergence::launch(width));
launch_kernel!(shuffle_sum_launch = shuffle_sum::launch(n));
launch_kernel!(ballot_launch = ballot::launch(n));
launch_kernel!(partial_warp_launch = partial_warp::launch(width, height));
launch_kernel!(warp_scan_launch = warp_scan::launch(height));
launch_kernel!(row_softmax_launch = row_softmax::launch(height));
launch_kernel!(blur_launch = blur::launch(width, height));
