use crate::support::{Finish, assert_mentions, warplab};
use serde_json::{Value, json};

fn answer(report: Value) -> Value {
    json!([
        report["blocks_per_sm"],
        report["warps_per_sm"],
        report["occupancy"],
        report["limited_by"]
    ])
}

#[test]
fn the_limit_is_named() {
    for (words, expected) in [
        ("--arch sm_86 --block 224 --registers 92", json!([2, 14, 14.0 / 48.0, ["registers"]])),
        ("--arch 8.6 --block 16x16 --shared 40KB", json!([2, 16, 16.0 / 48.0, ["shared"]])),
        ("--arch 90 --block 32 --registers 16", json!([32, 32, 0.5, ["blocks"]])),
        ("--device sim:sm_75 --block 1024", json!([1, 32, 1.0, ["threads"]])),
    ] {
        assert_eq!(answer(warplab(&format!("occupancy {words}")).json(0)), expected, "{words}");
    }
    let ada = warplab("occupancy --block 1024 --arch").arg("RTX 4090").json(0);
    assert_eq!(answer(ada), json!([1, 32, 32.0 / 48.0, ["threads"]]));
}

#[test]
fn zero_blocks_is_an_answer_with_a_way_out() {
    let words = "occupancy --arch sm_90 --block 512 --registers 162";
    assert_eq!(answer(warplab(words).json(0)), json!([0, 0, 0.0, ["registers"]]));
    let text = warplab(words).finish().exits(0).stdout;
    assert_mentions(
        &text,
        &["largest block that fits has 384", "at most 128 registers", "<- yours"],
    );
}

#[test]
fn what_no_gpu_has_is_refused() {
    assert_mentions(&warplab("occupancy --arch sm_99").fails_with("usage"), &["sm_99", "sm_121"]);
    assert_mentions(
        &warplab("occupancy --arch sm_90 --block 33x32").fails_with("illegal-launch"),
        &["1,056", ". Block 32x32 works"],
    );
    assert_mentions(&warplab("occupancy --registers 0").fails_with("usage"), &["at least 1"]);
    assert_mentions(
        &warplab("occupancy --arch sm_90 --registers 256").fails_with("illegal-launch"),
        &["255"],
    );
    assert_mentions(
        &warplab("occupancy scale_fast").fails_with("no-such-kernel"),
        &["scale_tuned"],
    );
}

#[test]
fn a_kernel_brings_its_own_needs() {
    let report = warplab("occupancy transpose_padded --block 32x8 --shared 1KB").json(0);
    assert_eq!(report["shared_bytes"], 32 * 33 * 4 + 1024);
    assert_eq!(report["registers_assumed"], false);
    assert_eq!(report["driver_blocks_per_sm"], Value::Null);
    assert_eq!(warplab("occupancy scale_simple --arch sm_86").json(0)["blocks_per_sm"], 6);
}

mod gpu {
    use super::*;

    #[test]
    #[ignore = "needs a GPU"]
    fn the_driver_agrees() {
        for words in [
            "scale_tuned --block 32",
            "scale_grid_stride --block 700",
            "transpose_padded --block 32x2 --shared 10000",
            "transpose_tuned --block 64x8",
            "reduce_sequential --block 128 --shared 60KB",
        ] {
            let report = warplab(&format!("occupancy --device gpu {words}")).json(0);
            assert_eq!(report["driver_blocks_per_sm"], report["blocks_per_sm"], "{words}");
        }
    }
}
