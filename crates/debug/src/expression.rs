//! The little of Rust that `print` takes: names, fields, indices, ranges, `len()`, `*`, integer arithmetic and comparisons.

use crate::Answer;

const MOST_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Number(i128),
    Float(f64),
    Bool(bool),
    /// A variable, a buffer or a `%register`.
    Name(String),
    Field(Box<Self>, String),
    Index(Box<Self>, Box<Self>),
    Range(Box<Self>, Box<Self>, Box<Self>),
    Deref(Box<Self>),
    Len(Box<Self>),
    Arithmetic(Box<Self>, &'static str, Box<Self>),
    Compare(Box<Self>, Relation, Box<Self>),
    Not(Box<Self>),
    And(Box<Self>, Box<Self>),
    Or(Box<Self>, Box<Self>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// The operators on integers, from those that bind least.
const LEVELS: [&[&str]; 6] = [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];

/// A mark comes before those that it starts with.
const RELATIONS: [(&str, Relation); 6] = [
    ("==", Relation::Equal),
    ("!=", Relation::Unequal),
    ("<=", Relation::AtMost),
    ("<", Relation::Less),
    (">=", Relation::AtLeast),
    (">", Relation::Greater),
];

impl Expression {
    pub fn parse(text: &str) -> Answer<Self> {
        if text.len() > MOST_BYTES {
            return Err(format!("an expression has at most {MOST_BYTES} characters"));
        }
        let mut parser = Parser(text);
        parser.either().filter(|_| parser.0.trim().is_empty()).ok_or_else(|| {
            format!(
                "cannot read `{text}`; write it like `total`, `p.x`, `*p`, `s[t - 1]`, `s[0..8]` or `i == 5`"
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

    fn either(&mut self) -> Option<Expression> {
        let left = self.both()?;
        Some(if self.eat("||") { Expression::Or(left.into(), self.either()?.into()) } else { left })
    }

    fn both(&mut self) -> Option<Expression> {
        let left = self.comparison()?;
        Some(if self.eat("&&") { Expression::And(left.into(), self.both()?.into()) } else { left })
    }

    fn comparison(&mut self) -> Option<Expression> {
        let left = self.arithmetic(0)?;
        Some(match RELATIONS.into_iter().find(|(mark, _)| self.eat(mark)) {
            Some((_, relation)) => {
                Expression::Compare(left.into(), relation, self.arithmetic(0)?.into())
            }
            None => left,
        })
    }

    fn arithmetic(&mut self, level: usize) -> Option<Expression> {
        let Some(operators) = LEVELS.get(level) else { return self.prefixed() };
        let mut left = self.arithmetic(level + 1)?;
        while !["&&", "||"].iter().any(|mark| self.0.trim_start().starts_with(mark))
            && let Some(operator) = operators.iter().find(|mark| self.eat(mark))
        {
            left =
                Expression::Arithmetic(left.into(), operator, self.arithmetic(level + 1)?.into());
        }
        Some(left)
    }

    fn prefixed(&mut self) -> Option<Expression> {
        if self.eat("*") {
            return Some(Expression::Deref(self.prefixed()?.into()));
        }
        if self.eat("!") {
            return Some(Expression::Not(self.prefixed()?.into()));
        }
        if self.eat("-") {
            return Some(match self.prefixed()? {
                Expression::Float(number) => Expression::Float(-number),
                other => Expression::Arithmetic(Expression::Number(0).into(), "-", other.into()),
            });
        }
        let mut whole = self.atom()?;
        loop {
            whole = if self.eat("[") {
                let first = self.arithmetic(0)?.into();
                let part = match self.eat("..") {
                    true => Expression::Range(whole.into(), first, self.arithmetic(0)?.into()),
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
            return self.either().filter(|_| self.eat(")"));
        }
        if self.eat("%") {
            return Some(Expression::Name(format!("%{}", self.word()?)));
        }
        let word = self.word()?;
        match word.starts_with(|c: char| c.is_ascii_digit()) {
            true => self.number(word),
            false => Some(word.parse().map_or(Expression::Name(word), Expression::Bool)),
        }
    }

    /// `text` is its first word, which ends at a point or at an exponent's sign.
    fn number(&mut self, mut text: String) -> Option<Expression> {
        if let Some(digits) = text.strip_prefix("0x") {
            return i128::from_str_radix(&digits.replace('_', ""), 16).ok().map(Expression::Number);
        }
        if self.0.starts_with('.') && !self.0.starts_with("..") && self.eat(".") {
            text = format!("{text}.{}", self.word().unwrap_or_default());
        }
        if text.ends_with(['e', 'E']) {
            let sign = ["-", "+"].into_iter().find(|sign| self.eat(sign))?;
            text = format!("{text}{sign}{}", self.word()?);
        }
        let text = text.replace('_', "");
        match text.contains(['.', 'e', 'E']) {
            true => text.parse().ok().map(Expression::Float),
            false => text.parse().ok().map(Expression::Number),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operators_bind_as_in_rust() {
        for (bare, bracketed) in [
            ("a || b && !c", "a || (b && (!c))"),
            ("t & 0x1e == 1 << n + 1 | 2 && odd", "((t & 30) == ((1 << (n + 1)) | 2)) && odd"),
            ("i % 2 == 0 && x[i] <= *p", "((i % 2) == 0) && (x[i] <= (*p))"),
        ] {
            assert_eq!(Expression::parse(bare).unwrap(), Expression::parse(bracketed).unwrap());
        }
        assert!(Expression::parse("0 < i < 5").is_err());
    }

    #[test]
    fn a_point_makes_a_float_unless_it_starts_a_range() {
        for (text, number) in [("0.5", 0.5), ("-2.", -2.0), ("1e3", 1e3), ("1_0.5e-1", 1.05)] {
            assert_eq!(Expression::parse(text), Ok(Expression::Float(number)));
        }
        assert!(matches!(Expression::parse("s[0..8]"), Ok(Expression::Range(..))));
    }
}
