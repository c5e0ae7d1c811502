//! Fits the arguments to a kernel's parameters, or says why they do not fit.

use crate::failure::Failure;
use warplab::Kernel;
use warplab::internal::{Arg, is_struct, signature, takes, type_name};
use warplab_arrays::ElementType;
use warplab_grid::counted;
use warplab_ptx::Param;

/// One value that an `--arg` passes. A slice passes two.
pub struct Word {
    arg: usize,
    what: String,
    size: usize,
    is_float: bool,
    bits: u64,
}

impl Word {
    pub fn scalar(arg: usize, element: ElementType, bits: u64) -> Self {
        // Compilers declare a half as 16 plain bits.
        let is_float = matches!(element, ElementType::F32 | ElementType::F64);
        Self { arg, what: element.to_string(), size: element.size(), is_float, bits }
    }

    pub fn address_sized(arg: usize, what: &str, bits: u64) -> Self {
        Self { what: what.into(), ..Self::scalar(arg, ElementType::U64, bits) }
    }

    fn bytes(&self) -> impl Iterator<Item = u8> {
        self.bits.to_le_bytes().into_iter().take(self.size)
    }

    fn suits(&self, parameter: &Param) -> bool {
        self.size == parameter.size as usize && takes(parameter, self.is_float)
    }
}

pub fn pack(kernel: &Kernel, mut words: &[Word]) -> Result<Vec<Arg>, Failure> {
    let given = words.len();
    let refuse = |problem: String| {
        let signature = signature(kernel.name(), kernel.parameters());
        Failure::WrongArguments(format!("{problem}\nThe signature is {signature}"))
    };
    let wrong_count = |advice: &str| {
        let wanted = counted(kernel.parameters().len() as u64, "parameter");
        refuse(format!(
            "`{}` takes {wanted}, but the call passes {}. {advice}",
            kernel.name(),
            counted(given as u64, "value")
        ))
    };
    let mut args = Vec::new();
    for (index, parameter) in kernel.parameters().iter().enumerate() {
        let Some(first) = words.first() else {
            return Err(wrong_count(
                "Give an --arg for each. A Rust slice is two, a pointer and a length: slice:f32:1000=iota passes both",
            ));
        };
        let bytes = match is_struct(parameter) {
            true => fields(parameter, &mut words, kernel.parameters().len() - index - 1),
            false => words
                .split_off_first()
                .filter(|word| word.suits(parameter))
                .map(|word| word.bytes().collect()),
        };
        let (wanted, size) = (type_name(parameter), counted(parameter.size, "byte"));
        args.push(Arg::untyped(bytes.ok_or_else(|| match is_struct(parameter) {
            true => refuse(format!(
                "parameter {index} is a struct of {size}, which the values from --arg {} on do not fill. Give an --arg for each field",
                first.arg
            )),
            false => refuse(format!(
                "--arg {} passes {} ({}), but parameter {index} is {wanted} ({size}). Change its type, or check the order",
                first.arg,
                first.what,
                counted(first.size as u64, "byte")
            )),
        })?));
    }
    match words.first() {
        Some(extra) => Err(wrong_count(&format!(
            "There is no parameter for {} of --arg {}",
            extra.what, extra.arg
        ))),
        None => Ok(args),
    }
}

/// Takes values as the fields of a C struct, until only padding is left. A value that would fit in
/// that padding is kept if one of the `later` parameters needs it.
fn fields(parameter: &Param, words: &mut &[Word], later: usize) -> Option<Vec<u8>> {
    let (size, align) = (parameter.size as usize, parameter.align as usize);
    let mut bytes = Vec::new();
    while let Some(word) = words.first()
        && (words.len() > later || bytes.len().next_multiple_of(align) < size)
        && word.size <= align
        && bytes.len().next_multiple_of(word.size) + word.size <= size
    {
        bytes.resize(bytes.len().next_multiple_of(word.size), 0);
        bytes.extend(word.bytes());
        *words = &words[1..];
    }
    bytes.resize(bytes.len().next_multiple_of(align).min(size), 0);
    (bytes.len() == size).then_some(bytes)
}
