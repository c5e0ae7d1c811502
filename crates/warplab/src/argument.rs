//! Rust values as a kernel's arguments, and whether they fit its parameters.
//!
//! A driver checks neither the count, the width nor the kind of arguments. It reads past a short
//! one, and takes a float's bits for an integer.

use crate::buffer::{Allocation, Buffer};
use crate::error::{ErrorKind, Result};
use bytemuck::Pod;
use std::rc::Rc;
use warplab_grid::counted;
use warplab_ptx::{Param, Type};

/// A value that can be passed to a kernel.
///
/// | The kernel takes | Pass |
/// | --- | --- |
/// | An integer, a float or a `bool` | The same type. `usize` and `isize` pass 64 bits, as a GPU's have |
/// | `*const T` or `*mut T` | `&buffer` or `&mut buffer` |
/// | `&[T]` | [`Slice(&buffer)`](Slice) |
/// | A struct or an array | [`ByValue(value)`](ByValue) |
///
/// Each is held against the parameter in the PTX, by width and by whether it is a float. That does
/// not tell signed from unsigned, a pointer from a 64-bit integer, or what a pointer points at. Nor
/// does PTX say which buffers a kernel writes, so `&mut` only tells the reader.
///
/// Only this crate implements the trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed to a kernel",
    note = "pass a number, `&buffer`, `&mut buffer`, `Slice(&buffer)`, or `ByValue(value)` for a struct or an array",
    note = "the host's values become a buffer with `device.upload(name, &values)`"
)]
pub trait Argument: sealed::Append {}

/// All the arguments of a launch: a tuple of up to 16 [`Argument`]s, such as `()`, `(&data,)` or
/// `(&mut data, 2.0f32, n)`.
///
/// Only this crate implements the trait.
#[diagnostic::on_unimplemented(
    message = "a launch takes a tuple of up to 16 arguments, and not `{Self}`",
    note = "a lone argument needs its comma: `(&mut buffer,)`"
)]
pub trait Arguments: sealed::Append {}

/// Passes a buffer as a Rust slice, which is two parameters of the PTX: a pointer and a length.
///
/// ```
/// use warplab::{Device, Slice};
/// # let ptx = ".version 7.8\n.target sm_70\n.address_size 64\n\
/// #     .entry inspect(.param .u64 values, .param .u64 len) { ret; }";
///
/// let device = Device::simulator();
/// // fn inspect(values: &[u32])
/// let inspect = device.load(ptx)?.kernel("inspect")?;
/// let values = device.upload("values", &[1u32, 2, 3])?;
/// inspect.launch(1, 32, (Slice(&values),))?.assert_clean();
/// # Ok::<(), warplab::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Slice<'a, T>(pub &'a Buffer<T>);

/// Passes a struct or an array by value. Only its size is checked.
///
/// ```
/// use warplab::{ByValue, Device};
/// # let ptx = ".version 7.8\n.target sm_70\n.address_size 64\n\
/// #     .entry tint(.param .align 4 .b8 colour[12]) { ret; }";
///
/// // fn tint(colour: [f32; 3])
/// let tint = Device::simulator().load(ptx)?.kernel("tint")?;
/// tint.launch(1, 32, (ByValue([1.0f32, 0.5, 0.0]),))?.assert_clean();
/// # Ok::<(), warplab::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ByValue<T>(pub T);

mod sealed {
    pub trait Append {
        fn append_to(self, args: &mut Vec<super::Arg>);
    }
}

/// What is passed for one parameter of the PTX.
#[derive(Clone)]
pub struct Arg {
    pub(crate) bytes: Vec<u8>,
    kind: Kind,
    /// What messages call it.
    what: &'static str,
    pub(crate) buffer: Option<Rc<Allocation>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Integer,
    Float,
    Untyped,
}

impl Arg {
    /// Bytes that suit any parameter of their size.
    pub fn untyped(bytes: Vec<u8>) -> Self {
        Self { bytes, kind: Kind::Untyped, what: "a value", buffer: None }
    }

    /// What the arguments pass, in order. A slice passes two.
    pub fn list(arguments: impl Arguments) -> Vec<Self> {
        let mut args = Vec::new();
        arguments.append_to(&mut args);
        args
    }

    fn number(value: impl Pod, kind: Kind, what: &'static str) -> Self {
        Self { bytes: bytemuck::bytes_of(&value).to_vec(), kind, what, buffer: None }
    }

    fn suits(&self, parameter: &Param) -> bool {
        // A struct may wrap one pointer or number, and is then aligned as that is.
        let is_one_value = !is_struct(parameter) || parameter.align >= parameter.size;
        self.bytes.len() == parameter.size as usize
            && (self.kind == Kind::Untyped
                || is_one_value && takes(parameter, self.kind == Kind::Float))
    }
}

/// Whether a parameter takes a float, or an integer. An untyped one, such as `.b32`, takes both.
pub fn takes(parameter: &Param, float: bool) -> bool {
    let untyped = matches!(parameter.ty, Type::B8 | Type::B16 | Type::B32 | Type::B64);
    untyped || float == parameter.ty.is_float()
}

/// Whether it is a struct or an array, passed by value.
pub fn is_struct(parameter: &Param) -> bool {
    parameter.size != parameter.ty.bytes()
}

/// `f32`, or `struct of 12 bytes`.
pub fn type_name(parameter: &Param) -> String {
    match is_struct(parameter) {
        true => format!("struct of {}", counted(parameter.size, "byte")),
        false => parameter.ty.name().into(),
    }
}

/// `scale(u64, f32, u64)`.
pub fn signature(kernel: &str, parameters: &[Param]) -> String {
    format!("{kernel}({})", parameters.iter().map(type_name).collect::<Vec<_>>().join(", "))
}

pub(crate) fn check(kernel: &str, parameters: &[Param], args: &[Arg]) -> Result<()> {
    let misfit = parameters.iter().zip(args).position(|(parameter, arg)| !arg.suits(parameter));
    let problem = match misfit {
        _ if args.len() != parameters.len() => format!(
            "`{kernel}` takes {}, but the launch passes {}. Pass one for each; a Rust slice is two, which `Slice` passes, and a struct is one, which `ByValue` does",
            counted(parameters.len() as u64, "parameter"),
            counted(args.len() as u64, "value")
        ),
        Some(index) => format!(
            "parameter {index} of `{kernel}` is {}, but the launch passes {} ({}). Change its type, or check the order",
            type_name(&parameters[index]),
            args[index].what,
            counted(args[index].bytes.len() as u64, "byte")
        ),
        None => return Ok(()),
    };
    let signature = signature(kernel, parameters);
    Err(ErrorKind::WrongArguments.because(format!("{problem}\nThe signature is {signature}")))
}

macro_rules! numbers {
    ($kind:ident: $($type:ident as $passed:ty),*) => {$(
        impl Argument for $type {}

        impl sealed::Append for $type {
            fn append_to(self, args: &mut Vec<Arg>) {
                args.push(Arg::number(self as $passed, Kind::$kind, stringify!($type)));
            }
        }
    )*};
}

numbers!(Float: f32 as f32, f64 as f64);
numbers!(Integer: u8 as u8, u16 as u16, u32 as u32, u64 as u64, usize as u64, bool as u8);
numbers!(Integer: i8 as i8, i16 as i16, i32 as i32, i64 as i64, isize as i64);

impl<T: Pod> Argument for &Buffer<T> {}

impl<T: Pod> sealed::Append for &Buffer<T> {
    fn append_to(self, args: &mut Vec<Arg>) {
        let pointer = Arg::number(self.allocation.address, Kind::Integer, "a buffer's pointer");
        args.push(Arg { buffer: Some(Rc::clone(&self.allocation)), ..pointer });
    }
}

impl<T: Pod> Argument for &mut Buffer<T> {}

impl<T: Pod> sealed::Append for &mut Buffer<T> {
    fn append_to(self, args: &mut Vec<Arg>) {
        (&*self).append_to(args);
    }
}

impl<T: Pod> Argument for Slice<'_, T> {}

impl<T: Pod> sealed::Append for Slice<'_, T> {
    fn append_to(self, args: &mut Vec<Arg>) {
        self.0.append_to(args);
        args.push(Arg::number(self.0.len() as u64, Kind::Integer, "a slice's length"));
    }
}

impl<T: Pod> Argument for ByValue<T> {}

impl<T: Pod> sealed::Append for ByValue<T> {
    fn append_to(self, args: &mut Vec<Arg>) {
        args.push(Arg::untyped(bytemuck::bytes_of(&self.0).to_vec()));
    }
}

/// For the host, which learns a kernel's arguments at run time.
#[cfg(feature = "internal")]
#[doc(hidden)]
impl Arguments for Vec<Arg> {}

impl sealed::Append for Vec<Arg> {
    fn append_to(self, args: &mut Vec<Arg>) {
        args.extend(self);
    }
}

impl Arguments for () {}

impl sealed::Append for () {
    fn append_to(self, _: &mut Vec<Arg>) {}
}

/// Implements the traits for this tuple and each shorter one.
macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Argument, $($rest: Argument),*> Arguments for ($first, $($rest,)*) {}

        impl<$first: Argument, $($rest: Argument),*> sealed::Append for ($first, $($rest,)*) {
            #[allow(non_snake_case, reason = "each value is named for its type")]
            fn append_to(self, args: &mut Vec<Arg>) {
                let ($first, $($rest,)*) = self;
                $first.append_to(args);
                $($rest.append_to(args);)*
            }
        }

        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P);
