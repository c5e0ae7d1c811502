//! Numbers and users' words as messages show them.

/// A number with its thousands set apart: `1,000,000`.
pub fn grouped(n: impl Into<u128>) -> String {
    let digits = n.into().to_string();
    let mut text = String::new();
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A number and a regular noun that agrees with it: `1 block`, `3,907 blocks`.
pub fn counted(n: impl Into<u128>, noun: &str) -> String {
    let n = n.into();
    format!("{} {noun}{}", grouped(n), if n == 1 { "" } else { "s" })
}

/// Text from a user, a file or a kernel, with control characters spelled out so that it cannot
/// drive the terminal.
pub fn plain(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && !matches!(character, '\n' | '\t') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_stay_text() {
        assert_eq!(plain("a\u{1b}[2J\r\né"), "a\\u{1b}[2J\\r\né");
    }

    #[test]
    fn thousands_are_set_apart() {
        let shown = [0_u32, 999, 1000, 100_000, 1_000_000].map(grouped);
        assert_eq!(shown, ["0", "999", "1,000", "100,000", "1,000,000"]);
        assert_eq!([1_u32, 3907].map(|n| counted(n, "block")), ["1 block", "3,907 blocks"]);
    }
}
