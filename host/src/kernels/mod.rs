//! The kernels of `kernels-gpu`, each behind one typed function.

pub mod embedded;
pub mod find;

use crate::cli::Global;
use crate::device::{self, Arg, Buffer, Call, Device, Kernel, LoadedProgram};
use crate::failure::Failure;
use embedded::{EmbeddedCrate, embed};
use include_dir::include_dir;
use std::rc::Rc;
use warplab_grid::Launch;

const KERNELS: EmbeddedCrate =
    embed!("kernels-gpu", "kernels", include_dir!("$CARGO_MANIFEST_DIR/../kernels-gpu/src"));

pub struct Kernels {
    pub loaded: LoadedProgram,
}

impl Kernels {
    /// Opens the chosen device and loads the built-in PTX on it.
    pub fn open(global: &Global) -> Result<Self, Failure> {
        let program = KERNELS.program()?;
        Ok(Self { loaded: LoadedProgram::new(device::open(global)?, program)? })
    }

    pub fn device(&self) -> &Rc<dyn Device> {
        &self.loaded.device
    }

    pub fn get(&self, name: &str) -> Result<Kernel, Failure> {
        self.loaded.kernel(name)
    }
}

/// A Rust type that can stand for a kernel parameter.
trait Parameter {
    fn arg(self) -> Arg;
}

impl Parameter for &Buffer {
    fn arg(self) -> Arg {
        Arg::pointer(self)
    }
}

macro_rules! scalar_parameters {
    ($($type:ty),*) => {$(
        impl Parameter for $type {
            fn arg(self) -> Arg {
                Arg::scalar(self)
            }
        }
    )*};
}

scalar_parameters!(f32, u32, u64);

macro_rules! wrappers {
    ($($name:ident($($parameter:ident: $type:ty),*);)*) => {
        impl Kernels {$(
            #[allow(clippy::too_many_arguments, reason = "they are the kernel's")]
            pub fn $name(&self, launch: Launch, $($parameter: $type),*) -> Result<Call, Failure> {
                self.get(stringify!($name))?.call(launch, vec![$($parameter.arg()),*])
            }
        )*}
    };
}

// A buffer is a pointer to `f32`, and `u64` is the GPU's `usize`. Every call is checked against
// the signature in the PTX, so these cannot drift from the kernels in silence.
wrappers! {
    scale_simple(data: &Buffer, factor: f32, n: u64);
    scale_grid_stride(data: &Buffer, factor: f32, n: u64, passes: u32);
    scale_tuned(data: &Buffer, factor: f32, n: u64);

    add_simple(a: &Buffer, b: &Buffer, sum: &Buffer, n: u64);
    add_tuned(a: &Buffer, b: &Buffer, sum: &Buffer, n: u64);

    matrix_add_row_major(a: &Buffer, b: &Buffer, sum: &Buffer, width: u64, height: u64);
    matrix_add_column_major(a: &Buffer, b: &Buffer, sum: &Buffer, width: u64, height: u64);

    volume_ramp(data: &Buffer, width: u64, height: u64, depth: u64);
    visit(data: &Buffer, width: u64, height: u64, depth: u64, pitch_x: u64, pitch_y: u64, pitch_z: u64);

    reduce_divergent(values: &Buffer, sums: &Buffer, n: u64);
    reduce_sequential(values: &Buffer, sums: &Buffer, n: u64);
    reduce_shuffle(values: &Buffer, sums: &Buffer, n: u64);

    transpose_naive(input: &Buffer, output: &Buffer, width: u64, height: u64);
    transpose_tiled(input: &Buffer, output: &Buffer, width: u64, height: u64);
    transpose_padded(input: &Buffer, output: &Buffer, width: u64, height: u64);
    transpose_tuned(input: &Buffer, output: &Buffer, width: u64, height: u64);
}
