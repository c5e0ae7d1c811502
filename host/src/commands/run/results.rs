//! What becomes of the buffers after a launch: a glimpse of each, `--expect` and `--save`.

use crate::arguments::compare::{Difference, differences, download, tolerance};
use crate::arguments::{Arguments, Array};
use crate::failure::Failure;
use crate::files::is_same_file;
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use warplab::Buffer;
use warplab_arrays::ElementType;

/// How many of a buffer's elements the report shows.
const SHOWN: u64 = 8;

#[derive(clap::Args)]
#[group(id = "results")]
pub struct Options {
    /// Write the buffer of the I-th --arg, counted from 0, to a .npy, .csv or .txt file
    #[arg(long, value_name = "I=FILE")]
    save: Vec<BufferFile>,
    /// Compare the buffer of the I-th --arg with a file, and exit with 1 if they differ
    #[arg(long, value_name = "I=FILE")]
    expect: Vec<BufferFile>,
    /// Let --expect accept floats within this of the file's: relative above 1, absolute below
    #[arg(long, default_value = "0", value_parser = tolerance, requires = "expect")]
    tolerance: f64,
}

impl Options {
    pub fn names_files(&self) -> bool {
        !self.save.is_empty() || !self.expect.is_empty()
    }
}

#[derive(Clone)]
struct BufferFile {
    arg: usize,
    path: PathBuf,
}

impl FromStr for BufferFile {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('=').filter(|(_, path)| !path.is_empty());
        let file =
            parts.and_then(|(arg, path)| Some(Self { arg: arg.parse().ok()?, path: path.into() }));
        file.ok_or("give the number of an --arg, counted from 0, and a file, as in 0=result.npy")
    }
}

#[derive(Serialize)]
pub struct BufferReport {
    pub arg: usize,
    pub element: String,
    #[serde(skip)]
    pub element_bytes: u64,
    pub len: u64,
    /// Its first few elements after the launch, as text, since JSON has no NaN.
    pub first: Vec<String>,
    /// Only the simulator knows.
    pub unwritten: Option<warplab_sim::NeverWritten>,
    pub expected: Vec<Comparison>,
    pub saved: Vec<String>,
    /// Files that the run read, and that a faulty result was not allowed to replace.
    pub not_saved: Vec<String>,
}

#[derive(Serialize)]
pub struct Comparison {
    pub file: String,
    pub tolerance: f64,
    pub wrong: u64,
    pub first_wrong: Option<Difference>,
}

impl BufferReport {
    pub fn is_as_expected(&self) -> bool {
        self.expected.iter().all(|comparison| comparison.wrong == 0)
    }
}

pub struct Results<'a> {
    options: &'a Options,
    /// The contents of each `--expect` file.
    expected: Vec<Vec<u8>>,
}

impl<'a> Results<'a> {
    /// Finds every fault in the flags and their files before the launch, which may be long.
    pub fn prepare(options: &'a Options, arguments: &mut Arguments) -> Result<Self, Failure> {
        for file in &options.save {
            warplab_arrays::check_output(
                &file.path,
                array_of(arguments, "--save", file)?.shape.len(),
            )?;
        }
        let read = |file: &BufferFile| {
            let array = array_of(arguments, "--expect", file)?.clone();
            Ok(arguments.read_file(&file.path, Some(array.element), Some(array.len()))?.1)
        };
        Ok(Self {
            options,
            expected: options.expect.iter().map(read).collect::<Result<_, Failure>>()?,
        })
    }

    /// A faulty run's buffers are saved too, to be looked into, but never over a file that it read.
    pub fn collect(
        &self,
        arguments: &Arguments,
        buffers: &[Option<Buffer<u8>>],
        ran_clean: bool,
        inputs: &[&PathBuf],
    ) -> Result<Vec<BufferReport>, Failure> {
        let arrays = || arguments.arrays().zip(buffers.iter().flatten());
        let inspect = |((arg, array), buffer)| self.inspect(arg, array, buffer);
        let mut reports = arrays().map(inspect).collect::<Result<Vec<_>, _>>()?;
        let clean = ran_clean && reports.iter().all(BufferReport::is_as_expected);
        let was_read = |path: &Path| {
            let references = self.options.expect.iter().map(|file| &file.path);
            inputs.iter().copied().chain(references).any(|read| is_same_file(read, path))
        };
        for (((arg, array), buffer), report) in arrays().zip(&mut reports) {
            for file in self.options.save.iter().filter(|file| file.arg == arg) {
                let list = if clean || !was_read(&file.path) {
                    warplab_arrays::write_buffer(
                        &file.path,
                        array.element,
                        &download(buffer, u64::MAX)?,
                        &array.shape,
                    )?;
                    &mut report.saved
                } else {
                    &mut report.not_saved
                };
                list.push(file.path.display().to_string());
            }
        }
        Ok(reports)
    }

    fn inspect(
        &self,
        arg: usize,
        array: &Array,
        buffer: &Buffer<u8>,
    ) -> Result<BufferReport, Failure> {
        let (element, size) = (array.element, array.element.size());
        let files =
            self.options.expect.iter().zip(&self.expected).filter(|(file, _)| file.arg == arg);
        let compared = files.map(|(file, expected)| {
            Ok(self.compare(&file.path, element, expected, &download(buffer, u64::MAX)?))
        });
        Ok(BufferReport {
            arg,
            element: element.to_string(),
            element_bytes: size as u64,
            len: array.len(),
            first: download(buffer, SHOWN * size as u64)?
                .chunks(size)
                .map(|bytes| element.format(bytes))
                .collect(),
            unwritten: buffer.unwritten(),
            expected: compared.collect::<Result<_, Failure>>()?,
            saved: Vec::new(),
            not_saved: Vec::new(),
        })
    }

    fn compare(
        &self,
        path: &Path,
        element: ElementType,
        expected: &[u8],
        actual: &[u8],
    ) -> Comparison {
        let tolerance = self.options.tolerance;
        let (wrong, first_wrong) = differences(element, expected, actual, tolerance);
        Comparison { file: path.display().to_string(), tolerance, wrong, first_wrong }
    }
}

fn array_of<'a>(
    arguments: &'a Arguments,
    flag: &str,
    file: &BufferFile,
) -> Result<&'a Array, Failure> {
    arguments.array(file.arg).ok_or_else(|| {
        let buffers: Vec<String> = arguments.arrays().map(|(arg, _)| arg.to_string()).collect();
        let buffers = if buffers.is_empty() { "none".into() } else { buffers.join(", ") };
        Failure::Usage(format!(
            "{flag} {0} names no buffer. It counts every --arg from 0, and the buffers are: {buffers}",
            file.arg
        ))
    })
}
