//! The instructions whose result depends on their operands alone, bit for bit as a GPU computes them.

mod bits;
mod compare;
mod convert;
mod exact;
mod float;
mod hot;
mod integer;
pub mod lanes;
pub(crate) mod mbarrier;
#[cfg(test)]
mod tests;

pub use hot::lanes_fn;
use warplab_ptx::{AluOp, AtomicOp, FloatMode, FloatOp, IntOp, Space, Type};

/// One thread's results, each zero-extended. It accepts any bits, and ignores those above a source's type.
pub fn eval(op: &AluOp, sources: [u64; 4]) -> [u64; 4] {
    let [a, b, c, _] = sources;
    let one = |value| [value, 0, 0, 0];
    let two = |(first, second)| [first, second, 0, 0];
    match *op {
        AluOp::Mov(ty) => one(a & ty.mask()),
        AluOp::Pack(ty, parts) => one(bits::pack(ty, parts, sources)),
        AluOp::Unpack(ty, parts) => bits::unpack(ty, parts, a),
        AluOp::Select(ty) => one(if c & 1 == 1 { a } else { b } & ty.mask()),
        AluOp::SelectBySign { ty, by, ftz } => {
            one(if compare::at_least_zero(by, ftz, c) { a } else { b } & ty.mask())
        }
        AluOp::Int(op, ty) => one(integer::eval(op, ty, [a, b, c])),
        AluOp::Carry { op, ty, carry_in } => two(integer::carry(op, ty, carry_in, sources)),
        AluOp::Bits(op, ty) => one(bits::eval(op, ty, sources)),
        AluOp::Float(op, ty, mode) => one(float::eval(op, ty, mode, [a, b, c])),
        AluOp::Compare(comparison) => two(compare::eval(comparison, [a, b, c])),
        AluOp::Convert(conversion) => one(convert::eval(conversion, [a, b])),
    }
}

/// What an atomic leaves in memory that held `old`.
pub fn atomic(op: AtomicOp, ty: Type, space: Space, old: u64, value: u64, compare: u64) -> u64 {
    let [old, value, compare] = [old, value, compare].map(|bits| bits & ty.mask());
    match op {
        AtomicOp::Add if ty.is_float() => {
            // The adder in the memory system flushes subnormals; shared memory uses the ordinary one.
            let mode = FloatMode {
                ftz: ty == Type::F32 && space != Space::Shared,
                ..FloatMode::default()
            };
            float::eval(FloatOp::Add, ty, mode, [old, value, 0])
        }
        AtomicOp::Add => old.wrapping_add(value) & ty.mask(),
        AtomicOp::Min => integer::eval(IntOp::Min, ty, [old, value, 0]),
        AtomicOp::Max => integer::eval(IntOp::Max, ty, [old, value, 0]),
        AtomicOp::Inc if old >= value => 0,
        AtomicOp::Inc => old + 1,
        AtomicOp::Dec if old == 0 || old > value => value,
        AtomicOp::Dec => old - 1,
        AtomicOp::And => old & value,
        AtomicOp::Or => old | value,
        AtomicOp::Xor => old ^ value,
        AtomicOp::Arrive { drop } => mbarrier::arrive(old, value, drop),
        AtomicOp::Cas if old != compare => old,
        AtomicOp::Cas | AtomicOp::Exch => value,
    }
}
