//! Instructions that compute registers from registers.

use super::Type;

/// A pure operation. Sources and destinations come in the order in which PTX writes them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum AluOp {
    Mov(Type),
    /// `mov d, {a, b}`: the type is that of the whole. There are two or four parts, the lowest first.
    Pack(Type, u8),
    /// `mov {a, b}, d`
    Unpack(Type, u8),
    /// `selp`
    Select(Type),
    /// `slct`: chooses by the sign of a third source, of type `by`.
    SelectBySign {
        ty: Type,
        by: Type,
        ftz: bool,
    },
    Int(IntOp, Type),
    /// `add.cc`, `addc` and their kin. The carry flag is the last source if `carry_in`, and the second
    /// destination if there is one.
    Carry {
        op: CarryOp,
        ty: Type,
        carry_in: bool,
    },
    Bits(BitOp, Type),
    Float(FloatOp, Type, FloatMode),
    /// `setp` and `set`. The second destination of `setp` gets the complement or, with a pair, the
    /// outcome for the upper halves.
    Compare(Comparison),
    Convert(Conversion),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum IntOp {
    Add,
    Sub,
    AddSat,
    SubSat,
    Mul(Half),
    Mad(Half),
    Mul24(Half),
    Mad24(Half),
    Sad,
    Div,
    Rem,
    Abs,
    Neg,
    Min,
    Max,
    /// The instruction's type is that of `a`.
    Dp4a {
        b_signed: bool,
    },
    Dp2a {
        b_signed: bool,
        half: Half,
    },
}

/// The part of a product that is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Half {
    Lo,
    Hi,
    Wide,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum CarryOp {
    Add,
    Sub,
    Mad(Half),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BitOp {
    And,
    Or,
    Xor,
    Not,
    Cnot,
    Lop3,
    Shl,
    Shr,
    /// `shf`
    Funnel {
        left: bool,
        clamp: bool,
    },
    Popc,
    Clz,
    Brev,
    Bfind {
        shift_amount: bool,
    },
    Bfe,
    Bfi,
    Fns,
    Bmsk {
        clamp: bool,
    },
    Szext {
        clamp: bool,
    },
    Prmt(Permute),
}

/// The mode of `prmt`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Permute {
    Nibbles,
    F4e,
    B4e,
    Rc8,
    Ecl,
    Ecr,
    Rc16,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    /// `fma`, and `mad` on floats.
    Fma,
    Div,
    Rcp,
    Sqrt,
    Abs,
    Neg,
    Copysign,
    /// With `nan`, a NaN operand gives NaN instead of the other operand.
    Min {
        nan: bool,
    },
    Max {
        nan: bool,
    },
    /// `testp`
    Test(FloatClass),
    Approx(Approx),
}

/// Operations for which PTX gives an error bound and not the bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Approx {
    Div,
    DivFull,
    Rcp,
    Sqrt,
    Rsqrt,
    Sin,
    Cos,
    Lg2,
    Ex2,
    Tanh,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FloatClass {
    Finite,
    Infinite,
    Number,
    NotANumber,
    Normal,
    Subnormal,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct FloatMode {
    pub rounding: Rounding,
    /// Subnormal inputs and results become zero.
    pub ftz: bool,
    /// The result is clamped: to 0 to 1 for a float, to the type's range for an integer.
    pub sat: bool,
    /// A negative result becomes zero.
    pub relu: bool,
    /// An infinite result becomes the largest finite one.
    pub satfinite: bool,
    /// `min` and `max` compare magnitudes, and the result has the sign of the operands' product.
    pub xorsign_abs: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    #[default]
    NearestEven,
    Zero,
    Down,
    Up,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Comparison {
    pub relation: Relation,
    pub ty: Type,
    pub ftz: bool,
    /// How the outcome combines with a third source, a predicate, and whether that is negated.
    pub combine: Option<(Logic, bool)>,
    /// `Pred` for `setp`. For `set`, true is all ones in an integer and 1.0 in a float.
    pub result: Type,
}

/// The outcomes for which a comparison holds: `le` is `less` and `equal`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Relation {
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
    pub unordered: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Logic {
    And,
    Or,
    Xor,
}

/// `cvt`. A pair is made of two sources, the upper half first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Conversion {
    pub to: Type,
    pub from: Type,
    pub mode: FloatMode,
    /// Rounds to a whole number, as `.rni` does.
    pub integral: bool,
    /// The destination register's type, to whose width a signed result is extended.
    pub register: Type,
}
