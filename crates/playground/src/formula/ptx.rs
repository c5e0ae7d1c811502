//! The kernel as PTX, with a line table that points into its source.
//!
//! Every value is in a 32-bit register, a truth as 0 or 1, and a formula has no branches. So both
//! sides of `&&` and both arms of `if` are worked out, and a division traps only if Rust would
//! have reached it.

use super::expr::{Expr, Operator, Type};
use super::kernel::{Kernel, Statement};
use std::fmt::{self, Write};

/// What a thread does to its element.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    /// Stores 1.0, as the source does.
    Store,
    /// Adds 1 to a `u32`, so that the buffer ends up with the count of writes to each element.
    Count,
}

impl Kernel {
    pub fn ptx(&self, effect: Effect) -> String {
        let mut body = Body { text: String::new(), registers: 0, coordinates: [Register(0); 3] };
        let mut outside = body.coordinates;
        for (line, statement) in (self.first_line()..).zip(self.statements()) {
            let _ = writeln!(body.text, "\t.loc 1 {line} 0");
            match statement {
                Statement::Read(_) => {}
                Statement::Let(axis, formula) => {
                    body.coordinates[axis as usize] = body.formula(formula);
                    outside = body.coordinates;
                }
                Statement::Counter(axis) => {
                    body.coordinates[axis as usize] =
                        body.compute("mov.u32", outside[axis as usize]);
                }
                Statement::While(axis, length) => {
                    body.label(format_args!("$loop_{axis}"));
                    let (counter, length) = (body.coordinates[axis as usize], length.name());
                    body.emit(format_args!("setp.ge.u32 %p, {counter}, %{length}"));
                    body.emit(format_args!("@%p bra $done_{axis}"));
                }
                Statement::If(guard) => {
                    let passes = body.formula(guard);
                    body.emit(format_args!("setp.eq.u32 %p, {passes}, 0"));
                    body.emit("@%p bra $skip");
                }
                Statement::Write(offset) => body.write(offset, effect),
                Statement::EndIf => body.label("$skip"),
                Statement::Stride(axis, stride) => {
                    let (counter, stride) = (body.coordinates[axis as usize], body.formula(stride));
                    body.emit(format_args!("add.u32 {counter}, {counter}, {stride}"));
                }
                Statement::EndWhile(axis) => {
                    body.emit(format_args!("bra $loop_{axis}"));
                    body.label(format_args!("$done_{axis}"));
                    // Its own counter is declared before it, and so outlives it.
                    let inner = ..axis as usize;
                    body.coordinates[inner].copy_from_slice(&outside[inner]);
                }
            }
        }
        self.module(&body)
    }

    fn module(&self, body: &Body) -> String {
        let (mut parameters, mut loads) = (String::new(), String::new());
        for name in self.parameters().into_iter().map(|size| size.name()) {
            let _ = write!(parameters, ", .param .u32 {name}");
            let _ = write!(loads, "\t.reg .u32 %{name};\n\tld.param.u32 %{name}, [{name}];\n");
        }
        let (file, name, first) = (Self::FILE, Self::NAME, self.first_line());
        let (Body { text, registers, .. }, last) = (body, first + self.statements().len());
        format!(
            ".version 7.8\n.target sm_70\n.address_size 64\n.file 1 \"{file}\"\n\n\
             .visible .entry {name}(.param .u64 data{parameters})\n{{\n\
             \t.reg .pred %p;\n\t.reg .u32 %r<{registers}>;\n\t.reg .u64 %data, %address;\n\
             \t.loc 1 {} 0\n\tld.param.u64 %data, [data];\n\tcvta.to.global.u64 %data, %data;\n\
             {loads}{text}\t.loc 1 {last} 0\n\tret;\n}}\n",
            first - 1
        )
    }
}

#[derive(Clone, Copy)]
struct Register(u32);

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%r{}", self.0)
    }
}

/// Whether Rust would evaluate a part of a formula at all. `None` if it always would.
type Reached = Option<Register>;

struct Body {
    text: String,
    registers: u32,
    coordinates: [Register; 3],
}

impl Body {
    fn emit(&mut self, instruction: impl fmt::Display) {
        let _ = writeln!(self.text, "\t{instruction};");
    }

    fn label(&mut self, name: impl fmt::Display) {
        let _ = writeln!(self.text, "{name}:");
    }

    /// Into a new register.
    fn compute(&mut self, opcode: &str, operands: impl fmt::Display) -> Register {
        let result = Register(self.registers);
        self.registers += 1;
        self.emit(format_args!("{opcode} {result}, {operands}"));
        result
    }

    fn combine(&mut self, opcode: &str, a: Register, b: impl fmt::Display) -> Register {
        self.compute(opcode, format_args!("{a}, {b}"))
    }

    fn compare(&mut self, relation: &str, a: Register, b: impl fmt::Display) -> Register {
        self.emit(format_args!("setp.{relation}.u32 %p, {a}, {b}"));
        self.compute("selp.u32", "1, 0, %p")
    }

    fn write(&mut self, offset: &Expr, effect: Effect) {
        let offset = self.formula(offset);
        self.emit(format_args!("mad.wide.u32 %address, {offset}, 4, %data"));
        self.emit(match effect {
            Effect::Store => "st.global.f32 [%address], 0f3F800000",
            Effect::Count => "red.global.add.u32 [%address], 1",
        });
    }

    fn formula(&mut self, expr: &Expr) -> Register {
        self.value(expr, None)
    }

    fn value(&mut self, expr: &Expr, reached: Reached) -> Register {
        match *expr {
            Expr::Number(number) => self.compute("mov.u32", number),
            Expr::Truth(truth) => self.compute("mov.u32", u32::from(truth)),
            Expr::Launch(variable, axis) => {
                let special = ["tid", "ctaid", "ntid", "nctaid"][variable as usize];
                self.compute("mov.u32", format_args!("%{special}.{axis}"))
            }
            Expr::Size(size) => self.compute("mov.u32", format_args!("%{}", size.name())),
            Expr::Coordinate(axis) => self.coordinates[axis as usize],
            Expr::Group(ref inner) | Expr::Cast(ref inner) => self.value(inner, reached),
            Expr::Not(ty, ref inner) => {
                let inner = self.value(inner, reached);
                self.combine("xor.b32", inner, if ty == Type::Truth { 1 } else { u32::MAX })
            }
            Expr::If(ref parts) => {
                let condition = self.value(&parts[0], reached);
                let then = self.value_if(condition, true, &parts[1], reached);
                let otherwise = self.value_if(condition, false, &parts[2], reached);
                self.emit(format_args!("setp.ne.u32 %p, {condition}, 0"));
                self.compute("selp.u32", format_args!("{then}, {otherwise}, %p"))
            }
            Expr::Binary(operator, ref operands) => {
                let left = self.value(&operands[0], reached);
                let right = match operator {
                    Operator::And => self.value_if(left, true, &operands[1], reached),
                    Operator::Or => self.value_if(left, false, &operands[1], reached),
                    _ if divides(operator) => self.divisor(&operands[1], reached),
                    _ => self.value(&operands[1], reached),
                };
                self.binary(operator, left, right)
            }
        }
    }

    /// Of a part that Rust evaluates only when `condition` is `wanted`.
    fn value_if(
        &mut self,
        condition: Register,
        wanted: bool,
        expr: &Expr,
        reached: Reached,
    ) -> Register {
        if !expr.any(&|part| matches!(*part, Expr::Binary(operator, _) if divides(operator))) {
            return self.value(expr, reached);
        }
        let holds = self.compare("eq", condition, u32::from(wanted));
        let reached = reached.map_or(holds, |outer| self.combine("and.b32", holds, outer));
        self.value(expr, Some(reached))
    }

    /// Never zero: that traps where the division is reached, and becomes 1 where it is not.
    fn divisor(&mut self, expr: &Expr, reached: Reached) -> Register {
        let mut divisor = self.value(expr, reached);
        if let Some(reached) = reached {
            self.emit(format_args!("setp.ne.u32 %p, {reached}, 0"));
            divisor = self.compute("selp.u32", format_args!("{divisor}, 1, %p"));
        }
        if !matches!(expr, Expr::Number(1..)) {
            self.emit(format_args!("setp.eq.u32 %p, {divisor}, 0"));
            self.emit("@%p trap");
        }
        divisor
    }

    fn binary(&mut self, operator: Operator, left: Register, mut right: Register) -> Register {
        if matches!(operator, Operator::Shl | Operator::Shr) {
            // Rust wraps the distance, where PTX would clamp it.
            right = self.combine("and.b32", right, 31);
        }
        let opcode = match operator {
            Operator::Mul => "mul.lo.u32",
            Operator::Div => "div.u32",
            Operator::Rem => "rem.u32",
            Operator::Add => "add.u32",
            Operator::Sub => "sub.u32",
            Operator::Shl => "shl.b32",
            Operator::Shr => "shr.u32",
            Operator::BitAnd | Operator::And => "and.b32",
            Operator::BitOr | Operator::Or => "or.b32",
            Operator::BitXor => "xor.b32",
            Operator::Min => "min.u32",
            Operator::Max => "max.u32",
            Operator::Eq => return self.compare("eq", left, right),
            Operator::Ne => return self.compare("ne", left, right),
            Operator::Lt => return self.compare("lt", left, right),
            Operator::Le => return self.compare("le", left, right),
            Operator::Gt => return self.compare("gt", left, right),
            Operator::Ge => return self.compare("ge", left, right),
            Operator::DivCeil => {
                let quotient = self.combine("div.u32", left, right);
                let rest = self.combine("rem.u32", left, right);
                let has_rest = self.compare("ne", rest, 0);
                return self.combine("add.u32", quotient, has_rest);
            }
        };
        self.combine(opcode, left, right)
    }
}

fn divides(operator: Operator) -> bool {
    matches!(operator, Operator::Div | Operator::Rem | Operator::DivCeil)
}
