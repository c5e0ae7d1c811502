//! Operands: names resolved, and widths checked against the instruction's type.

use super::body::{BodyReader, Decoded, Refusal};
use super::cursor::Parsed;
use super::lexer::{Kind, Token};
use super::scope::Name;
use crate::{Address, Condition, Operand, Reg, Special, Symbol, Type, Variable, limits};

/// How a register's width must relate to the instruction's type.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    Exact,
    /// Loads, stores and conversions take wider registers too.
    OrWider,
    /// As `OrWider`, and ptxas lets a vector of floats be in integer registers.
    Element,
}

impl<'t> BodyReader<'_, 't> {
    /// Finds a name from the innermost scope outwards, and notes that the function uses it.
    pub fn look_up(&mut self, text: &'t str) -> Option<Name> {
        let mut scopes = std::iter::once(&mut self.scope).chain(self.outer.iter_mut().rev());
        let name = match scopes.find_map(|scope| Some((scope.find(text)?, scope))) {
            Some((Name::UnusedRegister(ty), scope))
                if self.body.registers.len() < limits::REGISTERS =>
            {
                let register = Reg(self.body.registers.len() as u32);
                let name = Name::Register(register);
                self.body.register_names.push((register, text.into()));
                self.body.registers.push(ty);
                scope.names.insert(text, name);
                name
            }
            Some((name, _)) => name,
            None => Name::Symbol(*self.reader.symbols.get(text)?),
        };
        if let Name::Symbol(symbol @ (Symbol::Variable(_) | Symbol::Function(_))) = name
            && self.body.uses.last() != Some(&symbol)
        {
            self.body.uses.push(symbol);
        }
        Some(name)
    }

    pub fn resolve(&mut self, what: &str) -> Decoded<(Token<'t>, Name)> {
        let token = self.reader.cursor.take(Kind::Word, what)?;
        Ok((token, self.known(token)?))
    }

    fn known(&mut self, token: Token<'t>) -> Decoded<Name> {
        let refuse = |reason| Err(Refusal::Unsupported(reason, Some(token.text.to_owned())));
        let stem = token.text.split('.').next().unwrap_or_default();
        match self.look_up(stem) {
            Some(Name::UnusedRegister(_)) => refuse(TOO_MANY_REGISTERS),
            Some(Name::VectorRegister) => refuse("vector and 128-bit registers are not simulated"),
            Some(name) if stem == token.text => Ok(name),
            None if UNSIMULATED_SPECIALS.iter().any(|start| stem.starts_with(start)) => {
                refuse("this special register is not simulated")
            }
            _ => Err(self.reader.cursor.fault(token, "is not declared").into()),
        }
    }

    pub fn is_predicate(&mut self, text: &'t str) -> bool {
        let name = self.look_up(text);
        matches!(name, Some(Name::Register(reg)) if self.body.registers[reg.0 as usize] == Type::Pred)
    }

    /// A register that the text does not name.
    pub fn hidden_register(&mut self, ty: Type) -> Decoded<Reg> {
        if self.body.registers.len() == limits::REGISTERS {
            return Err(Refusal::Unsupported(TOO_MANY_REGISTERS, None));
        }
        self.body.registers.push(ty);
        Ok(Reg(self.body.registers.len() as u32 - 1))
    }

    pub fn comma(&mut self) -> Parsed {
        self.reader.cursor.expect(",")
    }

    pub fn register(&mut self, ty: Type) -> Decoded<Reg> {
        self.destination(ty, Fit::Exact)
    }

    pub fn destination(&mut self, ty: Type, fit: Fit) -> Decoded<Reg> {
        if self.reader.cursor.eat("_") {
            return self.hidden_register(ty);
        }
        match self.resolve("a register")? {
            (token, Name::Register(reg)) => self.fitted(token, reg, ty, fit),
            (token, _) => Err(self.misused(token, "is not a register")),
        }
    }

    /// The predicate after the bar in `d|p`.
    pub fn second_destination(&mut self) -> Decoded<Option<Reg>> {
        self.reader.cursor.eat("|").then(|| self.register(Type::Pred)).transpose()
    }

    /// An error, unless the function is refused already: then the name may be a register parameter.
    fn misused(&self, token: Token, complaint: &str) -> Refusal {
        match &self.body.unsupported {
            Some(earlier) => Refusal::Unsupported(earlier.reason, None),
            None => self.reader.cursor.fault(token, complaint).into(),
        }
    }

    fn fitted(&self, token: Token, reg: Reg, ty: Type, fit: Fit) -> Decoded<Reg> {
        let declared = self.body.registers[reg.0 as usize];
        let same_width = declared.bits() == ty.bits();
        let kinds_agree = match (declared.is_float(), ty.is_float()) {
            _ if declared.is_untyped() || ty.is_untyped() => true,
            (true, true) => declared == ty,
            (false, true) => fit == Fit::Element,
            (is_float, false) => !is_float,
        };
        if kinds_agree && (same_width || (fit != Fit::Exact && declared.bits() > ty.bits())) {
            return Ok(reg);
        }
        let complaint =
            format!("is a .{} register, but the instruction needs .{}", declared.name(), ty.name());
        Err(self.reader.cursor.fault(token, &complaint).into())
    }

    /// A comma, then a source.
    pub fn next_source(&mut self, ty: Type) -> Decoded<Operand> {
        self.comma()?;
        self.source(ty, Fit::Exact)
    }

    pub fn source(&mut self, ty: Type, fit: Fit) -> Decoded<Operand> {
        let (token, operand) = self.value(ty)?;
        let operand = match operand {
            Operand::Reg(reg) => Operand::Reg(self.fitted(token, reg, ty, fit)?),
            Operand::Symbol(symbol, _) => Operand::Symbol(symbol, self.reader.cursor.offset()?),
            Operand::Special(special) if ty.is_float() || ty.bits() > special.bits() => {
                let complaint = format!("is a .u{} value, not .{}", special.bits(), ty.name());
                return Err(self.reader.cursor.fault(token, &complaint).into());
            }
            Operand::Imm(_) | Operand::Special(_) => operand,
        };
        let next = self.reader.cursor.token;
        if next.kind == Kind::Punctuation && "+-*<>&|^?[".contains(next.text) {
            return Err(Refusal::Unsupported(EXPRESSIONS, None));
        }
        Ok(operand)
    }

    fn value(&mut self, ty: Type) -> Decoded<(Token<'t>, Operand)> {
        let cursor = &mut self.reader.cursor;
        if cursor.at_constant() {
            return Ok((cursor.token, Operand::Imm(cursor.constant(ty)?)));
        }
        if ["(", "~", "!"].contains(&cursor.token.text) {
            return Err(Refusal::Unsupported(EXPRESSIONS, None));
        }
        let token = cursor.take(Kind::Word, "an operand")?;
        let operand = match predefined(token.text) {
            Some(operand) if self.look_up(token.text).is_none() => operand,
            None if token.text == Variable::RESERVED_SHARED => self.reserved_shared(token),
            _ => match self.known(token)? {
                Name::Register(reg) => Operand::Reg(reg),
                Name::Symbol(symbol) => Operand::Symbol(symbol, 0),
                Name::Param(slot) => Operand::Symbol(Symbol::Param(slot.offset), 0),
                _ => return Err(self.misused(token, "is not a value")),
            },
        };
        Ok((token, operand))
    }

    /// The register holds the address of an array that no module declares, so its first use does.
    fn reserved_shared(&mut self, token: Token<'t>) -> Operand {
        let variables = &mut self.reader.module.variables;
        let symbol = *self.reader.symbols.entry(token.text).or_insert_with(|| {
            variables.push(Variable::reserved_shared(token.line));
            Symbol::Variable(variables.len() as u32 - 1)
        });
        self.body.uses.push(symbol);
        Operand::Symbol(symbol, 0)
    }

    /// A comma, then `p` or `!p`.
    pub fn next_condition(&mut self) -> Decoded<Condition> {
        self.comma()?;
        let negated = self.reader.cursor.eat("!");
        Ok(Condition { value: self.source(Type::Pred, Fit::Exact)?, negated })
    }

    pub fn address(&mut self) -> Decoded<Address> {
        self.reader.cursor.expect("[")?;
        let (token, base) = self.value(Type::U64)?;
        match base {
            Operand::Reg(reg) => _ = self.fitted(token, reg, Type::U16, Fit::OrWider)?,
            Operand::Special(_) | Operand::Symbol(Symbol::Function(_), _) => {
                return Err(self.reader.cursor.fault(token, "is not the address of data").into());
            }
            Operand::Symbol(..) | Operand::Imm(_) => {}
        }
        let offset = self.reader.cursor.offset()?;
        self.reader.cursor.expect("]")?;
        Ok(Address { base, offset })
    }

    /// `{a, b}` with `count` elements. A single one may go without braces.
    pub fn vector<T>(
        &mut self,
        count: usize,
        element: impl Fn(&mut Self) -> Decoded<T>,
    ) -> Decoded<Vec<T>> {
        if !self.reader.cursor.eat("{") {
            let only = element(self)?;
            return if count == 1 {
                Ok(vec![only])
            } else {
                Err(self.reader.cursor.expected("a vector in braces").into())
            };
        }
        let mut elements = vec![element(self)?];
        while elements.len() < count {
            self.comma()?;
            elements.push(element(self)?);
        }
        self.reader.cursor.expect("}")?;
        Ok(elements)
    }
}

const EXPRESSIONS: &str = "operands cannot be expressions; write the value";
const TOO_MANY_REGISTERS: &str = "the function uses more than 65536 registers";
const UNSIMULATED_SPECIALS: [&str; 10] = [
    "%cluster",
    "%ncluster",
    "%is_explicit_cluster",
    "%envreg",
    "%pm",
    "%clock_hi",
    "%globaltimer_",
    "%reserved_smem",
    "%aggr_smem",
    "%current_graph",
];

fn predefined(name: &str) -> Option<Operand> {
    use Special::*;
    let (stem, axis) = match name.as_bytes() {
        [.., b'.', axis @ b'x'..=b'z'] => (&name[..name.len() - 2], Some(axis - b'x')),
        _ => (name, None),
    };
    Some(Operand::Special(match (stem, axis) {
        ("WARP_SZ", None) => return Some(Operand::Imm(32)),
        ("%tid", Some(axis)) => Tid(axis),
        ("%ntid", Some(axis)) => Ntid(axis),
        ("%ctaid", Some(axis)) => Ctaid(axis),
        ("%nctaid", Some(axis)) => Nctaid(axis),
        ("%laneid", None) => LaneId,
        ("%warpid", None) => WarpId,
        ("%nwarpid", None) => NWarpId,
        ("%smid", None) => SmId,
        ("%nsmid", None) => NSmId,
        ("%envreg1", None) => GridWorkspace { upper: true },
        ("%envreg2", None) => GridWorkspace { upper: false },
        ("%gridid", None) => GridId,
        ("%lanemask_eq", None) => LanemaskEq,
        ("%lanemask_le", None) => LanemaskLe,
        ("%lanemask_lt", None) => LanemaskLt,
        ("%lanemask_ge", None) => LanemaskGe,
        ("%lanemask_gt", None) => LanemaskGt,
        ("%clock", None) => Clock,
        ("%clock64", None) => Clock64,
        ("%globaltimer", None) => GlobalTimer,
        ("%dynamic_smem_size", None) => DynamicSmemSize,
        ("%total_smem_size", None) => TotalSmemSize,
        _ => return None,
    }))
}
