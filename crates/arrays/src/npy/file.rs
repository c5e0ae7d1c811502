//! A `.npy` file that stays where it is, and gives any stretch of its elements as `f32`.

use super::convert::Conversion;
use super::header::Header;
use super::{CHUNK, MAGIC, check_length};
use crate::array::{self, Order, Reordered};
use crate::element::ElementType;
use crate::error::Problem;
use crate::positioned;
use memmap2::Mmap;
use rayon::prelude::*;
use std::fs::{self, File, Metadata};
use std::io::ErrorKind;
use std::path::Path;

pub struct NpyFile {
    file: File,
    when_opened: Metadata,
    header: Header,
    conversion: Conversion,
    count: u64,
    /// Only for a file in the other order, where a stretch is scattered over all of it.
    map: Option<Mmap>,
}

impl NpyFile {
    /// `None` for text, and for a pipe, which can be read only once and from its start.
    pub fn open(path: &Path, order: Order) -> Result<Option<Self>, Problem> {
        if !fs::metadata(path)?.is_file() {
            return Ok(None);
        }
        let mut file = File::open(path)?;
        let mut start = [0; MAGIC.len()];
        if positioned::read(&file, 0, &mut start).is_err() || start != MAGIC {
            return Ok(None);
        }
        // On Windows that read moved the cursor.
        std::io::Seek::rewind(&mut file)?;
        let when_opened = file.metadata()?;
        let header = Header::read(&mut file)?;
        check_length(header.data_bytes(), when_opened.len().saturating_sub(header.length).into())?;
        let is_scattered = header.order != order && array::order_matters(&header.shape);
        Ok(Some(Self {
            map: is_scattered.then(|| map(&file)).transpose()?,
            conversion: Conversion::new(&header, Some(ElementType::F32)),
            count: header.count() as u64,
            file,
            when_opened,
            header,
        }))
    }

    pub fn shape(&self) -> &[u64] {
        &self.header.shape
    }

    pub fn read(&self, first: u64, values: &mut [f32]) -> Result<(), Problem> {
        let Header { stored, shape, order, length, .. } = &self.header;
        let fetch = |first, bytes: &mut [u8]| {
            let Some(map) = &self.map else { return self.read_stored(first, bytes) };
            self.check_unchanged()?;
            Reordered::new(&map[*length as usize..], stored.size(), shape, *order)
                .copy(first as usize, bytes);
            Ok(())
        };
        if !self.conversion.changes_bytes() {
            return fetch(first, bytemuck::cast_slice_mut(values));
        }
        let mut bytes = Vec::new();
        for (first, values) in (first..).step_by(CHUNK).zip(values.chunks_mut(CHUNK)) {
            bytes.resize(values.len() * stored.size(), 0);
            fetch(first, &mut bytes)?;
            self.conversion.apply(first, &mut bytes, bytemuck::cast_slice_mut(values))?;
        }
        Ok(())
    }

    /// Goes through a file of another type on all cores, to refuse the first value that does not
    /// fit and to count those that are rounded.
    pub fn conversion_notice(&self) -> Result<Option<String>, Problem> {
        if !self.conversion.changes_type() {
            return Ok(None);
        }
        let rounded_in = |(bytes, floats): &mut (Vec<u8>, Vec<u8>), chunk: usize| {
            let first = (chunk * CHUNK) as u64;
            let len = CHUNK.min((self.count - first) as usize);
            bytes.resize(len * self.header.stored.size(), 0);
            floats.resize(len * size_of::<f32>(), 0);
            self.read_stored(first, bytes)?;
            self.conversion.apply(first, bytes, floats)
        };
        let chunks = (0..(self.count as usize).div_ceil(CHUNK)).into_par_iter();
        let rounded =
            chunks.map_init(Default::default, rounded_in).reduce(|| Ok(0), |a, b| Ok(a? + b?))?;
        Ok(self.conversion.notice(rounded, self.count))
    }

    /// Draws the file into the system's cache, for as long as `go_on` says.
    pub fn read_ahead(&self, go_on: impl Fn() -> bool) {
        let mut bytes = vec![0; 1 << 20];
        let mut at = 0;
        while go_on() && positioned::read(&self.file, at, &mut bytes).is_ok() {
            at += bytes.len() as u64;
        }
    }

    pub fn check_unchanged(&self) -> Result<(), Problem> {
        let state = |file: &Metadata| (file.len(), file.modified().ok());
        if state(&self.file.metadata()?) == state(&self.when_opened) {
            Ok(())
        } else {
            Err(changed())
        }
    }

    /// In the file's own order and type.
    fn read_stored(&self, first: u64, bytes: &mut [u8]) -> Result<(), Problem> {
        let at = self.header.length + first * self.header.stored.size() as u64;
        positioned::read(&self.file, at, bytes).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => changed(),
            _ => error.into(),
        })
    }
}

fn changed() -> Problem {
    "it changed while it was being read; run this again once it is complete".into()
}

#[allow(unsafe_code)]
fn map(file: &File) -> Result<Mmap, Problem> {
    // SAFETY: nothing in this program writes to an input, since an output is always a new file. The
    // bytes are only copied out, as numbers, so another program's write gives wrong values at worst,
    // which `check_unchanged` then refuses. It is also asked before each copy, so only a file that is
    // cut short during one ends the process, by a signal and with no output written.
    unsafe { Mmap::map(file) }.map_err(|error| match error.kind() {
        ErrorKind::OutOfMemory => {
            Problem::Refused { needed: file.metadata().map_or(0, |file| file.len().into()) }
        }
        _ => error.into(),
    })
}
