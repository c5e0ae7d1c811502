//! The little of Rust that `print` takes: names, fields, indices, ranges, `len()`, `*` and integer sums.

use crate::Answer;

const MOST_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(i128),
    /// A variable, a buffer or a `%register`.
    Name(String),
    Field(Box<Self>, String),
    Index(Box<Self>, Box<Self>),
    Range(Box<Self>, Box<Self>, Box<Self>),
    Deref(Box<Self>),
    Len(Box<Self>),
    Arithmetic(Box<Self>, char, Box<Self>),
}

impl Expression {
    pub fn parse(text: &str) -> Answer<Self> {
        if text.len() > MOST_BYTES {
            return Err(format!("an expression has at most {MOST_BYTES} characters"));
        }
        let mut parser = Parser(text);
        parser.sum().filter(|_| parser.0.trim().is_empty()).ok_or_else(|| {
            format!(
                "cannot read `{text}`; write it like `total`, `p.x`, `*p`, `s[t - 1]` or `s[0..8]`"
            )
        })
    }
}

/// Holds what is left to read.
struct Parser<'t>(&'t str);

impl Parser<'_> {
    fn eat(&mut self, mark: &str) -> bool {
        self.0.trim_start().strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }

    fn word(&mut self) -> Option<String> {
        let text = self.0.trim_start();
        let end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        self.0 = &text[end..];
        (end > 0).then(|| text[..end].into())
    }

    fn sum(&mut self) -> Option<Expression> {
        self.chain("+-", |parser| parser.chain("*/%", Self::prefixed))
    }

    fn chain(
        &mut self,
        operators: &str,
        operand: fn(&mut Self) -> Option<Expression>,
    ) -> Option<Expression> {
        let mut left = operand(self)?;
        while let Some(operator) = operators.chars().find(|it| self.eat(&it.to_string())) {
            left = Expression::Arithmetic(left.into(), operator, operand(self)?.into());
        }
        Some(left)
    }

    fn prefixed(&mut self) -> Option<Expression> {
        if self.eat("*") {
            return Some(Expression::Deref(self.prefixed()?.into()));
        }
        if self.eat("-") {
            return Some(Expression::Arithmetic(
                Expression::Number(0).into(),
                '-',
                self.prefixed()?.into(),
            ));
        }
        let mut whole = self.atom()?;
        loop {
            whole = if self.eat("[") {
                let first = self.sum()?.into();
                let part = match self.eat("..") {
                    true => Expression::Range(whole.into(), first, self.sum()?.into()),
                    false => Expression::Index(whole.into(), first),
                };
                self.eat("]").then_some(part)?
            } else if self.eat(".len()") {
                Expression::Len(whole.into())
            } else if !self.0.trim_start().starts_with("..") && self.eat(".") {
                Expression::Field(whole.into(), self.word()?)
            } else {
                return Some(whole);
            };
        }
    }

    fn atom(&mut self) -> Option<Expression> {
        if self.eat("(") {
            return self.sum().filter(|_| self.eat(")"));
        }
        if self.eat("%") {
            return Some(Expression::Name(format!("%{}", self.word()?)));
        }
        let word = self.word()?;
        match word.starts_with(|c: char| c.is_ascii_digit()) {
            true => word.replace('_', "").parse().ok().map(Expression::Number),
            false => Some(Expression::Name(word)),
        }
    }
}
