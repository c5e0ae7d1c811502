//! The pieces that pages and pictures are written with. All text goes in through [`Text`].

use std::fmt::{self, Display, Write};
use warplab_grid::plain;

/// The average width of a character of a label, and of a caption, in pixels.
pub const LABEL_CHARACTER: i32 = 6;
const CAPTION_CHARACTER: f32 = 6.6;

/// Shows as itself in HTML and XML, in an element or in a quoted attribute.
pub struct Text<T>(pub T);

impl<T: Display> Display for Text<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        plain(&self.0.to_string()).chars().try_for_each(|character| match character {
            '<' | '>' | '&' | '"' | '\'' => write!(f, "&#{};", u32::from(character)),
            // XML allows neither.
            '\u{fffe}' | '\u{ffff}' => f.write_char(char::REPLACEMENT_CHARACTER),
            _ => f.write_char(character),
        })
    }
}

/// A sentence of a finding, in which backticks enclose code, as HTML.
pub fn prose(text: &str) -> String {
    with_code(text, ["<code>", "</code>"], |piece| Text(piece).to_string())
}

/// The same as plain text, with quotation marks.
pub fn quoted(text: &str) -> String {
    with_code(text, ["‘", "’"], str::to_owned)
}

fn with_code(mut text: &str, [open, close]: [&str; 2], piece: fn(&str) -> String) -> String {
    let mut written = String::new();
    while let [before, code, rest] = text.splitn(3, '`').collect::<Vec<_>>()[..] {
        written += &format!("{}{open}{}{close}", piece(before), piece(code));
        text = rest;
    }
    written + &piece(text)
}

/// Fills each `@@slot@@` in one pass, so that nothing in a value is ever taken for a slot.
pub fn filled(template: &str, value: impl Fn(&str) -> String) -> String {
    let pieces = template.split("@@").enumerate();
    pieces.map(|(place, piece)| if place % 2 == 0 { piece.into() } else { value(piece) }).collect()
}

/// At most `most` characters of `text`.
pub fn clipped(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// Breaks a caption into lines of about `width` pixels.
pub fn wrapped(text: &str, width: i32) -> Vec<String> {
    let most = (width as f32 / CAPTION_CHARACTER) as usize;
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace().map(|word| clipped(word, most)) {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < most => {
                *line += &format!(" {word}");
            }
            _ => lines.push(word),
        }
    }
    lines
}

/// How text is set. The colours are attributes, which slide programs read; the page restyles the classes.
#[derive(Clone, Copy)]
pub enum Font {
    Title,
    Heading,
    Caption,
    Fault,
    Name,
    /// A label that starts, is centred on, or ends at its place.
    Label,
    Centred,
    Ending,
}

impl Font {
    fn attributes(self) -> &'static str {
        match self {
            Self::Title => r##"font-size="22" font-weight="bold" fill="#1b2230""##,
            Self::Heading => r##"class="ink" font-size="14" font-weight="bold" fill="#1b2230""##,
            Self::Caption => r##"class="dim" font-size="13" fill="#556072""##,
            Self::Fault => r##"font-size="13" fill="#b82c0c""##,
            Self::Name => r##"class="ink" font-size="11" font-weight="bold" fill="#1b2230""##,
            Self::Label => r##"class="dim" font-size="10" fill="#556072""##,
            Self::Centred => r##"class="dim" font-size="10" fill="#556072" text-anchor="middle""##,
            Self::Ending => r##"class="dim" font-size="10" fill="#556072" text-anchor="end""##,
        }
    }
}

/// SVG content, with its top left corner at the origin.
#[derive(Clone, Default)]
pub struct Drawing {
    pub width: i32,
    pub height: i32,
    pub body: String,
    /// Cells that are to be found again, wherever the drawing ends up.
    pub pins: Vec<Pin>,
}

#[derive(Clone, Copy)]
pub struct Pin {
    pub left: i32,
    pub top: i32,
    pub side: i32,
}

impl Drawing {
    pub fn sized(width: i32, height: i32) -> Self {
        Self { width, height, ..Self::default() }
    }

    /// Markup that holds no text of the user's.
    pub fn markup(&mut self, markup: impl Display) {
        let _ = write!(self.body, "{markup}");
    }

    /// `y` is the baseline.
    pub fn text(&mut self, font: Font, x: i32, y: i32, text: impl Display) {
        self.markup(format_args!(
            r#"<text x="{x}" y="{y}" {}>{}</text>"#,
            font.attributes(),
            Text(text)
        ));
    }

    /// Adds lines of text at the bottom.
    pub fn paragraph(&mut self, font: Font, text: &str) {
        let width = if let Font::Heading = font { self.width * 7 / 8 } else { self.width };
        for line in wrapped(text, width) {
            self.height += if let Font::Title = font { 28 } else { 18 };
            self.text(font, 0, self.height - 5, line);
        }
    }

    /// Adds another drawing, and grows to hold it.
    pub fn place(&mut self, other: &Self, left: i32, top: i32) {
        self.markup(format_args!("<g transform=\"translate({left} {top})\">{}</g>\n", other.body));
        let moved = |pin: &Pin| Pin { left: left + pin.left, top: top + pin.top, ..*pin };
        self.pins.extend(other.pins.iter().map(moved));
        self.width = self.width.max(left + other.width);
        self.height = self.height.max(top + other.height);
    }

    pub fn append(&mut self, other: &Self, gap: i32) {
        self.place(other, 0, self.height + gap);
    }

    /// Drawings side by side, in as many rows as `width` needs.
    pub fn flowed(drawings: &[Self], width: i32, gap: i32) -> Self {
        let (mut all, mut left, mut top) = (Self::default(), 0, 0);
        for drawing in drawings {
            if left > 0 && left + drawing.width > width {
                (left, top) = (0, all.height + gap);
            }
            all.place(drawing, left, top);
            left += drawing.width + gap;
        }
        all
    }

    /// An `svg` element with these further attributes.
    pub fn element(&self, attributes: &str) -> String {
        let Self { width, height, body, .. } = self;
        format!(
            r#"<svg width="{width}" height="{height}" viewBox="0 0 {width} {height}" {attributes}>{body}</svg>"#
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backticks_become_code_and_its_text_stays_text() {
        assert_eq!(prose("`a<b` or `c`, not `"), "<code>a&#60;b</code> or <code>c</code>, not `");
        assert_eq!(quoted("past `input`"), "past ‘input’");
    }
}
