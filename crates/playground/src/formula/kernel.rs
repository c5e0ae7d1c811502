//! The kernel that a set of formulas stands for.

use super::expr::{Expr, Size, Variable};
use warplab_grid::Axis;

/// Each thread works out its coordinates and, if the guard lets it, writes `data[offset]`.
#[derive(Clone)]
pub struct Kernel {
    /// A formula for x, and then for y and z if there are such axes.
    pub coordinates: Vec<Expr>,
    /// What a grid-stride loop adds to each coordinate. Empty if there is no loop.
    pub strides: Vec<Expr>,
    pub guard: Option<Expr>,
    pub offset: Expr,
}

/// One line of the kernel's body.
#[derive(Clone, Copy)]
pub(super) enum Statement<'a> {
    Read(Variable),
    Let(Axis, &'a Expr),
    /// Starts a loop's counter, which hides the coordinate until the loop around that one ends.
    Counter(Axis),
    While(Axis, Size),
    If(&'a Expr),
    Write(&'a Expr),
    EndIf,
    Stride(Axis, &'a Expr),
    EndWhile(Axis),
}

impl Kernel {
    pub const NAME: &str = "write_each";
    /// What the line table calls the source.
    pub const FILE: &str = "kernel.rs";

    /// The sizes that it uses, which follow `data`.
    pub fn parameters(&self) -> Vec<Size> {
        let ends_a_loop = |size| self.loops().any(|(axis, _)| self.length(axis) == size);
        let is_used = |&size: &Size| ends_a_loop(size) || self.has(&|it| *it == Expr::Size(size));
        Size::ALL.into_iter().filter(is_used).collect()
    }

    pub(super) fn statements(&self) -> Vec<Statement<'_>> {
        let is_read = |&variable: &Variable| {
            self.has(&|it| matches!(*it, Expr::Launch(read, _) if read == variable))
        };
        let mut body: Vec<_> =
            Variable::ALL.into_iter().filter(is_read).map(Statement::Read).collect();
        let coordinates = Axis::ALL.into_iter().zip(&self.coordinates);
        body.extend(coordinates.map(|(axis, formula)| Statement::Let(axis, formula)));
        for (axis, _) in self.loops().rev() {
            body.extend([Statement::Counter(axis), Statement::While(axis, self.length(axis))]);
        }
        body.extend(self.guard.as_ref().map(Statement::If));
        body.push(Statement::Write(&self.offset));
        body.extend(self.guard.as_ref().map(|_| Statement::EndIf));
        for (axis, stride) in self.loops() {
            body.extend([Statement::Stride(axis, stride), Statement::EndWhile(axis)]);
        }
        body
    }

    /// Whether any part of any formula passes `test`.
    pub(super) fn has(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        let formulas = self.coordinates.iter().chain(&self.strides).chain(&self.guard);
        formulas.chain([&self.offset]).any(|formula| formula.any(test))
    }

    /// The innermost first.
    fn loops(&self) -> impl DoubleEndedIterator<Item = (Axis, &Expr)> {
        Axis::ALL.into_iter().zip(&self.strides)
    }

    fn length(&self, axis: Axis) -> Size {
        Size::along(axis, self.coordinates.len())
    }
}
