//! The report of `run`.

use super::{BufferReport, Comparison, RegistersFrom, RunReport};
use crate::render::Report;
use crate::render::ci::{Case, Cases, Level, Problem};
use crate::render::device::device_field;
use crate::render::observed::observed;
use crate::render::text::{BAD, GOOD, NOTICE, Page, bytes, paint, plain};
use warplab_grid::{counted, grouped};
use warplab_picture::Compared;

impl Report for RunReport {
    fn compared(&self) -> Vec<Compared> {
        let of_buffer = |buffer: &BufferReport| {
            let worst = buffer.expected.iter().max_by_key(|comparison| comparison.wrong)?;
            Some(Compared {
                array: self.argument_names[buffer.arg].clone(),
                checked: buffer.len,
                wrong: worst.wrong,
                places: worst.first_wrong.iter().map(|first| first.index as u64).collect(),
                first_values: None,
            })
        };
        self.buffers.iter().filter_map(of_buffer).collect()
    }

    fn render(&self, page: &mut Page) {
        page.heading(format_args!("{}, from {}", plain(&self.kernel), plain(&self.program)));
        device_field(page, &self.device);
        if let Some(compiler) = self.compiler {
            page.field("built by", compiler);
        }
        for notice in &self.notices {
            page.field("note", paint(NOTICE, plain(notice)));
        }
        launch(page, self);
        for buffer in &self.buffers {
            page.field(&format!("arg {}", buffer.arg), contents(buffer));
        }
        if !self.observed.output.is_empty() {
            page.field("printed", plain(&self.observed.output));
        }
        if self.observed.output_truncated {
            page.field("note", paint(NOTICE, "the kernel printed more than the simulator keeps"));
        }
        observed(page, &self.observed);
    }

    fn is_clean(&self) -> bool {
        self.is_clean()
    }
}

impl Cases for RunReport {
    fn cases(&self) -> Vec<Case> {
        let sources = self.observed.sources.as_deref();
        let mut problems: Vec<_> =
            self.observed.findings.iter().map(|finding| Problem::of(finding, sources)).collect();
        for buffer in &self.buffers {
            let wrong = buffer.expected.iter().filter(|comparison| comparison.wrong > 0);
            let messages =
                wrong.map(|wrong| format!("arg {} is {}", buffer.arg, verdict(wrong, buffer.len)));
            problems.extend(
                messages.map(|message| Problem::new(Level::Error, "wrong-result", &message)),
            );
        }
        vec![Case { name: self.kernel.clone(), problems }]
    }
}

fn launch(page: &mut Page, report: &RunReport) {
    let (launch, threads) = (report.launch, grouped(report.total_threads));
    page.field("launch", format_args!("{launch}, threads {threads}"));
    if report.static_shared_bytes != 0 || launch.shared_bytes != 0 {
        let (fixed, dynamic) = (bytes(report.static_shared_bytes), bytes(launch.shared_bytes));
        let opt_in = if report.shared_opt_in { ", with the opt-in" } else { "" };
        page.field(
            "shared",
            format_args!("{fixed} static and {dynamic} dynamic per block{opt_in}"),
        );
    }
    let from = match report.registers.from {
        RegistersFrom::Driver => "as the driver compiled it",
        RegistersFrom::Flag => "as --registers says",
        RegistersFrom::Build => "as ptxas counted",
        RegistersFrom::Assumed => "assumed: PTX does not say, but --registers can",
    };
    let (blocks, registers) =
        (counted(report.blocks_per_sm, "block"), counted(report.registers.count, "register"));
    page.field("resident", format_args!("{blocks} per SM, at {registers} a thread ({from})"));
}

fn contents(buffer: &BufferReport) -> String {
    let more = if buffer.len > buffer.first.len() as u64 { ", ..." } else { "" };
    let mut lines = vec![format!(
        "{} x {} [{}{more}]",
        grouped(buffer.len),
        buffer.element,
        buffer.first.join(", ")
    )];
    lines.extend(buffer.unwritten.map(|unwritten| {
        let (bytes, first) = (counted(unwritten.bytes, "byte"), grouped(unwritten.first_byte));
        format!("never written: {bytes}, the first at byte {first}")
    }));
    lines.extend(buffer.unwritten.and_then(|unwritten| unwritten.pattern).map(|pattern| {
        let gaps = match pattern.in_elements(buffer.element_bytes) {
            Some(elements) => format!("{elements} elements"),
            None => format!("{pattern} bytes"),
        };
        format!("{}: nothing wrote {gaps}", paint(NOTICE, "warning"))
    }));
    lines.extend(buffer.expected.iter().map(|comparison| verdict(comparison, buffer.len)));
    lines.extend(buffer.saved.iter().map(|path| format!("saved to {}", plain(path))));
    let kept = |path: &String| {
        format!("not saved: the run read {} and went wrong, so that is as it was", plain(path))
    };
    lines.extend(buffer.not_saved.iter().map(kept));
    lines.join("\n")
}

fn verdict(comparison: &Comparison, len: u64) -> String {
    let file = plain(&comparison.file);
    match &comparison.first_wrong {
        None if comparison.tolerance == 0.0 => {
            format!("{}: equal to {file}", paint(GOOD, "as expected"))
        }
        None => {
            format!("{}: within {:e} of {file}", paint(GOOD, "as expected"), comparison.tolerance)
        }
        Some(first) => format!(
            "{}: {} of {} differ from {file}\nthe first is element {}: expected {}, got {}",
            paint(BAD, "WRONG"),
            grouped(comparison.wrong),
            counted(len, "element"),
            grouped(first.index as u64),
            first.expected,
            first.actual,
        ),
    }
}
