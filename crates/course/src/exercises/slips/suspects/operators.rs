//! Arithmetic that rounds the wrong way, overflows, or is off by one.

use super::{Edit, Kind, Suspects};
use crate::exercises::slips::outline::{Bytes, Form, Outline, Site};

pub fn add(outline: &Outline, suspects: &mut Suspects) {
    for site in &outline.sites {
        match &site.form {
            Form::Binary { left, operator, right } => {
                arithmetic(site, [left, operator, right].map(|it| outline.text(it)), suspects);
                wrong_operator(outline, site, operator, suspects);
                if (outline.text(operator), outline.text(right)) == ("+", "1") {
                    always_one_more(outline, site, left, suspects);
                }
            }
            Form::CastProduct { left, right, target } if outline.text(target) != "u32" => {
                let [left, right, target] = [left, right, target].map(|it| outline.text(it));
                suspects.add(
                    Kind::WidenedLate,
                    format!("The product overflows before it is made a `{target}`. Convert each factor first."),
                    vec![Edit::whole(site, format!("({left}) as {target} * ({right}) as {target}"))],
                );
            }
            Form::Default if outline.source.contains("max") => not_neutral(outline, site, suspects),
            _ => {}
        }
    }
}

fn arithmetic(site: &Site, [left, operator, right]: [&str; 3], suspects: &mut Suspects) {
    let mut add = |kind, message: &str, text| {
        suspects.add(kind, message.into(), vec![Edit::whole(site, text)]);
    };
    let is_float =
        |text: &str| text.contains("f32") || text.contains('.') && text.parse::<f32>().is_ok();
    match (operator, right) {
        _ if is_float(left) || is_float(right) => {}
        ("/", _) => add(
            Kind::RoundedDown,
            "This division rounds down, and so leaves out a last, partial share. Round up, with `div_ceil`.",
            rounded_up(left, right),
        ),
        ("+", "1") => {
            add(Kind::OffByOne, "Off by one: the `+ 1` does not belong here.", left.into())
        }
        ("-", "1") => {
            add(Kind::OffByOne, "Off by one: the `- 1` does not belong here.", left.into())
        }
        ("-", _) => add(
            Kind::OffByOne,
            "Off by one: this is one too many. Indices count from 0, so the last is the size less 1.",
            format!("{left} - 1 - ({right})"),
        ),
        (">", "1") => add(
            Kind::OffByOne,
            "Off by one: `> 1` leaves out 1 itself, which is needed too.",
            format!("{left} > 0"),
        ),
        _ => {}
    }
}

/// As `div_ceil`, which a number whose type is still open does not have.
fn rounded_up(left: &str, right: &str) -> String {
    format!("({left}) / ({right}) + if ({left}) % ({right}) == 0 {{ 0 }} else {{ 1 }}")
}

/// `n / block + 1`
fn always_one_more(outline: &Outline, sum: &Site, quotient: &Bytes, suspects: &mut Suspects) {
    for site in outline.sites.iter().filter(|site| site.bytes == *quotient) {
        if let Form::Binary { left, operator, right } = &site.form
            && outline.text(operator) == "/"
        {
            suspects.add(
                Kind::OffByOne,
                "Adding 1 gives one too many when the division is exact. Round up, with `div_ceil`.".into(),
                vec![Edit::whole(sum, rounded_up(outline.text(left), outline.text(right)))],
            );
        }
    }
}

fn wrong_operator(outline: &Outline, site: &Site, operator: &Bytes, suspects: &mut Suspects) {
    const ONE_MORE: &str = "lets the bound itself through";
    const ONE_FEWER: &str = "shuts the bound itself out";
    let has = outline.text(operator);
    let is_to_memory = outline.text(&site.bytes).starts_with('*');
    let (kind, needs, does) = match has {
        "<=" => (Kind::OffByOne, "<", ONE_MORE),
        ">=" => (Kind::OffByOne, ">", ONE_MORE),
        "<" => (Kind::OffByOne, "<=", ONE_FEWER),
        ">" => (Kind::OffByOne, ">=", ONE_FEWER),
        "||" => (Kind::EitherForBoth, "&&", "holds if either side does"),
        "&&" => (Kind::EitherForBoth, "||", "holds only if both sides do"),
        "+=" if is_to_memory => (Kind::AddOrAssign, "=", "adds to whatever was there"),
        "=" if !is_to_memory => (Kind::AddOrAssign, "+=", "throws away what was there"),
        _ => return,
    };
    let lead = if kind == Kind::OffByOne { "Off by one: " } else { "" };
    let message = format!("{lead}`{has}` {does}. This needs `{needs}`.");
    suspects.add(kind, message, vec![Edit::part(outline, site, operator, needs)]);
}

fn not_neutral(outline: &Outline, site: &Site, suspects: &mut Suspects) {
    let least = match outline.text(&site.bytes) {
        "0" | "0i32" => "i32::MIN",
        "0.0" | "0.0f32" | "0f32" => "f32::NEG_INFINITY",
        _ => return,
    };
    // A counter starts from 0 too, and an `i32` there would give it that type.
    let statement = outline.text(&(site.statement..site.bytes.start));
    if least == "i32::MIN" && statement.starts_with("let mut") && !statement.contains("i32") {
        return;
    }
    let message =
        format!("0 is larger than every negative number, so it can win a maximum. Use `{least}`.");
    suspects.add(Kind::NotNeutral, message, vec![Edit::whole(site, least.into())]);
}
