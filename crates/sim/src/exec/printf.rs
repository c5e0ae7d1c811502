//! C's `printf`, with its format and arguments in device memory, and the part of it that a GPU has.

use crate::observe::BadFormat;

/// Reads a byte of device memory, or gives `None` where there is none.
pub type Peek<'a> = &'a dyn Fn(u64) -> Option<u8>;

/// The longest string, field or precision; a call also stops formatting once it has made this much.
const MOST_BYTES: usize = 60_000;

/// A GPU passes on no more arguments than this. A `*` for a width counts as one.
const MOST_ARGUMENTS: u64 = 32;

pub struct Printed {
    /// As C prints it, even where a GPU would not.
    pub text: Vec<u8>,
    /// How many arguments it used.
    pub used: u64,
    pub fault: Option<BadFormat>,
}

pub fn format(peek: Peek, format: u64, arguments: u64) -> Printed {
    let (format, has_arguments) = (string(peek, format, None), arguments != 0);
    let mut arguments = Arguments { peek, next: arguments, used: 0 };
    let (mut text, mut rest, mut fault) = (Vec::new(), &format[..], None);
    while let Some((&byte, tail)) = rest.split_first().filter(|_| text.len() < MOST_BYTES) {
        rest = tail;
        let Some(spec) = (byte == b'%').then(|| Spec::read(&mut rest)).flatten() else {
            text.push(byte);
            rest = tail;
            continue;
        };
        if !spec.is_a_gpus() {
            // To a GPU this is plain text, and with no arguments it stays so.
            if !has_arguments {
                text.push(byte);
                rest = tail;
                continue;
            }
            let spelt = String::from_utf8_lossy(&tail[..tail.len() - rest.len()]);
            fault.get_or_insert_with(|| BadFormat::Conversion { text: format!("%{spelt}") });
        }
        text.extend(spec.render(&mut arguments));
    }
    let used = arguments.used;
    let too_many =
        (used > MOST_ARGUMENTS).then_some(BadFormat::TooManyArguments { arguments: used });
    Printed { text, used: used.min(MOST_ARGUMENTS), fault: fault.or(too_many) }
}

/// A C string, cut short at the end of its allocation.
pub fn string(peek: Peek, address: u64, most: Option<usize>) -> Vec<u8> {
    let bytes = (0..most.unwrap_or(MOST_BYTES) as u64).map(|at| peek(address.wrapping_add(at)));
    bytes.map_while(|byte| byte.filter(|&byte| byte != 0)).collect()
}

/// The arguments lie one after another, each aligned to its size.
struct Arguments<'a> {
    peek: Peek<'a>,
    next: u64,
    used: u64,
}

impl Arguments<'_> {
    fn take(&mut self, size: u64) -> u64 {
        let start = self.next.wrapping_add(size - 1) & !(size - 1);
        (self.next, self.used) = (start.wrapping_add(size), self.used + 1);
        let byte = |at| u64::from((self.peek)(start + at).unwrap_or(0));
        (0..size).fold(0, |value, at| value | byte(at) << (8 * at))
    }
}

/// `%[flags][width][.precision][size]conversion`, as it is spelt.
struct Spec<'f> {
    flags: &'f [u8],
    width: &'f [u8],
    precision: Option<&'f [u8]>,
    size: &'f [u8],
    conversion: u8,
}

/// A conversion whose width and precision are known.
struct Field<'f> {
    flags: &'f [u8],
    /// Negative to pad on the right.
    width: i64,
    precision: Option<usize>,
    integer_bits: u32,
    conversion: u8,
}

fn take_while<'f>(rest: &mut &'f [u8], allowed: &[u8]) -> &'f [u8] {
    let taken;
    (taken, *rest) = rest.split_at(rest.iter().take_while(|byte| allowed.contains(byte)).count());
    taken
}

/// Digits, or a `*`.
fn take_number<'f>(rest: &mut &'f [u8]) -> &'f [u8] {
    let star = rest.strip_prefix(b"*").inspect(|&tail| *rest = tail);
    star.map_or_else(|| take_while(rest, b"0123456789"), |_| b"*")
}

fn number(spelt: &[u8], arguments: &mut Arguments) -> i64 {
    let most = MOST_BYTES as i64;
    match spelt {
        b"*" => i64::from(arguments.take(4) as i32).clamp(-most, most),
        _ => spelt.iter().fold(0, |value, digit| most.min(value * 10 + i64::from(digit - b'0'))),
    }
}

impl<'f> Spec<'f> {
    /// `None` for a conversion that C does not have, which is then printed as it stands.
    fn read(rest: &mut &'f [u8]) -> Option<Self> {
        let (flags, width) = (take_while(rest, b"-+ #0'"), take_number(rest));
        let precision =
            rest.strip_prefix(b".").inspect(|&tail| *rest = tail).map(|_| take_number(rest));
        let size = take_while(rest, b"hljztLq");
        let conversion = *rest.split_off_first().filter(|c| b"%cspdiuoxXfFeEgGaAn".contains(c))?;
        Some(Self { flags, width, precision, size, conversion })
    }

    /// Whether a GPU takes the right argument for it.
    fn is_a_gpus(&self) -> bool {
        let size_suits = match self.conversion {
            b'%' => return true,
            b'n' => false,
            b'c' | b's' => matches!(self.size, b"" | b"h"),
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
                matches!(self.size, b"" | b"h" | b"l" | b"ll")
            }
            _ => matches!(self.size, b"" | b"h" | b"l"),
        };
        size_suits && self.precision != Some(b"*") && !self.flags.contains(&b'\'')
    }

    fn render(&self, arguments: &mut Arguments) -> Vec<u8> {
        let Self { flags, conversion, .. } = *self;
        let width = number(self.width, arguments);
        let precision = self.precision.and_then(|spelt| number(spelt, arguments).try_into().ok());
        let integer_bits = match self.size {
            b"" => 32,
            b"h" => 16,
            b"hh" => 8,
            _ => 64,
        };
        Field { flags, width, precision, integer_bits, conversion }.render(arguments)
    }
}

impl Field<'_> {
    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn render(&self, arguments: &mut Arguments) -> Vec<u8> {
        const NULL: &[u8] = b"(null)";
        match self.conversion {
            b'%' => vec![b'%'],
            b'n' => {
                arguments.take(8);
                Vec::new()
            }
            b'c' => self.pad("", &[arguments.take(4) as u8], false),
            b's' => match arguments.take(8) {
                0 if self.precision.is_some_and(|most| most < NULL.len()) => {
                    self.pad("", b"", false)
                }
                0 => self.pad("", NULL, false),
                address => self.pad("", &string(arguments.peek, address, self.precision), false),
            },
            b'p' => match arguments.take(8) {
                0 => self.pad("", b"(nil)", false),
                address => self.pad("0x", format!("{address:x}").as_bytes(), true),
            },
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
                self.integer(arguments.take(if self.integer_bits == 64 { 8 } else { 4 }))
            }
            _ => self.float(f64::from_bits(arguments.take(8))),
        }
    }

    fn integer(&self, bits: u64) -> Vec<u8> {
        let unused = 64 - self.integer_bits;
        let (signed, value) = ((bits << unused) as i64 >> unused, bits << unused >> unused);
        let marked = |prefix| if self.has(b'#') && value != 0 { prefix } else { "" };
        let (prefix, digits) = match self.conversion {
            b'd' | b'i' => (self.sign(signed < 0), signed.unsigned_abs().to_string()),
            b'u' => ("", value.to_string()),
            b'o' => ("", format!("{}{value:o}", marked("0"))),
            _ => (marked("0x"), format!("{value:x}")),
        };
        let least =
            self.precision.unwrap_or(1).max(usize::from(self.conversion == b'o' && self.has(b'#')));
        let digits = format!("{:0>least$}", if value == 0 { "" } else { &digits });
        self.in_case(self.pad(prefix, digits.as_bytes(), self.precision.is_none()))
    }

    fn float(&self, value: f64) -> Vec<u8> {
        let mut prefix = self.sign(value.is_sign_negative()).to_owned();
        let (size, precision) = (value.abs(), self.precision.unwrap_or(6));
        let (mut digits, exponent) = match self.conversion.to_ascii_lowercase() {
            _ if !value.is_finite() => (size.to_string().to_lowercase(), String::new()),
            b'f' => (format!("{size:.precision$}"), String::new()),
            b'e' => with_exponent(scientific(size, precision)),
            b'g' => self.shortest(size, precision.max(1)),
            _ => {
                prefix += "0x";
                hexadecimal(size, self.precision)
            }
        };
        if self.has(b'#') && value.is_finite() && !digits.contains('.') {
            digits.push('.');
        }
        self.in_case(self.pad(&prefix, (digits + &exponent).as_bytes(), value.is_finite()))
    }

    /// `%g`
    fn shortest(&self, size: f64, significant: usize) -> (String, String) {
        let (digits, power) = scientific(size, significant - 1);
        let (digits, exponent) = match usize::try_from(significant as i32 - 1 - power) {
            Ok(decimals) if power >= -4 => (format!("{size:.decimals$}"), String::new()),
            _ => with_exponent((digits, power)),
        };
        (if self.has(b'#') { digits } else { without_trailing_zeros(&digits) }, exponent)
    }

    fn sign(&self, negative: bool) -> &'static str {
        match negative {
            true => "-",
            false if self.has(b'+') => "+",
            false if self.has(b' ') => " ",
            false => "",
        }
    }

    fn pad(&self, prefix: &str, body: &[u8], zeros_allowed: bool) -> Vec<u8> {
        let room = (self.width.unsigned_abs() as usize).saturating_sub(prefix.len() + body.len());
        let prefix = prefix.as_bytes();
        if self.has(b'-') || self.width < 0 {
            [prefix, body, &vec![b' '; room]].concat()
        } else if self.has(b'0') && zeros_allowed {
            [prefix, &vec![b'0'; room], body].concat()
        } else {
            [&vec![b' '; room], prefix, body].concat()
        }
    }

    fn in_case(&self, text: Vec<u8>) -> Vec<u8> {
        if self.conversion.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text }
    }
}

/// The digits, with one before the point, and the power of ten.
fn scientific(size: f64, decimals: usize) -> (String, i32) {
    let text = format!("{size:.decimals$e}");
    let (digits, power) = text.split_once('e').unwrap_or_default();
    (digits.to_owned(), power.parse().unwrap_or(0))
}

fn with_exponent((digits, power): (String, i32)) -> (String, String) {
    (digits, format!("e{power:+03}"))
}

/// `%a`, without its `0x`.
fn hexadecimal(size: f64, decimals: Option<usize>) -> (String, String) {
    const PLACES: usize = 13;
    let (biased, fraction) = ((size.to_bits() >> 52) as i32, size.to_bits() & ((1 << 52) - 1));
    let power = if size == 0.0 { 0 } else { biased.max(1) - 1023 };
    let mut significand = fraction | u64::from(biased != 0) << 52;
    let places = decimals.unwrap_or(PLACES);
    if places < PLACES {
        let dropped = 4 * (PLACES - places);
        significand += (1 << (dropped - 1)) - 1 + (significand >> dropped & 1);
    }
    let all = format!("{significand:014x}");
    let digits = format!("{}.{:0<places$.places$}", &all[..1], &all[1..]);
    let digits =
        if decimals.is_some_and(|n| n > 0) { digits } else { without_trailing_zeros(&digits) };
    (digits, format!("p{power:+}"))
}

fn without_trailing_zeros(digits: &str) -> String {
    match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::{BadFormat, Printed};

    /// Memory holds the format from address 8, and from address 1,024 `argument` over and over.
    fn call(format: &str, argument: Option<u64>) -> Printed {
        let peek = |at: u64| match at as usize {
            at @ 8..1024 => format.as_bytes().get(at - 8).copied(),
            at => argument.map(|argument| argument.to_le_bytes()[at % 8]),
        };
        super::format(&peek, 8, argument.map_or(0, |_| 1024))
    }

    fn printed(format: &str, argument: u64) -> String {
        String::from_utf8(call(format, Some(argument)).text).unwrap()
    }

    /// An H200 printed junk for each of the first list, and what C prints for each of the second.
    #[test]
    fn what_a_gpu_misprints_is_a_fault() {
        for text in "%zu %td %jd %hhd %Ld %qd %'d %lc %ls %llf %Lf %.*d %*.*f %.*s".split(' ') {
            let expected = BadFormat::Conversion { text: text.into() };
            assert_eq!(call(&format!("[{text}|%d]"), Some(0)).fault, Some(expected));
        }
        for text in "%lu %lld %hx %hc %hs %lp %F %lf %hf %.f %-*d %*.2f %5% %y 100%".split(' ') {
            assert_eq!(call(text, Some(0)).fault, None, "{text}");
        }
    }

    #[test]
    fn a_gpu_passes_on_32_arguments() {
        let fault = |spec: &str, times| call(&spec.repeat(times), Some(0)).fault;
        assert_eq!([fault("%d%%", 32), fault("%*d", 16)], [None, None]);
        assert_eq!(fault("%d", 33), Some(BadFormat::TooManyArguments { arguments: 33 }));
        assert_eq!(fault("%*d", 17), Some(BadFormat::TooManyArguments { arguments: 34 }));
    }

    #[test]
    fn with_no_arguments_what_a_gpu_does_not_know_is_text() {
        let Printed { text, used, fault } = call("up 5% to 9%", None);
        assert_eq!((&text[..], used, fault), (&b"up 5% to 9%"[..], 0, None));
    }

    #[test]
    fn conversions_match_c() {
        let (int, float) = (|n: i64| n as u64, f64::to_bits);
        for (format, argument, expected) in [
            ("%d|%%|%y|%", int(-7), "-7|%|%y|%"),
            ("%+05d", 42, "+0042"),
            ("%-4u|", 42, "42  |"),
            ("%6.3d", int(-5), "  -005"),
            ("%.0d", 0, ""),
            ("%*d", 7 << 32 | 3, "  7"),
            ("%#X", 255, "0XFF"),
            ("%#o", 8, "010"),
            ("%#.0o", 0, "0"),
            ("%.2s", 0, ""),
            ("%hhd", 200, "-56"),
            ("%lld", int(i64::MIN), "-9223372036854775808"),
            ("%c", 65, "A"),
            ("%.3s", 8, "%.3"),
            ("%s", 0, "(null)"),
            ("%f", float(1.5), "1.500000"),
            ("%.0f", float(2.5), "2"),
            ("%08.2f", float(-3.456), "-0003.46"),
            ("%05F", float(f64::INFINITY), "  INF"),
            ("%e", float(12345.678), "1.234568e+04"),
            ("%g", float(100000.0), "100000"),
            ("%g", float(999999.5), "1e+06"),
            ("%g", float(0.00001234), "1.234e-05"),
            ("%#g", float(1.0), "1.00000"),
            ("%a", float(0.75), "0x1.8p-1"),
            ("%.1a", float(1.99), "0x2.0p+0"),
            ("%.0a", float(1.25), "0x1p+0"),
        ] {
            assert_eq!(printed(format, argument), expected, "{format}");
        }
    }

    #[test]
    fn a_huge_width_is_capped() {
        assert_eq!(printed("%99999999999999999999.999999999f", 0).len(), super::MOST_BYTES + 2);
    }
}
