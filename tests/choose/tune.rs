use crate::support::{Finish, assert_mentions, warplab};
use serde_json::{Value, json};

/// The built-in PTX, given as a user would give their own.
const OWN: &str = "kernels-gpu/ptx/kernels.ptx";

fn column(report: &Value, pointer: &str) -> Value {
    report["trials"]
        .as_array()
        .unwrap()
        .iter()
        .map(|trial| trial.pointer(pointer).unwrap().clone())
        .collect()
}

fn tune_scale(rest: &str) -> String {
    format!("tune {OWN} scale_simple --arg f32:1000=iota --arg f32=3 --arg u64=1000 {rest}")
}

/// Its sums are for each block, so another block gives another result.
fn tune_block_sums(rest: &str) -> String {
    format!(
        "tune {OWN} reduce_sequential --arg f32:256=iota --arg f32:8=uninit --arg u64=256 --size 256 --block 128 --shared-per-thread 4 --try 64 {rest}"
    )
}

#[test]
fn the_simulator_counts_and_names_no_fastest() {
    let words = "tune scale --variant simple --n 1000 --try 32 40 256 32";
    let report = warplab(words).json(0);
    assert_eq!(column(&report, "/launch/grid/0"), json!([32, 25, 4]));
    assert_eq!(column(&report, "/idle_lanes_per_block"), json!([0, 24, 0]));
    assert_eq!(column(&report, "/occupancy"), json!([0.5, 1.0, 1.0]));
    assert_eq!(column(&report, "/counters/global_load_requests"), json!([32, 50, 32]));
    assert_eq!(column(&report, "/standing"), json!([null, null, null]));
    assert_mentions(&warplab(words).finish().exits(0).stdout, &["names no fastest"]);
}

#[test]
fn every_built_in_is_right_at_every_usual_shape() {
    for (words, shapes) in [
        ("add --n 999", 10),
        ("matrix-add --size 45x19", 12),
        ("volume --size 13x7x5", 9),
        ("transpose_tiled --size 45x19", 12),
        ("transpose_tuned --size 45x19", 1),
    ] {
        let report = warplab(&format!("tune {words}")).json(0);
        assert_eq!(column(&report, "/verified"), json!(vec![true; shapes]), "{words}");
    }
}

#[test]
fn a_shape_that_cannot_launch_is_skipped_with_the_reason() {
    let report = warplab(&tune_scale("--grid 4 --block 256 --registers 162 --try 384 512")).json(0);
    assert_eq!(column(&report, "/launch/grid/0"), json!([4, 3]));
    assert_mentions(report["skipped"][0]["reason"].as_str().unwrap(), &["block 512", "384"]);
}

#[test]
fn a_result_that_depends_on_the_block_is_wrong() {
    let report = warplab(&tune_block_sums("")).json(1);
    assert_eq!(column(&report, "/verified"), json!([true, false]));
    assert_mentions(
        report["trials"][1]["difference"].as_str().unwrap(),
        &["arg 1", "2016.0", "8128.0"],
    );
}

#[test]
fn a_fault_that_only_one_shape_has_is_shown() {
    let words = format!(
        "tune {OWN} scale_simple --arg f32:256=iota --arg f32=3 --arg u64=999 --grid 2 --block 128 --try 96"
    );
    assert_mentions(&warplab(&words).finish().exits(1).stdout, &["FAULTY", "out-of-bounds"]);
}

#[test]
fn bad_usage_says_what_to_give() {
    assert_mentions(
        &warplab(&tune_scale("")).fails_with("usage"),
        &["--block, with --grid or --size"],
    );
    assert_mentions(&warplab("tune scal").fails_with("no-such-kernel"), &["scale, add"]);
    assert_mentions(&warplab("tune scale --variant fast").fails_with("usage"), &["grid-stride"]);
    assert_mentions(
        &warplab("tune add_simple --variant tuned").fails_with("usage"),
        &["add --variant tuned"],
    );
    assert_mentions(&warplab("tune scale --tolerance 1").fails_with("usage"), &["its own"]);
    assert_mentions(&warplab("tune scale --size 9x9").fails_with("usage"), &["--size N"]);
    assert_mentions(&warplab("tune scale --try 2048").fails_with("illegal-launch"), &["1,024"]);
    warplab("overhead").fails_with("no-gpu");
}

mod gpu {
    use super::*;

    #[test]
    #[ignore = "needs a GPU"]
    fn every_right_shape_is_timed_and_has_a_standing() {
        for words in [
            "tune scale --n 2^22".into(),
            "tune transpose --size 1000x777".into(),
            tune_scale("--grid 4 --block 256"),
        ] {
            let report = warplab(&format!("{words} --device gpu")).json(0);
            let trials = report["trials"].as_array().unwrap();
            assert!(trials.iter().all(|trial| trial["gigabytes_per_second"].as_f64() > Some(0.0)));
            let count = |standing: &str| {
                trials.iter().filter(|trial| trial["standing"] == standing).count()
            };
            assert!(matches!((count("fastest"), count("tied")), (1, 0) | (0, 2..)), "{report}");
        }
    }

    #[test]
    #[ignore = "needs a GPU"]
    fn a_wrong_shape_is_not_timed() {
        let report = warplab(&tune_block_sums("--device gpu")).json(1);
        assert_eq!(column(&report, "/standing"), json!(["fastest", null]));
    }

    #[test]
    #[ignore = "needs a GPU"]
    fn overhead_verifies_and_times_each_way() {
        let report = warplab("overhead --device gpu --passes 100").json(0);
        assert_eq!([&report["many"]["launches"], &report["one"]["launches"]], [100, 1]);
        assert_eq!(
            [&report["graph"]["graph"], &report["many"]["graph"]],
            [&json!(true), &json!(null)]
        );
        assert!(
            ["many", "graph", "one"].iter().all(|way| report[way]["time"]["median_us"].is_f64())
        );
    }
}
