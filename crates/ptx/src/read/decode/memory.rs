//! Loads, stores, atomics, fences and address conversions.

use super::modifiers::{Modifiers, require};
use crate::Type::{self, *};
use crate::read::body::{BodyReader, Decoded};
use crate::read::operands::Fit;
use crate::{Access, AtomicOp, Op, Operand, Order, Scope, Space, Symbol};

const SCOPES: &[(&str, Scope)] =
    &[("cta", Scope::Block), ("gpu", Scope::Gpu), ("sys", Scope::System)];

pub const ATOMIC_OPS: &[(&str, AtomicOp)] = &[
    ("add", AtomicOp::Add),
    ("min", AtomicOp::Min),
    ("max", AtomicOp::Max),
    ("inc", AtomicOp::Inc),
    ("dec", AtomicOp::Dec),
    ("and", AtomicOp::And),
    ("or", AtomicOp::Or),
    ("xor", AtomicOp::Xor),
    ("exch", AtomicOp::Exch),
    ("cas", AtomicOp::Cas),
];

/// An access before its address is read.
struct Kind {
    space: Space,
    ty: Type,
    order: Order,
    scope: Scope,
}

impl Kind {
    fn read(m: &mut Modifiers, default: Order) -> Decoded<Self> {
        let order = m.pick(&[
            ("weak", Order::Weak),
            ("volatile", Order::Volatile),
            ("relaxed", Order::Relaxed),
            ("acquire", Order::Acquire),
            ("release", Order::Release),
            ("acq_rel", Order::AcqRel),
        ]);
        let order = order.unwrap_or(default);
        let scope = m.pick(SCOPES).unwrap_or(if order == Order::Volatile {
            Scope::System
        } else {
            Scope::Gpu
        });
        m.any(&["ca", "cg", "cs", "lu", "cv", "wb", "wt"]);
        while m.claim(|word| is_cache_hint(word).then_some(())).is_some() {}
        let kind = Self { space: space(m), ty: m.any_type()?, order, scope };
        require(kind.ty != Pred).map(|()| kind)
    }
}

impl BodyReader<'_, '_> {
    pub(super) fn memory(&mut self, name: &str, m: &mut Modifiers) -> Decoded<Op> {
        match name {
            "ld" | "ldu" | "st" => self.load_or_store(name == "st", m),
            "atom" | "red" => self.atomic(name == "atom", m),
            "cvta" | "isspacep" => self.address_query(name == "cvta", m),
            "prefetch" => {
                space(m);
                require(m.any(&["L1", "L2", "L2::evict_last", "L2::evict_normal"]))?;
                m.done()?;
                self.address().map(|_| Op::Nop)
            }
            _ => {
                let order = m.pick(&[
                    ("sc", Order::AcqRel),
                    ("acq_rel", Order::AcqRel),
                    ("acquire", Order::Acquire),
                    ("release", Order::Release),
                ]);
                let scope = if m.has("gl") { Scope::Gpu } else { m.choose(SCOPES)? };
                m.done().map(|()| Op::Fence { scope, order: order.unwrap_or(Order::AcqRel) })
            }
        }
    }

    fn load_or_store(&mut self, store: bool, m: &mut Modifiers) -> Decoded<Op> {
        let kind = Kind::read(m, Order::Weak)?;
        let (ty, count) = (kind.ty, m.pick(&[("v2", 2), ("v4", 4)]).unwrap_or(1));
        require(!ty.is_half())?;
        require(ty.bytes() as usize * count <= 16 && !(store && kind.space == Space::Const))?;
        m.done()?;
        let fit = if count == 1 { Fit::OrWider } else { Fit::Element };
        if store {
            let access = self.access(kind)?;
            self.comma()?;
            Ok(Op::Store { access, src: self.vector(count, |this| this.source(ty, fit))? })
        } else {
            let dst = self.vector(count, |this| this.destination(ty, fit))?;
            self.comma()?;
            Ok(Op::Load { access: self.access(kind)?, dst })
        }
    }

    fn atomic(&mut self, returns: bool, m: &mut Modifiers) -> Decoded<Op> {
        let (op, kind) = (m.choose(ATOMIC_OPS)?, Kind::read(m, Order::Relaxed)?);
        let allowed: &[Type] = match op {
            AtomicOp::Add => &[U32, S32, U64, F32, F64, F16, BF16, F16x2, BF16x2],
            AtomicOp::Min | AtomicOp::Max => &[U32, S32, U64, S64],
            AtomicOp::Inc | AtomicOp::Dec => &[U32],
            AtomicOp::And | AtomicOp::Or | AtomicOp::Xor | AtomicOp::Exch => &[B32, B64],
            AtomicOp::Cas => &[B16, B32, B64],
            AtomicOp::Arrive { .. } => &[],
        };
        let ty = kind.ty;
        require(
            allowed.contains(&ty)
                && matches!(kind.space, Space::Generic | Space::Global | Space::Shared),
        )?;
        require(m.has("noftz") == ty.is_half())?;
        m.done()?;
        let dst = returns.then(|| self.register(ty)).transpose()?;
        if returns {
            self.comma()?;
        }
        let access = self.access(kind)?;
        let compare = (op == AtomicOp::Cas).then(|| self.next_source(ty)).transpose()?;
        Ok(Op::Atomic { op, access, dst, value: self.next_source(ty)?, compare })
    }

    /// The address of an access that needs no modifiers of its own.
    pub(super) fn place(&mut self, space: Space, ty: Type, order: Order) -> Decoded<Access> {
        self.access(Kind { space, ty, order, scope: Scope::Block })
    }

    fn access(&mut self, Kind { space, ty, order, scope }: Kind) -> Decoded<Access> {
        let start = self.reader.cursor.token;
        let address = self.address()?;
        let home = match address.base {
            Operand::Symbol(Symbol::Variable(index), _) => {
                self.reader.module.variables[index as usize].space
            }
            Operand::Symbol(Symbol::Local(_), _) => Space::Local,
            Operand::Symbol(Symbol::Param(_), _) => Space::Param,
            _ => space,
        };
        if space != home && space != Space::Generic {
            let message = format!(
                "the instruction is for {space:?} memory, but the variable is in {home:?} memory"
            );
            return Err(self.reader.cursor.error(start, message.to_lowercase()).into());
        }
        Ok(Access { space, ty, address, order, scope })
    }

    fn address_query(&mut self, convert: bool, m: &mut Modifiers) -> Decoded<Op> {
        // libcu++ asks this of every atomic's address. With no clusters, a block is its own.
        let space = if !convert && m.has("shared::cluster") { Space::Shared } else { space(m) };
        let to_generic = !(convert && m.has("to"));
        require(space != Space::Generic && (!convert || m.has("u64")))?;
        m.done()?;
        let dst = self.register(if convert { U64 } else { Pred })?;
        let src = self.next_source(U64)?;
        Ok(if convert {
            Op::ConvertAddress { space, to_generic, dst, src }
        } else {
            Op::IsSpace { space, dst, src }
        })
    }
}

pub fn space(m: &mut Modifiers) -> Space {
    let named = m.claim(|word| match word {
        "global" => Some(Space::Global),
        "shared" | "shared::cta" => Some(Space::Shared),
        "local" => Some(Space::Local),
        "const" => Some(Space::Const),
        "param" | "param::entry" | "param::func" => Some(Space::Param),
        _ => None,
    });
    named.unwrap_or(Space::Generic)
}

/// Hints change speed and never a result.
fn is_cache_hint(word: &str) -> bool {
    matches!(word, "nc" | "L1::no_allocate" | "L2::64B" | "L2::128B" | "L2::256B")
        || word.starts_with("L1::evict_")
        || word.starts_with("L2::evict_")
}
