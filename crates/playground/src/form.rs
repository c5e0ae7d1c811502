//! The controls of a view. Asking for a value declares its control, so the two cannot disagree.

use crate::formula::{self, Expr, Type};
use crate::link::Link;
use serde::Serialize;
use std::ops::Range;
use warplab_grid::Axis;

pub struct Form {
    pub link: Link,
    pub fields: Vec<Field>,
    /// The heading over the fields that come next.
    group: &'static str,
}

/// `web/src/types.d.ts` declares the same fields.
#[derive(Serialize)]
pub struct Field {
    pub key: String,
    pub group: &'static str,
    pub label: String,
    pub kind: Kind,
    pub value: String,
    /// What an empty field means.
    pub placeholder: String,
    pub options: Vec<Choice>,
    pub problem: Option<Problem>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Its options, if it has any, are suggestions.
    Text,
    Formula,
    Menu,
    /// A few options, side by side.
    Buttons,
    Switch,
}

#[derive(Serialize)]
pub struct Choice {
    pub value: String,
    pub label: String,
    pub group: &'static str,
}

impl Choice {
    pub fn new(value: impl ToString, label: impl ToString) -> Self {
        Self { value: value.to_string(), label: label.to_string(), group: "" }
    }
}

#[derive(Serialize)]
pub struct Problem {
    pub message: String,
    /// The value in three: before the mistake, the mistake, and after it.
    pub parts: [String; 3],
}

impl Form {
    pub fn new(link: Link) -> Self {
        Self { link, fields: Vec::new(), group: "" }
    }

    pub fn group(&mut self, heading: &'static str) {
        self.group = heading;
    }

    pub fn is_sound(&self) -> bool {
        self.fields.iter().all(|field| field.problem.is_none())
    }

    /// `None` if it is left empty, or is wrong.
    pub fn optional<T>(
        &mut self,
        key: &str,
        label: &str,
        placeholder: impl ToString,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Option<T> {
        let field = self.declare(Kind::Text, key, label, "");
        field.placeholder = placeholder.to_string();
        if field.value.trim().is_empty() {
            return None;
        }
        read(&field.value).map_err(|why| field.blame(0..field.value.len(), why)).ok()
    }

    /// `usual` stands in for a value that is wrong, so that the rest of the form can still be shown.
    pub fn text<T: ToString>(
        &mut self,
        key: &str,
        label: &str,
        usual: T,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> T {
        let value = self.optional(key, label, usual.to_string(), read);
        if self.link.get(key).is_none() {
            self.last().value = usual.to_string();
        }
        value.unwrap_or(usual)
    }

    /// The place of the chosen option. The first is the default.
    pub fn choice(&mut self, kind: Kind, key: &str, label: &str, options: Vec<Choice>) -> usize {
        let field = self.declare(kind, key, label, &options[0].value);
        let place = options.iter().position(|option| option.value == field.value);
        if place.is_none() {
            field.blame(
                0..0,
                format!("the link asks for `{}`, which is not one of these", field.value),
            );
        }
        field.options = options;
        place.unwrap_or(0)
    }

    pub fn switch(&mut self, key: &str, label: &str) -> bool {
        let options = vec![Choice::new("no", ""), Choice::new("yes", "")];
        self.choice(Kind::Switch, key, label, options) == 1
    }

    /// `None` if it is wrong, or is a guard that is left empty.
    /// It may use the `known` coordinates, of the `rank` that the kernel has.
    pub fn formula(
        &mut self,
        key: &str,
        usual: &str,
        ty: Type,
        known: &[Axis],
        rank: usize,
    ) -> Option<Expr> {
        let field = self.declare(Kind::Formula, key, &key.replace('-', " "), usual);
        field.placeholder = if ty == Type::Truth { "no guard" } else { usual }.into();
        let text = match formula::is_blank(&field.value) {
            true if ty == Type::Truth => return None,
            true => usual,
            false => &field.value,
        };
        let parsed = formula::parse(text, ty, known).map_err(|it| it.in_rank(text, rank));
        parsed.map_err(|it| field.blame(it.span, it.message)).ok()
    }

    pub fn last(&mut self) -> &mut Field {
        self.fields.last_mut().expect("a field was just declared")
    }

    fn declare(&mut self, kind: Kind, key: &str, label: &str, usual: &str) -> &mut Field {
        self.fields.push(Field {
            key: key.into(),
            group: self.group,
            label: label.into(),
            kind,
            value: self.link.get(key).unwrap_or(usual).into(),
            placeholder: String::new(),
            options: Vec::new(),
            problem: None,
        });
        self.last()
    }
}

impl Field {
    fn blame(&mut self, span: Range<usize>, message: String) {
        let parts = [0..span.start, span.clone(), span.end..self.value.len()];
        self.problem = Some(Problem { message, parts: parts.map(|part| self.value[part].into()) });
    }
}
