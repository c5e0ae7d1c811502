use warplab_ptx::{AluOp, AtomicOp, Space, Type};

use super::lanes::{LANES, Row};
use super::{atomic, eval, lanes_fn};

/// The operation that an opcode with `sources` operands names, if it is valid.
fn decode(opcode: &str, sources: usize) -> Option<AluOp> {
    AluOp::named(opcode).filter(|op| op.signature().sources().len() == sources)
}

#[track_caller]
fn check(table: &[(&str, &[u64], u64)]) {
    for &(opcode, sources, expected) in table {
        let op = decode(opcode, sources.len()).unwrap_or_else(|| panic!("{opcode} is refused"));
        let result = eval(&op, std::array::from_fn(|i| sources.get(i).copied().unwrap_or(0)))[0];
        assert_eq!(result, expected, "{opcode} {sources:x?} gave {result:#x}, not {expected:#x}");
    }
}

const ALL: u64 = 0xFFFF_FFFF;
const MIN: u64 = 0x8000_0000;
const MAX: u64 = 0x7FFF_FFFF;

fn s(value: f32) -> u64 {
    value.to_bits().into()
}

fn d(value: f64) -> u64 {
    value.to_bits()
}

#[test]
fn integers_wrap_saturate_and_widen() {
    check(&[
        ("add.s32", &[MAX, 1], MIN),
        ("add.sat.s32", &[MAX, 1], MAX),
        ("sub.sat.s32", &[MIN, 1], MIN),
        ("sub.u16", &[0, 1], 0xFFFF),
        ("mul.hi.u64", &[u64::MAX, u64::MAX], u64::MAX - 1),
        ("mul.hi.s32", &[ALL, 1], ALL),
        ("mul.wide.s16", &[0xFFFF, 2], 0xFFFF_FFFE),
        ("mad.wide.u32", &[ALL, 2, 1 << 40], 0x101_FFFF_FFFE),
        ("mul24.hi.u32", &[0xFF80_0000, 4], 0x200),
        ("div.s32", &[MIN, ALL], MIN),
        ("div.u32", &[7, 0], ALL),
        ("rem.s32", &[ALL - 6, 2], ALL),
        ("abs.s32", &[MIN], MIN),
        ("sad.s32", &[ALL, 2, 10], 13),
        ("dp4a.s32.u32", &[0xFF01, 0xFF02, 1000], 747),
    ]);
}

#[test]
fn the_carry_passes_from_word_to_word() {
    let run = |opcode, sources| eval(&decode(opcode, 2).unwrap(), sources);
    let [low, carry, ..] = run("add.cc.u32", [ALL, 1, 0, 0]);
    assert_eq!((low, run("addc.u32", [5, 0, carry, 0])[0]), (0, 6));
    let [low, flag, ..] = run("sub.cc.u32", [0, 1, 0, 0]);
    assert_eq!((low, run("subc.u32", [5, 0, flag, 0])[0]), (ALL, 4));
}

#[test]
fn shifts_clamp_and_fields_extend() {
    check(&[
        ("shl.b32", &[1, 32], 0),
        ("shr.s32", &[MIN, 200], ALL),
        ("shr.u64", &[u64::MAX, 64], 0),
        ("shf.l.wrap.b32", &[MIN, 1, 33], 3),
        ("shf.r.clamp.b32", &[1, 2, 99], 2),
        ("clz.b32", &[0], 32),
        ("bfind.s32", &[ALL], ALL),
        ("bfind.shiftamt.u64", &[1], 63),
        ("bfe.s32", &[0xF0, 4, 4], ALL),
        ("bfe.u32", &[0xF0, 4, 0], 0),
        ("bfi.b32", &[0xFF, 0, 28, 8], 0xF000_0000),
        ("fns.b32", &[0xAAAA_AAAA, 2, ALL], 1),
        ("bmsk.wrap.b32", &[1, 2], 6),
        ("lop3.b32", &[0xF0, 0xCC, 0xAA, 0x96], 0x96),
        ("prmt.b32", &[0x8033_2211, 0x7766_5544, 0xB704], 0xFF77_1144),
    ]);
}

#[test]
fn floats_round_flush_and_saturate() {
    let (one, tiny) = (s(1.0), s(1e-30));
    check(&[
        ("add.rn.f32", &[one, tiny], one),
        ("add.rp.f32", &[one, tiny], one + 1),
        ("sub.rz.f32", &[one, tiny], one - 1),
        ("sub.rm.f32", &[one, one], s(-0.0)),
        ("mul.rz.f32", &[s(f32::MAX), s(2.0)], s(f32::MAX)),
        ("mul.rp.f64", &[1, 1], 1),
        ("fma.rn.f32", &[one + 1, one - 2, s(-1.0)], s(-f32::EPSILON * f32::EPSILON)),
        ("div.rm.f64", &[d(1.0), d(10.0)], d(0.1) - 1),
        ("sqrt.rz.f64", &[d(2.0)], d(std::f64::consts::SQRT_2) - 1),
        ("add.ftz.f32", &[1, 1], 0),
        ("add.sat.f32", &[s(f32::NAN), one], 0),
        ("mul.f32", &[s(f32::INFINITY), 0], MAX),
        ("min.f32", &[0, s(-0.0)], s(-0.0)),
        ("max.f32", &[s(f32::NAN), one], one),
        ("setp.ne.f32", &[s(f32::NAN), one], 0),
        ("setp.neu.f32", &[s(f32::NAN), one], 1),
    ]);
}

#[test]
fn conversions_round_and_clamp() {
    check(&[
        ("cvt.rni.s32.f32", &[s(2.5)], 2),
        ("cvt.rmi.s32.f32", &[s(-0.5)], ALL),
        ("cvt.rzi.u8.f32", &[s(300.0)], 255),
        ("cvt.rzi.s32.f32", &[s(f32::NAN)], 0),
        ("cvt.rzi.s32.f64", &[d(f64::NAN)], MIN),
        ("cvt.rz.f32.u32", &[ALL], s(4_294_967_040.0)),
        ("cvt.rn.f32.f64", &[d(1e-46)], 0),
        ("cvt.rp.f32.f64", &[d(1e-46)], 1),
        ("cvt.sat.u8.s32", &[ALL], 0),
        ("cvt.s64.s8", &[0x180], -128i64 as u64),
    ]);
}

#[test]
fn atomics_wrap_and_flush() {
    assert_eq!(atomic(AtomicOp::Inc, Type::U32, Space::Global, 7, 7, 0), 0);
    assert_eq!(atomic(AtomicOp::Dec, Type::U32, Space::Global, 0, 7, 0), 7);
    assert_eq!(atomic(AtomicOp::Add, Type::F32, Space::Global, 1, 1, 0), 0);
    assert_eq!(atomic(AtomicOp::Add, Type::F32, Space::Shared, 1, 1, 0), 2);
}

#[test]
fn the_fast_fma_does_not_round_twice() {
    // The product is a hair under half a unit in the last place of the addend, whose last bit is odd.
    let sources = [s(1.0) + 1, s(1.0) - 2, s(16_777_218.0), 0];
    let (rows, mut out) = (sources.map(|bits| [bits; LANES]), [0; LANES]);
    lanes_fn(&decode("fma.rn.f32", 3).unwrap()).unwrap()(
        &mut out, &rows[0], &rows[1], &rows[2], &rows[3],
    );
    assert_eq!(out, [s(16_777_218.0); LANES]);
}

#[test]
fn fast_forms_agree_with_the_scalar_ones() {
    const TYPES: &str = "pred b16 b32 b64 u8 u16 u32 u64 s8 s16 s32 s64 f32 f64 f16 bf16 f16x2";
    const NAMES: &str = "selp add sub neg abs mul mul.lo mad.lo mul.wide mad.wide div div.rn rem min max and or xor \
        not shl shr sqrt.rn fma.rn setp.eq setp.ne setp.lt setp.le setp.gt setp.ge setp.equ setp.neu setp.ltu \
        setp.leu setp.gtu setp.geu setp.num setp.nan cvt.rn.f32 cvt.rn.f16 cvt.rn.bf16 cvt.rn.relu.f16 cvt.rzi.s32";
    let conversions = TYPES.split(' ').map(|to| format!("cvt.{to}"));
    let mut compared = 0;
    for name in NAMES.split(' ').map(String::from).chain(conversions) {
        for ty in TYPES.split(' ') {
            let op = (1..=3).find_map(|sources| decode(&format!("{name}.{ty}"), sources));
            compared += usize::from(op.is_some_and(compare_with_scalar));
        }
    }
    assert!(compared > 150, "only {compared} fast forms were found");
}

/// Returns whether there is a fast form.
fn compare_with_scalar(op: AluOp) -> bool {
    let Some(fast) = lanes_fn(&op) else { return false };
    let floats = [s(1.5), s(-3.25), s(f32::INFINITY), s(3e9), d(0.1), d(-2.5), d(f64::INFINITY)];
    let edges =
        [&[0, 1, 2, 31, 32, 64, 0x80, 0x8000, MAX, MIN, ALL, 1 << 63, u64::MAX][..], &floats]
            .concat();
    let signature = op.signature();
    for shift in 0..edges.len() {
        let row = |i: usize| -> Row {
            let mask = signature.sources().get(i).map_or(0, |ty| ty.mask());
            std::array::from_fn(|lane| edges[(lane + shift * i) % edges.len()] & mask)
        };
        let (rows, mut out) = ([0, 1, 2, 3].map(row), [0; LANES]);
        fast(&mut out, &rows[0], &rows[1], &rows[2], &rows[3]);
        for (lane, result) in out.into_iter().enumerate() {
            let sources = rows.each_ref().map(|row| row[lane]);
            let expected = eval(&op, sources)[0];
            let both_nan = signature.result == Type::F64
                && [result, expected].iter().all(|&b| f64::from_bits(b).is_nan());
            assert!(
                result == expected || both_nan,
                "{op:?} {sources:x?}: {result:#x}, not {expected:#x}"
            );
        }
    }
    true
}
