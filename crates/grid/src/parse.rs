//! Numbers and shapes as people type them. An error says what was expected.

use crate::{Dim3, Extent, grouped};

/// A whole number: `1000000`, `1_000_000`, `1,000,000`, `1e6`, `2.5e6`, `2^20` or `2^32-128`.
pub fn count(text: &str) -> Result<u64, String> {
    let value = whole_number(unsigned(text)?).ok_or_else(|| {
        "expected a whole number, such as 1000000, 1_000_000, 1,000,000, 1e6 or 2^20".to_owned()
    })?;
    u64::try_from(value).map_err(|_| too_large(u64::MAX))
}

/// A [`count`] that fits 32 bits.
pub fn count_u32(text: &str) -> Result<u32, String> {
    narrowed(count(text)?)
}

/// A size in elements, x first: `1e6`, `1,000,000`, `1920x1080`, `64X64X64` or `16,16`.
pub fn extent(text: &str) -> Result<Extent, String> {
    let text = unbracketed(text);
    // Twice-grouped, as 1,000,000 is, it is no shape: nobody writes an axis as 000.
    let zero_padded = text.split(',').skip(1).any(|group| group.starts_with('0'));
    let commas = text.matches(',').count();
    if zero_padded && (commas > 1 || text.ends_with(",000")) && is_grouped(text) {
        return count(text).map(Extent::line);
    }
    shape(text)
}

/// A grid or block, x first: `256`, `16x16`, `16X16` or `16,16`.
pub fn dim3(text: &str) -> Result<Dim3, String> {
    narrowed_axes(extent(text)?)
}

/// A position, x first. Only the launch can tell whether `4,194,304` is one number or three.
#[derive(Clone, Copy)]
pub struct Position {
    axes: Extent,
    as_count: Option<u64>,
}

impl Position {
    /// What it means in a launch with `rank` axes.
    pub fn among(self, rank: usize) -> Extent {
        self.as_count.filter(|_| rank == 1).map_or(self.axes, |x| Extent::new(x, 0, 0))
    }
}

/// `5`, `3,7` or `3,7,1`, with 0 for the axes left out.
pub fn position(text: &str) -> Result<Position, String> {
    let text = unbracketed(text);
    let as_count = is_grouped(text).then(|| count(text)).transpose()?;
    let is_no_axis = |(axis, part): (usize, &str)| axis > 2 || part.starts_with('0');
    let axes = match as_count {
        Some(x) if text.split(',').enumerate().any(is_no_axis) => [x, 0, 0],
        _ => axes(text.split([',', 'x', 'X']), 0)?,
    };
    Ok(Position { axes: axes.into(), as_count })
}

/// A [`position`] in a grid or block.
pub fn index3(text: &str) -> Result<Dim3, String> {
    narrowed_axes(position(text)?.axes)
}

/// A shape or a position whose every axis must fit 32 bits.
pub fn narrowed_axes(Extent { x, y, z }: Extent) -> Result<Dim3, String> {
    Ok(Dim3::new(narrowed(x)?, narrowed(y)?, narrowed(z)?))
}

/// A number of bytes: `4096`, `40KB`, `40KiB` or `1.5K`. As in CUDA's tables, a KB is 1,024 bytes.
pub fn bytes(text: &str) -> Result<u32, String> {
    let text = unsigned(text)?.to_ascii_lowercase();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit: u128 = match &text[number.len()..] {
        "" | "b" | "bytes" => return count_u32(number),
        "k" | "kb" | "kib" => 1 << 10,
        "m" | "mb" | "mib" => 1 << 20,
        _ => return Err("expected a number of bytes, such as 4096, 40KB or 40KiB".into()),
    };
    let value =
        scaled(number.trim(), unit).ok_or("expected a whole number of bytes, such as 40KB")?;
    u32::try_from(value).map_err(|_| too_large(u32::MAX.into()))
}

/// A finite `f32`: `2`, `-0.5`, `1e-3` or `1_000`.
pub fn factor(text: &str) -> Result<f32, String> {
    if text.contains(',') {
        return Err("write it with a decimal point and no commas, such as 2.5 or 1000".into());
    }
    let digits = text.trim().replace('_', "").replace('\u{2212}', "-");
    match (digits.parse::<f32>(), digits.parse::<f64>()) {
        (Ok(0.0), Ok(wide)) if wide != 0.0 => {
            Err("it is too small for an f32, which would hold 0".into())
        }
        (Ok(value), _) if value.is_finite() => Ok(value),
        (Ok(_), _) => Err(format!("it must be a finite f32, at most {:e} in size", f32::MAX)),
        (Err(_), _) => Err("expected a number, such as 2, -0.5 or 1e-3".into()),
    }
}

fn shape(text: &str) -> Result<Extent, String> {
    const TIMES: [char; 4] = ['x', 'X', '\u{d7}', '*'];
    let [x, y, z] = if text.contains(TIMES) {
        if text.starts_with("0x") && text[2..].contains(|c| matches!(c, 'a'..='f' | 'A'..='F')) {
            return Err("write it in decimal; `x` separates the axes".into());
        }
        axes(text.split(TIMES), 1)?
    } else if text.contains(',') && is_grouped(text) {
        if text.matches(',').count() > 2 {
            return count(text).map(Extent::line);
        }
        let as_shape: Vec<_> =
            text.split(',').map(|axis| axis.parse().unwrap_or(0).to_string()).collect();
        return Err(format!(
            "it could be one number or a shape: write {} or {}",
            text.replace(',', ""),
            as_shape.join("x")
        ));
    } else {
        axes(text.split(','), 1)?
    };
    Ok(Extent::new(x, y, z))
}

fn axes<'a>(parts: impl Iterator<Item = &'a str>, missing: u64) -> Result<[u64; 3], String> {
    let mut axes = [missing; 3];
    for (index, part) in parts.enumerate() {
        *axes.get_mut(index).ok_or("there are at most three axes: x, y and z")? = count(part)?;
    }
    Ok(axes)
}

fn unsigned(text: &str) -> Result<&str, &'static str> {
    Some(text.trim()).filter(|text| !text.starts_with('-')).ok_or("it cannot be negative")
}

fn unbracketed(text: &str) -> &str {
    text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']).trim()
}

fn narrowed(value: u64) -> Result<u32, String> {
    u32::try_from(value).map_err(|_| too_large(u32::MAX.into()))
}

fn too_large(most: u64) -> String {
    format!("it is too large: the most is {}", grouped(most))
}

/// Saturates, so that the caller can tell a number that is too large from one that is misspelt.
fn whole_number(text: &str) -> Option<u128> {
    if let Some((base, rest)) = text.split_once('^') {
        let (exponent, offset) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
        let power = digits(base)?.saturating_pow(exponent.parse().ok()?);
        return match offset.split_at_checked(1) {
            Some(("-", less)) => power.checked_sub(digits(less)?),
            Some((_, more)) => Some(power.saturating_add(digits(more)?)),
            None => Some(power),
        };
    }
    match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => {
            scaled(mantissa, 10_u128.saturating_pow(exponent.parse().ok()?))
        }
        None => digits(text),
    }
}

/// A decimal such as `2.5` times `unit`, if that is whole. No float is involved, so it is exact.
fn scaled(decimal: &str, unit: u128) -> Option<u128> {
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let divisor = 10_u128.checked_pow(fraction.len().try_into().ok()?)?;
    match digits(&format!("{whole}{fraction}"))?.checked_mul(unit) {
        Some(product) => (product % divisor == 0).then_some(product / divisor),
        None => Some(u128::MAX),
    }
}

fn digits(text: &str) -> Option<u128> {
    if text.contains(',') && !is_grouped(text) || !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    text.chars().filter(|c| !matches!(c, ',' | '_')).try_fold(0_u128, |value, digit| {
        Some(value.saturating_mul(10).saturating_add(digit.to_digit(10)?.into()))
    })
}

/// Whether the commas could be those between thousands.
fn is_grouped(text: &str) -> bool {
    let mut groups = text.split(',');
    text.bytes().all(|byte| byte.is_ascii_digit() || byte == b',')
        && groups
            .next()
            .is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts() {
        for text in ["1000000", "1_000_000", "1,000,000", "1e6", "1E+6", "0.1e7", "10^6", " 10^6 "]
        {
            assert_eq!(count(text), Ok(1_000_000), "{text}");
        }
        assert_eq!(count("2^32-128"), Ok(4_294_967_168));
        assert_eq!(count("9.007199254740993e15"), Ok(9_007_199_254_740_993));
        for text in
            ["", "1,00", "1.5", "1.000", "1.55e1", "1e-3", "2^", "2^3-9", "ten", "1e", "é^é"]
        {
            assert!(count(text).unwrap_err().contains("whole number"), "{text}");
        }
        for text in ["2^64", "1e99", "2^4000000000", &"9".repeat(60)] {
            assert!(count(text).unwrap_err().contains("too large"), "{text}");
        }
        assert!(count("-1").unwrap_err().contains("negative"));
        assert!(count_u32("2^32").unwrap_err().contains("4,294,967,295"));
    }

    #[test]
    fn shapes() {
        for text in ["16x8", "16X8", "16,8", "16 x 8", "16, 8", "2^4x8x1", "(16, 8)"] {
            assert_eq!(dim3(text), Ok(Dim3::new(16, 8, 1)), "{text}");
        }
        assert_eq!(extent("1,000,000"), Ok(Extent::line(1_000_000)));
        assert_eq!(extent("1,048,576"), Ok(Extent::line(1 << 20)));
        assert_eq!(extent("4,294,967,296"), Ok(Extent::line(1 << 32)));
        assert_eq!(extent("16x2,000,000"), Ok(Extent::new(16, 2_000_000, 1)));
        assert_eq!(extent("1920,1080"), Ok(Extent::new(1920, 1080, 1)));
        assert!(dim3("1,024").unwrap_err().ends_with("write 1024 or 1x24"));
        assert!(extent("128,128").unwrap_err().ends_with("write 128128 or 128x128"));
        for text in ["", "16x", "x16", "1x2x3x4", "16x-1", "0xff"] {
            assert!(dim3(text).is_err(), "{text}");
        }
    }

    #[test]
    fn positions() {
        let read = |text, rank| <[u64; 3]>::from(position(text).unwrap().among(rank));
        assert_eq!(read("5", 1), [5, 0, 0]);
        assert_eq!(read("(100, 200)", 1), [100, 200, 0]);
        assert_eq!(read("100,200,0", 3), [100, 200, 0]);
        assert_eq!(read("1,000,000", 3), [1_000_000, 0, 0]);
        assert_eq!([read("100,200", 1), read("100,200", 2)], [[100_200, 0, 0], [100, 200, 0]]);
        assert!(index3("2^32").is_err());
    }

    #[test]
    fn byte_counts() {
        for text in ["40KB", "40KiB", "40 kb", "40K", "40960", "40,960B"] {
            assert_eq!(bytes(text), Ok(40_960), "{text}");
        }
        assert_eq!(bytes("1.5KB"), Ok(1536));
        for text in ["KB", "0.1KB", "4096MB", "4 furlongs", "-1KB"] {
            assert!(bytes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn factors() {
        assert_eq!(["-2", "1e-3", "0"].map(factor), [Ok(-2.0), Ok(1e-3), Ok(0.0)]);
        for text in ["nan", "inf", "1e39", "1e-60", "2,5", ""] {
            assert!(factor(text).is_err(), "{text}");
        }
    }
}
