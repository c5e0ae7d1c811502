//! The operand types of each pure operation.

use super::{AluOp, Approx, BitOp, CarryOp, FloatOp, Half, IntOp, Type};

/// The types that an [`AluOp`] reads and writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Signature {
    /// The type of the first destination.
    pub result: Type,
    sources: [Type; 4],
    count: usize,
}

impl Signature {
    fn new(result: Type, types: &[Type]) -> Self {
        let mut sources = [Type::Pred; 4];
        sources[..types.len()].copy_from_slice(types);
        Self { result, sources, count: types.len() }
    }

    /// The sources as PTX writes them, so without the carry flag.
    pub fn sources(&self) -> &[Type] {
        &self.sources[..self.count]
    }
}

impl AluOp {
    pub fn signature(&self) -> Signature {
        let of = Signature::new;
        match *self {
            Self::Mov(t) => of(t, &[t]),
            Self::Pack(t, parts) => {
                of(t, &[untyped(t.bits() / u32::from(parts)); 4][..parts.into()])
            }
            Self::Unpack(t, parts) => of(untyped(t.bits() / u32::from(parts)), &[t]),
            Self::Select(t) => of(t, &[t, t, Type::Pred]),
            Self::SelectBySign { ty, by, .. } => of(ty, &[ty, ty, by]),
            Self::Int(op, t) => integer(op, t),
            Self::Carry { op: CarryOp::Mad(_), ty, .. } => of(ty, &[ty; 3]),
            Self::Carry { ty, .. } => of(ty, &[ty; 2]),
            Self::Bits(op, t) => bits(op, t),
            Self::Float(op, t, _) => float(op, t),
            Self::Compare(c) if c.combine.is_some() => of(c.result, &[c.ty, c.ty, Type::Pred]),
            Self::Compare(c) => of(c.result, &[c.ty; 2]),
            Self::Convert(c) if c.to.is_pair() => of(c.to, &[c.from; 2]),
            Self::Convert(c) => of(c.to, &[c.from]),
        }
    }
}

fn untyped(bits: u32) -> Type {
    match bits {
        8 => Type::B8,
        16 => Type::B16,
        32 => Type::B32,
        _ => Type::B64,
    }
}

fn integer(op: IntOp, t: Type) -> Signature {
    use IntOp::*;
    let wide = untyped(t.bits() * 2);
    match op {
        Abs | Neg => Signature::new(t, &[t]),
        Mul(Half::Wide) => Signature::new(wide, &[t, t]),
        Mad(Half::Wide) => Signature::new(wide, &[t, t, wide]),
        Mad(_) | Mad24(_) | Sad | Dp4a { .. } | Dp2a { .. } => Signature::new(t, &[t; 3]),
        Add | Sub | AddSat | SubSat | Mul(_) | Mul24(_) | Div | Rem | Min | Max => {
            Signature::new(t, &[t; 2])
        }
    }
}

fn bits(op: BitOp, t: Type) -> Signature {
    use {BitOp::*, Type::U32};
    match op {
        Not | Cnot | Brev => Signature::new(t, &[t]),
        And | Or | Xor | Bmsk { .. } => Signature::new(t, &[t; 2]),
        Shl | Shr | Szext { .. } => Signature::new(t, &[t, U32]),
        Funnel { .. } | Prmt(_) | Fns => Signature::new(t, &[t; 3]),
        Lop3 => Signature::new(t, &[t; 4]),
        Popc | Clz | Bfind { .. } => Signature::new(U32, &[t]),
        Bfe => Signature::new(t, &[t, U32, U32]),
        Bfi => Signature::new(t, &[t, t, U32, U32]),
    }
}

fn float(op: FloatOp, t: Type) -> Signature {
    use FloatOp::*;
    match op {
        Test(_) => Signature::new(Type::Pred, &[t]),
        Fma => Signature::new(t, &[t; 3]),
        Add | Sub | Mul | Div | Copysign | Min { .. } | Max { .. } => Signature::new(t, &[t; 2]),
        Approx(self::Approx::Div | self::Approx::DivFull) => Signature::new(t, &[t; 2]),
        Rcp | Sqrt | Abs | Neg | Approx(_) => Signature::new(t, &[t]),
    }
}
