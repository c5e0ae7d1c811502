//! The inputs of a launch command: built-in data of a given size, or the user's files.

use crate::failure::Failure;
use crate::memory;
use std::path::{Path, PathBuf};
use warplab_arrays::{Array, Order};
use warplab_grid::Extent;

pub struct Operands {
    /// As NumPy gives it: the slowest axis first.
    pub shape: Vec<u64>,
    /// The shape with x first.
    pub size: Extent,
    pub order: Order,
    /// `None` for built-in data, which is made only once the launch is known to fit.
    pub values: Option<Vec<Vec<f32>>>,
    pub notices: Vec<String>,
}

/// What a command wants of its inputs.
pub struct Wanted {
    pub count: usize,
    /// The axes that the kernel tells apart. With 1 it takes any shape, element by element.
    pub rank: usize,
    pub order: Order,
}

impl Wanted {
    pub fn vectors(count: usize) -> Self {
        Self { count, rank: 1, order: Order::C }
    }

    fn size_of(&self, shape: &[u64]) -> Extent {
        let axis = |from_last| shape.iter().nth_back(from_last).copied().unwrap_or(1);
        match *shape {
            // Among matrices a vector is a column, as it is in a text file.
            [len] if self.rank == 2 => Extent::new(1, len, 1),
            _ => Extent::new(axis(0), axis(1), axis(2)),
        }
    }

    /// A row and a column of the same numbers are the same vector, but not the same matrix.
    fn pairs(&self, a: &[u64], b: &[u64]) -> bool {
        let counts = |len: &&u64| **len != 1;
        match self.rank {
            1 => a.iter().filter(counts).eq(b.iter().filter(counts)),
            _ => self.size_of(a) == self.size_of(b),
        }
    }
}

impl Operands {
    /// Reads the files, or with none stands for built-in data of `size`.
    pub fn gather(paths: &[PathBuf], size: Extent, wanted: Wanted) -> Result<Self, Failure> {
        if paths.is_empty() {
            return Self::built_in(size, &wanted);
        }
        if paths.len() != wanted.count {
            let times = if wanted.count == 1 {
                "one operand: give --input once"
            } else {
                "two operands: give --input twice"
            };
            return Err(Failure::Usage(format!("this command takes {times}")));
        }

        let mut notices = Vec::new();
        let mut arrays: Vec<Array> = Vec::new();
        for path in paths {
            // Half, since a change of order holds the array twice for a moment.
            let (array, remarks) = warplab_arrays::read(path, memory::available() / 2)?;
            if wanted.rank > 1 && array.shape.len() > wanted.rank {
                return Err(Failure::Input(format!(
                    "{}, and this command takes at most {} axes. Reshape it",
                    described(path, &array),
                    wanted.rank
                )));
            }
            if let Some(first) = arrays.first()
                && !wanted.pairs(&first.shape, &array.shape)
            {
                return Err(Failure::Input(format!(
                    "{} and {}. The two must match",
                    described(&paths[0], first),
                    described(path, &array)
                )));
            }
            notices.extend(remarks);
            arrays.push(array.into_order(wanted.order));
        }
        let shape = arrays[0].shape.clone();
        let values = Some(arrays.into_iter().map(|array| array.values).collect());
        Ok(Self { size: wanted.size_of(&shape), shape, order: wanted.order, values, notices })
    }

    fn built_in(size: Extent, wanted: &Wanted) -> Result<Self, Failure> {
        if wanted.rank == 2 && size.z != 1 {
            return Err(Failure::Input(format!(
                "a matrix has two axes, and --size {size} has three. Give WIDTHxHEIGHT"
            )));
        }
        let shape = [size.z, size.y, size.x][3 - wanted.rank..].to_vec();
        Ok(Self { shape, size, order: wanted.order, values: None, notices: Vec::new() })
    }

    pub fn len(&self) -> u64 {
        self.shape.iter().product()
    }
}

fn described(path: &Path, array: &Array) -> String {
    format!("{} has the shape {}", path.display(), warplab_arrays::tuple(&array.shape))
}
