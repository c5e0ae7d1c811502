//! Launches that must not start, and what they say instead.

use crate::support::{Finish, assert_mentions, warplab};

#[test]
fn an_illegal_launch_names_the_limit_and_the_fix() {
    for (words, phrases) in [
        ("matrix-add --block 33x32", &["1,056", "1,024", ". Block 32x32 works"][..]),
        ("matrix-add --block 33x32 --variant tuned", &["Block 32x32 works"]),
        ("volume --block 1x1x71", &["71", "64"]),
        ("scale --block 0", &["block"]),
        ("scale --grid 0", &["grid"]),
        ("scale --n 0 --block 2000", &["1,024"]),
        ("scale --variant simple --n 1000 --grid 3", &["768 threads", "--grid 4"]),
        ("scale --variant simple --n 1000 --grid 0", &["--grid 4"]),
        ("matrix-add --size 1e12x1", &["62,500,000,000", "2,147,483,647", "wider --block"]),
        ("matrix-add --block 8x8x2", &["2D block", "--block 8x8"]),
        ("transpose --block 16x16", &["64x8", "--variant padded"]),
        ("reduce --block 40", &["partial warp", "--block 64"]),
        ("reduce --block 1 --variant sequential", &["--block 2"]),
    ] {
        assert_mentions(&warplab(words).fails_with("illegal-launch"), phrases);
    }
}

#[test]
fn a_variant_refuses_a_size_that_it_cannot_index() {
    // The last fits in 32 bits, but its grid, rounded up, does not.
    for words in ["scale --n 4294967297", "add --n 2^33", "scale --n 4294967295 --block 1000"] {
        let message = warplab(words).args(["--variant", "simple"]).fails_with("illegal-launch");
        assert_mentions(&message, &["index_1d() wraps", "--variant tuned"]);
    }
}

#[test]
fn a_size_that_cannot_fit_is_refused_with_the_numbers() {
    for words in ["scale --n 1e15", "reduce --n 18446744073709551615", "volume --size 1e6x1e6x1e6"]
    {
        assert_mentions(&warplab(words).fails_with("out-of-memory"), &["needs", "PiB", "is free"]);
    }
    assert_mentions(&warplab("volume --size 1e9x1e9x1e9").fails_with("bad-input"), &["2^64"]);
}

#[test]
fn usage_errors_are_json_too() {
    assert_mentions(&warplab("scale --variant fast").fails_with("usage"), &["fast", "grid-stride"]);
    assert_mentions(&warplab("scale --passes 0").fails_with("usage"), &["from 1 to"]);
    assert_mentions(&warplab("scale --device tpu").fails_with("usage"), &["auto, gpu"]);
    assert_mentions(&warplab("matrix-add --size 4x4x4").fails_with("bad-input"), &["two axes"]);
}

#[test]
fn a_negative_value_is_called_that() {
    for words in ["scale --n -5", "matrix-add --size -5x3", "occupancy --shared -1KB"] {
        assert_mentions(&warplab(words).fails_with("usage"), &["cannot be negative"]);
    }
    assert_mentions(&warplab("scale -5").fails_with("usage"), &["unexpected argument"]);
}

#[test]
fn asking_for_a_gpu_where_none_is_visible_exits_3() {
    for words in ["scale --device gpu", "devices --device gpu", "bench --device auto"] {
        warplab(words).env("CUDA_VISIBLE_DEVICES", "").fails_with("no-gpu");
    }
}
