//! `--html` and `--svg`. A command gets them by wrapping its arguments in [`Drawn`].

use crate::device::DeviceChoice;
use crate::failure::Failure;
use crate::options::Global;
use crate::render::Report;
use crate::render::text::{Page, plain};
use crate::trace::{BlockRange, Tracer};
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use warplab_grid::{Dim3, counted};
use warplab_picture::{Capture, Lesson};

/// A command's arguments, and the options that draw its launch.
#[derive(clap::Args)]
#[group(skip)]
pub struct Drawn<A: clap::Args> {
    #[command(flatten)]
    pub args: A,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Pictures, drawn by the simulator")]
#[group(skip)]
struct Options {
    /// Write a page on which to explore the launch, thread by thread
    #[arg(long, value_name = "FILE", value_parser = |name: &str| named(name, &["html", "htm"]))]
    html: Option<PathBuf>,
    /// Write a still picture of the launch
    #[arg(long, value_name = "FILE", value_parser = |name: &str| named(name, &["svg"]))]
    svg: Option<PathBuf>,
    /// Blocks to draw, x first: 7, 0-3 or 0-1,5; may be repeated [default: a small launch whole;
    /// else the first and last blocks, and those with findings]
    #[arg(long, value_name = "X,Y,Z")]
    window: Vec<BlockRange>,
}

/// A command's report, and what became of its pictures.
#[derive(Serialize)]
pub struct Pictured<R> {
    #[serde(flatten)]
    pub report: R,
    pub picture: Written,
}

#[derive(Default, Serialize)]
pub struct Written {
    /// Empty if nothing was launched.
    pub files: Vec<String>,
    pub window: Vec<Dim3>,
    #[serde(skip)]
    pub total_blocks: u64,
}

impl<R: Report + Serialize> Report for Pictured<R> {
    fn render(&self, page: &mut Page) {
        self.report.render(page);
        page.blank();
        let (picture, drawn) = (&self.picture, self.picture.window.len() as u64);
        let blocks = counted(picture.total_blocks, "block");
        let files = plain(&picture.files.join(" and "));
        page.line(match drawn {
            _ if picture.files.is_empty() => {
                "There was no launch to draw, so no picture was written.".into()
            }
            _ if drawn == picture.total_blocks => format!("Drew {blocks} in {files}."),
            _ => format!("Drew {drawn} of {blocks} in {files}; --window chooses others."),
        });
    }

    fn is_clean(&self) -> bool {
        self.report.is_clean()
    }
}

impl<A: clap::Args> Drawn<A> {
    /// Runs `command`, and draws a launch that it made on a device from [`Global::open_device`].
    pub fn run<R: Report + Serialize + 'static>(
        &self,
        global: &Global,
        command: impl FnOnce(&A, &Global) -> Result<R, Failure>,
    ) -> Result<Box<dyn Report>, Failure> {
        let Some(tracer) = self.options.tracer(global)? else {
            return Ok(Box::new(command(&self.args, global)?));
        };
        let global = Global { tracer: Some(Arc::clone(&tracer)), ..global.clone() };
        let report = command(&self.args, &global)?;
        let capture = tracer.take().map(|it| Capture { compared: report.compared(), ..it });
        let picture = capture.map(|it| self.options.write(it, report.lesson())).transpose()?;
        Ok(Box::new(Pictured { report, picture: picture.unwrap_or_default() }))
    }
}

impl Options {
    /// `None` if no picture is wanted. Finds what would stop one before the launch, which may be long.
    fn tracer(&self, global: &Global) -> Result<Option<Arc<Tracer>>, Failure> {
        let paths = || self.html.iter().chain(&self.svg);
        if paths().next().is_none() {
            return match self.window.is_empty() {
                true => Ok(None),
                false => Err(Failure::Usage(
                    "--window chooses the blocks of a picture. Add --html FILE or --svg FILE"
                        .into(),
                )),
            };
        }
        if let DeviceChoice::Gpu(_) = global.device {
            return Err(Failure::Usage(
                "a GPU leaves no trace to draw, so pictures come from the simulator, which runs the \
                 same PTX. Use --device sim with --html and --svg"
                    .into(),
            ));
        }
        paths().try_for_each(|path| warplab_arrays::check_writable(path))?;
        Ok(Some(Arc::new(Tracer::new(self.window.clone()))))
    }

    fn write(&self, mut capture: Capture, lesson: Option<Lesson>) -> Result<Written, Failure> {
        let window = capture.trace.blocks.iter().map(|block| block.index).collect();
        let mut written =
            Written { files: Vec::new(), window, total_blocks: capture.launch.grid.count() };
        let mut save = |path: &Path, text: String| {
            written.files.push(path.display().to_string());
            warplab_arrays::write_whole(path, |out| out.write_all(text.as_bytes()))
        };
        if let Some(path) = &self.svg {
            save(path, warplab_picture::svg(&mut capture))?;
        }
        if let Some(path) = &self.html {
            save(path, warplab_picture::html(&mut capture, lesson.as_ref()))?;
        }
        Ok(written)
    }
}

/// A picture must not replace a kernel or a data file whose name came after the flag by mistake.
fn named(name: &str, extensions: &[&str]) -> Result<PathBuf, String> {
    let path = PathBuf::from(name);
    let fits = |found: &std::ffi::OsStr| extensions.iter().any(|it| found.eq_ignore_ascii_case(it));
    match path.extension().is_none_or(fits) {
        true => Ok(path),
        false => Err(format!("end the name with .{}", extensions[0])),
    }
}
