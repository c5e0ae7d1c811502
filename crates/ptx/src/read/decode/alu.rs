//! Pure instructions: moves, comparisons and selections, and the operands of them all.

use super::modifiers::{Modifiers, UNKNOWN_FORM, require};
use super::{float, half, integer};
use crate::read::body::{BodyReader, Decoded};
use crate::read::operands::Fit;
use crate::{AluOp, BitOp, Comparison, FloatOp, Logic, Op, Operand, Reg, Relation, Type};

impl AluOp {
    /// The operation that an opcode such as `add.rn.f32` names, if the simulator has it.
    pub fn named(opcode: &str) -> Option<Self> {
        let (name, mut m) = Modifiers::split(opcode);
        operation(name, carries_out(name, &mut m), &mut m).ok().filter(|_| m.done().is_ok())
    }
}

fn carries_out(name: &str, m: &mut Modifiers) -> bool {
    matches!(name, "add" | "sub" | "mad" | "addc" | "subc" | "madc") && m.has("cc")
}

impl BodyReader<'_, '_> {
    pub(super) fn alu(&mut self, name: &str, m: &mut Modifiers) -> Decoded<Op> {
        let carry_out = carries_out(name, m);
        let op = operation(name, carry_out, m)?;
        m.done()?;
        match op {
            AluOp::Mov(ty) => self.mov(ty),
            _ => self.alu_operands(op, carry_out),
        }
    }

    fn alu_operands(&mut self, mut op: AluOp, carry_out: bool) -> Decoded<Op> {
        let signature = op.signature();
        let fit = if matches!(op, AluOp::Convert(_)) { Fit::OrWider } else { Fit::Exact };
        let mut dst = vec![self.destination(signature.result, fit)?];
        match &mut op {
            AluOp::Convert(conversion) => {
                conversion.register = self.body.registers[dst[0].0 as usize]
            }
            AluOp::Compare(Comparison { result: Type::Pred, ty, .. }) => {
                dst.extend(self.second_destination()?);
                require(!ty.is_half() || ty.is_pair() == (dst.len() == 2))?;
            }
            AluOp::Bits(..) => require(!self.reader.cursor.at("|"))?,
            _ => {}
        }
        let mut src = Vec::with_capacity(4);
        for &ty in signature.sources() {
            self.comma()?;
            if let (AluOp::Compare(Comparison { combine: Some((_, negated)), .. }), Type::Pred) =
                (&mut op, ty)
            {
                *negated = self.reader.cursor.eat("!");
            }
            let token = self.reader.cursor.token;
            src.push(self.source(ty, fit)?);
            match (op, &src[..]) {
                (AluOp::Convert(conversion), _) if !conversion.to.is_float() => {}
                (_, [.., Operand::Special(_)]) => {
                    let complaint =
                        "is a special register, which must first be moved to an ordinary one";
                    return Err(self.reader.cursor.fault(token, complaint).into());
                }
                (AluOp::Bits(BitOp::Lop3, _), [_, _, _, Operand::Reg(_)]) => {
                    return Err(self.reader.cursor.fault(token, "is not a constant").into());
                }
                _ => {}
            }
        }
        match op {
            AluOp::Carry { carry_in: true, .. } => src.push(Operand::Reg(self.carry_flag()?)),
            // Newer PTX has a third operand here.
            AluOp::Float(FloatOp::Min { .. } | FloatOp::Max { .. }, ..) => {
                require(!self.reader.cursor.at(","))?
            }
            _ => {}
        }
        if carry_out {
            dst.push(self.carry_flag()?);
        }
        Ok(Op::Alu { op, dst, src })
    }

    fn carry_flag(&mut self) -> Decoded<Reg> {
        let flag = self.carry.map_or_else(|| self.hidden_register(Type::Pred), Ok)?;
        Ok(*self.carry.insert(flag))
    }

    fn mov(&mut self, ty: Type) -> Decoded<Op> {
        if self.reader.cursor.at("{") {
            let parts = self.parts(ty)?;
            let op = AluOp::Unpack(ty, parts);
            let dst = self.vector(parts.into(), |this| this.register(op.signature().result))?;
            return Ok(Op::Alu { op, dst, src: vec![self.next_source(ty)?] });
        }
        let dst = vec![self.register(ty)?];
        self.comma()?;
        if self.reader.cursor.at("{") {
            let parts = self.parts(ty)?;
            let op = AluOp::Pack(ty, parts);
            let src = self.vector(parts.into(), |this| {
                this.source(op.signature().sources()[0], Fit::Exact)
            })?;
            return Ok(Op::Alu { op, dst, src });
        }
        Ok(Op::Alu { op: AluOp::Mov(ty), dst, src: vec![self.source(ty, Fit::Exact)?] })
    }

    /// The number of elements in the braces ahead, which together make up a `whole`.
    fn parts(&self, whole: Type) -> Decoded<u8> {
        let ahead = self.reader.cursor.ahead().take(16).take_while(|token| token.text != "}");
        let parts = ahead.filter(|token| token.text == ",").count() as u8 + 1;
        require(matches!((whole, parts), (Type::B16, 1 | 2) | (Type::B32 | Type::B64, 1 | 2 | 4)))
            .map(|()| parts)
    }
}

fn operation(name: &str, carry_out: bool, m: &mut Modifiers) -> Decoded<AluOp> {
    if name == "set" {
        let (result, ty) = (m.any_type()?, m.any_type()?);
        require(half::can_set(result, ty))?;
        return comparison(ty, result, m);
    }
    let ty = m.any_type()?;
    require(ty.bits() != 8 || name == "cvt")?;
    match name {
        "cvt" => conversion(ty, m.any_type()?, m),
        "setp" => comparison(ty, Type::Pred, m),
        _ if ty.is_half() => half::arithmetic(name, ty, m),
        "mov" => Ok(AluOp::Mov(ty)),
        "selp" if ty != Type::Pred => Ok(AluOp::Select(ty)),
        "slct" if ty != Type::Pred => {
            let by = m.ty(&[Type::S32, Type::F32])?;
            Ok(AluOp::SelectBySign { ty, by, ftz: by == Type::F32 && m.has("ftz") })
        }
        _ if carry_out || matches!(name, "addc" | "subc" | "madc") => integer::carry(name, ty, m),
        _ if ty.is_float() => float::arithmetic(name, ty, m),
        _ => integer::operation(name, ty, m),
    }
}

fn conversion(to: Type, from: Type, m: &mut Modifiers) -> Decoded<AluOp> {
    require([to, from].iter().all(|&ty| ty != Type::Pred && !ty.is_untyped()))?;
    match to.is_half() || from.is_half() {
        true => half::conversion(to, from, m),
        false => float::conversion(to, from, m),
    }
}

fn comparison(ty: Type, result: Type, m: &mut Modifiers) -> Decoded<AluOp> {
    require(ty.bits() >= 16)?;
    let relation = m.claim(|word| relation(word, ty)).ok_or(UNKNOWN_FORM)?;
    let logic = m.pick(&[("and", Logic::And), ("or", Logic::Or), ("xor", Logic::Xor)]);
    let flushes = matches!(ty.element(), Type::F32 | Type::F16) && result != Type::BF16;
    let ftz = flushes && m.has("ftz");
    Ok(AluOp::Compare(Comparison {
        relation,
        ty,
        ftz,
        combine: logic.map(|logic| (logic, false)),
        result,
    }))
}

fn relation(word: &str, ty: Type) -> Option<Relation> {
    let unsigned = matches!(ty, Type::U16 | Type::U32 | Type::U64);
    let has_order = unsigned || ty.is_signed() || ty.is_float();
    let (word, unordered) = match word {
        "nan" if ty.is_float() => (word, true),
        _ if ty.is_float() => {
            word.strip_suffix('u').map_or((word, false), |ordered| (ordered, true))
        }
        "lo" if unsigned => ("lt", false),
        "ls" if unsigned => ("le", false),
        "hi" if unsigned => ("gt", false),
        "hs" if unsigned => ("ge", false),
        _ => (word, false),
    };
    let (less, equal, greater) = match word {
        "eq" => (false, true, false),
        "ne" => (true, false, true),
        "lt" if has_order => (true, false, false),
        "le" if has_order => (true, true, false),
        "gt" if has_order => (false, false, true),
        "ge" if has_order => (false, true, true),
        "num" if ty.is_float() && !unordered => (true, true, true),
        "nan" if unordered => (false, false, false),
        _ => return None,
    };
    Some(Relation { less, equal, greater, unordered })
}
