//! An array that any number of threads read, each a stretch at a time.

use crate::array::Order;
use crate::error::{DataError, Problem};
use crate::input;
use crate::npy::NpyFile;
use std::path::{Path, PathBuf};

/// A `.npy` file is read as its stretches are asked for. Text and pipes are held in memory.
pub struct Reader {
    path: PathBuf,
    shape: Vec<u64>,
    source: Source,
}

enum Source {
    File(Box<NpyFile>),
    Memory { values: Vec<f32>, notices: Vec<String> },
}

impl Reader {
    /// Gives the elements as `f32`, in `order`. No more than `max_bytes` of them are held.
    pub fn open(path: &Path, order: Order, max_bytes: u64) -> Result<Self, DataError> {
        let (shape, source) = match NpyFile::open(path, order).map_err(|why| why.at(path))? {
            Some(file) => (file.shape().to_vec(), Source::File(file.into())),
            None => {
                let (array, notices) = input::read(path, max_bytes)?;
                let array = array.into_order(order);
                (array.shape, Source::Memory { values: array.values, notices })
            }
        };
        Ok(Self { path: path.to_owned(), shape, source })
    }

    /// As NumPy gives it.
    pub fn shape(&self) -> &[u64] {
        &self.shape
    }

    /// All the elements, if they are held in memory.
    pub fn held(&self) -> Option<&[f32]> {
        match &self.source {
            Source::File(_) => None,
            Source::Memory { values, .. } => Some(values),
        }
    }

    /// Fills `values` with the elements from index `first` on.
    pub fn read(&self, first: usize, values: &mut [f32]) -> Result<(), DataError> {
        match &self.source {
            Source::File(file) => file.read(first as u64, values).map_err(|why| self.error(why)),
            Source::Memory { values: all, .. } => {
                values.copy_from_slice(&all[first..][..values.len()]);
                Ok(())
            }
        }
    }

    /// Of anything converted or skipped. For a file that is not `f32`, this takes a pass over it.
    pub fn notices(&self) -> Result<Vec<String>, DataError> {
        match &self.source {
            Source::File(file) => {
                let notice = file.conversion_notice().map_err(|why| self.error(why))?;
                Ok(notice.iter().map(|text| format!("{}: {text}", self.path.display())).collect())
            }
            Source::Memory { notices, .. } => Ok(notices.clone()),
        }
    }

    /// Uses a wait to get the file off the disk, for as long as `go_on` says.
    pub fn read_ahead(&self, go_on: impl Fn() -> bool) {
        if let Source::File(file) = &self.source {
            file.read_ahead(go_on);
        }
    }

    /// Fails if another program has written to the file since it was opened.
    pub fn check_unchanged(&self) -> Result<(), DataError> {
        match &self.source {
            Source::File(file) => file.check_unchanged().map_err(|why| self.error(why)),
            Source::Memory { .. } => Ok(()),
        }
    }

    fn error(&self, problem: Problem) -> DataError {
        problem.at(&self.path)
    }
}
