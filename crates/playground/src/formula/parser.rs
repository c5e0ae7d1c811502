//! Reads a formula by precedence climbing, and checks its types on the way.

use super::expr::{Expr, Operator, Type};
use super::tokens::{Token, tokens};
use super::{Mistake, mistake, names, slips};
use std::ops::Range;
use warplab_grid::Axis;

const MOST_CHARACTERS: usize = 300;
const MOST_DEPTH: usize = 24;

/// `known` are the coordinates that the formula may use.
pub fn parse(formula: &str, wanted: Type, known: &[Axis]) -> Result<Expr, Mistake> {
    if let Some((past, _)) = formula.char_indices().nth(MOST_CHARACTERS) {
        let message = format!("a formula has at most {MOST_CHARACTERS} characters");
        return mistake(past..formula.len(), message);
    }
    slips::whole_line(formula, wanted)?;
    let mut parser = Parser { tokens: tokens(formula)?, next: 0, depth: 0, known };
    let whole = parser.expression(0)?;
    let rest = parser.peek();
    match rest.text {
        "" => whole.of_type(wanted),
        ")" | "}" => mistake(rest.span(), format!("this `{}` closes nothing", rest.text)),
        _ => parser.missing_operator(),
    }
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    next: usize,
    depth: usize,
    known: &'a [Axis],
}

struct Typed {
    expr: Expr,
    ty: Type,
    span: Range<usize>,
}

impl Typed {
    fn of_type(self, wanted: Type) -> Result<Expr, Mistake> {
        match (self.ty, wanted) {
            (Type::Truth, Type::Number) => {
                mistake(self.span, "this is true or false, where a number is needed")
            }
            (Type::Number, Type::Truth) => mistake(
                self.span,
                "this is a number, where true or false is needed. Compare it, as in `x < n`",
            ),
            _ => Ok(self.expr),
        }
    }
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next]
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(!token.text.is_empty());
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str, message: &str) -> Result<Token<'a>, Mistake> {
        let token = self.take();
        if token.text == text { Ok(token) } else { mistake(token.span(), message) }
    }

    /// Of all that was read from `start` on.
    fn typed(&self, start: usize, expr: Expr, ty: Type) -> Typed {
        Typed { expr, ty, span: start..self.tokens[self.next - 1].span().end }
    }

    fn missing_operator<T>(&self) -> Result<T, Mistake> {
        let token = self.peek();
        mistake(
            token.span(),
            match token.text {
                "and" => "Rust spells it `&&`",
                "or" => "Rust spells it `||`",
                _ => "an operator, such as `*` or `+`, is missing before this",
            },
        )
    }

    /// `left` is a comparison, and another comes next.
    fn chained<T>(&self, left: &Typed) -> Result<T, Mistake> {
        let joiner = match left.expr.operands() {
            [_, Expr::Binary(it @ (Operator::BitAnd | Operator::BitOr), _)] => Some(it.spelling()),
            _ => None,
        };
        match self.tokens[..self.next].iter().rfind(|token| Some(token.text) == joiner) {
            Some(sign) => mistake(
                sign.span(),
                format!(
                    "join conditions with `{0}{0}`. A single `{0}` binds before they compare",
                    sign.text
                ),
            ),
            None => mistake(self.peek().span(), "comparisons do not chain. Write `a < b && b < c`"),
        }
    }

    /// Takes no operator whose precedence is `floor` or lower.
    fn expression(&mut self, floor: u8) -> Result<Typed, Mistake> {
        let (mut left, mut compared) = (self.cast()?, false);
        loop {
            let sign = self.peek();
            let infix = Operator::INFIX.into_iter().find(|it| it.1 == sign.text && it.2 > floor);
            let Some((operator, _, precedence)) = infix else { return Ok(left) };
            if compared && operator.compares() {
                return self.chained(&left);
            }
            compared = operator.compares();
            self.take();
            let right = self.expression(precedence)?;
            left = self.binary(operator, left, right)?;
        }
    }

    fn binary(&self, operator: Operator, left: Typed, right: Typed) -> Result<Typed, Mistake> {
        let operands = match operator {
            Operator::And | Operator::Or => Type::Truth,
            Operator::BitAnd | Operator::BitXor | Operator::BitOr => left.ty,
            _ if operator.compares() => left.ty,
            _ => Type::Number,
        };
        let (start, ty) =
            (left.span.start, if operator.compares() { Type::Truth } else { operands });
        let both = [left.of_type(operands)?, right.of_type(operands)?];
        Ok(self.typed(start, Expr::Binary(operator, both.into()), ty))
    }

    fn cast(&mut self) -> Result<Typed, Mistake> {
        let mut value = self.nested(Self::unary)?;
        while self.eat("as") {
            self.expect("u32", "every number here is a `u32`, so that is the only cast")?;
            let expr =
                if value.ty == Type::Truth { Expr::Cast(value.expr.into()) } else { value.expr };
            value = self.typed(value.span.start, expr, Type::Number);
        }
        Ok(value)
    }

    /// Every recursion that precedence does not bound passes through here.
    fn nested(&mut self, read: fn(&mut Self) -> Result<Typed, Mistake>) -> Result<Typed, Mistake> {
        if self.depth == MOST_DEPTH {
            return mistake(
                self.peek().span(),
                format!("a formula nests at most {MOST_DEPTH} deep"),
            );
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn unary(&mut self) -> Result<Typed, Mistake> {
        let start = self.peek().start;
        if self.eat("!") {
            let Typed { expr, ty, .. } = self.nested(Self::unary)?;
            return Ok(self.typed(start, Expr::Not(ty, expr.into()), ty));
        }
        let mut value = self.primary()?;
        while self.eat(".") {
            let name = self.take();
            let Some((method, _)) = Operator::METHODS.into_iter().find(|it| it.1 == name.text)
            else {
                return match name.is_number() {
                    true => mistake(start..name.span().end, "a `u32` has no fraction"),
                    false => mistake(name.span(), "the methods are `min`, `max` and `div_ceil`"),
                };
            };
            let open = self.expect("(", "a method takes its argument in `(` and `)`")?;
            let argument = self.enclosed(open, ")")?;
            value = self.binary(method, value, argument)?;
        }
        Ok(value)
    }

    fn primary(&mut self) -> Result<Typed, Mistake> {
        let token = self.take();
        let (expr, ty) = match token.text {
            "(" => {
                let inner = self.enclosed(token, ")")?;
                (Expr::Group(inner.expr.into()), inner.ty)
            }
            "if" => self.choice()?,
            "-" => return mistake(token.span(), "a `u32` is never negative. `0 - 1` wraps round"),
            _ if token.is_number() => (Expr::Number(token.number()?), Type::Number),
            _ if token.is_word() => match self.name(token)? {
                truth @ Expr::Truth(_) => (truth, Type::Truth),
                number => (number, Type::Number),
            },
            _ => return mistake(token.span(), "a number or a name is missing here"),
        };
        Ok(self.typed(token.start, expr, ty))
    }

    fn enclosed(&mut self, open: Token, close: &str) -> Result<Typed, Mistake> {
        let inner = self.expression(0)?;
        match self.peek().text {
            _ if self.eat(close) => Ok(inner),
            "" | ")" | "}" => mistake(open.span(), format!("this `{}` is never closed", open.text)),
            _ => self.missing_operator(),
        }
    }

    /// What follows an `if`.
    fn choice(&mut self) -> Result<(Expr, Type), Mistake> {
        let condition = self.expression(0)?.of_type(Type::Truth)?;
        if matches!(self.peek().text, "and" | "or") {
            return self.missing_operator();
        }
        let then = self.arm()?;
        self.expect("else", "an `if` that gives a value needs an `else`")?;
        let otherwise =
            if self.peek().text == "if" { self.nested(Self::primary) } else { self.arm() }?;
        Ok((Expr::If([condition, then.expr, otherwise.of_type(then.ty)?].into()), then.ty))
    }

    fn arm(&mut self) -> Result<Typed, Mistake> {
        let open = self.expect("{", "a `{` is missing here: `if a { b } else { c }`")?;
        self.enclosed(open, "}")
    }

    /// Takes cuda_std's spellings too: `thread::thread_idx().x` and `thread::thread_idx_x()`.
    fn name(&mut self, first: Token<'a>) -> Result<Expr, Mistake> {
        let name = if first.text == "thread" && self.eat("::") { self.take() } else { first };
        let Some((variable, axis)) = names::variable(name.text) else {
            return names::plain(name.text, self.known).or_else(|why| mistake(name.span(), why));
        };
        if self.eat("(") {
            self.expect(")", "this function takes no argument")?;
        }
        match axis.or_else(|| self.eat(".").then(|| names::axis(self.take().text))?) {
            Some(axis) => Ok(Expr::Launch(variable, axis)),
            None => mistake(
                name.start..self.tokens[self.next - 1].span().end,
                format!("choose an axis: `{}.x`, `.y` or `.z`", name.text),
            ),
        }
    }
}
