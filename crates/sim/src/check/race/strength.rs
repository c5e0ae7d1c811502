//! Which accesses may meet with no order between them.
//!
//! PTX calls two accesses morally strong if each is atomic, volatile or ordered, each one's scope
//! includes the other's thread, and they cover the same bytes. A vector counts as its elements,
//! and so does a pair of halves.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Plain,
    /// May meet the two below, but not its own kind, where it is nearly always a mistake: a volatile
    /// access to shared memory that is no flag, a volatile `+=`, or a compare-and-swap's first guess.
    Volatile,
    /// Strong for the threads of its own block, in memory that other blocks can reach.
    Block,
    /// Strong for every thread that can reach the memory.
    Device,
}

/// A class and, unless that is plain, the width of an element, in one byte of a record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Strength(u8);

impl Strength {
    pub const PLAIN: Self = Self(0);

    pub fn new(class: Class, element_bytes: u32) -> Self {
        Self(class as u8 | (element_bytes.ilog2() as u8) << 2)
    }

    #[inline]
    pub fn class(self) -> Class {
        [Class::Plain, Class::Volatile, Class::Block, Class::Device][usize::from(self.0 & 3)]
    }

    pub fn same_width(self, other: Self) -> bool {
        self.0 >> 2 == other.0 >> 2
    }

    #[inline]
    pub fn may_meet(self, other: Self, same_block: bool) -> bool {
        match (self.class(), other.class()) {
            (Class::Plain, _) | (_, Class::Plain) | (Class::Volatile, Class::Volatile) => false,
            (Class::Block, _) | (_, Class::Block) if !same_block => false,
            _ => self.same_width(other),
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Strengths(u32);

impl Strengths {
    #[inline]
    pub fn add(&mut self, strength: Strength) {
        self.0 |= 1 << strength.0;
    }

    /// Whether `new` may meet every one of them, in whichever block.
    #[inline]
    pub fn all_may_meet(self, new: Strength) -> bool {
        let as_wide = |class: Class| 1 << (new.0 & !3 | class as u8);
        match new.class() {
            Class::Plain | Class::Block => false,
            Class::Volatile => self.0 & !as_wide(Class::Device) == 0,
            Class::Device => self.0 & !(as_wide(Class::Device) | as_wide(Class::Volatile)) == 0,
        }
    }
}
