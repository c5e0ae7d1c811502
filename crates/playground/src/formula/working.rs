//! One thread's way through the formulas, with its numbers put in.

use super::expr::{Expr, Operator, Size, Type};
use super::kernel::Kernel;
use std::ops::ControlFlow::{self, Break, Continue};
use warplab_grid::{Axis, Dim3, Extent, Launch, counted, grouped};

/// The page waits for the answer, and a loop may never end.
const MOST_TURNS: u32 = 20_000;

/// A thread, and all that its formulas can name but the coordinates.
#[derive(Clone, Copy)]
pub struct Thread {
    pub size: Extent,
    pub launch: Launch,
    pub block_idx: Dim3,
    pub thread_idx: Dim3,
}

impl Kernel {
    /// A line for each formula, as far as the thread's write of this number, counted from 1.
    /// If it makes no such write, the lines end with what stopped it.
    pub fn working(&self, thread: Thread, write: u32) -> Vec<String> {
        let (mut scope, mut lines) = (Scope { thread, at: [0; 3] }, Vec::new());
        for (axis, formula) in Axis::ALL.into_iter().zip(&self.coordinates) {
            lines.push(scope.equation(&axis.to_string(), formula));
            let Some(value) = scope.value(formula) else { return lines };
            scope.at[axis as usize] = value;
        }
        let mut walk = Walk {
            kernel: self,
            start: scope.at,
            scope,
            moves: [None; 3],
            writes_left: write.max(1),
            turns: 0,
            refusal: None,
        };
        lines.extend(match walk.through(self.strides.len()) {
            Break(ending) => ending,
            Continue(()) => walk.refusal.unwrap_or_default(),
        });
        lines
    }
}

/// How a loop brought its coordinate to where it is.
#[derive(Clone, Copy)]
struct Moves {
    count: u32,
    last_stride: u32,
    are_equal: bool,
    /// In which the last stride was worked out.
    scope: Scope,
}

struct Walk<'a> {
    kernel: &'a Kernel,
    start: [u32; 3],
    scope: Scope,
    moves: [Option<Moves>; 3],
    writes_left: u32,
    turns: u32,
    /// The first test that failed since the last write.
    refusal: Option<Vec<String>>,
}

impl Walk<'_> {
    /// Runs the innermost `loops` loops. It breaks with the lines that end the working.
    fn through(&mut self, loops: usize) -> ControlFlow<Vec<String>> {
        let Some(place) = loops.checked_sub(1) else { return self.body() };
        let (axis, formula) = (Axis::ALL[place], &self.kernel.strides[place]);
        let length = Size::along(axis, self.kernel.coordinates.len()).of(self.scope.thread.size);
        self.scope.at[place] = self.start[place];
        while self.scope.at[place] < length {
            self.turns += 1;
            if self.turns > MOST_TURNS {
                return Break(vec![format!("not followed past {}", counted(MOST_TURNS, "turn"))]);
            }
            self.through(place)?;
            let scope = self.scope;
            let Some(stride) = scope.value(formula) else {
                return Break(self.ending([scope.equation(&format!("stride {axis}"), formula)]));
            };
            let before = self.moves[place];
            self.moves[place] = Some(Moves {
                count: before.map_or(1, |it| it.count + 1),
                last_stride: stride,
                are_equal: before.is_none_or(|it| it.are_equal && it.last_stride == stride),
                scope,
            });
            self.scope.at[place] = scope.at[place].wrapping_add(stride);
        }
        if self.refusal.is_none() {
            let (at, length) = (grouped(self.scope.at[place]), grouped(length));
            self.refusal = Some(self.ending([format!("loop {axis}: {at} < {length} is false")]));
        }
        // Its own counter is declared before it, and so outlives it. Those of inner loops do not.
        self.scope.at[..place].copy_from_slice(&self.start[..place]);
        self.moves[place] = None;
        Continue(())
    }

    fn body(&mut self) -> ControlFlow<Vec<String>> {
        let (scope, Kernel { guard, offset, .. }) = (self.scope, self.kernel);
        let test = || guard.as_ref().map(|guard| scope.test(guard));
        match guard.as_ref().map_or(Some(1), |guard| scope.value(guard)) {
            None => return Break(self.ending(test())),
            Some(0) if self.refusal.is_none() => self.refusal = Some(self.ending(test())),
            Some(0) => {}
            Some(_) if self.writes_left == 1 || scope.value(offset).is_none() => {
                let offset = scope.equation("offset", offset);
                return Break(self.ending(test().into_iter().chain([offset])));
            }
            Some(_) => (self.writes_left, self.refusal) = (self.writes_left - 1, None),
        }
        Continue(())
    }

    /// What the loops have added so far, and then `last`.
    fn ending(&self, last: impl IntoIterator<Item = String>) -> Vec<String> {
        let mut lines = Vec::new();
        for (place, formula) in self.kernel.strides.iter().enumerate() {
            let (axis, Some(moves)) = (Axis::ALL[place], self.moves[place]) else { continue };
            let stride = grouped(moves.last_stride);
            let sum = match moves.are_equal {
                true => {
                    format!("{} + {} × {stride}", grouped(self.start[place]), grouped(moves.count))
                }
                false => format!("{} + {stride}", grouped(moves.scope.at[place])),
            };
            let now = self.scope.at[place];
            let wrapped = if now < moves.scope.at[place] { WRAPPED } else { "" };
            lines.push(moves.scope.equation(&format!("stride {axis}"), formula));
            lines.push(format!("now {axis} = {sum} = {}{wrapped}", grouped(now)));
        }
        lines.extend(last);
        lines
    }
}

const WRAPPED: &str = ", wrapped round";
const PANICS: &str = "divides by zero";

#[derive(Clone, Copy)]
struct Scope {
    thread: Thread,
    /// The coordinates.
    at: [u32; 3],
}

impl Scope {
    fn equation(&self, name: &str, formula: &Expr) -> String {
        let (numbers, mut wraps) = (self.spelt(formula.ungrouped()), false);
        match self.evaluate(formula, &mut wraps).map(grouped) {
            None => format!("{name} = {numbers} {PANICS}"),
            Some(value) if value == numbers => format!("{name} = {value}"),
            Some(value) => {
                format!("{name} = {numbers} = {value}{}", if wraps { WRAPPED } else { "" })
            }
        }
    }

    fn test(&self, guard: &Expr) -> String {
        let mut wraps = false;
        let result = match self.evaluate(guard, &mut wraps) {
            None => PANICS,
            Some(0) => "is false",
            Some(_) => "is true",
        };
        let wrapped = if wraps { ", as a number wraps round" } else { "" };
        format!("guard: {} {result}{wrapped}", self.spelt(guard.ungrouped()))
    }

    /// A truth is 0 or 1, and a division by zero is `None`.
    fn value(&self, expr: &Expr) -> Option<u32> {
        self.evaluate(expr, &mut false)
    }

    fn evaluate(&self, expr: &Expr, wraps: &mut bool) -> Option<u32> {
        let Thread { size, launch, block_idx, thread_idx } = self.thread;
        Some(match *expr {
            Expr::Number(number) => number,
            Expr::Truth(truth) => truth.into(),
            Expr::Launch(variable, axis) => {
                [thread_idx, block_idx, launch.block, launch.grid][variable as usize][axis]
            }
            Expr::Size(which) => which.of(size),
            Expr::Coordinate(axis) => self.at[axis as usize],
            Expr::Group(ref inner) | Expr::Cast(ref inner) => self.evaluate(inner, wraps)?,
            Expr::Not(Type::Truth, ref inner) => self.evaluate(inner, wraps)? ^ 1,
            Expr::Not(Type::Number, ref inner) => !self.evaluate(inner, wraps)?,
            Expr::If(ref parts) => {
                let arm = if self.evaluate(&parts[0], wraps)? == 1 { 1 } else { 2 };
                self.evaluate(&parts[arm], wraps)?
            }
            Expr::Binary(operator, ref operands) => {
                match (operator, self.evaluate(&operands[0], wraps)?) {
                    (Operator::And, 0) => 0,
                    (Operator::Or, 1) => 1,
                    (_, left) => apply(operator, left, self.evaluate(&operands[1], wraps)?, wraps)?,
                }
            }
        })
    }

    /// With a number in the place of each name.
    fn spelt(&self, expr: &Expr) -> String {
        match expr {
            Expr::Truth(truth) => truth.to_string(),
            Expr::Group(inner) => format!("({})", self.spelt(inner)),
            Expr::Not(_, inner) => format!("!{}", self.spelt(inner)),
            Expr::Cast(inner) => format!("{} as u32", self.spelt(inner)),
            Expr::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|it| self.spelt(it));
                format!("if {condition} {{ {then} }} else {{ {otherwise} }}")
            }
            Expr::Binary(operator, operands) => {
                let [left, right] = operands.each_ref().map(|it| self.spelt(it));
                match operator.spelling() {
                    name if operator.is_method() => format!("{left}.{name}({right})"),
                    "*" => format!("{left} × {right}"),
                    "-" => format!("{left} − {right}"),
                    sign => format!("{left} {sign} {right}"),
                }
            }
            name => grouped(self.value(name).expect("a name or a number divides nothing")),
        }
    }
}

fn apply(operator: Operator, a: u32, b: u32, wraps: &mut bool) -> Option<u32> {
    let mut noted = |(value, overflows): (u32, bool)| {
        *wraps |= overflows;
        value
    };
    Some(match operator {
        Operator::Mul => noted(a.overflowing_mul(b)),
        Operator::Add => noted(a.overflowing_add(b)),
        Operator::Sub => noted(a.overflowing_sub(b)),
        Operator::Shl => noted(a.overflowing_shl(b)),
        Operator::Shr => noted(a.overflowing_shr(b)),
        Operator::Div => a.checked_div(b)?,
        Operator::Rem => a.checked_rem(b)?,
        Operator::DivCeil => (b > 0).then(|| a.div_ceil(b))?,
        Operator::BitAnd | Operator::And => a & b,
        Operator::BitOr | Operator::Or => a | b,
        Operator::BitXor => a ^ b,
        Operator::Min => a.min(b),
        Operator::Max => a.max(b),
        Operator::Eq => (a == b).into(),
        Operator::Ne => (a != b).into(),
        Operator::Lt => (a < b).into(),
        Operator::Le => (a <= b).into(),
        Operator::Gt => (a > b).into(),
        Operator::Ge => (a >= b).into(),
    })
}
