//! A kernel's parameters, and one launch with values for them.

use super::inputs::{self, Extreme, Fill, SEED, encode};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use warplab_arrays::ElementType;
use warplab_grid::{Dim3, Extent, Launch, grouped, parse};

/// The grader remembers who wrote each element, and a learner waits for it.
const MOST_ELEMENTS: u64 = 1 << 20;
pub const MOST_THREADS: u128 = 1 << 20;
const MOST_SHOWN: usize = 32;

/// A case as it is written: `grid`, `block`, and a number for each name that the parameters use.
pub type Values = BTreeMap<String, toml::Value>;

#[derive(Deserialize)]
pub struct Param {
    name: String,
    /// As Rust spells it.
    #[serde(rename = "type")]
    rust_type: String,
    #[serde(default)]
    pub shape: Vec<String>,
    start: Option<Start>,
    range: Option<[i64; 2]>,
    /// What the solution does not write belongs to someone else.
    #[serde(default)]
    gaps: bool,
}

/// What a buffer holds before the launch.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    Uninit,
    Zeros,
    Random,
}

#[derive(Clone, Serialize)]
pub struct Case {
    pub launch: Launch,
    /// The sizes and scalars.
    pub values: Values,
    /// The keys of those that nothing uses.
    #[serde(skip)]
    pub(super) unused: Vec<String>,
    /// What is special about an edge case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edge: Option<String>,
    #[serde(skip)]
    seed: u64,
    #[serde(skip)]
    pub(super) arguments: Vec<Argument>,
}

#[derive(Clone)]
pub enum Argument {
    Scalar(Vec<u8>),
    Array(Array),
}

#[derive(Clone)]
pub struct Array {
    pub name: String,
    pub element: ElementType,
    pub size: Extent,
    pub rank: usize,
    pub is_slice: bool,
    pub is_output: bool,
    pub start: Start,
    pub has_gaps: bool,
    range: [i64; 2],
    fill: Fill,
}

impl Param {
    pub fn is_output(&self) -> bool {
        self.rust_type.starts_with("*mut ")
    }

    fn argument(&self, values: &Values, fewest: u64) -> Result<Argument, String> {
        let ty = self.rust_type.as_str();
        let slice = ty.strip_prefix("&[").and_then(|rest| rest.strip_suffix(']'));
        let Some(inner) = slice.or(ty.strip_prefix("*mut ")).or(ty.strip_prefix("*const ")) else {
            if !self.shape.is_empty() || self.start.is_some() || self.range.is_some() || self.gaps {
                return Err("a buffer's type is `&[T]`, `*const T` or `*mut T`".into());
            }
            return Ok(Argument::Scalar(encode(element(ty)?, &text(values, &self.name)?)?));
        };
        let (element, fill) = (element(inner)?, Fill::given(values.get(&self.name))?);
        let range = fill.range.or(self.range).unwrap_or([1, 100]);
        fill.validate(element)?;
        if range[0] > range[1] {
            return Err("write the range as [least, greatest]".into());
        }
        for end in range {
            encode(element, &end.to_string())?;
        }
        let usual_start = if self.is_output() { Start::Uninit } else { Start::Random };
        let start = self.start.unwrap_or(usual_start);
        if start != Start::Random && values.get(&self.name).is_some_and(toml::Value::is_table) {
            return Err("only a buffer that starts as `random` can be given values".into());
        }
        Ok(Argument::Array(Array {
            name: self.name.clone(),
            element,
            size: self.size(values, fewest)?,
            rank: self.shape.len(),
            is_slice: slice.is_some(),
            is_output: self.is_output(),
            start,
            has_gaps: self.gaps,
            range,
            fill,
        }))
    }

    fn size(&self, values: &Values, fewest: u64) -> Result<Extent, String> {
        if !(1..=3).contains(&self.shape.len()) {
            return Err(
                "give a shape of one to three names, such as [\"width\", \"height\"]".into()
            );
        }
        let mut lengths = [1; 3];
        for (length, name) in lengths.iter_mut().zip(&self.shape) {
            *length = parse::count(&text(values, name)?).map_err(|why| format!("{name}: {why}"))?;
        }
        let size = Extent::new(lengths[0], lengths[1], lengths[2]);
        let fits = size.count().is_some_and(|count| (fewest..=MOST_ELEMENTS).contains(&count));
        let most = grouped(MOST_ELEMENTS);
        fits.then_some(size).ok_or(format!("give from {fewest} to {most} elements"))
    }
}

impl Case {
    /// Of a case whose launch is the learner's to choose: not chosen yet, or chosen to be none.
    pub(super) const NO_LAUNCH: Launch = Launch::new(Dim3::new(0, 0, 0), Dim3::new(0, 0, 0));

    pub(super) fn new(params: &[Param], written: &Values) -> Result<Self, String> {
        let shape = |key| parse::dim3(&text(written, key)?).map_err(|why| format!("{key}: {why}"));
        let launch = Launch::new(shape("grid")?, shape("block")?);
        if launch.total_threads() > MOST_THREADS {
            return Err(format!("launch at most {} threads", grouped(MOST_THREADS)));
        }
        let mut values = written.clone();
        values.retain(|key, _| key != "grid" && key != "block");
        Self::with_launch(params, values, launch, &|_| false)
    }

    /// `is_other_key` allows values that no parameter uses.
    pub(super) fn with_launch(
        params: &[Param],
        mut values: Values,
        launch: Launch,
        is_other_key: &dyn Fn(&str) -> bool,
    ) -> Result<Self, String> {
        let is_used = |key: &String| {
            let takes_it =
                |p: &Param| p.name == *key && (p.shape.is_empty() || values[key].is_table());
            is_other_key(key) || params.iter().any(|p| takes_it(p) || p.shape.contains(key))
        };
        let unused = values.keys().filter(|key| !is_used(key)).cloned().collect();
        // A buffer can be empty only where the launch can be left out.
        let fewest = u64::from(launch != Self::NO_LAUNCH);
        let argument = |param: &Param| {
            param
                .argument(&values, fewest)
                .map_err(|why| format!("parameter `{}`: {why}", param.name))
        };
        let arguments = params.iter().map(argument).collect::<Result<_, _>>()?;
        values.retain(|_, value| !value.is_table());
        Ok(Self { launch, values, unused, edge: None, seed: SEED, arguments })
    }

    pub fn is_launched(&self) -> bool {
        self.launch != Self::NO_LAUNCH
    }

    /// False for a case that is too large to run, and is only for the learner's `launch`.
    pub(super) fn has_kernel_arguments(&self) -> bool {
        !self.arguments.is_empty()
    }

    pub(super) fn arrays(&self) -> impl Iterator<Item = &Array> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Array(array) => Some(array),
            Argument::Scalar(_) => None,
        })
    }

    pub(super) fn elements(&self) -> usize {
        self.arrays().map(Array::len).sum()
    }

    /// What each buffer holds at the start.
    pub(super) fn contents(&self) -> Vec<Vec<u8>> {
        let mut random = fastrand::Rng::with_seed(self.seed);
        let fill = |array: &Array| match array.start {
            Start::Random => array.fill.bytes(array.element, array.len(), array.range, &mut random),
            _ => vec![0; array.len() * array.element.size()],
        };
        self.arrays().map(fill).collect()
    }

    pub(super) fn has_random_inputs(&self) -> bool {
        let is_random = |array: &Array| array.start == Start::Random && array.fill.is_random();
        self.arrays().any(|array| is_random(array) && array.len() > 0)
    }

    /// The same launch, on random inputs that nobody can know beforehand.
    pub(super) fn redrawn(&self) -> Self {
        let edge = Some("inputs other than the usual ones".into());
        Self { edge, seed: fastrand::u64(..), ..self.clone() }
    }

    /// The same launch, on the ends of each range.
    pub(super) fn at(&self, extreme: Extreme) -> Self {
        let mut case = Self { edge: Some(extreme.what().into()), ..self.clone() };
        for argument in &mut case.arguments {
            if let Argument::Array(array) = argument {
                array.fill = extreme.fill(array.range);
            }
        }
        case
    }

    /// The name and the rows of each random buffer that a person could follow by hand.
    pub(super) fn small_inputs(&self, contents: &[Vec<u8>]) -> Vec<(String, String)> {
        let small = |array: &Array| array.start == Start::Random && array.len() <= MOST_SHOWN;
        let shown = self.arrays().zip(contents).filter(|(array, _)| small(array));
        shown.map(|(array, bytes)| (array.name.clone(), array.rows(bytes))).collect()
    }
}

impl Array {
    pub fn len(&self) -> usize {
        (self.size.x * self.size.y * self.size.z) as usize
    }

    fn rows(&self, bytes: &[u8]) -> String {
        let number = |bytes| format!("{:>4}", self.element.format(bytes).trim_end_matches(".0"));
        let numbers: Vec<String> = bytes.chunks(self.element.size()).map(number).collect();
        numbers.chunks(self.size.x as usize).map(|row| row.join(" ") + "\n").collect()
    }
}

fn text(values: &Values, key: &str) -> Result<String, String> {
    values.get(key).map(inputs::text).ok_or(format!("the case gives no `{key}`"))
}

fn element(name: &str) -> Result<ElementType, String> {
    name.replace("size", "64").parse()
}
