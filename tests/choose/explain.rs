use crate::support::{Finish, assert_mentions, warplab};
use serde_json::{Value, json};

fn explain(words: &str) -> Value {
    warplab(&format!("explain {words}")).json(0)
}

fn shown(words: &str) -> String {
    warplab(&format!("explain {words}")).finish().exits(0).stdout
}

#[track_caller]
fn refusal(words: &str, code: &str) -> String {
    warplab(&format!("explain {words}")).fails_with(code)
}

#[track_caller]
fn assert_has(report: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&report[key], value, "{key}");
    }
}

#[test]
fn the_grid_rounds_up_and_rounding_down_is_refused() {
    let report = explain("--size 160x20 --block 32x32");
    assert_eq!(report["launch"]["grid"], json!([5, 1, 1]));
    assert_has(
        &report,
        json!({"total_threads": 5120, "idle_threads": 1920, "warps_per_block": 32}),
    );
    assert_mentions(&shown("--size 160x20 --block 32x32"), &["if x < 160 && y < 20"]);
    assert_mentions(
        &refusal("--size 160x20 --block 32x32 --grid 5x0", "illegal-launch"),
        &["y is 0", "rounds down", "Grid 5x1 with"],
    );
    assert_mentions(
        &refusal("--size 1000 --block 256 --grid 0", "illegal-launch"),
        &["Grid 4 with block 256 works"],
    );
}

#[test]
fn a_thread_and_its_element_find_each_other() {
    let expected = json!({
        "block_idx": [2, 1, 0], "thread_idx": [5, 3, 0], "global": [37, 11, 0],
        "offset": 1445, "warp": 1, "lane": 21, "in_bounds": true,
    });
    for question in ["--element 37,11", "--block-idx 2,1 --thread-idx 5,3"] {
        assert_has(
            &explain(&format!("--size 100x70 --block 16x8 --pitch 128 {question}")),
            expected.clone(),
        );
    }
    let text = shown("--size 100x70 --block 16x8 --layout column --block-idx 2,1 --thread-idx 5,3");
    assert_mentions(
        &text,
        &["= 2 * 16 + 5 = 37", "x * height + y", "= 37 * 70 + 11 = 2,601", "do not coalesce"],
    );
}

#[test]
fn one_row_of_a_column_major_matrix_keeps_its_pitch() {
    let report = explain("--size 100x1 --block 16x16 --layout column --pitch 4 --element 5");
    assert_has(&report, json!({"offset": 20}));
    assert_mentions(&refusal("--size 100 --pitch 128", "bad-input"), &["a vector has none"]);
}

#[test]
fn an_idle_thread_is_told_where_it_would_land() {
    for (pitch, place) in [(7, "another thread's element"), (8, "the padding")] {
        let words = format!("--size 7x4 --block 4x4 --pitch {pitch} --element 7,1");
        assert_mentions(&shown(&words), &[place]);
    }
}

#[test]
fn a_small_grid_strides() {
    let report = explain("--size 1000 --block 40 --grid 3 --element 777");
    assert_has(
        &report,
        json!({"block_idx": [1, 0, 0], "thread_idx": [17, 0, 0], "pass": 6, "passes": 9, "offset": 777}),
    );
    assert_has(&report, json!({"warps_per_block": 2, "idle_lanes_per_block": 24}));
}

#[test]
fn a_grid_given_as_rows_and_columns_is_named() {
    assert_mentions(
        &shown("--size 512x64 --block 16x16 --grid 4x32"),
        &["only 64 of 512 columns", "x and y look swapped"],
    );
}

#[test]
fn indices_past_32_bits_are_exact_and_warned_of() {
    let words = "--size 2^33 --block 1024 --block-idx 4,194,304 --thread-idx 0";
    assert_has(
        &explain(words),
        json!({"global": [4_294_967_296_u64, 0, 0], "offset": 4_294_967_296_u64}),
    );
    assert_mentions(&shown(words), &["index_1d()", "block 4,194,304 it gives 0"]);
    assert_mentions(&shown("--size 2^32-128 --block 256 --grid 1024"), &["never end"]);
    let largest = "--size 2^64-1 --block 1024 --grid 2147483647x65535x65535 --element 2^64-2";
    assert_mentions(&shown(largest), &["9,444,444,733,164,249,676,800"]);
    warplab(&format!("explain {largest} --json")).finish().exits(0);
}

#[test]
fn what_is_illegal_or_absent_is_refused() {
    assert_mentions(
        &refusal("--size 99x99 --block 33x32", "illegal-launch"),
        &["1,056", "1,024", "Grid 4x4 with block 32x32 works"],
    );
    assert_mentions(&refusal("--size 9x9x99 --block 1x1x71", "illegal-launch"), &["z is 71", "64"]);
    assert_mentions(
        &refusal("--size 9x9 --block 16x16 --grid 1x65536", "illegal-launch"),
        &["65,536", "65,535"],
    );
    assert_mentions(
        &refusal("--size 100 --block 32 --thread-idx 32", "bad-input"),
        &["thread_idx x is 32", "0 to 31"],
    );
    assert_mentions(&refusal("--size 100 --block 32 --element 128", "bad-input"), &["0 to 99"]);
    assert_mentions(&refusal("--size 100 --block 1,024", "usage"), &["1024 or 1x24"]);
}

#[test]
fn no_elements_need_no_launch() {
    assert_has(&explain("--size 0 --block 256"), json!({"total_threads": 0, "idle_threads": 0}));
    assert_mentions(&shown("--size 0x5 --block 16x16 --grid 2x2"), &["1,024 - 0 = 1,024 idle"]);
}

#[test]
fn small_launches_are_drawn() {
    let line = "  thread     0  1  2  3\n  block 0 |  0  1  2  3\n  block 1 |  4  5 @6  7\n  block 2 |  8  9  .  .\n";
    assert_mentions(&shown("--size 10 --block 4 --element 6"), &[line]);
    let plane = "  +-----+-----+\n  | 0 1 | 2 . |\n  | 3 4 | 5 . |\n  +-----+-----+\n  | 6 7 | 8 . |\n  | . . | . . |\n  +-----+-----+\n";
    assert_mentions(&shown("--size 3x3 --block 2x2"), &[plane]);
}
