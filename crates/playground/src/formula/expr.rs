//! A formula whose types have been checked.

use warplab_grid::{Axis, Extent};

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(u32),
    Truth(bool),
    Launch(Variable, Axis),
    Size(Size),
    /// `x`, `y` or `z`.
    Coordinate(Axis),
    /// Parentheses are kept, so that the source reads as the formula was typed.
    Group(Box<Expr>),
    Not(Type, Box<Expr>),
    /// A `bool` as `u32`.
    Cast(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    /// The condition, and the two arms.
    If(Box<[Expr; 3]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Number,
    Truth,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variable {
    ThreadIdx,
    BlockIdx,
    BlockDim,
    GridDim,
}

impl Variable {
    pub const ALL: [Self; 4] = [Self::ThreadIdx, Self::BlockIdx, Self::BlockDim, Self::GridDim];

    pub fn name(self) -> &'static str {
        ["thread_idx", "block_idx", "block_dim", "grid_dim"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    Width,
    Height,
    Depth,
    /// All the elements.
    N,
}

impl Size {
    pub const ALL: [Self; 4] = [Self::Width, Self::Height, Self::Depth, Self::N];

    pub fn name(self) -> &'static str {
        ["width", "height", "depth", "n"][self as usize]
    }

    /// The length of an axis, as a kernel with `rank` axes calls it.
    pub fn along(axis: Axis, rank: usize) -> Self {
        if rank == 1 { Self::N } else { Self::ALL[axis as usize] }
    }

    pub fn of(self, size: Extent) -> u32 {
        [size.x, size.y, size.z, size.x * size.y * size.z][self as usize] as u32
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Mul,
    Div,
    Rem,
    Add,
    Sub,
    Shl,
    Shr,
    BitAnd,
    BitXor,
    BitOr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    And,
    Or,
    Min,
    Max,
    DivCeil,
}

impl Operator {
    /// Each with its precedence, from Rust's reference. The higher binds first.
    pub const INFIX: [(Self, &str, u8); 18] = [
        (Self::Mul, "*", 9),
        (Self::Div, "/", 9),
        (Self::Rem, "%", 9),
        (Self::Add, "+", 8),
        (Self::Sub, "-", 8),
        (Self::Shl, "<<", 7),
        (Self::Shr, ">>", 7),
        (Self::BitAnd, "&", 6),
        (Self::BitXor, "^", 5),
        (Self::BitOr, "|", 4),
        (Self::Eq, "==", 3),
        (Self::Ne, "!=", 3),
        (Self::Lt, "<", 3),
        (Self::Le, "<=", 3),
        (Self::Gt, ">", 3),
        (Self::Ge, ">=", 3),
        (Self::And, "&&", 2),
        (Self::Or, "||", 1),
    ];
    pub const METHODS: [(Self, &str); 3] =
        [(Self::Min, "min"), (Self::Max, "max"), (Self::DivCeil, "div_ceil")];

    pub fn spelling(self) -> &'static str {
        let infix = Self::INFIX.map(|(operator, spelling, _)| (operator, spelling));
        let found = infix.into_iter().chain(Self::METHODS).find(|&(it, _)| it == self);
        found.expect("every operator is in a table").1
    }

    pub fn compares(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }

    pub fn is_method(self) -> bool {
        Self::METHODS.iter().any(|&(method, _)| method == self)
    }
}

impl Expr {
    pub fn operands(&self) -> &[Expr] {
        match self {
            Self::Group(inner) | Self::Not(_, inner) | Self::Cast(inner) => {
                std::slice::from_ref(inner)
            }
            Self::Binary(_, operands) => &operands[..],
            Self::If(parts) => &parts[..],
            _ => &[],
        }
    }

    /// Whether it, or any part of it, passes `test`.
    pub fn any(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self) || self.operands().iter().any(|operand| operand.any(test))
    }

    pub fn ungrouped(&self) -> &Expr {
        match self {
            Self::Group(inner) => inner.ungrouped(),
            other => other,
        }
    }
}
