//! Scalar types and state spaces.

/// A PTX scalar type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Type {
    Pred,
    B8,
    B16,
    B32,
    B64,
    U8,
    U16,
    U32,
    U64,
    S8,
    S16,
    S32,
    S64,
    F32,
    F64,
    F16,
    BF16,
    /// Two f16 values in 32 bits, on which an instruction acts separately.
    F16x2,
    BF16x2,
}

impl Type {
    /// The type with this name in PTX, without the dot.
    pub fn named(name: &str) -> Option<Self> {
        use Type::*;
        let all = [B32, B64, U32, U64, S32, S64, F32, F64, Pred, B16, U16, S16, B8, U8, S8];
        all.into_iter().chain([F16, BF16, F16x2, BF16x2]).find(|ty| ty.name() == name)
    }

    pub const fn bits(self) -> u32 {
        match self {
            Self::Pred => 1,
            Self::B8 | Self::U8 | Self::S8 => 8,
            Self::B16 | Self::U16 | Self::S16 | Self::F16 | Self::BF16 => 16,
            Self::B32 | Self::U32 | Self::S32 | Self::F32 | Self::F16x2 | Self::BF16x2 => 32,
            Self::B64 | Self::U64 | Self::S64 | Self::F64 => 64,
        }
    }

    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// Ones in the low [`bits`](Self::bits) bits.
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Self::S8 | Self::S16 | Self::S32 | Self::S64)
    }

    /// `.b32` and its kin, which go with integers and floats alike.
    pub const fn is_untyped(self) -> bool {
        matches!(self, Self::B8 | Self::B16 | Self::B32 | Self::B64)
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64) || self.is_half()
    }

    /// f16, bf16, or a pair of either.
    pub const fn is_half(self) -> bool {
        matches!(self, Self::F16 | Self::BF16 | Self::F16x2 | Self::BF16x2)
    }

    /// The type of each part of a pair. Any other type is its own.
    pub const fn element(self) -> Self {
        match self {
            Self::F16x2 => Self::F16,
            Self::BF16x2 => Self::BF16,
            _ => self,
        }
    }

    pub const fn is_pair(self) -> bool {
        matches!(self, Self::F16x2 | Self::BF16x2)
    }

    /// Of a float, the bits after the point.
    pub const fn fraction_bits(self) -> u32 {
        match self.element() {
            Self::F16 => 10,
            Self::BF16 => 7,
            Self::F32 => 23,
            _ => 52,
        }
    }

    /// Of a float, the bits of infinity.
    pub const fn infinity(self) -> u64 {
        self.element().mask() >> 1 >> self.fraction_bits() << self.fraction_bits()
    }

    /// The name in PTX, without the dot.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Pred => "pred",
            Self::B8 => "b8",
            Self::B16 => "b16",
            Self::B32 => "b32",
            Self::B64 => "b64",
            Self::U8 => "u8",
            Self::U16 => "u16",
            Self::U32 => "u32",
            Self::U64 => "u64",
            Self::S8 => "s8",
            Self::S16 => "s16",
            Self::S32 => "s32",
            Self::S64 => "s64",
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::F16 => "f16",
            Self::BF16 => "bf16",
            Self::F16x2 => "f16x2",
            Self::BF16x2 => "bf16x2",
        }
    }
}

/// Where a variable lives, or what an address points into.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    /// Only of addresses: the address itself says which space is meant.
    Generic,
    Global,
    Shared,
    Local,
    Const,
    Param,
}
