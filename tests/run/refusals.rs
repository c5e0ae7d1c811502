//! Bad kernels, arguments and PTX.

use super::{ONE_THREAD, run};
use crate::support::{Finish, assert_mentions, root, warplab};

#[test]
fn a_wrong_name_lists_the_kernels() {
    assert_mentions(
        &run("axpy", "", ONE_THREAD).fails_with("no-such-kernel"),
        &["`axpy`", "saxpy, store"],
    );
}

#[test]
fn arguments_that_do_not_fit_show_the_signature() {
    for (args, phrase) in [
        ("f32=1 f32:1=0 f32:1=0", "takes 4 parameters, but the call passes 3"),
        ("f32=1 slice:f32:1=0 slice:f32:1=0", "no parameter for a slice's length of --arg 2"),
        (
            "f32=1 f32:1=0 u32=1 f32:1=0",
            "--arg 2 passes u32 (4 bytes), but parameter 2 is u64 (8 bytes)",
        ),
        ("i32=1 slice:f32:1=0 f32:1=0", "--arg 0 passes i32 (4 bytes), but parameter 0 is f32"),
    ] {
        assert_mentions(
            &run("saxpy", args, ONE_THREAD).fails_with("wrong-arguments"),
            &[phrase, "saxpy(f32, u64, u64, u64)"],
        );
    }
    assert_mentions(
        &run("store", "u8=0 i64:1=0", ONE_THREAD).fails_with("wrong-arguments"),
        &["store(struct of 24 bytes)"],
    );
}

#[test]
fn a_malformed_argument_says_what_would_do() {
    for (arg, phrase) in [
        ("5", "i32=5"),
        ("f32:10", "f32:1000=zeros"),
        ("f8=1", "f32, f64"),
        ("u8=256", "does not fit u8"),
        ("f16=65520", "does not fit f16"),
        ("u32=-1", "does not fit u32"),
        ("i32=1.5", "does not fit i32"),
        ("f32:4=ones", "iota, zeros"),
        ("slice:u64=4", "before a buffer"),
        ("@", "name a file"),
    ] {
        assert_mentions(&run("untouched", arg, ONE_THREAD).fails_with("usage"), &[phrase]);
    }
}

#[test]
fn a_buffer_too_large_for_the_machine_is_not_attempted() {
    for arg in ["f32:1e15=zeros", "f64:2^63=uninit"] {
        run("untouched", arg, ONE_THREAD).fails_with("out-of-memory");
    }
}

#[test]
fn an_unsupported_instruction_is_refused_by_name_and_line() {
    let source = std::fs::read_to_string(root().join("tests/run/kernels.ptx")).unwrap();
    let line = source.lines().position(|line| line.contains("brkpt")).unwrap() + 1;
    assert_mentions(
        &run("breakpoint", "", ONE_THREAD).fails_with("unsupported"),
        &["brkpt", &format!("line {line}")],
    );
}

#[test]
fn a_file_that_is_not_ptx_is_refused() {
    let whole = std::fs::read(root().join("tests/run/kernels.ptx")).unwrap();
    let huge = b".version 7.8 .target sm_70 .address_size 64 .global .b8 huge[999999999999999];";
    let folder = tempfile::tempdir().unwrap();
    let command = |contents: &[u8]| {
        std::fs::write(folder.path().join("k.ptx"), contents).unwrap();
        let mut command = warplab("run k.ptx greet --grid 1 --block 1");
        command.current_dir(&folder);
        command
    };
    for (contents, phrase) in [
        (&b""[..], "line 1"),
        (b"\x7fELF\0\0\xff", "binary"),
        (&whole[..600], "line"),
        (huge, "line 1"),
    ] {
        assert_mentions(&command(contents).fails_with("invalid-ptx"), &["k.ptx", phrase]);
    }
    command(&[b"\xef\xbb\xbf", &whole[..], b"\0"].concat()).json(0);
    assert_mentions(
        &warplab("run absent.ptx k --grid 1 --block 1").fails_with("bad-input"),
        &["absent.ptx"],
    );
}
