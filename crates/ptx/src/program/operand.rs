//! What instructions read and write.

/// An index into [`Body::registers`](super::Body::registers).
///
/// A register holds its value zero-extended from its width; a predicate is 0 or 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reg(pub u32);

/// A value that an instruction reads. The instruction uses only as many low bits as its type has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operand {
    Reg(Reg),
    /// The bits of a constant, converted and cut to the type that the instruction reads.
    Imm(u64),
    Special(Special),
    /// The address of a symbol in the symbol's own space, plus an offset.
    Symbol(Symbol, i64),
}

/// Something with a name and an address.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// An index into [`Module::variables`](super::Module::variables).
    Variable(u32),
    /// An index into [`Module::functions`](super::Module::functions).
    Function(u32),
    /// An index into [`Body::locals`](super::Body::locals).
    Local(u32),
    /// A byte offset in the running function's parameter area: see [`Param`](super::Param).
    Param(u32),
}

/// `[base + offset]`. The base is a register, a symbol (with no offset of its own) or a constant.
///
/// In a generic access, a symbol stands for its generic address.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Operand,
    pub offset: i64,
}

/// A predicate operand, `p` or `!p`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Condition {
    pub value: Operand,
    pub negated: bool,
}

/// A special register. The `u8` is the axis: 0 for x, 1 for y and 2 for z.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Special {
    Tid(u8),
    Ntid(u8),
    Ctaid(u8),
    Nctaid(u8),
    LaneId,
    WarpId,
    NWarpId,
    SmId,
    NSmId,
    GridId,
    /// `%envreg1` and `%envreg2`: half of the address at which a cooperative launch keeps its
    /// barrier. It is null in any other launch.
    GridWorkspace {
        upper: bool,
    },
    LanemaskEq,
    LanemaskLe,
    LanemaskLt,
    LanemaskGe,
    LanemaskGt,
    Clock,
    Clock64,
    GlobalTimer,
    DynamicSmemSize,
    TotalSmemSize,
}

impl Special {
    pub(crate) fn bits(self) -> u32 {
        if matches!(self, Self::GridId | Self::Clock64 | Self::GlobalTimer) { 64 } else { 32 }
    }
}
