use warplab_ptx::{limits, parse};

use crate::{HEADER, body, kernel};

#[track_caller]
fn error(items: &str) -> String {
    parse(&format!("{HEADER}{items}")).map(|_| ()).expect_err(items).to_string()
}

#[test]
fn errors_point_at_their_cause() {
    for (statement, expected) in [
        ("add.u32 %r0, %r1, %r4;", "line 3, column 19: `%r4` is not declared"),
        (
            "add.u32 %r0, %rd1, 1;",
            "line 3, column 14: `%rd1` is a .b64 register, but the instruction needs .u32",
        ),
        ("add.u32 %r0, %r1;", "line 3, column 17: expected `,`, found `;`"),
        ("add.u32 %r0, %r1, 1.5;", "line 3, column 19: `1.5` is not a .u32 value"),
        (
            "@%r0 ret;",
            "line 3, column 2: `%r0` is a .b32 register, but the instruction needs .pred",
        ),
        ("bra nowhere;", "line 3, column 5: `nowhere` is not a label in this function"),
        ("a: a:", "line 3, column 4: `a` is defined twice"),
        ("call k;", "line 3, column 6: `k` is a kernel, and cannot be called"),
        ("/* é */ \x1b[2J", "line 3, column 9: expected an instruction, found `\\u{1b}`"),
        (
            "/* ret;",
            "line 3, column 1: expected an instruction, found `/`, or a comment with no end",
        ),
        (
            "{",
            "line 4, column 2: expected an instruction, found the end of the file; is it truncated?",
        ),
    ] {
        assert_eq!(error(&kernel(statement)), expected);
    }
}

#[test]
fn inconsistent_modules_are_errors() {
    for (items, expected) in [
        (".func f(.param .u32 a); .entry k { call f; }", "other parameters"),
        (".func f(.param .u32 a); .func f(.param .u64 a) {}", "differs from its declaration"),
        (".entry k {} .entry k {}", "defined twice"),
        (".global .u8 a[1] = {1, 2};", "more initial values"),
        (".shared .u8 a = 1;", "cannot be initialised"),
        (".global .align 3 .u8 a;", "power of two"),
        (".shared .u32 a; .entry k { st.global.u32 [a], 0; }", "the variable is in shared memory"),
    ] {
        assert!(error(items).contains(expected), "{items}: {}", error(items));
    }
}

#[test]
fn other_files_are_not_taken_for_ptx() {
    for text in ["", "\x7fELF\x02\x01", "__global__ void k() {}"] {
        assert!(parse(text).unwrap_err().message.contains("not PTX"), "{text}");
    }
    assert!(
        parse(".version 7.0 .target sm_70 .address_size 32")
            .unwrap_err()
            .message
            .contains("32-bit")
    );
}

#[test]
fn huge_declarations_meet_a_limit() {
    let deep = limits::NESTING + 1;
    for (items, expected) in [
        (".global .b64 a[18446744073709551615][9];".to_owned(), "all global variables"),
        (".global .b8 a[3000000000], b[3000000000];".to_owned(), "all global variables"),
        (".global .b8 a[][1000000000] = {{1}, {1}};".to_owned(), "all initial values"),
        (".shared .b8 a[99999999];".to_owned(), "a shared variable"),
        (kernel(".local .b8 a[400000], b[400000];"), "local variables"),
        (kernel(".param .b8 a[4294967296];"), "parameters"),
        (kernel(&"{".repeat(deep)), "nest"),
        (format!(".global .b8 a{};", "[1]".repeat(deep)), "dimensions"),
        (
            kernel(&format!(
                "a: t: .branchtargets a{}; {}",
                ",a".repeat(2000),
                "brx.idx 0, t;".repeat(1000)
            )),
            "statements",
        ),
    ] {
        assert!(error(&items).contains(expected), "{expected}: {}", error(&items));
    }
}

#[test]
fn a_function_with_too_many_registers_is_refused() {
    let body = body(&kernel(&"mov.b32 _, 0;".repeat(limits::REGISTERS + 1)));
    assert!(body.unsupported.unwrap().reason.contains(&limits::REGISTERS.to_string()));
}
