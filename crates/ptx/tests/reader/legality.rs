//! What ptxas turns down is an error here, and its nearest legal neighbour is none.

use warplab_ptx::parse;

use crate::kernel;

/// Empty if the module is read.
fn complaint(version: &str, target: &str, items: &str) -> String {
    let text = format!(".version {version} .target {target} .address_size 64\n{items}");
    parse(&text).err().map(|error| error.message).unwrap_or_default()
}

#[track_caller]
fn assert_only_first_fails(illegal: &str, legal: &str, expected: &str) {
    let message = complaint("8.8", "sm_90", illegal);
    assert!(message.contains(expected), "{illegal}: {message}");
    assert_eq!(complaint("8.8", "sm_90", legal), "", "{legal}");
}

#[test]
fn an_instruction_needs_its_architecture() {
    for (statement, too_old, first) in [
        ("redux.sync.add.u32 %r0, %r0, -1;", "sm_75", "sm_80"),
        ("match.any.sync.b32 %r0, %r0, -1;", "sm_61", "sm_70"),
        ("ld.acquire.gpu.u32 %r0, [%rd0];", "sm_61", "sm_70"),
        ("dp4a.u32.u32 %r0, %r0, %r0, %r0;", "sm_60", "sm_61"),
        ("tanh.approx.f32 %f0, %f0;", "sm_70", "sm_75"),
        ("max.NaN.f32 %f0, %f0, %f0;", "sm_75", "sm_80"),
        ("max.f16x2 %r0, %r0, %r0;", "sm_75", "sm_80"),
        ("add.bf16x2 %r0, %r0, %r0;", "sm_89", "sm_90"),
        ("cp.async.wait_all;", "sm_75", "sm_80"),
    ] {
        let message = complaint("8.8", too_old, &kernel(statement));
        assert!(message.contains(&format!("needs {first} or newer")), "{statement}: {message}");
        assert_eq!(complaint("8.8", first, &kernel(statement)), "");
    }
}

#[test]
fn targets_and_instructions_need_their_version() {
    assert!(complaint("7.0", "sm_90", "").contains("needs PTX 7.8"));
    assert!(complaint("7.8", "sm_90a", "").contains("needs PTX 8.0"));
    assert!(complaint("8.8", "sm_85", "").contains("not a target"));
    let mask = kernel("bmsk.clamp.b32 %r0, %r0, %r0;");
    assert!(complaint("7.5", "sm_70", &mask).contains("needs PTX 7.6"));
    assert_eq!(complaint("7.6", "sm_70", &mask), "");
}

#[test]
fn a_target_says_which_devices_load_it() {
    for (name, loading) in
        [("sm_90", &[90, 100, 103, 120][..]), ("sm_90a", &[90]), ("sm_100f", &[100, 103])]
    {
        let target =
            parse(&format!(".version 8.8 .target {name} .address_size 64")).unwrap().target;
        let devices = [89, 90, 100, 103, 120].into_iter().filter(|&sm| target.loads_on(sm));
        assert_eq!((&*target.to_string(), &devices.collect::<Vec<_>>()[..]), (name, loading));
    }
}

#[test]
fn modifiers_and_types_must_go_together() {
    for (illegal, legal, expected) in [
        ("ld.release.gpu.u32 %r0, [%rd0];", "ld.acquire.gpu.u32 %r0, [%rd0];", "not release"),
        ("ld.relaxed.u32 %r0, [%rd0];", "ld.relaxed.sys.u32 %r0, [%rd0];", "needs a scope"),
        ("st.gpu.u32 [%rd0], 1;", "st.release.gpu.u32 [%rd0], 1;", "needs an ordering"),
        ("ld.nc.u32 %r0, [%rd0];", "ld.global.nc.u32 %r0, [%rd0];", "needs `.global`"),
        ("atom.add.s64 %rd1, [%rd0], 1;", "atom.add.u64 %rd1, [%rd0], 1;", "`.u64`"),
        ("red.exch.b32 [%rd0], 1;", "red.or.b32 [%rd0], 1;", "needs `atom`"),
        ("mov.f32 %f0, 1;", "mov.f32 %f0, 1.0;", "not a .f32 value"),
        ("mov.f32 %f0, 0x3f800000;", "mov.b32 %f0, 0x3f800000;", "not a .f32 value"),
        ("add.s32 %r0, %f1, 1;", "and.b32 %r0, %f1, 1;", "is a .f32 register"),
        ("ld.u32 %f0, [%rd0];", "ld.b32 %f0, [%rd0];", "is a .f32 register"),
        ("add.u32 %r0, %tid.x, 1;", "cvt.u64.u32 %rd0, %tid.x;", "special register"),
        ("mov.u64 %rd0, %tid.x;", "mov.u64 %rd0, %clock64;", "is a .u32 value"),
    ] {
        assert_only_first_fails(&kernel(illegal), &kernel(legal), expected);
    }
}

#[test]
fn declarations_keep_to_what_a_gpu_has() {
    let unsized_table = |bytes: usize| format!(".const .b8 c[] = {{0{}}};", ",0".repeat(bytes - 1));
    for (illegal, legal, expected) in [
        (".const .b8 c[65537];", ".const .b8 c[65536];", "constant memory"),
        (".const .b8 c[40000], d[40000];", ".global .b8 c[40000], d[40000];", "constant memory"),
        (&unsized_table(65537), &unsized_table(65536), "constant memory"),
        (".global .f32 x = 1;", ".global .f32 x = 1.0;", "not a .f32 value"),
        (".entry k .maxntid 32 .reqntid 1 {}", ".entry k .reqntid 1 {}", "both"),
        (".entry k(.param .b8 a[32765]) {}", ".entry k(.param .b8 a[32764]) {}", "parameters"),
        (r#".file 1 "/d" "a.cu""#, r#".file 1 "/d/a.cu""#, "one string"),
    ] {
        assert_only_first_fails(illegal, legal, expected);
    }
}
