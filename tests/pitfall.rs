//! The optimiser can erase a fault, so each pitfall must still show in a run of its committed PTX.

use crate::support::{Finish, assert_mentions, warplab};
use serde_json::{Value, json};

fn names(kind: &str) -> Vec<String> {
    let list = warplab("pitfall").json(0);
    let of_kind =
        list["pitfalls"].as_array().unwrap().iter().filter(|pitfall| pitfall["kind"] == kind);
    of_kind.map(|pitfall| pitfall["name"].as_str().unwrap().to_owned()).collect()
}

/// Each with the finding that it must raise, if any, and what its report must say.
const WRONG: &[(&str, Option<&str>, &str)] = &[
    ("missing-guard", Some("out-of-bounds"), "verified"),
    ("grid-rounded-down", None, "no thread wrote elements 768 to 999"),
    (
        "swapped-axes",
        None,
        "columns 64 to 511 (28,672 elements in all)\n             the grid would cover",
    ),
    ("wrong-axis", None, "no thread wrote rows 8 to 31, 40 to 63"),
    ("wrong-layout", None, "WRONG"),
    ("index-overflow", None, "element 16: expected 4294967296, got 0"),
    ("println-overrun", Some("out-of-bounds"), "block 3 thread 128 writes element 896 of 896"),
    ("missing-barrier", Some("data-race"), "*tile.add(63 - t)"),
    ("barrier-in-branch", Some("barrier-divergence"), "thread::sync_threads()"),
    ("barrier-in-loop", Some("barrier-divergence"), "WRONG"),
    ("uninitialized-shared", Some("uninitialized-read"), "sum += *tile.add(slot)"),
];

#[test]
fn each_correctness_pitfall_fails_for_its_own_reason() {
    assert_eq!(names("correctness"), WRONG.iter().map(|case| case.0).collect::<Vec<_>>());
    for &(name, finding, phrase) in WRONG {
        let report = warplab("pitfall").arg(name).finish().exits(1).stdout;
        assert_mentions(&report, &["#[kernel]", phrase]);
        match finding {
            Some(kind) => {
                assert_mentions(&report, &[&format!("error[{kind}]"), "kernels-gpu/pitfalls/src/"])
            }
            None => assert_mentions(&report, &["no findings"]),
        }
    }
}

#[test]
fn each_fix_is_right_and_clean() {
    for name in names("correctness") {
        let report = warplab("pitfall --fixed").arg(&name).json(0);
        assert_eq!(
            (&report["verified"], &report["findings"]),
            (&json!(true), &json!([])),
            "{name}"
        );
    }
}

#[test]
fn each_speed_pitfall_costs_what_it_says_and_its_fix_does_not() {
    type Figure = fn(&Value) -> f64;
    fn counter(cost: &Value, name: &str) -> f64 {
        cost["counters"][name].as_f64().unwrap()
    }
    let lanes: Figure =
        |cost| counter(cost, "thread_instructions") / counter(cost, "warp_instructions");
    let occupancy: Figure = |cost| cost["occupancy"]["occupancy"].as_f64().unwrap();
    let cases: [(&str, Figure, [f64; 2]); 9] = [
        ("divergence", lanes, [17.0, 32.0]),
        ("partial-warp", lanes, [20.0, 32.0]),
        ("tiny-blocks", occupancy, [0.5, 1.0]),
        (
            "strided-access",
            |cost| counter(cost, "global_load_sectors") / counter(cost, "global_load_requests"),
            [32.0, 4.0],
        ),
        (
            "bank-conflicts",
            |cost| counter(cost, "shared_load_conflicts") / counter(cost, "shared_load_requests"),
            [31.0, 0.0],
        ),
        ("shared-starvation", occupancy, [0.3125, 1.0]),
        ("register-pressure", occupancy, [0.375, 1.0]),
        ("too-few-blocks", |cost| cost["sms_with_work"].as_f64().unwrap(), [4.0, 132.0]),
        ("too-many-threads", |cost| cost["launch"]["grid"][0].as_f64().unwrap(), [1000.0, 4.0]),
    ];
    assert_eq!(names("speed"), cases.map(|case| case.0));
    for (name, figure, expected) in cases {
        let report = warplab("pitfall").arg(name).json(0);
        assert_eq!(report["findings"], json!([]), "{name}");
        for (side, expected) in ["faulty", "fixed"].into_iter().zip(expected) {
            let actual = figure(&report["comparison"][side]);
            assert!((actual - expected).abs() <= 0.05 * expected, "{name}, {side}: {actual}");
        }
    }
}

#[test]
fn an_unknown_name_lists_the_pitfalls() {
    assert_mentions(
        &warplab("pitfall missing-gaurd").fails_with("usage"),
        &["missing-guard", "bank-conflicts"],
    );
}

mod gpu {
    use super::*;
    use rayon::prelude::*;

    #[test]
    #[ignore = "needs a GPU"]
    fn the_hardware_hides_each_fault_and_passes_each_fix() {
        names("correctness").par_iter().for_each(|name| {
            let faulty = warplab("pitfall --device gpu").arg(name).json(1);
            assert_eq!(faulty["hardware"]["ending"], "finished", "{name}");
            let fixed = warplab("pitfall --device gpu --fixed").arg(name).json(0);
            assert_eq!(fixed["hardware"]["wrong"], 0, "{name}");
        });
    }

    #[test]
    #[ignore = "needs a GPU"]
    fn an_overrun_lands_in_the_neighbouring_buffer() {
        let hardware = &warplab("pitfall println-overrun --device gpu").json(1)["hardware"];
        assert_eq!(
            (&hardware["wrong"], &hardware["neighbour_overwritten"]),
            (&json!(0), &json!(1))
        );
        assert_eq!(hardware["output"], "block 3 thread 128 writes element 896 of 896\n");
    }

    #[test]
    #[ignore = "needs a GPU"]
    fn both_sides_of_each_speed_pitfall_are_verified_and_timed() {
        names("speed").par_iter().for_each(|name| {
            let both = &warplab("pitfall --device gpu").arg(name).json(0)["comparison"];
            for side in ["faulty", "fixed"] {
                let timed = &both[side]["gpu"];
                assert_eq!(
                    (&timed["verified"], &timed["time"]["batches"]),
                    (&json!(true), &json!(7)),
                    "{name}"
                );
            }
        });
    }
}
