//! The forms of `--arg`.

use super::{ONE_THREAD, first, run};
use crate::support::Finish;

#[test]
fn a_slice_is_a_pointer_and_a_length() {
    let launch = "--grid 2 --block 3";
    for args in ["f32=-2.5 slice:f32:5=iota f32:6=1", "f32=-2.5 f32:5=iota usize=5 f32:6=1"] {
        let report = run("saxpy", args, launch).json(0);
        assert_eq!(first(&report, 1), "1.0 -1.5 -4.0 -6.5 -9.0 1.0");
    }
}

#[test]
fn each_fill_gives_its_values() {
    for (arg, expected) in [
        ("i8:3=iota", "0 1 2"),
        ("f64:2=iota", "0.0 1.0"),
        ("u16:2=zeros", "0 0"),
        ("i32:2=-7", "-7 -7"),
        ("u32:1=0xffff_ffff", "4294967295"),
        ("u64:1=2^40", "1099511627776"),
        ("f32:2x1=-0", "-0.0 -0.0"),
        ("f32:1=nan", "NaN"),
        ("f32:0=iota", ""),
        ("f16:3=iota", "0.0 1.0 2.0"),
        ("f16:1=0.1", "0.1"),
        ("f16:1=65504", "65504.0"),
        // A hair over the tie between 2048 and 2050, which an f32 on the way would lose.
        ("f16:1=2049.0000001", "2050.0"),
        ("bf16:1=257", "256.0"),
        ("bf16:1=-3e38", "-3e38"),
    ] {
        assert_eq!(first(&run("untouched", arg, ONE_THREAD).json(0), 0), expected, "{arg}");
    }
}

#[test]
fn random_values_depend_on_the_seed_and_the_argument_alone() {
    let values = |seed| {
        let flags = format!("{ONE_THREAD} --seed {seed}");
        let report = run("saxpy", "f32=0 f32:8=random u64=0 f32:8=random", &flags).json(0);
        [first(&report, 0), first(&report, 1)]
    };
    let [x, y] = values(1);
    assert!(x.split(' ').all(|value| (0.0..1.0).contains(&value.parse::<f32>().unwrap())), "{x}");
    assert_eq!(values(1), [x.clone(), y.clone()]);
    assert!(x != y && x != values(2)[0]);
}

#[test]
fn reading_an_uninit_buffer_is_a_finding_unless_checks_are_off() {
    let args = "f32=1 slice:f32:1=uninit f32:1=zeros";
    assert_eq!(run("saxpy", args, ONE_THREAD).json(1)["findings"][0]["kind"], "uninitialized-read");
    run("saxpy", args, ONE_THREAD).arg("--no-checks").json(0);
}

#[test]
fn a_struct_takes_an_argument_for_each_field() {
    let report = run("store", "u8=2 i64:3=zeros i64=-1_000", ONE_THREAD).json(0);
    assert_eq!(first(&report, 0), "0 0 -1000");
}

#[test]
fn a_structs_padding_does_not_swallow_the_next_argument() {
    assert_eq!(first(&run("after_padding", "i32:1=0 i32=1 i32=7", ONE_THREAD).json(0), 0), "7");
}
