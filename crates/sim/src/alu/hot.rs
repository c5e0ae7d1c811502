//! The operations that kernels spend their time in, as loops over a warp that the compiler vectorises.
//!
//! Each must agree with [`eval`](super::eval), which serves all the others.

use half::{bf16, f16};
use multiversion::multiversion;
use warplab_ptx::Type::{self, *};
use warplab_ptx::{
    AluOp, BitOp, Comparison, Conversion, FloatMode, FloatOp, Half, IntOp, Relation, Rounding,
};

use super::float::{NAN16, NAN32};
use super::lanes::{LANES, LaneFn, Row};

/// A value as it lies in a register.
trait Lane: Copy + PartialOrd {
    fn read(bits: u64) -> Self;
    fn bits(self) -> u64;
}

macro_rules! lane_types {
    ($($ty:ty: |$bits:ident| $read:expr, |$value:ident| $write:expr;)*) => {$(
        impl Lane for $ty {
            #[inline(always)]
            fn read($bits: u64) -> Self {
                $read
            }
            #[inline(always)]
            fn bits(self) -> u64 {
                let $value = self;
                $write
            }
        }
    )*};
}

lane_types! {
    bool: |bits| bits & 1 == 1, |value| value.into();
    u8: |bits| bits as u8, |value| value.into();
    u16: |bits| bits as u16, |value| value.into();
    u32: |bits| bits as u32, |value| value.into();
    i32: |bits| bits as i32, |value| (value as u32).into();
    u64: |bits| bits, |value| value;
    i64: |bits| bits as i64, |value| value as u64;
    f32: |bits| f32::from_bits(bits as u32), |value| if value.is_nan() { NAN32 } else { value.to_bits() }.into();
    f16: |bits| f16::from_bits(bits as u16), |value| if value.is_nan() { NAN16 } else { value.to_bits() }.into();
    bf16: |bits| bf16::from_bits(bits as u16), |value| if value.is_nan() { NAN16 } else { value.to_bits() }.into();
    f64: |bits| f64::from_bits(bits), |value| value.to_bits();
}

/// Makes a [`LaneFn`] of a closure over one lane.
macro_rules! lanes {
    (|$a:ident: $A:ty| $result:expr) => {
        lanes!(|$a: $A, _b: u64, _c: u64| $result)
    };
    (|$a:ident: $A:ty, $b:ident: $B:ty| $result:expr) => {
        lanes!(|$a: $A, $b: $B, _c: u64| $result)
    };
    (|$a:ident: $A:ty, $b:ident: $B:ty, $c:ident: $C:ty| $result:expr) => {{
        #[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+lzcnt+popcnt"))]
        fn run(out: &mut Row, a: &Row, b: &Row, c: &Row, _: &Row) {
            for i in 0..LANES {
                let ($a, $b, $c) = (<$A>::read(a[i]), <$B>::read(b[i]), <$C>::read(c[i]));
                out[i] = Lane::bits($result);
            }
        }
        run
    }};
}

/// The fast form of an operation's first result, if it has one. Sources must be zero-extended.
pub fn lanes_fn(op: &AluOp) -> Option<LaneFn> {
    match *op {
        AluOp::Select(_) => {
            Some(lanes!(|a: u64, b: u64, c: u64| b ^ ((a ^ b) & (c & 1).wrapping_neg())))
        }
        AluOp::Pack(B64, 2) => Some(lanes!(|low: u32, high: u64| high << 32 | u64::from(low))),
        AluOp::Int(op, ty) => integer(op, ty),
        AluOp::Bits(op, ty) => bits(op, ty),
        AluOp::Float(op, ty, mode) if mode == FloatMode::default() => float(op, ty),
        AluOp::Compare(Comparison { relation, ty, ftz: false, combine: None, result: Pred }) => {
            compare(relation, ty)
        }
        AluOp::Convert(conversion) => convert(conversion),
        _ => None,
    }
}

fn integer(op: IntOp, ty: Type) -> Option<LaneFn> {
    use {Half::*, IntOp::*};
    Some(match (op, ty) {
        (Add, U16 | S16) => lanes!(|a: u16, b: u16| a.wrapping_add(b)),
        (Add, U32 | S32) => lanes!(|a: u32, b: u32| a.wrapping_add(b)),
        (Add, U64 | S64) => lanes!(|a: u64, b: u64| a.wrapping_add(b)),
        (Sub, U32 | S32) => lanes!(|a: u32, b: u32| a.wrapping_sub(b)),
        (Sub, U64 | S64) => lanes!(|a: u64, b: u64| a.wrapping_sub(b)),
        (Neg, S32) => lanes!(|a: u32| a.wrapping_neg()),
        (Neg, S64) => lanes!(|a: u64| a.wrapping_neg()),
        (Mul(Lo), U32 | S32) => lanes!(|a: u32, b: u32| a.wrapping_mul(b)),
        (Mul(Lo), U64 | S64) => lanes!(|a: u64, b: u64| a.wrapping_mul(b)),
        (Mad(Lo), U32 | S32) => lanes!(|a: u32, b: u32, c: u32| a.wrapping_mul(b).wrapping_add(c)),
        (Mad(Lo), U64 | S64) => lanes!(|a: u64, b: u64, c: u64| a.wrapping_mul(b).wrapping_add(c)),
        (Mul(Hi), U32) => lanes!(|a: u32, b: u32| (u64::from(a) * u64::from(b)) >> 32),
        (Mul(Hi), S32) => lanes!(|a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as u32),
        (Mul(Wide), U32) => lanes!(|a: u32, b: u32| u64::from(a) * u64::from(b)),
        (Mul(Wide), S32) => lanes!(|a: i32, b: i32| i64::from(a) * i64::from(b)),
        (Mad(Wide), U32) => {
            lanes!(|a: u32, b: u32, c: u64| (u64::from(a) * u64::from(b)).wrapping_add(c))
        }
        (Mad(Wide), S32) => {
            lanes!(|a: i32, b: i32, c: i64| (i64::from(a) * i64::from(b)).wrapping_add(c))
        }
        (Div, U32) => lanes!(|a: u32, b: u32| a.checked_div(b).unwrap_or(u32::MAX)),
        (Rem, U32) => lanes!(|a: u32, b: u32| a.checked_rem(b).unwrap_or(u32::MAX)),
        (Min, S32) => lanes!(|a: i32, b: i32| a.min(b)),
        (Max, S32) => lanes!(|a: i32, b: i32| a.max(b)),
        (Min, U16 | U32 | U64) => lanes!(|a: u64, b: u64| a.min(b)),
        (Max, U16 | U32 | U64) => lanes!(|a: u64, b: u64| a.max(b)),
        _ => return None,
    })
}

fn bits(op: BitOp, ty: Type) -> Option<LaneFn> {
    use BitOp::*;
    Some(match (op, ty) {
        (And, _) => lanes!(|a: u64, b: u64| a & b),
        (Or, _) => lanes!(|a: u64, b: u64| a | b),
        (Xor, _) => lanes!(|a: u64, b: u64| a ^ b),
        (Not, Pred) => lanes!(|a: bool| !a),
        (Not, B32) => lanes!(|a: u32| !a),
        (Not, B64) => lanes!(|a: u64| !a),
        (Shl, B32) => lanes!(|a: u32, b: u32| a.unbounded_shl(b)),
        (Shl, B64) => lanes!(|a: u64, b: u32| a.unbounded_shl(b)),
        (Shr, S32) => lanes!(|a: i32, b: u32| a.unbounded_shr(b)),
        (Shr, S64) => lanes!(|a: i64, b: u32| a.unbounded_shr(b)),
        (Shr, U16 | U32 | U64 | B16 | B32 | B64) => lanes!(|a: u64, b: u32| a.unbounded_shr(b)),
        _ => return None,
    })
}

fn float(op: FloatOp, ty: Type) -> Option<LaneFn> {
    use FloatOp::*;
    Some(match (op, ty) {
        (Add, F32) => lanes!(|a: f32, b: f32| a + b),
        (Add, F64) => lanes!(|a: f64, b: f64| a + b),
        (Sub, F32) => lanes!(|a: f32, b: f32| a - b),
        (Sub, F64) => lanes!(|a: f64, b: f64| a - b),
        (Mul, F32) => lanes!(|a: f32, b: f32| a * b),
        (Mul, F64) => lanes!(|a: f64, b: f64| a * b),
        (Div, F32) => lanes!(|a: f32, b: f32| a / b),
        (Div, F64) => lanes!(|a: f64, b: f64| a / b),
        (Sqrt, F32) => lanes!(|a: f32| a.sqrt()),
        (Neg, F32) => lanes!(|a: u32| a ^ (1 << 31)),
        (Abs, F32) => lanes!(|a: u32| a & !(1 << 31)),
        (Fma, F32) => fma_f32,
        (Fma, F64) => lanes!(|a: f64, b: f64, c: f64| a.mul_add(b, c)),
        _ => return None,
    })
}

/// On a host without FMA instructions, `mul_add` is a call per lane. In f64 the product is exact, and
/// rounding the sum twice goes wrong only if it lands on a tie of f32 or among its subnormals.
#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+lzcnt+popcnt"))]
fn fma_f32(out: &mut Row, a: &Row, b: &Row, c: &Row, d: &Row) {
    let fused: LaneFn = lanes!(|a: f32, b: f32, c: f32| a.mul_add(b, c));
    if multiversion::target::target_cfg_f!(any(target_feature = "fma", target_arch = "aarch64")) {
        return fused(out, a, b, c, d);
    }
    const TIE: u32 = 1 << 28;
    let mut doubtful = false;
    for i in 0..LANES {
        let wide = |row: &Row| f64::from(f32::read(row[i]));
        let sum = wide(a) * wide(b) + wide(c);
        let tiny = (sum != 0.0) & (sum.abs() < f32::MIN_POSITIVE.into());
        doubtful |= tiny | (sum.to_bits() as u32 % (2 * TIE) == TIE);
        out[i] = (sum as f32).bits();
    }
    if doubtful {
        fused(out, a, b, c, d);
    }
}

fn compare(relation: Relation, ty: Type) -> Option<LaneFn> {
    macro_rules! ordered {
        ($T:ty, $unordered:literal) => {
            match (relation.less, relation.equal, relation.greater) {
                (true, false, false) => relate::<$T, true, false, false, $unordered>,
                (true, true, false) => relate::<$T, true, true, false, $unordered>,
                (false, false, true) => relate::<$T, false, false, true, $unordered>,
                (false, true, true) => relate::<$T, false, true, true, $unordered>,
                _ => return None,
            }
        };
    }
    Some(match (ty, relation.less, relation.equal, relation.greater, relation.unordered) {
        (F32, false, true, false, false) => lanes!(|a: f32, b: f32| a == b),
        (F32, true, false, true, true) => lanes!(|a: f32, b: f32| a != b),
        (F32, .., false) => ordered!(f32, false),
        (F32, .., true) => ordered!(f32, true),
        _ if ty.is_float() => return None,
        (U64 | S64 | B64, false, true, false, _) => lanes!(|a: u64, b: u64| a == b),
        (U64 | S64 | B64, true, false, true, _) => lanes!(|a: u64, b: u64| a != b),
        (_, false, true, false, _) => lanes!(|a: u32, b: u32| a == b),
        (_, true, false, true, _) => lanes!(|a: u32, b: u32| a != b),
        (U16 | U32, ..) => ordered!(u32, false),
        (S32, ..) => ordered!(i32, false),
        (U64, ..) => ordered!(u64, false),
        (S64, ..) => ordered!(i64, false),
        _ => return None,
    })
}

#[multiversion(targets("x86_64+avx2+fma+bmi1+bmi2+lzcnt+popcnt"))]
fn relate<
    T: Lane,
    const LESS: bool,
    const EQUAL: bool,
    const GREATER: bool,
    const UNORDERED: bool,
>(
    out: &mut Row,
    a: &Row,
    b: &Row,
    _: &Row,
    _: &Row,
) {
    for i in 0..LANES {
        let (a, b) = (T::read(a[i]), T::read(b[i]));
        let (less, equal, greater) = (a < b, a == b, a > b);
        let unordered = !(less | equal | greater);
        out[i] = (LESS & less | EQUAL & equal | GREATER & greater | UNORDERED & unordered).into();
    }
}

fn convert(Conversion { to, from, mode, integral, register }: Conversion) -> Option<LaneFn> {
    let clamps = mode.sat || mode.relu || mode.satfinite;
    if mode.ftz || clamps || (to.is_signed() && register.bits() != to.bits()) {
        return None;
    }
    Some(match (to, from, mode.rounding) {
        (U16 | S16 | U32 | S32 | U64 | S64, U8, _) => lanes!(|a: u8| a),
        (U16 | S16, U32 | S32 | U64 | S64, _) | (U32 | S32 | U64 | S64, U16, _) => {
            lanes!(|a: u16| a)
        }
        (U32 | S32, U64 | S64, _) | (U64 | S64, U32, _) => lanes!(|a: u32| a),
        (U64 | S64, S32, _) => lanes!(|a: i32| i64::from(a)),
        (F32, S32, Rounding::NearestEven) => lanes!(|a: i32| a as f32),
        (F32, U32, Rounding::NearestEven) => lanes!(|a: u32| a as f32),
        (F32, F64, Rounding::NearestEven) => lanes!(|a: f64| a as f32),
        (F32, F16, _) => lanes!(|a: f16| a.to_f32_const()),
        (F32, BF16, _) => lanes!(|a: bf16| a.to_f32_const()),
        (F16, F32, Rounding::NearestEven) => lanes!(|a: f32| f16::from_f32_const(a)),
        (BF16, F32, Rounding::NearestEven) => lanes!(|a: f32| bf16::from_f32_const(a)),
        (F64, F32, _) => lanes!(|a: f32| f64::from(a)),
        (S32, F32, Rounding::Zero) if integral => lanes!(|a: f32| a as i32),
        _ => return None,
    })
}
