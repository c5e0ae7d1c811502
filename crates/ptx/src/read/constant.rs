//! Numeric literals.

use super::cursor::{Cursor, Parsed};
use super::lexer::Kind;
use crate::Type;

#[derive(Debug, Clone, Copy)]
enum Literal {
    Integer(u64),
    /// Kept as bits, since a conversion would quieten a signalling NaN.
    Single(u32),
    Double(f64),
}

impl Literal {
    fn read(text: &str) -> Option<Self> {
        let integer = |digits: &str, radix| {
            u64::from_str_radix(digits.strip_suffix('U').unwrap_or(digits), radix)
                .ok()
                .map(Self::Integer)
        };
        match text.as_bytes() {
            [b'0', b'f' | b'F', digits @ ..] if digits.len() == 8 => {
                u32::from_str_radix(&text[2..], 16).ok().map(Self::Single)
            }
            [b'0', b'd' | b'D', digits @ ..] if digits.len() == 16 => {
                u64::from_str_radix(&text[2..], 16)
                    .ok()
                    .map(|bits| Self::Double(f64::from_bits(bits)))
            }
            [b'0', b'x' | b'X', ..] => integer(&text[2..], 16),
            [b'0', b'b' | b'B', ..] => integer(&text[2..], 2),
            _ if text.contains(['.', 'e', 'E']) => text.parse().ok().map(Self::Double),
            [b'0', ..] => integer(text, 8),
            _ => integer(text, 10),
        }
    }

    fn negated(self) -> Self {
        match self {
            Self::Integer(value) => Self::Integer(value.wrapping_neg()),
            Self::Single(bits) => Self::Single(bits ^ (1 << 31)),
            Self::Double(value) => Self::Double(-value),
        }
    }

    fn bits(self, ty: Type) -> Option<u64> {
        Some(match (self, ty) {
            (Self::Integer(value), Type::Pred) => u64::from(value != 0),
            (Self::Integer(value), _) if !ty.is_float() => value & ty.mask(),
            (Self::Single(bits), Type::F32 | Type::B32) => bits.into(),
            (Self::Single(bits), Type::F64) => f64::from(f32::from_bits(bits)).to_bits(),
            (Self::Double(value), Type::F32) => (value as f32).to_bits().into(),
            (Self::Double(value), Type::F64 | Type::B64) => value.to_bits(),
            _ => return None,
        })
    }
}

impl Cursor<'_> {
    pub fn at_constant(&self) -> bool {
        self.token.kind == Kind::Number || self.at("-")
    }

    /// A literal with an optional sign, as bits of `ty`.
    pub fn constant(&mut self, ty: Type) -> Parsed<u64> {
        let negative = self.eat("-");
        let token = self.take(Kind::Number, "a number")?;
        let literal =
            Literal::read(token.text).ok_or_else(|| self.fault(token, "is not a 64-bit number"))?;
        let literal = if negative { literal.negated() } else { literal };
        let remedy = match literal {
            Literal::Integer(_) => "; write a float as `1.0`, or its bits as `0f3F800000`",
            _ => "",
        };
        let complaint = || format!("is not a .{} value{remedy}", ty.name());
        literal.bits(ty).ok_or_else(|| self.fault(token, &complaint()))
    }

    /// A whole number from 0 to `max`.
    pub fn count(&mut self, max: u64) -> Parsed<u64> {
        let token = self.token;
        let value = self.constant(Type::U64)?;
        if value > max {
            return Err(self.error(token, format!("expected a number from 0 to {max}")));
        }
        Ok(value)
    }

    pub fn count32(&mut self) -> Parsed<u32> {
        Ok(self.count(u32::MAX.into())? as u32)
    }

    /// `+ 4`, `+ -4` or `- 4` after a name; 0 if there is none.
    pub fn offset(&mut self) -> Parsed<i64> {
        Ok(if self.eat("+") || self.at("-") { self.constant(Type::S64)? as i64 } else { 0 })
    }
}
