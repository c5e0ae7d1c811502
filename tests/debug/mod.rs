//! `warplab debug` on PTX. `compiler` has what needs Rust's variables.

mod compiler;

use crate::support::{Finish, assert_mentions, root, warplab};
use serde_json::{Value, json};
use std::fs;
use std::io::{Seek, Write};
use std::process::Command;

/// PTX with no line table.
const SAXPY: &str = "debug tests/run/kernels.ptx saxpy --grid 2 --block 32 \
                     --arg f32=2 --arg f32:40=iota --arg u64=40 --arg f32:40=1";

/// The first line of a file that holds `phrase`.
fn line_of(file: &str, phrase: &str) -> usize {
    let text = fs::read_to_string(root().join(file)).unwrap();
    text.lines().position(|line| line.contains(phrase)).expect(phrase) + 1
}

fn session(words: &str, commands: &[&str]) -> Command {
    let mut command = warplab(words);
    command.args(commands.iter().flat_map(|line| ["--ex", line]));
    command
}

fn lanes(value: impl Fn(u32) -> Value) -> Value {
    (0..32).map(value).collect()
}

#[test]
fn ptx_with_no_variables_has_lines_registers_and_memory() {
    let line = line_of("tests/run/kernels.ptx", "st.global.f32 [%rd2], %f2");
    let words = format!("{SAXPY} --break {line} --block-idx 1 --print %f2 arg1[%r0]");
    let report = warplab(&words).json(0);
    let [stop] = &report["stops"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(
        [&stop["line"], &stop["block"], &stop["warp"]],
        [&json!(line), &json!([1, 0, 0]), &json!(0)]
    );
    let of_active = |value: fn(f64) -> f64| {
        lanes(|lane| json!((lane < 8).then(|| value(f64::from(32 + lane)))))
    };
    assert_eq!(stop["values"]["%f2"], of_active(|x| 2.0 * x + 1.0));
    assert_eq!(stop["values"]["arg1[%r0]"], of_active(|x| x));
    assert_eq!(report["buffers"][1]["first"][1], "3.0");
    assert!(!report.to_string().contains("chosen with"), "{report}");
}

#[test]
fn a_condition_chooses_the_thread_that_stops() {
    let line = line_of("tests/run/kernels.ptx", "st.global.f32 [%rd2], %f2");
    let script = |test: &str| {
        let mut command = warplab(SAXPY);
        command.args(["--break", &format!("{line} if {test}")]);
        command
    };
    let stops = script("%r0 % 30 == 0x2c >> 3 & 7 && !(%f2 < 10.5)").json(0)["stops"].take();
    let threads = stops.as_array().unwrap().iter().map(|it| json!([it["block"][0], it["lane"]]));
    assert_eq!(threads.collect::<Value>(), json!([[0, 5], [1, 3]]));
    for (test, answer) in [
        ("%r0", "0 is not true or false"),
        ("arg1[%r0 + 1] < 0", "no value in thread 7 of block 1: the index is 40"),
        ("%r0 = 5", "cannot read `%r0 = 5`"),
    ] {
        assert_mentions(&script(test).fails_with("bad-input"), &[answer]);
    }

    let (narrowed, unknown) =
        (format!("b {line} block 1 if %f2 > 70"), format!("b {line} if nothing"));
    assert_mentions(
        &session(SAXPY, &[&narrowed, "c", &unknown, "rc"]).finish().exits(0).stdout,
        &[
            "block 1, if %f2 > 70",
            "Breakpoint 1\nthread 3 of block 1",
            "Breakpoint 2: `nothing` has no value in thread 0 of block 0",
        ],
    );
}

#[test]
fn no_breakpoint_hides_another_on_its_line() {
    let line = line_of("tests/run/kernels.ptx", "st.global.f32 [%rd2], %f2");
    let with_breaks = |mut command: Command, breaks: &[&str]| {
        command.args(breaks.iter().map(|words| format!("--break={line} {words}")));
        command
    };
    let breaks = ["if %r0 == 5", "block 0 lane 7", "block 0 lane 5"];
    let stops = with_breaks(warplab(SAXPY), &breaks).json(0)["stops"].take();
    let lanes = stops.as_array().unwrap().iter().map(|stop| stop["lane"].clone());
    assert_eq!(lanes.collect::<Value>(), json!([5, 7]));
    assert_mentions(
        &with_breaks(session(SAXPY, &["c", "c", "c"]), &breaks).finish().exits(0).stdout,
        &["Breakpoint 1\nthread 5 of", "Breakpoint 2\nthread 7 of", "The launch has ended"],
    );
    with_breaks(warplab(SAXPY), &["", "if nothing"]).fails_with("bad-input");

    let stepped = with_breaks(session(SAXPY, &["lane 3", "next 1000"]), &[""]).finish().stdout;
    assert_mentions(&stepped, &["Breakpoint 1\nthread 3 of block 0"]);
    let back = with_breaks(session(SAXPY, &["c", "n", "rn 1000"]), &[""]).finish().stdout;
    assert_mentions(&back, &["rn 1000\nBreakpoint 1\n"]);
}

#[test]
fn a_count_repeats_a_command_until_something_else_stops_it() {
    let last_stop = |commands: &[&str]| {
        let text = session(SAXPY, commands).finish().exits(0).stdout;
        text.rsplit("\nthread ").next().unwrap().to_owned()
    };
    assert_eq!(last_stop(&["next 3"]), last_stop(&["n", "n", "n"]));
    assert_eq!(last_stop(&["s 5", "rs 2"]), last_stop(&["next 3"]));
    assert_ne!(last_stop(&["next 2"]), last_stop(&["next 3"]));
    assert_eq!(last_stop(&["watch arg3[0]", "next 1000"]), last_stop(&["watch arg3[0]", "c"]));
    assert!(last_stop(&["watch arg3[0..40]", "continue 2"]).starts_with("0 of block 1"));
    session(SAXPY, &["next 0"]).finish().exits(2);
}

#[test]
fn going_back_undoes_a_write() {
    let commands = ["watch arg3[35]", "c", "who arg3[35]", "rs", "p arg3[35]", "who arg3[35]"];
    assert_mentions(
        &session(SAXPY, &commands).finish().exits(0).stdout,
        &[
            "Watchpoint 1: arg3[35] = 71.0\nthread 3 of block 1 (warp 0, lanes 0-7)",
            "71.0, by thread 3 of block 1, at tests/run/kernels.ptx:",
            "p arg3[35]\narg3[35] = 1.0",
            "No thread has written arg3[35]",
        ],
    );
}

#[test]
fn a_finding_stops_the_launch_at_its_thread() {
    let overrun = SAXPY.replace("u64=40", "u64=41");
    assert_mentions(
        &session(&overrun, &["continue", "p %r0"]).finish().exits(1).stdout,
        &["error[out-of-bounds]", "thread 8 of block 1 (warp 0, lanes 0-8)", "%r0 = 40"],
    );
    let stop = &warplab(&format!("{overrun} --print %r0")).json(1)["stops"][0];
    assert_eq!([&stop["reason"], &stop["lane"]], [&json!("finding"), &json!(8)]);
}

#[test]
fn piped_commands_outlive_a_mistake_and_the_launch() {
    let mut input = tempfile::tempfile().unwrap();
    input
        .write_all(
            b"frobnicate\nre\nprint (\ncontinue\nstep\np arg3[0..2]\nblock 0\np arg3[0..2]\n",
        )
        .unwrap();
    input.rewind().unwrap();
    assert_mentions(
        &warplab(SAXPY).stdin(input).finish().exits(0).stdout,
        &[
            "no command `frobnicate`",
            "could be reverse-continue",
            "cannot read `(`",
            "The launch has ended, with no findings",
            "`run` starts it again",
            "arg3[0..2] = [1.0, 3.0]",
            "arg3[0..2] = [1.0, 1.0]",
        ],
    );
}

#[test]
fn what_is_not_there_gets_a_plain_answer() {
    let line = line_of("tests/run/kernels.ptx", "setp.ge.u64");
    for (words, answer) in [
        ("--break 1".into(), "kernels.ptx:1 has no code of this kernel; try line"),
        ("--break other.rs:3".into(), "no code from other.rs"),
        ("--block-idx 2".into(), "no block 2; the last is 1"),
        ("--warp 1".into(), "no warp 1"),
        ("--lane 32".into(), "no lane 32"),
        ("--watch arg1[40]".into(), "the index is 40, but the length is 40"),
        (format!("--break {line} --print total"), "this PTX has no variables"),
        (format!("--break {line} --print %f2"), "%f2 has no value yet"),
    ] {
        assert_mentions(&warplab(&format!("{SAXPY} {words}")).fails_with("bad-input"), &[answer]);
    }
    assert_mentions(&warplab(&format!("{SAXPY} --device gpu")).fails_with("usage"), &["simulator"]);
    assert_mentions(&warplab("debug").fails_with("usage"), &["--grid"]);
    session(SAXPY, &["display/x arg1[0]"]).finish().exits(2);
    session(SAXPY, &["watch arg1[0..0]"]).finish().exits(2);
    session(SAXPY, &["print nothing", "continue"]).finish().exits(2);
}
