//! `setp`, `set` and the test in `slct`.

use std::cmp::Ordering;

use warplab_ptx::{Comparison, Logic, Type};

use super::{float, integer};

/// The outcome, and for `setp` that of the opposite comparison, or of a pair's upper halves.
pub fn eval(comparison: Comparison, [a, b, c]: [u64; 3]) -> (u64, u64) {
    let Comparison { relation, ty, ftz, combine, result } = comparison;
    if ty.is_pair() {
        let result = if result.is_float() || result == Type::Pred { result } else { Type::U16 };
        let each = Comparison { ty: ty.element(), result: result.element(), ..comparison };
        let both = float::pairwise([a, b], |[a, b]| eval(each, [a, b, c]).0);
        return if result == Type::Pred { (both & 1, both >> 16) } else { (both, 0) };
    }
    let holds = match order(ty, ftz, a, b) {
        Some(Ordering::Less) => relation.less,
        Some(Ordering::Equal) => relation.equal,
        Some(Ordering::Greater) => relation.greater,
        None => relation.unordered,
    };
    let truth = if result.is_float() { float::nearest(result, 1.0) } else { result.mask() };
    let outcome = |holds: bool| {
        let combined = match combine.map(|(logic, negated)| (logic, (c & 1 == 1) != negated)) {
            None => holds,
            Some((Logic::And, other)) => holds && other,
            Some((Logic::Or, other)) => holds || other,
            Some((Logic::Xor, other)) => holds != other,
        };
        if combined { truth } else { 0 }
    };
    (outcome(holds), outcome(!holds))
}

pub fn at_least_zero(ty: Type, ftz: bool, bits: u64) -> bool {
    order(ty, ftz, bits, 0).is_some_and(Ordering::is_ge)
}

fn order(ty: Type, ftz: bool, a: u64, b: u64) -> Option<Ordering> {
    if ty.is_float() {
        float::value(ty, ftz, a).partial_cmp(&float::value(ty, ftz, b))
    } else {
        Some(integer::value(ty, a).cmp(&integer::value(ty, b)))
    }
}
