//! Comparisons, and the conditions that breakpoints make of them.

use crate::Answer;
use crate::expression::{Expression, Relation};
use crate::types::Scalar;
use crate::value::Value;
use crate::view::View;
use half::{bf16, f16};
use std::cmp::Ordering;

#[derive(Clone)]
pub struct Condition {
    pub text: String,
    pub expression: Expression,
}

impl Condition {
    pub fn parse(text: &str) -> Answer<Self> {
        let text = Some(text.trim()).filter(|text| !text.is_empty());
        let text = text.ok_or("write a test after `if`, as in `if i == 5`")?;
        Ok(Self { text: text.into(), expression: Expression::parse(text)? })
    }

    /// Takes `12 if i == 5` apart at its `if`.
    pub fn split_from(text: &str) -> Answer<(&str, Option<Self>)> {
        let is_a_word = |&(at, _): &(usize, &str)| {
            text[..at].chars().next_back().is_none_or(char::is_whitespace)
                && text[at + 2..].chars().next().is_none_or(|c| c.is_whitespace() || c == '(')
        };
        match text.match_indices("if").find(is_a_word) {
            Some((at, _)) => Ok((text[..at].trim(), Some(Self::parse(&text[at + 2..])?))),
            None => Ok((text, None)),
        }
    }
}

impl View<'_> {
    pub fn holds(&self, expression: &Expression) -> Answer<bool> {
        Ok(match expression {
            Expression::Not(inner) => !self.holds(inner)?,
            Expression::And(left, right) => self.holds(left)? && self.holds(right)?,
            Expression::Or(left, right) => self.holds(left)? || self.holds(right)?,
            Expression::Compare(left, relation, right) => {
                let (one, other) = (self.print(left)?, self.print(right)?);
                let sides = (typed(left, one.clone(), &other), typed(right, other, &one));
                relates(order(&sides.0, &sides.1)?, *relation)
            }
            _ => match self.print(expression)? {
                Value::Scalar(Scalar::Bool, bits) => bits != 0,
                Value::Unavailable(why) => return Err(why),
                value => {
                    return Err(format!("{value} is not true or false; compare, as in `i == 5`"));
                }
            },
        })
    }
}

fn relates(order: Option<Ordering>, relation: Relation) -> bool {
    match relation {
        Relation::Equal => order.is_some_and(Ordering::is_eq),
        Relation::Unequal => order.is_none_or(Ordering::is_ne),
        Relation::Less => order.is_some_and(Ordering::is_lt),
        Relation::AtMost => order.is_some_and(Ordering::is_le),
        Relation::Greater => order.is_some_and(Ordering::is_gt),
        Relation::AtLeast => order.is_some_and(Ordering::is_ge),
    }
}

/// `None` beside a NaN.
fn order(left: &Value, right: &Value) -> Answer<Option<Ordering>> {
    if let [Value::Unavailable(why), _] | [_, Value::Unavailable(why)] = [left, right] {
        return Err(why.clone());
    }
    if let Some((left, right)) = left.integer().zip(right.integer()) {
        return Ok(Some(left.cmp(&right)));
    }
    if let [Value::Scalar(Scalar::Bool, left), Value::Scalar(Scalar::Bool, right)] = [left, right] {
        return Ok(Some((*left != 0).cmp(&(*right != 0))));
    }
    match real(left).zip(real(right)) {
        Some((one, other)) => Ok(one.partial_cmp(&other)),
        None => Err(format!("cannot compare {left} with {right}")),
    }
}

fn real(value: &Value) -> Option<f64> {
    match *value {
        Value::Scalar(Scalar::Float(2), bits) => Some(f16::from_bits(bits as u16).into()),
        Value::Scalar(Scalar::Float(4), bits) => Some(f32::from_bits(bits as u32).into()),
        Value::Scalar(Scalar::Float(_), bits) => Some(f64::from_bits(bits as u64)),
        Value::Scalar(Scalar::BFloat, bits) => Some(bf16::from_bits(bits as u16).into()),
        _ => value.integer().map(|integer| integer as f64),
    }
}

/// As in Rust, a literal takes the other side's type, so that `x == 0.1` holds of an `f32` 0.1.
fn typed(side: &Expression, value: Value, other: &Value) -> Value {
    let (&Expression::Float(number), &Value::Scalar(scalar, _)) = (side, other) else {
        return value;
    };
    match scalar {
        Scalar::Float(2) => Value::Scalar(scalar, f16::from_f64(number).to_bits().into()),
        Scalar::Float(4) => Value::Scalar(scalar, (number as f32).to_bits().into()),
        Scalar::BFloat => Value::Scalar(scalar, bf16::from_f64(number).to_bits().into()),
        _ => value,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_compare_as_in_rust() {
        let single = |it: f32| Value::Scalar(Scalar::Float(4), it.to_bits().into());
        let double = |it: f64| Value::Scalar(Scalar::Float(8), it.to_bits().into());
        let whole = |it: u64| Value::Scalar(Scalar::Unsigned(8), it.into());
        let minus_one = Value::Scalar(Scalar::Signed(4), u32::MAX.into());
        for (left, right, expected) in [
            (single(0.1), double(0.1), Some(Ordering::Greater)),
            (
                typed(&Expression::Float(0.1), double(0.1), &single(1.0)),
                single(0.1),
                Some(Ordering::Equal),
            ),
            (whole(16_777_217), single(16_777_216.0), Some(Ordering::Greater)),
            (single(2.5), whole(2), Some(Ordering::Greater)),
            (whole(u64::MAX - 1), whole(u64::MAX), Some(Ordering::Less)),
            (minus_one, whole(0), Some(Ordering::Less)),
            (single(f32::NAN), single(f32::NAN), None),
        ] {
            assert_eq!(order(&left, &right), Ok(expected), "{left}, {right}");
        }
        assert!(relates(None, Relation::Unequal) && !relates(None, Relation::AtLeast));
        let unwritten = Value::Unavailable("uninitialised".into());
        assert_eq!(order(&whole(0), &unwritten), Err("uninitialised".into()));
    }

    #[test]
    fn only_the_word_if_starts_a_condition() {
        let parts = |text| Condition::split_from(text).map(|(at, it)| (at, it.map(|it| it.text)));
        assert_eq!(parts("diff.rs:3 if diff > 0"), Ok(("diff.rs:3", Some("diff > 0".into()))));
        assert_eq!(parts("if(odd)"), Ok(("", Some("(odd)".into()))));
        assert_eq!(parts("if.rs:3 lane 1"), Ok(("if.rs:3 lane 1", None)));
        assert!(parts("3 if").is_err() && parts("3 if i = 5").is_err());
    }
}
