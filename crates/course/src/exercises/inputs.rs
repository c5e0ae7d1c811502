//! What a buffer holds at the start of a case: random numbers from a fixed seed, or an edge case's own.

use serde::Deserialize;
use warplab_arrays::ElementType;

/// Every answer gets the same inputs, so that no mark depends on luck.
pub const SEED: u64 = 0x5741_5250;

/// What an edge case says of one buffer. Elements that it leaves open are random.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fill {
    /// In place of the parameter's.
    pub range: Option<[i64; 2]>,
    all: Option<toml::Value>,
    first: Option<toml::Value>,
    last: Option<toml::Value>,
}

/// The edge cases that follow from a range alone, and so are tried in every exercise.
#[derive(Clone, Copy)]
pub enum Extreme {
    Least,
    Greatest,
    GreatestLast,
    LeastLast,
}

impl Extreme {
    pub const ALL: [Self; 4] = [Self::Least, Self::Greatest, Self::GreatestLast, Self::LeastLast];

    pub fn what(self) -> &'static str {
        match self {
            Self::Least => "every input is the least that it can be",
            Self::Greatest => "every input is the greatest that it can be",
            Self::GreatestLast => "only the last element is large",
            Self::LeastLast => "only the last element is small",
        }
    }

    pub fn fill(self, [least, greatest]: [i64; 2]) -> Fill {
        let (all, last) = match self {
            Self::Least => (least, least),
            Self::Greatest => (greatest, greatest),
            Self::GreatestLast => (least, greatest),
            Self::LeastLast => (greatest, least),
        };
        Fill { all: Some(all.into()), last: Some(last.into()), ..Fill::default() }
    }
}

impl Fill {
    /// From what a case has under the buffer's name. A number there is a size of the same name.
    pub fn given(value: Option<&toml::Value>) -> Result<Self, String> {
        let table = value.filter(|value| value.is_table()).cloned();
        table.map_or(Ok(Self::default()), |it| it.try_into().map_err(|why| why.to_string()))
    }

    /// Whether some elements are left to chance.
    pub fn is_random(&self) -> bool {
        self.all.is_none()
    }

    pub fn validate(&self, element: ElementType) -> Result<(), String> {
        if self.range.is_some() && self.all.is_some() {
            return Err("give `range` or `all`, not both".into());
        }
        let mut given = [&self.all, &self.first, &self.last].into_iter().flatten();
        given.try_for_each(|number| encode(element, &text(number)).map(drop))
    }

    /// Random numbers are whole, which keeps a float sum exact in any order.
    pub fn bytes(
        &self,
        element: ElementType,
        len: usize,
        [least, greatest]: [i64; 2],
        random: &mut fastrand::Rng,
    ) -> Vec<u8> {
        let number = |index: usize| {
            let at_end = self.last.as_ref().filter(|_| index + 1 == len);
            let given = at_end.or(self.first.as_ref().filter(|_| index == 0)).or(self.all.as_ref());
            given.map_or_else(|| random.i64(least..=greatest).to_string(), text)
        };
        let numbers = (0..len).map(number);
        numbers.flat_map(|it| encode(element, &it).expect("checked with the case")).collect()
    }
}

/// A number too large for TOML is written as a string.
pub fn text(value: &toml::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

pub fn encode(element: ElementType, number: &str) -> Result<Vec<u8>, String> {
    Ok(element.parse(number)?.to_le_bytes()[..element.size()].to_vec())
}
