//! `cvt`

use warplab_ptx::{Conversion, FloatMode, Rounding, Type};

use super::exact::Exact;
use super::{float, integer};

pub fn eval(conversion: Conversion, [first, second]: [u64; 2]) -> u64 {
    let each = Conversion { to: conversion.to.element(), ..conversion };
    match conversion.to.is_pair() {
        true => one(each, first) << 16 | one(each, second),
        false => one(conversion, first),
    }
}

fn one(Conversion { to, from, mode, integral, register }: Conversion, bits: u64) -> u64 {
    // `.ftz` concerns only the f32 side, and a GPU ignores it on the way to f16.
    let source = || float::value(from, mode.ftz && from == Type::F32 && to != Type::F16, bits);
    if to.is_float() {
        let result = match from {
            _ if !from.is_float() => {
                Exact::of_integer(integer::value(from, bits)).round(to, mode.rounding)
            }
            _ if integral => float::nearest(to, whole(source(), mode.rounding)),
            _ if !source().is_finite() => float::nearest(to, source()),
            _ => Exact::of_float(source()).round(to, mode.rounding),
        };
        return float::finish(to, FloatMode { ftz: mode.ftz && to == Type::F32, ..mode }, result);
    }
    let result = match from {
        _ if from.is_float() && source().is_nan() => from_nan(to, from),
        _ if from.is_float() => integer::saturate(to, whole(source(), mode.rounding) as i128),
        _ if mode.sat => integer::saturate(to, integer::value(from, bits)),
        _ => integer::value(from, bits),
    };
    integer::value(to, result as u64) as u64 & register.mask()
}

fn whole(value: f64, rounding: Rounding) -> f64 {
    match rounding {
        Rounding::NearestEven => value.round_ties_even(),
        Rounding::Zero => value.trunc(),
        Rounding::Down => value.floor(),
        Rounding::Up => value.ceil(),
    }
}

/// NaN becomes zero, unless either side has 64 bits: then only the top bit is set.
fn from_nan(to: Type, from: Type) -> i128 {
    i128::from(to.bits() == 64 || from.bits() == 64) << (to.bits() - 1)
}
