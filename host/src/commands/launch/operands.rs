//! The inputs of a launch command: built-in data of a given size, or the user's files.

use crate::failure::Failure;
use crate::memory;
use std::path::{Path, PathBuf};
use warplab_arrays::{Order, Reader};
use warplab_grid::Extent;

pub struct Operands {
    /// As NumPy gives it: the slowest axis first.
    pub shape: Vec<u64>,
    /// The shape with x first.
    pub size: Extent,
    pub order: Order,
    /// Empty for built-in data.
    pub files: Vec<Reader>,
}

/// What a command wants of its inputs, and what it makes of them.
pub struct Wanted {
    pub count: usize,
    /// The axes that the kernel tells apart. With 1 it takes any shape, element by element.
    pub rank: usize,
    pub order: Order,
    pub result: ResultShape,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ResultShape {
    LikeInput,
    Transposed,
    Sum,
}

impl Wanted {
    pub fn vectors(count: usize) -> Self {
        Self { count, rank: 1, order: Order::C, result: ResultShape::LikeInput }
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
    /// Opens the files, or with none stands for built-in data of `size`.
    pub fn gather(paths: &[PathBuf], size: Extent, wanted: &Wanted) -> Result<Self, Failure> {
        if paths.is_empty() {
            return Self::built_in(size, wanted);
        }
        if paths.len() != wanted.count {
            let times = if wanted.count == 1 {
                "one operand: give --input once"
            } else {
                "two operands: give --input twice"
            };
            return Err(Failure::Usage(format!("this command takes {times}")));
        }

        let mut files: Vec<Reader> = Vec::new();
        for path in paths {
            // Half, since a change of order holds the array twice for a moment.
            let file = Reader::open(path, wanted.order, memory::available() / 2)?;
            if wanted.rank > 1 && file.shape().len() > wanted.rank {
                return Err(Failure::Input(format!(
                    "{}, and this command takes at most {} axes. Reshape it",
                    described(path, &file),
                    wanted.rank
                )));
            }
            if let Some(first) = files.first()
                && !wanted.pairs(first.shape(), file.shape())
            {
                return Err(Failure::Input(format!(
                    "{} and {}. The two must match",
                    described(&paths[0], first),
                    described(path, &file)
                )));
            }
            files.push(file);
        }
        let shape = files[0].shape().to_vec();
        Ok(Self { size: wanted.size_of(&shape), shape, order: wanted.order, files })
    }

    fn built_in(size: Extent, wanted: &Wanted) -> Result<Self, Failure> {
        if wanted.rank == 2 && size.z != 1 {
            return Err(Failure::Input(format!(
                "a matrix has two axes, and --size {size} has three. Give WIDTHxHEIGHT"
            )));
        }
        let shape = [size.z, size.y, size.x][3 - wanted.rank..].to_vec();
        Ok(Self { shape, size, order: wanted.order, files: Vec::new() })
    }

    pub fn len(&self) -> u64 {
        self.shape.iter().product()
    }

    pub fn shape_of(&self, result: ResultShape) -> Vec<u64> {
        match result {
            ResultShape::LikeInput => self.shape.clone(),
            ResultShape::Transposed => vec![self.size.x, self.size.y],
            ResultShape::Sum => Vec::new(),
        }
    }
}

fn described(path: &Path, file: &Reader) -> String {
    format!("{} has the shape {}", path.display(), warplab_arrays::tuple(file.shape()))
}
