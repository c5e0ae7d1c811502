//! Cuts a formula into words, numbers and signs.

use super::{Mistake, mistake};
use std::ops::Range;

/// The longer of two that start alike comes first.
const SIGNS: [&str; 25] = [
    "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "::", "+", "-", "*", "/", "%", "&", "|", "^",
    "<", ">", "!", "(", ")", "{", "}", ".",
];

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// Empty at the end of the formula.
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_word(self) -> bool {
        self.text.starts_with(is_in_word)
    }

    pub fn is_number(self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_digit())
    }

    pub fn number(self) -> Result<u32, Mistake> {
        let digits = self.text.strip_suffix("u32").unwrap_or(self.text).replace('_', "");
        let prefixed = |(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix));
        let found = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find_map(prefixed);
        let (digits, radix) = found.unwrap_or((&digits, 10));
        if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
            let message =
                "this is no `u32`. Write one as 32, 1_024 or 0xff, and a product as 2 * x";
            return mistake(self.span(), message);
        }
        u32::from_str_radix(digits, radix)
            .or_else(|_| mistake(self.span(), "a `u32` goes up to 4_294_967_295"))
    }
}

/// The last token is the empty one.
pub fn tokens(formula: &str) -> Result<Vec<Token<'_>>, Mistake> {
    let (mut tokens, mut rest) = (Vec::<Token>::new(), past_comments(formula));
    while let Some(first) = rest.chars().next() {
        let start = formula.len() - rest.len();
        let length = match SIGNS.iter().find(|sign| rest.starts_with(**sign)) {
            Some(sign) => sign.len(),
            None if is_in_word(first) => rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()),
            None => return mistake(start..start + first.len_utf8(), stray(first)),
        };
        tokens.push(Token { text: &rest[..length], start });
        rest = past_comments(&rest[length..]);
    }
    let start = tokens.last().map_or(0, |last| last.span().end);
    tokens.push(Token { text: "", start });
    Ok(tokens)
}

pub fn is_blank(formula: &str) -> bool {
    past_comments(formula).is_empty()
}

/// Skips spaces too.
fn past_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let closed = text.strip_prefix("/*").and_then(|inside| inside.split_once("*/"));
        text = match closed {
            Some((_, rest)) => rest,
            None if text.starts_with("//") => text.split_once('\n').map_or("", |it| it.1),
            None => return text,
        };
    }
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn stray(character: char) -> &'static str {
    match character {
        '=' => "a formula assigns nothing. To compare, write `==`",
        ';' => "a formula is one expression, with no `;`",
        '?' | ':' => "Rust chooses with `if a { b } else { c }`",
        '[' | ']' => "a formula reads no array. Group with `(` and `)`",
        '~' => "Rust inverts bits with `!`",
        ',' => "a formula has no commas. Write a thousand as 1_000, and a minimum as `a.min(b)`",
        '×' | '·' => "multiply with `*`",
        '÷' => "divide with `/`",
        '−' | '–' => "subtract with the keyboard's `-`",
        '≤' | '≥' | '≠' => "compare with `<=`, `>=` or `!=`",
        _ => "this character has no meaning in a formula",
    }
}
