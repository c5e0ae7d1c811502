//! The kernel as cuda_std source.

use super::expr::{Expr, Operator};
use super::kernel::{Kernel, Statement};
use warplab_grid::{Extent, Launch};

impl Kernel {
    /// A whole file. Its comment has the command that launches it over data of `size`.
    pub fn source(&self, size: Extent, launch: Launch) -> String {
        let parameters = self.parameters();
        let values: String =
            parameters.iter().map(|it| format!(" --arg u32={}", it.of(size))).collect();
        let declared: String =
            parameters.iter().map(|it| format!(", {}: u32", it.name())).collect();
        let (file, name) = (Self::FILE, Self::NAME);
        let (Launch { grid, block, .. }, allow) = (launch, self.allowed_lints());
        let mut text = format!(
            "use cuda_std::prelude::*;\n\n\
             // warplab run {file} {name} --grid {grid} --block {block} --arg f32:{size}=zeros{values}\n\
             {allow}#[kernel]\n\
             pub unsafe fn {name}(data: *mut f32{declared}) {{\n"
        );
        let mut depth = 1;
        for statement in self.statements() {
            let line = line(statement);
            depth -= usize::from(line == "}");
            text += &format!("{}{line}\n", "    ".repeat(depth));
            depth += usize::from(line.ends_with('{'));
        }
        text + "}\n"
    }

    /// The line of the source that has the first statement.
    pub(super) fn first_line(&self) -> usize {
        6 + self.allowed_lints().lines().count()
    }

    /// rustc refuses a wrap or a division by zero that it can foresee, unless it is told not to.
    fn allowed_lints(&self) -> &'static str {
        let mut constant = Vec::new();
        for formula in &self.coordinates {
            constant.push(is_constant(formula, &constant));
        }
        let is_foreseen = |expr: &Expr| {
            let Expr::Binary(operator, operands) = expr else { return false };
            let [left, right] = &**operands;
            match (operator, right.ungrouped()) {
                (Operator::Div | Operator::Rem, Expr::Number(1..)) => false,
                (Operator::Shl | Operator::Shr, Expr::Number(..32)) => false,
                (Operator::Div | Operator::Rem | Operator::Shl | Operator::Shr, _) => {
                    is_constant(right, &constant)
                }
                (Operator::Add | Operator::Sub | Operator::Mul, _) => {
                    is_constant(left, &constant) && is_constant(right, &constant)
                }
                _ => false,
            }
        };
        if self.has(&is_foreseen) {
            "#[allow(arithmetic_overflow, unconditional_panic)]\n"
        } else {
            ""
        }
    }
}

/// `coordinates` says the same of each coordinate.
fn is_constant(expr: &Expr, coordinates: &[bool]) -> bool {
    !expr.any(&|part| match *part {
        Expr::Coordinate(axis) => !coordinates[axis as usize],
        _ => matches!(part, Expr::Launch(..) | Expr::Size(_)),
    })
}

fn line(statement: Statement) -> String {
    match statement {
        Statement::Read(variable) => format!("let {0} = thread::{0}();", variable.name()),
        Statement::Let(axis, formula) => format!("let {axis} = {};", whole(formula, true)),
        Statement::Counter(axis) => format!("let mut {axis} = {axis};"),
        Statement::While(axis, length) => format!("while {axis} < {} {{", length.name()),
        Statement::If(guard) => format!("if {} {{", whole(guard, true)),
        Statement::Write(offset @ Expr::Coordinate(_)) => {
            format!("*data.add({} as usize) = 1.0;", whole(offset, true))
        }
        Statement::Write(offset) => format!("*data.add(({}) as usize) = 1.0;", whole(offset, true)),
        Statement::Stride(axis, stride) => format!("{axis} += {};", whole(stride, false)),
        Statement::EndIf | Statement::EndWhile(_) => "}".into(),
    }
}

/// Where nothing binds to it, and it needs no parentheses.
fn whole(expr: &Expr, suffix: bool) -> String {
    spelt(expr.ungrouped(), suffix)
}

/// Beside an operator. At the start of a block, Rust would take a bare `if` for a statement.
fn operand(expr: &Expr, suffix: bool) -> String {
    let text = spelt(expr, suffix);
    if matches!(expr, Expr::If(_)) { format!("({text})") } else { text }
}

/// `suffix` says that nothing outside `expr` gives it a type, so bare numbers would be `i32`.
fn spelt(expr: &Expr, suffix: bool) -> String {
    match expr {
        Expr::Number(number) => format!("{number}{}", if suffix { "u32" } else { "" }),
        Expr::Truth(truth) => truth.to_string(),
        Expr::Launch(variable, axis) => format!("{}.{axis}", variable.name()),
        Expr::Size(size) => size.name().into(),
        Expr::Coordinate(axis) => axis.to_string(),
        Expr::Group(inner) => format!("({})", whole(inner, suffix)),
        Expr::Not(_, inner) => format!("!{}", operand(inner, true)),
        // Before a `<`, Rust would read `as u32` as the start of generic arguments.
        Expr::Cast(inner) => format!("u32::from({})", whole(inner, true)),
        Expr::If(parts) => {
            let [condition, then, otherwise] = &**parts;
            let (condition, then) = (whole(condition, true), whole(then, true));
            format!("if {condition} {{ {then} }} else {{ {} }}", whole(otherwise, false))
        }
        Expr::Binary(operator, operands) => {
            let ([left, right], sign) = (&**operands, operator.spelling());
            if operator.is_method() {
                return format!("{}.{sign}({})", operand(left, true), whole(right, false));
            }
            let is_shift = matches!(operator, Operator::Shl | Operator::Shr);
            let is_small = matches!(right, Expr::Number(..32));
            let left = operand(left, is_shift || matches!(right.ungrouped(), Expr::Number(_)));
            format!("{left} {sign} {}", operand(right, is_shift && !is_small))
        }
    }
}
