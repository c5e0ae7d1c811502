//! Instructions on f16 and bf16, alone or in pairs, and the modes that each allows.

use super::float::{ROUNDINGS, TO_WHOLE, extreme_mode};
use super::modifiers::{Modifiers, UNKNOWN_FORM, require};
use crate::Rounding::{NearestEven, Zero};
use crate::Type::{self, *};
use crate::read::body::Decoded;
use crate::{AluOp, Approx, Conversion, FloatMode, FloatOp};

pub fn arithmetic(name: &str, ty: Type, m: &mut Modifiers) -> Decoded<AluOp> {
    let is_f16 = ty.element() == F16;
    let op = match name {
        "add" => FloatOp::Add,
        "sub" => FloatOp::Sub,
        "mul" => FloatOp::Mul,
        "fma" => FloatOp::Fma,
        "abs" => FloatOp::Abs,
        "neg" => FloatOp::Neg,
        "min" => FloatOp::Min { nan: m.has("NaN") },
        "max" => FloatOp::Max { nan: m.has("NaN") },
        "ex2" => FloatOp::Approx(Approx::Ex2),
        "tanh" => FloatOp::Approx(Approx::Tanh),
        _ => return Err(UNKNOWN_FORM),
    };
    let mut mode = FloatMode::default();
    match op {
        FloatOp::Approx(function) => {
            let ftz = m.has("ftz");
            require(m.has("approx") && ftz == (function == Approx::Ex2 && !is_f16))?;
            return Ok(AluOp::Float(op, ty, FloatMode { ftz, ..mode }));
        }
        FloatOp::Add | FloatOp::Sub | FloatOp::Mul => {
            m.has("rn");
            mode.sat = is_f16 && m.has("sat");
        }
        FloatOp::Fma => {
            m.need("rn")?;
            mode.relu = m.has("relu");
            mode.sat = is_f16 && !mode.relu && m.has("sat");
        }
        FloatOp::Min { .. } | FloatOp::Max { .. } => mode = extreme_mode(m)?,
        _ => {}
    }
    Ok(AluOp::Float(op, ty, FloatMode { ftz: is_f16 && m.has("ftz"), ..mode }))
}

/// `cvt` with a half on either side.
pub fn conversion(to: Type, from: Type, m: &mut Modifiers) -> Decoded<AluOp> {
    let has_bf16 = to.element() == BF16 || from == BF16;
    let has_byte = to.bits() == 8 || from.bits() == 8;
    require(!(from.is_pair() || has_bf16 && has_byte))?;
    let (rounding, integral) = match to {
        _ if to == from => m.pick(TO_WHOLE).map_or((NearestEven, false), |whole| (whole, true)),
        F32 | F64 => (NearestEven, false),
        F16 | BF16 if from.is_half() => (m.pick(ROUNDINGS).unwrap_or_default(), false),
        _ if to.is_half() => (m.choose(ROUNDINGS)?, false),
        _ => (m.choose(TO_WHOLE)?, true),
    };
    let mut mode = FloatMode { rounding, ..FloatMode::default() };
    let is_packing_form = from == F32 && matches!(rounding, NearestEven | Zero);
    if is_packing_form {
        (mode.relu, mode.satfinite) = (m.has("relu"), m.has("satfinite"));
    }
    require(is_packing_form || !to.is_pair())?;
    if !(to.is_pair() || mode.relu || mode.satfinite) {
        mode.ftz = (from == F32 || to == F32) && m.has("ftz");
        mode.sat = !has_bf16 && m.has("sat");
    }
    Ok(AluOp::Convert(Conversion { to, from, mode, integral, register: to }))
}

/// Whether `set` can give `result` for a comparison of `ty`.
pub fn can_set(result: Type, ty: Type) -> bool {
    match (result, ty) {
        (U32 | S32, _) | (U16 | S16, F16 | BF16) => true,
        (F32, _) => !ty.is_half(),
        (F16, _) => !ty.is_pair() && ty != BF16,
        (BF16, _) => !ty.is_pair(),
        (F16x2 | BF16x2, _) => result == ty,
        _ => false,
    }
}
