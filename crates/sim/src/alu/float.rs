//! Floating-point arithmetic. Values travel as f64, which holds every narrower float exactly.

use half::{bf16, f16};
use warplab_ptx::{Approx, FloatClass, FloatMode, FloatOp, Rounding, Type};

use super::exact::Exact;

/// The one NaN that a GPU's f32 arithmetic gives.
pub const NAN32: u32 = 0x7FFF_FFFF;
/// The same for f16 and bf16.
pub const NAN16: u16 = 0x7FFF;

pub fn value(ty: Type, ftz: bool, bits: u64) -> f64 {
    let bits = if ftz { flushed(ty, bits) } else { bits };
    match ty {
        Type::F32 => f32::from_bits(bits as u32).into(),
        Type::F16 => f16::from_bits(bits as u16).to_f64_const(),
        Type::BF16 => bf16::from_bits(bits as u16).to_f64_const(),
        _ => f64::from_bits(bits),
    }
}

/// The bits of the nearest value of `ty`.
pub fn nearest(ty: Type, value: f64) -> u64 {
    match ty {
        Type::F32 if value.is_nan() => NAN32.into(),
        Type::F32 => (value as f32).to_bits().into(),
        Type::F64 => value.to_bits(),
        _ if value.is_nan() => NAN16.into(),
        _ if value.is_infinite() => ty.infinity() | if value < 0.0 { sign_bit(ty) } else { 0 },
        _ => Exact::of_float(value).round(ty, Rounding::NearestEven),
    }
}

/// Applies `.ftz` and the clamps to a result.
pub fn finish(ty: Type, mode: FloatMode, bits: u64) -> u64 {
    let bits = if mode.ftz { flushed(ty, bits) } else { bits };
    if !(mode.sat || mode.relu || mode.satfinite) {
        return bits;
    }
    match value(ty, false, bits) {
        result if mode.sat && result > 0.0 => nearest(ty, result.min(1.0)),
        _ if mode.sat => 0,
        result if mode.relu && result <= 0.0 => 0,
        result if mode.satfinite && result.is_infinite() => bits - 1,
        _ => bits,
    }
}

fn sign_bit(ty: Type) -> u64 {
    1 << (ty.bits() - 1)
}

fn is_subnormal(ty: Type, bits: u64) -> bool {
    (1..1 << ty.fraction_bits()).contains(&(bits & (sign_bit(ty) - 1)))
}

fn flushed(ty: Type, bits: u64) -> u64 {
    if is_subnormal(ty, bits) { bits & sign_bit(ty) } else { bits }
}

pub fn eval(op: FloatOp, ty: Type, mode: FloatMode, bits: [u64; 3]) -> u64 {
    if ty.is_pair() {
        return pairwise(bits, |bits| eval(op, ty.element(), mode, bits));
    }
    let [a, b, c] = bits.map(|bits| value(ty, mode.ftz, bits));
    let (sign, magnitude) = (sign_bit(ty), sign_bit(ty) - 1);
    let rounding = mode.rounding;
    // f64 has over twice the bits of any narrower float, so rounding twice gives what rounding once
    // does. That fails only for a fused multiply-add, which the host has none of for halves.
    let host_rounds = rounding == Rounding::NearestEven && !(op == FloatOp::Fma && ty.is_half());
    let round = |host: f64, exact: &dyn Fn([Exact; 3]) -> Exact, operands: [f64; 3]| {
        let finite = operands.iter().all(|x| x.is_finite()) && !host.is_nan();
        let exact = || exact(operands.map(Exact::of_float));
        let is_hosts = host_rounds || !finite;
        let rounded = if is_hosts { nearest(ty, host) } else { exact().round(ty, rounding) };
        // A GPU flushes a result that would be normal only by rounding as coarsely as a subnormal.
        let is_least_normal = rounded & magnitude == 1 << ty.fraction_bits();
        if mode.ftz && is_least_normal && finite && exact().is_tiny(ty, rounding) {
            return rounded & sign;
        }
        rounded
    };
    let divide = |a: f64, b: f64| {
        if b == 0.0 {
            nearest(ty, a / b)
        } else {
            round(a / b, &|[a, b, _]| a.over(b), [a, b, 0.0])
        }
    };
    let result = match op {
        FloatOp::Add => round(a + b, &|[a, b, _]| a.plus(b, rounding), [a, b, 0.0]),
        FloatOp::Sub => round(a - b, &|[a, b, _]| a.plus(b, rounding), [a, -b, 0.0]),
        FloatOp::Mul => round(a * b, &|[a, b, _]| a.times(b), [a, b, 0.0]),
        FloatOp::Fma => {
            round(fused(ty, a, b, c), &|[a, b, c]| a.times(b).plus(c, rounding), [a, b, c])
        }
        FloatOp::Div => divide(a, b),
        FloatOp::Rcp => divide(1.0, a),
        FloatOp::Sqrt => round(a.sqrt(), &|[a, ..]| a.sqrt(), [a, 0.0, 0.0]),
        FloatOp::Abs => bits[0] & magnitude,
        FloatOp::Neg => (bits[0] ^ sign) & ty.mask(),
        FloatOp::Copysign => bits[0] & sign | bits[1] & magnitude,
        FloatOp::Min { .. } | FloatOp::Max { .. } if mode.xorsign_abs => {
            let plain = FloatMode { xorsign_abs: false, ..mode };
            let size = eval(op, ty, plain, bits.map(|bits| bits & magnitude));
            if size > ty.infinity() { size } else { size | (bits[0] ^ bits[1]) & sign }
        }
        FloatOp::Min { nan } => nearest(ty, extreme(a, b, nan, a.total_cmp(&b).is_le())),
        FloatOp::Max { nan } => nearest(ty, extreme(a, b, nan, a.total_cmp(&b).is_ge())),
        FloatOp::Test(class) => return is_in(class, a, is_subnormal(ty, bits[0])).into(),
        FloatOp::Approx(op) if ty == Type::F64 && mode.ftz => {
            // These work on the upper word alone, as seeds for an iteration.
            const UPPER: u64 = 0xFFFF_FFFF << 32;
            nearest(ty, approximate(op, value(ty, true, bits[0] & UPPER), 0.0)) & UPPER
        }
        FloatOp::Approx(op) => nearest(ty, approximate(op, a, b)),
    };
    finish(ty, mode, result)
}

/// Applies `operation` to the lower halves of its operands, and to the upper.
pub fn pairwise<const N: usize>(operands: [u64; N], operation: impl Fn([u64; N]) -> u64) -> u64 {
    let half = |shift: u32| operation(operands.map(|bits| bits >> shift & 0xFFFF)) << shift;
    half(0) | half(16)
}

fn fused(ty: Type, a: f64, b: f64, c: f64) -> f64 {
    if ty == Type::F32 { (a as f32).mul_add(b as f32, c as f32).into() } else { a.mul_add(b, c) }
}

fn extreme(a: f64, b: f64, nan_wins: bool, a_wins: bool) -> f64 {
    let take_a = match (a.is_nan(), b.is_nan()) {
        (false, false) => a_wins,
        (a_is_nan, _) => a_is_nan == nan_wins,
    };
    if take_a { a } else { b }
}

fn is_in(class: FloatClass, value: f64, subnormal: bool) -> bool {
    match class {
        FloatClass::Finite => value.is_finite(),
        FloatClass::Infinite => value.is_infinite(),
        FloatClass::Number => !value.is_nan(),
        FloatClass::NotANumber => value.is_nan(),
        // PTX counts zero as normal.
        FloatClass::Normal => value.is_finite() && !subnormal,
        FloatClass::Subnormal => subnormal,
    }
}

/// The true value, which lies within every error bound that PTX gives.
fn approximate(op: Approx, a: f64, b: f64) -> f64 {
    match op {
        // `div.approx` multiplies by a reciprocal, which is flushed to zero for a huge divisor.
        Approx::Div if b.abs().recip() < f32::MIN_POSITIVE.into() => a * 0f64.copysign(b),
        Approx::Div | Approx::DivFull => a / b,
        Approx::Rcp => a.recip(),
        Approx::Sqrt => a.sqrt(),
        Approx::Rsqrt => a.sqrt().recip(),
        Approx::Sin => a.sin(),
        Approx::Cos => a.cos(),
        Approx::Lg2 => a.log2(),
        Approx::Ex2 => a.exp2(),
        Approx::Tanh => a.tanh(),
    }
}
