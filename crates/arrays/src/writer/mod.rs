//! An array that any number of threads write, each a stretch at a time and in any order.

#[cfg(target_os = "linux")]
mod tmpfs;

use crate::array::{self, Array, Order, Reordered, View};
use crate::draft::Draft;
use crate::element::ElementType;
use crate::error::{DataError, Problem};
use crate::output::{self, Format};
use crate::{npy, positioned};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// Nothing reaches the path before [`Writer::finish`], and dropping it leaves no trace.
pub struct Writer {
    path: PathBuf,
    shape: Vec<u64>,
    order: Order,
    /// The end of each stretch so far, by its start.
    written: Mutex<BTreeMap<usize, usize>>,
    sink: Sink,
}

enum Sink {
    Draft(NpyDraft),
    /// For text, a pipe or a change of order, which all need the whole array first.
    Memory(Mutex<Vec<f32>>),
}

struct NpyDraft {
    #[cfg(target_os = "linux")]
    pages: Option<tmpfs::Pages>,
    draft: Draft,
    target: PathBuf,
    header: Vec<u8>,
}

impl Writer {
    /// For `f32` elements that come in `order`. The file has C order, and the format that its
    /// extension names.
    pub fn create(path: &Path, shape: &[u64], order: Order) -> Result<Self, DataError> {
        let is_npy = matches!(output::format_for(path, shape.len())?, Format::Npy);
        let is_in_order = order == Order::C || !array::order_matters(shape);
        let sink = if is_npy && is_in_order && !output::is_stream(path) {
            Sink::Draft(NpyDraft::new(path, shape).map_err(|error| Problem::Write(error).at(path))?)
        } else {
            output::check_writable(path)?;
            Sink::Memory(Mutex::default())
        };
        Ok(Self { path: path.into(), shape: shape.into(), order, written: Mutex::default(), sink })
    }

    /// How many copies of the whole array it will hold in memory, at most.
    pub fn copies_held(&self) -> u8 {
        match self.sink {
            Sink::Draft(_) => 0,
            Sink::Memory(_) if self.order == Order::C => 1,
            Sink::Memory(_) => 2,
        }
    }

    /// Takes the elements from index `first` on. Each element comes once.
    pub fn write(&self, first: usize, values: &[f32]) -> Result<(), DataError> {
        if values.is_empty() {
            return Ok(());
        }
        let stretch = first..first + values.len();
        self.claim(&stretch);
        match &self.sink {
            Sink::Draft(draft) => draft.write(first, values),
            Sink::Memory(all) => self.hold(&mut all.lock().expect("no panic"), stretch, values),
        }
        .map_err(|error| Problem::Write(error).at(&self.path))
    }

    /// Replaces the file, once every element has been written.
    pub fn finish(self) -> Result<(), DataError> {
        let written: usize =
            self.written.lock().expect("no panic").iter().map(|(start, end)| end - start).sum();
        assert_eq!(written, self.len(), "elements are missing");
        let Self { path, shape, order, sink, .. } = self;
        match sink {
            Sink::Draft(draft) => draft.finish().map_err(|error| Problem::Write(error).at(&path)),
            Sink::Memory(all) => {
                let values = all.into_inner().expect("no panic");
                let array = Array { values, shape, order };
                if order == Order::Fortran && array::order_matters(&array.shape) {
                    return write_reordered(&path, &array);
                }
                output::write(&path, &array.into_order(Order::C))
            }
        }
    }

    fn len(&self) -> usize {
        count(&self.shape) as usize
    }

    fn claim(&self, stretch: &Range<usize>) {
        let mut written = self.written.lock().expect("no panic");
        let free_from = written.range(..stretch.end).next_back().map_or(0, |(_, &end)| end);
        assert!(free_from <= stretch.start && stretch.end <= self.len(), "{stretch:?} is not free");
        written.insert(stretch.start, stretch.end);
    }

    /// The memory is taken only now, when the caller has seen that its whole run fits.
    fn hold(&self, all: &mut Vec<f32>, stretch: Range<usize>, values: &[f32]) -> io::Result<()> {
        if all.is_empty() {
            *all = bytemuck::try_zeroed_vec(self.len()).map_err(|()| io::ErrorKind::OutOfMemory)?;
        }
        all[stretch].copy_from_slice(values);
        Ok(())
    }
}

fn write_reordered(path: &Path, array: &Array) -> Result<(), DataError> {
    const PIECE: usize = 1 << 19;
    let Array { values, shape, order } = array;
    let source = Reordered::new(bytemuck::cast_slice(values), size_of::<f32>(), shape, *order);
    let writer = Writer::create(path, shape, Order::C)?;
    (0..values.len()).into_par_iter().step_by(PIECE).try_for_each_init(
        Vec::new,
        |piece, first| {
            piece.resize(PIECE.min(values.len() - first), 0.0);
            source.copy(first, bytemuck::cast_slice_mut(piece));
            writer.write(first, piece)
        },
    )?;
    writer.finish()
}

fn count(shape: &[u64]) -> u64 {
    shape.iter().fold(1, |count, &axis| axis.saturating_mul(count))
}

impl NpyDraft {
    fn new(path: &Path, shape: &[u64]) -> io::Result<Self> {
        let (draft, target) = output::draft_for(path)?;
        let header = npy::encode_header(&View {
            element: ElementType::F32,
            bytes: &[],
            shape,
            order: Order::C,
        })?;
        Ok(Self {
            #[cfg(target_os = "linux")]
            pages: tmpfs::Pages::of(
                &draft,
                count(shape)
                    .saturating_mul(size_of::<f32>() as u64)
                    .saturating_add(header.len() as u64),
            ),
            draft,
            target,
            header,
        })
    }

    fn write(&self, first: usize, values: &[f32]) -> io::Result<()> {
        let at = (self.header.len() + first * size_of::<f32>()) as u64;
        let bytes: &[u8] = bytemuck::cast_slice(values);
        #[cfg(target_os = "linux")]
        #[allow(unsafe_code)]
        if let Some(pages) = &self.pages {
            // SAFETY: `Writer::claim` has given these bytes to this call alone.
            return unsafe { pages.write(at, bytes) };
        }
        positioned::write(self.draft.file(), at, bytes)?;
        start_writeback(self.draft.file(), at, bytes.len() as u64);
        Ok(())
    }

    fn finish(self) -> io::Result<()> {
        positioned::write(self.draft.file(), 0, &self.header)?;
        self.draft.finish()?.persist(self.target).map_err(|failed| failed.error)
    }
}

/// Sets the disk to work now, so that the wait for it at the end is short.
#[cfg(target_os = "linux")]
fn start_writeback(file: &File, at: u64, bytes: u64) {
    // Linux answers this advice by writing the dirty pages, and keeps them cached.
    let _ = rustix::fs::fadvise(file, at, bytes.try_into().ok(), rustix::fs::Advice::DontNeed);
}

#[cfg(not(target_os = "linux"))]
fn start_writeback(_file: &File, _at: u64, _bytes: u64) {}
