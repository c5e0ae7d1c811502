//! The built-in computations by name, each with its variants from the plainest to the fastest.

use crate::options::name_of;
use crate::workload::{DEFAULT_BLOCK, Workload};
use clap::ValueEnum;
use warplab_grid::{Dim3, Extent, Major};
use warplab_plans::add::Add;
use warplab_plans::matrix_add::{self, MatrixAdd};
use warplab_plans::reduce::Reduce;
use warplab_plans::scale::Scale;
use warplab_plans::transpose::Transpose;
use warplab_plans::volume::{self, Volume};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Family {
    Scale,
    Add,
    MatrixAdd,
    Volume,
    Reduce,
    Transpose,
}

pub struct Variant {
    pub name: String,
    pub workload: Box<dyn Workload>,
}

impl Family {
    /// The longest line, square or cube with at most `n` elements.
    pub fn size_near(self, n: u64) -> Extent {
        match self {
            Self::Scale | Self::Add | Self::Reduce => Extent::line(n),
            Self::MatrixAdd | Self::Transpose => Extent::new(n.isqrt(), n.isqrt(), 1),
            Self::Volume => {
                let side = (n as f64).cbrt() as u64;
                Extent::new(side, side, side)
            }
        }
    }

    /// Every variant, with this block or else its usual one.
    pub fn variants(self, size: Extent, block: Option<Dim3>) -> Vec<Variant> {
        let (n, threads) = (size.x, block.map_or(DEFAULT_BLOCK, |block| block.x));
        match self {
            // Timing repeats the launch thousands of times, and -1 never overflows.
            Self::Scale => each_variant(|variant| Scale {
                variant,
                n,
                factor: -1.0,
                passes: 1,
                block: threads,
                grid: None,
            }),
            Self::Add => each_variant(|variant| Add { variant, n, block: threads }),
            Self::Reduce => each_variant(|variant| Reduce { variant, n, block: threads }),
            Self::MatrixAdd => {
                let block = block.unwrap_or(matrix_add::DEFAULT_BLOCK);
                each_variant(|variant| MatrixAdd { variant, size, major: Major::Row, block })
            }
            Self::Transpose => each_variant(|variant| Transpose { variant, size, block }),
            Self::Volume => {
                let workload =
                    Box::new(Volume { size, block: block.unwrap_or(volume::DEFAULT_BLOCK) });
                vec![Variant { name: "simple".into(), workload }]
            }
        }
    }
}

fn each_variant<V: ValueEnum + Copy, W: Workload + 'static>(
    workload: impl Fn(V) -> W,
) -> Vec<Variant> {
    let named =
        |&variant: &V| Variant { name: name_of(variant), workload: Box::new(workload(variant)) };
    V::value_variants().iter().map(named).collect()
}
