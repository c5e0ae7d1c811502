//! Panics that speak, `--checked`, and the variables of a debug build.

use super::{lanes, line_of, session};
use crate::support::{Finish, assert_mentions, warplab};
use serde_json::{Value, json};

const KERNELS: &str = "tests/debug/kernels.rs";
const GATHER: &str = "gather --grid 5 --block 32 --arg slice:u32:130=iota --arg u32:160=0";
const SHAPES: &str = "shapes --grid 1 --block 4 --arg slice:u32:2=7 \
                      --arg i32=3 --arg f32=1 --arg f32=2 --arg f32:4=uninit";

fn line(marker: &str) -> usize {
    line_of(KERNELS, &format!("// {marker}"))
}

fn findings(words: &str, code: i32) -> Value {
    let mut command = warplab(&format!("run {KERNELS} {words}"));
    command.env("WARPLAB_COMPILER", "light").json(code)["findings"].take()
}

#[test]
#[ignore = "needs the light compiler"]
fn a_panic_gives_its_values_its_column_and_its_callers() {
    let panic = &findings(GATHER, 1)[0];
    assert_eq!(
        panic["message"],
        "the kernel panicked: index out of bounds: the len is 130 but the index is 130"
    );
    assert_eq!([&panic["source"]["line"], &panic["source"]["column"]], [line("indexes"), 9]);
    let calls = panic["detail"]["calls"].as_array().unwrap().iter();
    let calls: Value =
        calls.map(|call| json!([call["function"], call["source"]["line"]])).collect();
    assert_eq!(calls, json!([["element", line("indexes")], ["gather", line("calls")]]));
    assert_eq!(panic["count"], 30);

    let assertion = &findings("asserts --grid 1 --block 8 --arg u32=5", 1)[0];
    assert_eq!(assertion["detail"]["message"], "thread 5 is past 5");
}

#[test]
#[ignore = "needs the light compiler"]
fn a_panic_speaks_at_each_shape_that_is_tuned() {
    let mut tune = warplab(&format!("tune {KERNELS} {GATHER} --try 64"));
    let trials = tune.env("WARPLAB_COMPILER", "light").json(1)["trials"].take();
    let mut odd =
        warplab(&format!("tune {KERNELS} asserts --grid 1 --block 8 --arg u32=8 --try 12"));
    let text = odd.env("WARPLAB_COMPILER", "light").finish().exits(1).stdout;
    assert_mentions(&text, &["--grid 1 --block 12", "thread 8 is past 8"]);
    for (trial, block) in [(0, 4), (1, 2)] {
        let panic = &trials[trial]["findings"][0];
        assert_eq!(panic["block"][0], block);
        assert_eq!(
            panic["detail"]["message"],
            "index out of bounds: the len is 130 but the index is 130"
        );
    }
}

#[test]
#[ignore = "needs the light compiler"]
fn a_kernel_with_slices_starts_on_its_first_statement_with_its_arguments() {
    let first = line_of(KERNELS, "let i = thread::index_1d()");
    let words = format!("debug {KERNELS} {}", GATHER.replace(":130=", ":2="));
    let text = session(&words, &["next", "info args"]).finish().exits(0).stdout;
    assert_mentions(&text, &[&format!("gather, at {KERNELS}:{first}\n")]);
    assert!(text.ends_with("info args\nvalues = [0, 1]\nout = &out[0]\n"), "{text}");
    assert!(!text.contains("#[kernel]"), "{text}");
}

#[test]
#[ignore = "needs the light compiler"]
fn a_shadowed_argument_is_listed_and_no_local_is() {
    let words = format!(
        "debug {KERNELS} shadows --grid 1 --block 1 --arg slice:u32:1=9 --arg u32=1 \
         --arg slice:u32:2=iota --break {}",
        line("shadowed")
    );
    let text = session(&words, &["c", "info args"]).finish().exits(0).stdout;
    assert!(text.ends_with("info args\nn = 1\nvalues = [0, 1]\n"), "{text}");
}

#[test]
#[ignore = "needs the light compiler"]
fn only_a_checked_build_minds_overflow_and_debug_assertions() {
    for (launch, message) in [
        ("wraps --grid 1 --block 4 --arg u32:4=0", "attempt to subtract with overflow"),
        ("asserts --grid 1 --block 4 --arg u32=5", "assertion failed: t < 3"),
    ] {
        assert_eq!(findings(launch, 0), json!([]));
        assert_eq!(findings(&format!("{launch} --checked"), 1)[0]["detail"]["message"], message);
    }
}

#[test]
#[ignore = "needs the light compiler"]
fn each_kind_of_variable_is_shown_in_the_active_lanes() {
    let (odd, outside) = (line("odd"), line("outside"));
    let words = format!(
        "debug {KERNELS} {SHAPES} --break {odd} --break {outside} \
         --print level pair found mine values given.count *mine"
    );
    let stops = warplab(&words).json(0)["stops"].take();
    let [inner, outer] = [0, 1].map(|index| &stops[index]["values"]);
    assert_eq!(stops.as_array().unwrap().len(), 2);
    assert_eq!(inner["level"], lanes(|lane| json!((lane == 1 || lane == 3).then_some(18))));
    assert_eq!(outer["level"], lanes(|lane| json!((lane < 4).then_some(1))));
    assert_eq!(inner["pair"][3]["fields"], json!({ "count": -3, "weights": [0.5, 0.1] }));
    assert_eq!(inner["found"][1], json!({ "name": "Some", "fields": { "0": 7 } }));
    assert_eq!(inner["found"][3], "None");
    assert_eq!(
        [&inner["mine"][3]["buffer"], &inner["mine"][3]["element"]],
        [&json!("arg4"), &json!(3)]
    );
    assert_eq!([&inner["values"][1], &inner["given.count"][1]], [&json!([7, 7]), &json!(3)]);
    assert_eq!(
        [&outer["*mine"][0], &outer["*mine"][1]],
        [&json!({ "unavailable": "uninitialised" }), &json!(18.0)]
    );
}

#[test]
#[ignore = "needs the light compiler"]
fn a_variable_with_no_value_gets_a_plain_answer() {
    for (marker, name, answer) in
        [("outside", "late", "has no value yet"), ("weighs", "t", "no `t` is in scope")]
    {
        let words = format!("debug {KERNELS} {SHAPES} --break {} --print {name}", line(marker));
        assert_mentions(&warplab(&words).fails_with("bad-input"), &[answer]);
    }
}

#[test]
#[ignore = "needs the light compiler"]
fn steps_go_into_over_and_out_of_calls_both_ways() {
    let words = format!("debug {KERNELS} {GATHER} --break {} --block-idx 1", line("calls"));
    let commands = ["c", "step", "finish", "rn", "step", "reverse-finish", "next"];
    let text = session(&words, &commands).finish().exits(0).stdout;
    let markers: Vec<_> = text.lines().filter_map(|line| Some(line.split_once("// ")?.1)).collect();
    assert_eq!(markers, ["calls", "indexes", "stores", "calls", "indexes", "calls", "stores"]);
}

#[test]
#[ignore = "needs the light compiler"]
fn a_panic_stops_with_its_frames_alive() {
    let commands = ["continue", "print index", "up", "print i"];
    assert_mentions(
        &session(&format!("debug {KERNELS} {GATHER}"), &commands).finish().stdout,
        &["the len is 130 but the index is 130", "thread 2 of block 4", "index = 130", "i = 130"],
    );
}

#[test]
#[ignore = "needs the light compiler"]
fn no_name_or_variant_is_taken_for_another() {
    let words = format!(
        "debug {KERNELS} lookalikes --grid 1 --block 1 --arg slice:u32:2=5 --arg u32:1=0 --break {}",
        line("sums")
    );
    let commands = ["c", "info locals", "p *values", "who values", "p TABLE"];
    assert_mentions(
        &session(&words, &commands).finish().exits(2).stdout,
        &[
            "signs = [Below(1), Above(2)]\nfailed = <it has no tag to read>\niter = 0\ncolumn = 0\n",
            "*values = [5, 5]",
            "No thread has written values, which is [5, 5]",
            "which has TABLE_1, TABLE_2,",
        ],
    );
}

#[test]
#[ignore = "needs the light compiler"]
fn a_variable_outlives_a_bounds_check_and_a_pointer_counts_in_its_type() {
    let words = format!(
        "debug {KERNELS} totals --grid 1 --block 4 --arg slice:f32:4=iota --arg f32:12=0 \
         --break {} --print first half sum values.len() mine",
        line("totals")
    );
    let values = &warplab(&words).json(0)["stops"][0]["values"];
    let numbers = ["first", "half", "sum", "values.len()"].map(|name| &values[name][3]);
    assert_eq!(json!(numbers), json!([3.0, 1.5, 3.0, 4]));
    assert_eq!(values["mine"][3]["element"], 3);
}
