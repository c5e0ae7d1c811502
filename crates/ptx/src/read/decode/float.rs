//! Floating-point instructions and conversions, and the modes that each allows.

use super::modifiers::{Modifiers, UNKNOWN_FORM, require};
use crate::Rounding::{self, Down, NearestEven, Up, Zero};
use crate::read::body::Decoded;
use crate::{AluOp, Approx, Conversion, FloatClass, FloatMode, FloatOp, Type};

pub const ROUNDINGS: &[(&str, Rounding)] =
    &[("rn", NearestEven), ("rz", Zero), ("rm", Down), ("rp", Up)];
pub const TO_WHOLE: &[(&str, Rounding)] =
    &[("rni", NearestEven), ("rzi", Zero), ("rmi", Down), ("rpi", Up)];

pub fn arithmetic(name: &str, ty: Type, m: &mut Modifiers) -> Decoded<AluOp> {
    if m.has("approx") {
        return approximation(name, ty, m);
    }
    let single = ty == Type::F32;
    let op = match name {
        "add" => FloatOp::Add,
        "sub" => FloatOp::Sub,
        "mul" => FloatOp::Mul,
        "fma" | "mad" => FloatOp::Fma,
        "div" if single && m.has("full") => FloatOp::Approx(Approx::DivFull),
        "div" => FloatOp::Div,
        "rcp" => FloatOp::Rcp,
        "sqrt" => FloatOp::Sqrt,
        "abs" => FloatOp::Abs,
        "neg" => FloatOp::Neg,
        "min" => FloatOp::Min { nan: single && m.has("NaN") },
        "max" => FloatOp::Max { nan: single && m.has("NaN") },
        "copysign" => FloatOp::Copysign,
        "testp" => FloatOp::Test(class(m)?),
        _ => return Err(UNKNOWN_FORM),
    };
    let rounding = match op {
        FloatOp::Add | FloatOp::Sub | FloatOp::Mul => m.pick(ROUNDINGS).unwrap_or_default(),
        FloatOp::Fma | FloatOp::Div | FloatOp::Rcp | FloatOp::Sqrt => m.choose(ROUNDINGS)?,
        _ => NearestEven,
    };
    let ftz = single && !matches!(op, FloatOp::Copysign | FloatOp::Test(_)) && m.has("ftz");
    let sat = single
        && matches!(op, FloatOp::Add | FloatOp::Sub | FloatOp::Mul | FloatOp::Fma)
        && m.has("sat");
    let mode = match op {
        FloatOp::Min { .. } | FloatOp::Max { .. } if single => extreme_mode(m)?,
        _ => FloatMode::default(),
    };
    Ok(AluOp::Float(op, ty, FloatMode { rounding, ftz, sat, ..mode }))
}

/// The `.xorsign.abs` of `min` and `max`, whose two words go only together.
pub fn extreme_mode(m: &mut Modifiers) -> Decoded<FloatMode> {
    let xorsign_abs = m.has("xorsign");
    require(m.has("abs") == xorsign_abs)?;
    Ok(FloatMode { xorsign_abs, ..FloatMode::default() })
}

fn approximation(name: &str, ty: Type, m: &mut Modifiers) -> Decoded<AluOp> {
    let ftz = m.has("ftz");
    let op = match (name, ty) {
        ("rsqrt", _) => Approx::Rsqrt,
        ("rcp", _) if ftz || ty == Type::F32 => Approx::Rcp,
        ("div", Type::F32) => Approx::Div,
        ("sqrt", Type::F32) => Approx::Sqrt,
        ("sin", Type::F32) => Approx::Sin,
        ("cos", Type::F32) => Approx::Cos,
        ("lg2", Type::F32) => Approx::Lg2,
        ("ex2", Type::F32) => Approx::Ex2,
        ("tanh", Type::F32) if !ftz => Approx::Tanh,
        _ => return Err(UNKNOWN_FORM),
    };
    Ok(AluOp::Float(FloatOp::Approx(op), ty, FloatMode { ftz, ..FloatMode::default() }))
}

fn class(m: &mut Modifiers) -> Decoded<FloatClass> {
    m.choose(&[
        ("finite", FloatClass::Finite),
        ("infinite", FloatClass::Infinite),
        ("number", FloatClass::Number),
        ("notanumber", FloatClass::NotANumber),
        ("normal", FloatClass::Normal),
        ("subnormal", FloatClass::Subnormal),
    ])
}

pub fn conversion(to: Type, from: Type, m: &mut Modifiers) -> Decoded<AluOp> {
    use Type::*;
    let (rounding, integral) = match (from, to) {
        (F32, F32) | (F64, F64) => {
            m.pick(TO_WHOLE).map_or((NearestEven, false), |rounding| (rounding, true))
        }
        (F32, F64) => (NearestEven, false),
        (_, F32 | F64) => (m.choose(ROUNDINGS)?, false),
        (F32 | F64, _) => (m.choose(TO_WHOLE)?, true),
        _ => (NearestEven, false),
    };
    let (ftz, sat) = ((from == F32 || to == F32) && m.has("ftz"), m.has("sat"));
    let mode = FloatMode { rounding, ftz, sat, ..FloatMode::default() };
    // ptxas refuses a `.sat` that could never act.
    let room = |ty: Type| ty.bits() - u32::from(ty.is_signed());
    let always_fits = room(to) >= room(from) && (to.is_signed() || !from.is_signed());
    require(!mode.sat || to.is_float() || from.is_float() || !always_fits)?;
    Ok(AluOp::Convert(Conversion { to, from, mode, integral, register: to }))
}
