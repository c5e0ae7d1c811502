//! Arithmetic with one rounding at the end, for the rounding modes that a CPU does not offer portably.

use warplab_ptx::{Rounding, Type};

/// The finite number `±mantissa × 2^exponent`.
///
/// Where a result needs more bits than there are, the lowest bit is set to stand for the lost ones.
/// That is far below the bits that a float keeps, so it rounds as the true value would.
#[derive(Debug, Clone, Copy)]
pub struct Exact {
    negative: bool,
    mantissa: u128,
    exponent: i32,
}

impl Exact {
    pub fn of_float(value: f64) -> Self {
        let (biased, fraction) =
            ((value.to_bits() >> 52 & 0x7FF) as i32, value.to_bits() & ((1 << 52) - 1));
        let mantissa = u128::from(fraction | u64::from(biased != 0) << 52);
        Self { negative: value.is_sign_negative(), mantissa, exponent: biased.max(1) - 1075 }
    }

    pub fn of_integer(value: i128) -> Self {
        Self { negative: value < 0, mantissa: value.unsigned_abs(), exponent: 0 }
    }

    pub fn times(self, other: Self) -> Self {
        let negative = self.negative != other.negative;
        Self {
            negative,
            mantissa: self.mantissa * other.mantissa,
            exponent: self.exponent + other.exponent,
        }
    }

    /// The rounding mode settles only the sign of a sum that cancels.
    pub fn plus(self, other: Self, rounding: Rounding) -> Self {
        let (a, b) = (self.normalised(), other.normalised());
        let size = |x: Self| (x.mantissa != 0, x.exponent, x.mantissa);
        let (large, small) = if size(a) >= size(b) { (a, b) } else { (b, a) };
        let gap = large.exponent.abs_diff(small.exponent);
        let kept = small.mantissa.unbounded_shr(gap);
        let aligned = kept | u128::from(kept.unbounded_shl(gap) != small.mantissa);
        if large.negative == small.negative {
            return Self { mantissa: large.mantissa + aligned, ..large };
        }
        let mantissa = large.mantissa - aligned;
        Self {
            mantissa,
            negative: if mantissa == 0 { rounding == Rounding::Down } else { large.negative },
            ..large
        }
    }

    /// The divisor is a float, and not zero.
    pub fn over(self, divisor: Self) -> Self {
        let Self { negative, mantissa, exponent } = self.normalised();
        Self {
            negative: negative != divisor.negative,
            mantissa: (mantissa / divisor.mantissa) | u128::from(mantissa % divisor.mantissa != 0),
            exponent: exponent - divisor.exponent,
        }
    }

    pub fn sqrt(self) -> Self {
        let Self { negative, mantissa, exponent } = self.normalised();
        let square = mantissa << (exponent & 1);
        let root = square.isqrt();
        Self {
            negative,
            mantissa: root | u128::from(root * root != square),
            exponent: exponent >> 1,
        }
    }

    /// Whether this rounds to less than the least normal `ty`, given all the bits of a normal one.
    pub fn is_tiny(self, ty: Type, rounding: Rounding) -> bool {
        let doubled = Self { exponent: self.exponent + 1, ..self }.round(ty, rounding);
        doubled & ty.mask() >> 1 < 2 << ty.fraction_bits()
    }

    /// Moves the highest bit to place 125, which leaves room for a sum.
    fn normalised(self) -> Self {
        let shift = self.mantissa.leading_zeros() - 2;
        Self { mantissa: self.mantissa << shift, exponent: self.exponent - shift as i32, ..self }
    }

    /// The bits of the float that this rounds to.
    pub fn round(self, ty: Type, rounding: Rounding) -> u64 {
        let (fraction_bits, infinity) = (ty.fraction_bits() as i32, u128::from(ty.infinity()));
        let bias = (infinity >> fraction_bits) as i32 / 2;
        let least_exponent = 1 - bias - fraction_bits;
        let sign = u64::from(self.negative) << (ty.bits() - 1);
        if self.mantissa == 0 {
            return sign;
        }
        let top = self.mantissa.leading_zeros();
        let (mantissa, exponent) = (self.mantissa << top >> 1, self.exponent - top as i32 + 1);
        let last_place = (exponent + 126 - fraction_bits).max(least_exponent);
        let dropped = last_place.abs_diff(exponent).min(128);
        let kept = mantissa.unbounded_shr(dropped);
        let (rest, half) = (mantissa - kept.unbounded_shl(dropped), 1 << (dropped - 1));
        let outwards = rounding == if self.negative { Rounding::Down } else { Rounding::Up };
        let (increment, limit) = match rounding {
            Rounding::NearestEven => (rest > half || (rest == half && kept % 2 == 1), infinity),
            _ if outwards => (rest != 0, infinity),
            _ => (false, infinity - 1),
        };
        // The implicit bit of `kept`, and a carry out of it, both add to the exponent field.
        let magnitude = (u128::from(last_place.abs_diff(least_exponent)) << fraction_bits)
            + kept
            + u128::from(increment);
        sign | magnitude.min(limit) as u64
    }
}
