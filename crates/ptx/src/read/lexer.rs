//! Text to tokens.

use winnow::Parser;
use winnow::combinator::{alt, dispatch, empty, opt, repeat};
use winnow::error::EmptyError;
use winnow::token::{any, none_of, one_of, take_till, take_until, take_while};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A name, with any dotted suffixes: `%tid.x`, `ld.shared::cta.u32`.
    Word,
    /// One dotted name: `.reg`.
    Directive,
    Number,
    /// With its quotes.
    String,
    Punctuation,
    /// White space or a comment.
    Blank,
    Invalid,
    End,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub offset: usize,
    pub line: u32,
}

#[derive(Clone)]
pub struct Lexer<'t> {
    text: &'t str,
    offset: usize,
    line: u32,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, offset: 0, line: 1 }
    }

    /// The next token that is not blank. It stays at an invalid one, as at the end.
    pub fn next_token(&mut self) -> Token<'t> {
        loop {
            let (offset, line) = (self.offset, self.line);
            let rest = &self.text[offset..];
            let mut input = rest.as_bytes();
            let Ok(kind) = token(&mut input) else {
                // A driver takes PTX as a C string, so files often keep the terminator.
                let ended = rest.bytes().all(|byte| byte == 0 || byte.is_ascii_whitespace());
                let kind = if ended { Kind::End } else { Kind::Invalid };
                return Token { kind, text: &rest[..rest.ceil_char_boundary(1)], offset, line };
            };
            let text = &rest[..rest.len() - input.len()];
            self.offset += text.len();
            if kind != Kind::Blank {
                return Token { kind, text, offset, line };
            }
            self.line += text.bytes().filter(|&byte| byte == b'\n').count() as u32;
        }
    }
}

type Scan<T = ()> = Result<T, EmptyError>;

fn token(input: &mut &[u8]) -> Scan<Kind> {
    dispatch! {any;
        b' ' | b'\t' | b'\r' | b'\n' => take_while(0.., |b: u8| b.is_ascii_whitespace()).value(Kind::Blank),
        b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | b'%' => word.value(Kind::Word),
        b'.' => suffix.value(Kind::Directive),
        b'0'..=b'9' => number.value(Kind::Number),
        b'"' => string.value(Kind::String),
        b'/' => comment.value(Kind::Blank),
        b',' | b';' | b':' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' | b'@' | b'!' | b'|'
            | b'+' | b'-' | b'=' | b'*' | b'&' | b'^' | b'~' | b'?' => empty.value(Kind::Punctuation),
        _ => winnow::combinator::fail,
    }
    .parse_next(input)
}

fn in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

fn word(input: &mut &[u8]) -> Scan {
    (take_while(0.., in_name), repeat::<_, _, (), _, _>(0.., (b'.', suffix)))
        .void()
        .parse_next(input)
}

fn suffix(input: &mut &[u8]) -> Scan {
    let qualifiers = repeat::<_, _, (), _, _>(0.., (b"::", take_while(1.., in_name)));
    (take_while(1.., in_name), qualifiers).void().parse_next(input)
}

fn number(input: &mut &[u8]) -> Scan {
    let body = take_while(0.., |b: u8| b.is_ascii_alphanumeric() || b == b'.').parse_next(input)?;
    if let [mantissa @ .., b'e' | b'E'] = body
        && mantissa.iter().all(|b| b.is_ascii_digit() || *b == b'.')
    {
        opt((one_of(b"+-"), take_while(1.., b'0'..=b'9'))).parse_next(input)?;
    }
    Ok(())
}

fn string(input: &mut &[u8]) -> Scan {
    let character = alt(((b'\\', none_of(b'\n')).void(), none_of(b"\"\n").void()));
    (repeat::<_, _, (), _, _>(0.., character), b'"').void().parse_next(input)
}

fn comment(input: &mut &[u8]) -> Scan {
    alt(((b'/', take_till(0.., b'\n')).void(), (b'*', take_until(0.., &b"*/"[..]), b"*/").void()))
        .parse_next(input)
}
