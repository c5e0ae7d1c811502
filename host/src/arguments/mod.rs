//! `--arg`: from what the user types to buffers on a device and the parameters of a call.

pub mod compare;
mod fill;
mod signature;
mod spec;

pub use spec::ArgSpec;

use crate::failure::Failure;
use crate::{memory, parse};
use fill::Fill;
use signature::Word;
pub use spec::Array;
use spec::{Contents, Form};
use std::path::Path;
use warplab::internal::Arg;
use warplab::{Buffer, Kernel, Module};
use warplab_arrays::ElementType;
use warplab_grid::Shape;

/// The flags of a command that calls any kernel.
#[derive(clap::Args)]
#[group(id = "arguments")]
pub struct Options {
    /// One kernel parameter, in order: i32=5, f32:1000=iota|zeros|random|uninit|7, or @data.npy
    ///
    /// A scalar is TYPE=VALUE. A buffer is TYPE:COUNT=FILL, or @FILE for a .npy, .csv or .txt file
    /// (TYPE@FILE converts it). `slice:` before a buffer passes its pointer and its length, as a Rust
    /// slice needs. A struct passed by value takes one --arg for each field.
    #[arg(long = "arg", value_name = "ARG")]
    pub specs: Vec<ArgSpec>,
    /// Chooses the values of `random` buffers
    #[arg(long, default_value = "0", value_parser = parse::count)]
    pub seed: u64,
}

/// The arguments, with their files read. They can be put on a device any number of times.
pub struct Arguments {
    values: Vec<Value>,
    /// What was converted or skipped in the files.
    pub notices: Vec<String>,
}

enum Value {
    Scalar(ElementType, u64),
    Buffer { array: Array, slice: bool, initial: Initial },
}

enum Initial {
    Nothing,
    Fill(Fill),
    Bytes(Vec<u8>),
}

impl Array {
    pub fn len(&self) -> u64 {
        self.shape.iter().product()
    }

    pub fn bytes(&self) -> u128 {
        u128::from(self.len()) * self.element.size() as u128
    }
}

/// Fresh buffers, and the parameters that point at them.
pub struct Bound {
    /// For each `--arg`, its buffer if it is one.
    pub buffers: Vec<Option<Buffer<u8>>>,
    pub parameters: Vec<Arg>,
}

impl Arguments {
    pub fn read(options: &Options) -> Result<Self, Failure> {
        let mut arguments = Self { values: Vec::new(), notices: Vec::new() };
        for (index, spec) in options.specs.iter().enumerate() {
            let value = match &spec.form {
                Form::Scalar(element, bits) => Value::Scalar(*element, *bits),
                Form::Buffer { slice, contents: Contents::Made { array, pattern } } => {
                    let fill = pattern.map(|pattern| Fill::new(pattern, options.seed, index));
                    let initial = fill.map_or(Initial::Nothing, Initial::Fill);
                    Value::Buffer { array: array.clone(), slice: *slice, initial }
                }
                Form::Buffer { slice, contents: Contents::File { path, element, len } } => {
                    let (array, bytes) = arguments.read_file(path, *element, *len)?;
                    Value::Buffer { array, slice: *slice, initial: Initial::Bytes(bytes) }
                }
            };
            arguments.values.push(value);
        }
        Ok(arguments)
    }

    /// Reads a file that must have `len` elements, if that is given.
    pub fn read_file(
        &mut self,
        path: &Path,
        element: Option<ElementType>,
        len: Option<u64>,
    ) -> Result<(Array, Vec<u8>), Failure> {
        let (warplab_arrays::Buffer { element, bytes, shape }, notices) =
            warplab_arrays::read_buffer(path, element, memory::available())?;
        self.notices.extend(notices);
        let array = Array { element, shape };
        match len.filter(|&len| len != array.len()) {
            None => Ok((array, bytes)),
            Some(len) => Err(Failure::Input(format!(
                "{} has {}, but its buffer has {}. Make the two agree",
                path.display(),
                warplab_grid::counted(array.len(), "element"),
                warplab_grid::grouped(len)
            ))),
        }
    }

    /// What the `index`-th `--arg` holds, if it is a buffer.
    pub fn array(&self, index: usize) -> Option<&Array> {
        match self.values.get(index)? {
            Value::Buffer { array, .. } => Some(array),
            Value::Scalar(..) => None,
        }
    }

    pub fn is_uninitialized(&self, index: usize) -> bool {
        matches!(self.values.get(index), Some(Value::Buffer { initial: Initial::Nothing, .. }))
    }

    /// The buffers, each with the number of its `--arg`.
    pub fn arrays(&self) -> impl Iterator<Item = (usize, &Array)> {
        (0..self.values.len()).filter_map(|index| Some((index, self.array(index)?)))
    }

    /// For each `--arg`, its parameter's name in the source, or else its number.
    pub fn names(&self, module: &Module, kernel: &Kernel) -> Vec<String> {
        let names = Some(module.parameter_names(kernel)).filter(|it| it.len() == self.values.len());
        names.unwrap_or_else(|| (0..self.values.len()).map(|arg| format!("arg {arg}")).collect())
    }

    /// Checks the arguments against the kernel's signature and the free memory, then makes the buffers.
    pub fn bind(&self, module: &Module, kernel: &Kernel) -> Result<Bound, Failure> {
        let (device, names) = (module.device(), self.names(module, kernel));
        signature::pack(kernel, &self.words(|_| 0))?;
        let sizes = || self.arrays().map(|(_, array)| array.bytes());
        memory::check(device, sizes().sum(), sizes().max().unwrap_or(0))?;
        let upload = |(index, value): (usize, &Value)| {
            let Value::Buffer { array, initial, .. } = value else { return Ok(None) };
            let name = names[index].clone();
            let buffer = match initial {
                Initial::Nothing => device.uninitialized(&name, array.bytes() as usize),
                Initial::Fill(fill) => device.upload(&name, &fill.bytes(array)?),
                Initial::Bytes(bytes) => device.upload(&name, bytes),
            };
            let shape = Shape::of_array(array.element.size() as u64, &array.shape);
            Ok(Some(buffer?.shaped(shape)))
        };
        let buffers: Vec<_> =
            self.values.iter().enumerate().map(upload).collect::<Result<_, Failure>>()?;
        let words = self.words(|index| buffers[index].as_ref().map_or(0, Buffer::address));
        Ok(Bound { parameters: signature::pack(kernel, &words)?, buffers })
    }

    fn words(&self, address: impl Fn(usize) -> u64) -> Vec<Word> {
        let mut words = Vec::new();
        for (arg, value) in self.values.iter().enumerate() {
            match value {
                Value::Scalar(element, bits) => words.push(Word::scalar(arg, *element, *bits)),
                Value::Buffer { array, slice, .. } => {
                    words.push(Word::address_sized(arg, "a pointer", address(arg)));
                    words.extend(
                        slice.then(|| Word::address_sized(arg, "a slice's length", array.len())),
                    );
                }
            }
        }
        words
    }
}
