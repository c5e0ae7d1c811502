//! Device functions, and those that the driver supplies.

use super::{Case, case};
use warplab_sim::finding::Kind;

/// Keeps its argument in local memory across the call to itself.
pub const SUM: &str = "
    .func (.param .b32 result) sum(.param .b32 n) {
        .reg .b32 %r<3>; .reg .pred %p; .local .align 4 .b8 kept[4];
        ld.param.b32 %r1, [n]; st.local.b32 [kept], %r1; mov.b32 %r2, 0;
        setp.eq.u32 %p, %r1, 0; @%p bra DONE;
        { .param .b32 a; .param .b32 r; sub.u32 %r1, %r1, 1; st.param.b32 [a], %r1;
          call (r), sum, (a); ld.param.b32 %r2, [r]; }
        DONE: ld.local.b32 %r1, [kept]; add.u32 %r2, %r2, %r1; st.param.b32 [result], %r2; ret;
    }";

pub const SYSTEM: &str = "
    .extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);
    .extern .func (.param .b64 r) malloc(.param .b64 a);
    .extern .func free(.param .b64 a);
    .extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c, .param .b64 d, .param .b64 e);
    .global .b8 format[5] = {37, 100, 44, 32, 0};";

/// Prints `%i` with the format `"%d, "`.
pub const PRINT: &str = "{
    .local .align 8 .b8 packed[8]; .param .b64 a; .param .b64 b; .param .b32 r;
    st.local.u32 [packed], %i; cvta.local.u64 %rd1, packed; cvta.global.u64 %rd2, format;
    st.param.b64 [a], %rd2; st.param.b64 [b], %rd1; call (r), vprintf, (a, b); }";

pub fn malloc(bytes: u64) -> String {
    format!(
        "{{ .param .b64 a; .param .b64 r; st.param.b64 [a], {bytes}; call (r), malloc, (a); ld.param.b64 %rd1, [r]; }}"
    )
}

const FREE: &str = "{ .param .b64 a; st.param.b64 [a], %rd1; call free, (a); }";

#[test]
fn recursion_of_uneven_depth_rejoins_after_the_call() {
    let body = "{ .param .b32 a; .param .b32 r; st.param.b32 [a], %t; call (r), sum, (a); ld.param.b32 %r1, [r]; }
        activemask.b32 %r2; xor.b32 %r1, %r1, %r2; st.global.u32 [%at], %r1;";
    Case { declarations: SUM, ..case(2, 32, body) }.gives(|i| !(i % 32 * (i % 32 + 1) / 2));
}

#[test]
fn an_indirect_call_takes_each_lane_to_its_own_function() {
    let declarations = &format!(
        "{SUM} .func (.param .b32 result) seven(.param .b32 n) {{ st.param.b32 [result], 7; ret; }}
        .global .u64 table[3] = {{sum, seven, 0}};"
    );
    let body = "
        rem.u32 %r1, %t, 3; mov.u64 %rd1, table; mad.wide.u32 %rd1, %r1, 8, %rd1; ld.global.u64 %rd1, [%rd1];
        { .param .b32 a; .param .b32 r; st.param.b32 [a], %t; shape: .callprototype (.param .b32 _) _ (.param .b32 _);
          call (r), %rd1, (a), shape; ld.param.b32 %r1, [r]; }
        st.global.u32 [%at], %r1;";
    let ran = Case { declarations, ..case(1, 7, body) }.run();
    assert_eq!((ran.kinds(), ran.words), (vec![Kind::Trap], vec![0, 7, 0, 6, 7, 0, 21]));
}

#[test]
fn a_callee_writes_through_a_pointer_to_its_callers_local() {
    let declarations = ".func set(.param .b64 p) { .reg .b64 %rd; .reg .b32 %r;
        ld.param.b64 %rd, [p]; mov.u32 %r, %tid.x; st.u32 [%rd+4], %r; ret; }";
    let body = ".local .align 4 .b8 own[8]; cvta.local.u64 %rd1, own;
        { .param .b64 a; st.param.b64 [a], %rd1; call set, (a); }
        ld.local.u32 %r1, [own+4]; st.global.u32 [%at], %r1;";
    Case { declarations, ..case(1, 40, body) }.gives(|i| i);
}

#[test]
fn printing_comes_in_thread_order() {
    let outcome = Case { declarations: SYSTEM, ..case(40, 33, PRINT) }.gives(|_| 0);
    assert_eq!(outcome.output, (0..40 * 33).map(|i| format!("{i}, ")).collect::<String>());
}

#[test]
fn each_thread_gets_its_own_heap_block() {
    let body = format!(
        "{} st.u32 [%rd1+4], %i; bar.sync 0; ld.u32 %r1, [%rd1+4]; {FREE} st.u32 [%at], %r1;",
        malloc(8)
    );
    Case { declarations: SYSTEM, ..case(2, 40, &body) }.gives(|i| i);
}

#[test]
fn a_full_heap_gives_null() {
    let body =
        format!("{} setp.eq.u64 %p1, %rd1, 0; @%p1 st.u32 [%at], 1; {FREE}", malloc(u64::MAX));
    Case { declarations: SYSTEM, ..case(1, 2, &body) }.gives(|_| 1);
}

#[test]
fn misuse_of_the_heap_is_reported() {
    for (misuse, kind) in [("st.u32 [%rd1], 1;", Kind::OutOfBounds), (FREE, Kind::Trap)] {
        let body = format!("{} {FREE} {misuse}", malloc(8));
        Case { declarations: SYSTEM, ..case(1, 1, &body) }.run().assert_finding(kind, "free");
    }
}

#[test]
fn a_failed_assert_carries_its_text_and_ends_the_thread() {
    let body =
        "{ .param .b64 a; .param .b32 line; cvta.global.u64 %rd1, format; st.param.b64 [a], %rd1;
        st.param.b32 [line], 12; call __assertfail, (a, a, line, a, a); } st.u32 [%at], 1;";
    let ran = Case { declarations: SYSTEM, ..case(1, 1, body) }.run();
    ran.assert_finding(Kind::Trap, "%d,");
    assert_eq!(ran.words, [0]);
}

#[test]
fn printing_from_outside_a_buffer_is_out_of_bounds() {
    for (format, place) in [
        ("[3] = {37, 115, 0}", "null"),
        ("[7] = {37, 102, 32, 32, 37, 102, 0}", "local"),
        ("[2] = {65, 66}", "`format`"),
    ] {
        let declarations = &SYSTEM.replace("[5] = {37, 100, 44, 32, 0}", format);
        let body = &PRINT.replace("u32 [packed], %i", "u64 [packed], 5");
        Case { declarations, ..case(1, 1, body) }.run().assert_finding(Kind::OutOfBounds, place);
    }
}

#[test]
fn the_heap_holds_8_mib() {
    let is_null =
        |bytes| format!("{} setp.eq.u64 %p1, %rd1, 0; @%p1 st.u32 [%at], 1;", malloc(bytes));
    Case { declarations: SYSTEM, ..case(1, 1, &is_null(7 << 20)) }.gives(|_| 0);
    Case { declarations: SYSTEM, ..case(1, 1, &is_null(8 << 20)) }.gives(|_| 1);
}

/// The findings of a kernel that calls `f` through a pointer. `f` has a frame of `bytes`, and a call
/// that it never makes.
fn stack_findings(bytes: u32, idle_call: &str) -> Vec<Kind> {
    let declarations = &format!(
        ".func f(); .global .u64 pointer = f;
        .func f() {{
            .local .b8 frame[{bytes}]; .reg .b64 %to; .reg .pred %never; .param .b32 a;
            ld.global.u64 %to, [pointer]; setp.eq.u64 %never, %to, 0; {idle_call}
        }}"
    );
    let body = "ld.global.u64 %rd1, [pointer]; shape: .callprototype _ (); call %rd1, (), shape;";
    Case { declarations, ..case(1, 1, body) }.run().kinds()
}

#[test]
fn the_stack_is_fixed_only_if_some_function_could_call_itself() {
    let own_signature = "shape: .callprototype _ (); @%never call %to, (), shape;";
    let other_signature = "shape: .callprototype _ (.param .b32 _); @%never call %to, (a), shape;";
    for cycle in ["@%never call f;", own_signature] {
        assert_eq!(stack_findings(960, cycle), []);
        assert_eq!(stack_findings(1024, cycle), [Kind::Trap]);
    }
    for no_cycle in ["", other_signature] {
        assert_eq!(stack_findings(8192, no_cycle), []);
    }
}
