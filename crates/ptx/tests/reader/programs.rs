use warplab_ptx::{Op, Operand, Relocation, Symbol, Type};

use crate::{body, kernel, module};

#[test]
fn a_signature_is_readable_though_the_kernel_is_refused() {
    let module = module(
        ".shared .align 2 .b8 first[3]; .shared .b8 unused[100]; .extern .shared .align 16 .b8 dynamic[];
        .func helper() { .reg .b64 %a; .shared .align 8 .b8 second[16]; mov.u64 %a, second; }
        .entry k(.param .u8 a, .param .u64 .ptr .global .align 256 b, .param .align 16 .b8 c[20], .param .f16 d)
        .maxntid 16, 8 .minnctapersm 2 {
            cp.async.bulk.shared::cta.global [first], [dynamic], 16;
            call helper;
        }",
    );
    let index = module.kernel("k").unwrap();
    let function = &module.functions[index];
    let layout: Vec<_> = function.params.iter().map(|param| (param.offset, param.size)).collect();
    assert_eq!(layout, [(0, 1), (8, 8), (16, 20), (36, 2)]);
    assert_eq!(
        (function.bounds.max_threads, function.bounds.min_blocks_per_sm),
        (Some([16, 8, 1]), Some(2))
    );
    assert_eq!(module.static_shared_bytes(index), 24);
    assert!(module.runnable(index).is_err());
}

#[test]
fn a_refusal_blocks_only_the_kernels_that_reach_it() {
    let module = module(
        ".func stop() { brkpt; }
        .global .u64 table[] = {stop};
        .extern .func elsewhere();
        .entry clean() { ret; }
        .entry direct() { call stop; }
        .entry through_a_table() { .reg .b64 %a; ld.global.u64 %a, [table]; }
        .entry unlinked() { call elsewhere; }",
    );
    let verdict =
        |name| module.runnable(module.kernel(name).unwrap()).map_err(|error| error.to_string());
    let refused =
        Err("PTX line 2: `brkpt` is not supported: debugger breakpoints are not simulated"
            .to_owned());
    assert_eq!(
        [verdict("clean"), verdict("direct"), verdict("through_a_table")],
        [Ok(()), refused.clone(), refused]
    );
    assert!(verdict("unlinked").unwrap_err().contains("`elsewhere`"));
}

#[test]
fn missing_features_are_refused_by_name() {
    for (statement, name, reason) in [
        (
            "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%rd0}, {%rd1};",
            "mma.sync",
            "tensor cores",
        ),
        ("tex.1d.v4.f32.s32 {%f0,%f1,%f2,%f3}, [%rd0, {%r0}];", "tex.1d", "textures"),
        ("barrier.cluster.arrive;", "barrier.cluster.arrive", "clusters"),
        ("ld.shared::cluster.u32 %r0, [%r1];", "ld.shared::cluster.u32", "clusters"),
        ("cp.async.bulk.commit_group;", "cp.async.bulk", "bulk copies"),
        ("cvt.rn.satfinite.e4m3x2.f32 %r0, %f0, %f1;", "cvt.rn", "8 bits"),
        ("mov.u32 %r0, %clusterid.x;", "%clusterid.x", "special register"),
        ("vabsdiff4.u32.u32.u32 %r0, %r1, %r2, %r3;", "vabsdiff4", "SIMD"),
        ("alloca.u64 %rd0, %rd1;", "alloca", "run-time size"),
        ("addd.u32 %r0, %r1, %r2;", "addd.u32", "misspelt"),
        ("add.relu.s32 %r0, %r1, %r2;", "add.relu.s32", "this form"),
        ("max.f32 %f0, %f1, %f2, %f3;", "max.f32", "this form"),
        ("shfl.down.b32 %r0, %r1, 1, 31;", "shfl.down.b32", "this form"),
        ("add.u32 %r0, %r1, 1 << 4;", "add.u32", "expressions"),
    ] {
        let refusal = body(&kernel(statement))
            .unsupported
            .unwrap_or_else(|| panic!("{statement} is accepted"));
        assert!(
            refusal.name.starts_with(name) && refusal.reason.contains(reason) && refusal.line == 3,
            "{refusal}"
        );
    }
}

#[test]
fn initialisers_fill_rows_and_hold_addresses() {
    let variables = module(
        ".global .s16 rows[3][2] = {{1}, {-2, 3}};
        .const .f32 open[] = {1.5, 0f7F800001};
        .global .u8 packed[2] = {9, 0xFF00(generic(open)+4)};",
    )
    .variables;
    assert_eq!(
        (variables[0].size, &variables[0].init[..]),
        (12, &[1, 0, 0, 0, 0xFE, 0xFF, 3, 0][..])
    );
    assert_eq!(
        (variables[1].size, &variables[1].init[..]),
        (8, &[0, 0, 0xC0, 0x3F, 1, 0, 0x80, 0x7F][..])
    );
    let target = Symbol::Variable(1);
    let byte = Relocation { offset: 1, target, addend: 4, generic: true, first_byte: 1, bytes: 1 };
    assert_eq!(variables[2].relocations, [byte]);
}

#[test]
fn constants_take_the_type_of_their_instruction() {
    for (statement, bits) in [
        ("mov.u32 %r0, -1;", 0xFFFF_FFFF),
        ("mov.u32 %r0, 017;", 15),
        ("mov.u32 %r0, 0b101U;", 5),
        ("mov.u32 %r0, WARP_SZ;", 32),
        ("mov.u64 %rd0, 0xFFFFFFFFFFFFFFFE;", u64::MAX - 1),
        ("mov.f32 %f0, -2.5e-1;", 0xBE80_0000),
        ("mov.f32 %f0, 0d3FF0000000000000;", 0x3F80_0000),
        ("mov.pred %p, -1;", 1),
    ] {
        let Op::Alu { src, .. } = &body(&kernel(statement)).instructions[0].op else {
            panic!("{statement}")
        };
        assert_eq!(src[..], [Operand::Imm(bits)], "{statement}");
    }
}

#[test]
fn braces_scope_labels_and_registers() {
    let body = body(&kernel(
        "{ .reg .pred %r0; bra done; not.pred %r0, %r0; done: }
        { bra done; bra out; done: }
        not.b32 %r0, %r0; out:",
    ));
    let target = |index: usize| match body.instructions[index].op {
        Op::Branch { target } => target,
        _ => panic!("{index} is no branch"),
    };
    assert_eq!([0, 2, 3].map(target), [2, 4, 5]);
    assert_eq!(body.registers, [Type::Pred, Type::B32]);
    assert_eq!(body.instructions[5].op, Op::Return);
}

#[test]
fn unused_registers_cost_nothing() {
    assert_eq!(
        body(&kernel(".reg .b16 %h<4000000000>; mov.b16 %h3999999999, 1;")).registers,
        [Type::B16]
    );
}

#[test]
fn windows_files_and_c_strings_are_read() {
    let text = "/* é\r\n */ .version 9.0\r\n.target sm_120a, debug\r\n.address_size 64\r\n.entry k { ret; }\r\n\0";
    let module = warplab_ptx::parse(text).unwrap();
    assert_eq!((module.version, module.target.sm, module.functions[0].line), ((9, 0), 120, 5));
}

#[test]
fn the_manual_lists_every_instruction() {
    let manual = include_str!("../../../../docs/ptx.md");
    let listed =
        |name: &&str| ['`', '.'].iter().any(|end| manual.contains(&format!("`{name}{end}")));
    let missing: Vec<_> = warplab_ptx::instruction_names().filter(|name| !listed(name)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
